"""Where a flow's heavy work runs."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from ..tasks.cluster.current import working_on
from ..tasks.cluster.environment import QUIET
from ..tasks.errors import CxrflowError
from ..tasks.settings import load_settings
from ..tasks.store.layout import Store

_SECONDS_TO_CONNECT = 10
_DEFAULTS = {
    # Ray's own keep trying for many minutes.
    "RAY_NUM_REDIS_GET_RETRIES": "1",
    "RAY_py_gcs_connect_timeout_s": str(_SECONDS_TO_CONNECT),
    "RAY_gcs_server_request_timeout_seconds": str(_SECONDS_TO_CONNECT),
    # gRPC would end every good run with an error about its own shutdown.
    "GRPC_VERBOSITY": "NONE",
}


@contextmanager
def workers_for(store: Store) -> Iterator[None]:
    """Inside this, films are read and reports labelled on the Ray cluster that the store's settings name, if any."""
    settings = load_settings(store).cluster
    if not settings.address:
        yield
        return
    if not find_spec("prefect_ray"):
        raise CxrflowError(
            "`address` under [cluster] needs cxrflow[ray]. Install it, as in `pip install '.[ray]'` in the clone, or "
            "remove that setting to work on this machine."
        )
    _check_reachable(settings.address)
    os.environ.update(_DEFAULTS | dict(os.environ) | QUIET)
    from .ray_cluster import connected

    with connected(settings) as cluster, working_on(cluster):
        yield


def _check_reachable(address: str) -> None:
    host, _, port = address.rpartition(":")
    try:
        socket.create_connection((host.strip("[]"), int(port)), _SECONDS_TO_CONNECT).close()
    except OSError as error:
        raise CxrflowError(
            f"The Ray cluster at {address} does not answer ({error.strerror or 'timed out'}). Start it, or remove "
            "`address` under [cluster] to work on this machine."
        ) from None
