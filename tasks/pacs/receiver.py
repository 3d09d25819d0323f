"""A C-STORE and C-ECHO server that fills the inbox."""

import ssl
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from socketserver import BaseServer
from typing import Any

from pynetdicom import _config, build_context, evt
from pynetdicom.association import Association
from pynetdicom.events import Event
from pynetdicom.pdu_primitives import A_ASSOCIATE
from pynetdicom.sop_class import Verification  # pyright: ignore[reportAttributeAccessIssue]
from pynetdicom.transport import RequestHandler, ThreadedAssociationServer

from ..errors import CxrflowError
from ..progress import say
from .callers import Caller
from .inbox import Letterbox
from .wire import READABLE_SYNTAXES, Intake, application_entity

_MOST_ASSOCIATIONS = 10
_IDLE_SECONDS = 120
_HANDSHAKE_SECONDS = 20
# The result, source and reason of an A-ASSOCIATE-RJ.
_CALLER_UNKNOWN = (1, 1, 3)


@contextmanager
def receiving(
    letterbox: Letterbox,
    address: tuple[str, int],
    title: str,
    callers: Sequence[Caller],
    tls: ssl.SSLContext | None = None,
    *,
    quiet: bool = False,
) -> Iterator[int]:
    """Serve in the background, and yield the port."""
    # Any class of object, as a PACS's routing rule may send one. Ingest then accounts for what is not a chest film.
    _config.UNRESTRICTED_STORAGE_SERVICE = True
    entity = application_entity(title, _IDLE_SECONDS)
    entity.acse_timeout = _HANDSHAKE_SECONDS
    entity.maximum_associations, entity.require_called_aet = _MOST_ASSOCIATIONS, True
    entity.require_calling_aet = [caller.title for caller in callers]  # Holds even if `_admit` should fail.
    try:
        server = entity.make_server(
            address, contexts=[build_context(Verification)], server_class=_Server, request_handler=_Connection
        )
    except OSError as error:
        raise CxrflowError(f"Cannot listen on that address: {error.strerror}. Choose another with --listen.") from None
    assert isinstance(server, _Server)
    server.letterbox, server.callers, server.tls, server.quiet = letterbox, callers, tls, quiet
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield server.server_address[1]
    finally:
        BaseServer.shutdown(server)
        server.server_close()
        for association in server.active_associations:
            association.abort()


class _Server(ThreadedAssociationServer):
    daemon_threads = True
    request_queue_size = 64
    letterbox: Letterbox
    callers: Sequence[Caller]
    tls: ssl.SSLContext | None
    quiet: bool

    def verify_request(self, request: Any, client_address: Any) -> bool:
        """Nothing is read from a stranger."""
        if not (is_known := any(caller.is_at(client_address[0]) for caller in self.callers)):
            say(f"Refused a connection from {client_address[0]}, which no --allow names.")
        return is_known

    def handle_error(self, request: Any, client_address: Any) -> None:
        say(f"A connection from {client_address[0]} failed before it began. With TLS, check both sides' certificates.")


class _Connection(RequestHandler):
    server: _Server  # pyright: ignore[reportIncompatibleVariableOverride]

    def setup(self) -> None:
        # pynetdicom would shake hands in the thread that accepts, where one silent caller stops all others.
        if self.server.tls:
            self.request.settimeout(_HANDSHAKE_SECONDS)
            self.request = self.server.tls.wrap_socket(self.request, server_side=True)

    def _create_association(self) -> Association:
        association = super()._create_association()
        self._intake = Intake(self.server.letterbox)
        own = [(evt.EVT_REQUESTED, self._admit), (evt.EVT_REJECTED, self._rejected), (evt.EVT_CONN_CLOSE, self._closed)]
        for event, handler, *_ in (*self._intake.handlers, *own):
            association.bind(event, handler)
        return association

    def _admit(self, event: Event) -> None:
        request = event.assoc.requestor.primitive
        assert isinstance(request, A_ASSOCIATE)
        host, title = self.client_address[0], request.calling_ae_title.strip()
        if not any(caller.title == title and caller.is_at(host) for caller in self.server.callers):
            event.assoc.acse.send_reject(*_CALLER_UNKNOWN)
            self._rejected(event)
            event.assoc.kill()
            return
        # The first is chosen. The sender's own order is kept, so that it need not convert what it holds.
        for context in request.presentation_context_definition_list:
            context.transfer_syntax = sorted(context.transfer_syntax, key=lambda uid: uid not in READABLE_SYNTAXES)

    def _rejected(self, event: Event) -> None:
        request = event.assoc.requestor.primitive
        assert isinstance(request, A_ASSOCIATE)
        say(f"Refused {request.calling_ae_title!r} at {self.client_address[0]}, calling {request.called_ae_title!r}.")

    def _closed(self, event: Event) -> None:
        if self._intake.stored and not self.server.quiet:
            say(f"Stored {self._intake.stored:,} files from {event.assoc.requestor.ae_title}.")
