"""`cxrflow receive`."""

import signal
import threading
from pathlib import Path

import click

from .options import json_option, print_json, store_option
from .pacs_options import ae_title_option, tls_options

_STOP = {signal.SIGINT, signal.SIGTERM}


@click.command()
@store_option
@click.option(
    "--allow",
    metavar="TITLE[@ADDRESS]",
    multiple=True,
    required=True,
    help="A caller's AE title and its address, network or host; without one, loopback. May be repeated.",
)
@click.option("--listen", metavar="[HOST:]PORT", default="127.0.0.1:11112", show_default=True, help="Where to listen.")
@ae_title_option
@tls_options("Accept only callers with a certificate of this CA.")
@json_option
def receive(
    store: Path,
    allow: tuple[str, ...],
    listen: str,
    ae_title: str,
    tls_ca: Path | None,
    tls_cert: Path | None,
    tls_key: Path | None,
    as_json: bool,
) -> None:
    """Accept films and reports from a PACS by C-STORE, until stopped.

    They wait in the store's private folder, and the next `ingest` takes them in.
    """
    # Before any library starts a thread, so that all leave these signals to `sigwait`.
    signal.pthread_sigmask(signal.SIG_BLOCK, _STOP)
    from ..tasks.pacs.address import Tls, checked_ae_title, host_and_port
    from ..tasks.pacs.callers import callers_from
    from ..tasks.pacs.desk import open_desk
    from ..tasks.pacs.receiver import receiving
    from ..tasks.progress import say
    from ..tasks.store.layout import Store

    tls = Tls(ca=tls_ca, certificate=tls_cert, key=tls_key)
    context = tls.for_server() if tls != Tls() else None
    (host, port), title, callers = host_and_port(listen), checked_ae_title(ae_title), callers_from(allow)
    # A traceback could quote what a caller sent.
    threading.excepthook = lambda failure: say(f"A connection ended with {failure.exc_type.__name__}.")
    letterbox = open_desk(Store(store)).letterbox
    with receiving(letterbox, (host, port), title, callers, context) as port:
        say(f"Listening as {title} on {host}:{port}{' with TLS' if context else ''}.")
        signal.sigwait(_STOP)
    if as_json:
        print_json({"files": letterbox.files, "bytes": letterbox.bytes})
    else:
        click.echo(f"Received {letterbox.files:,} files ({letterbox.bytes / 1e6:,.0f} MB).")
