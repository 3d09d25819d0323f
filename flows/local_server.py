"""A Prefect server that lives as long as one command, and records into Prefect's usual local database.

Prefect's own temporary server outlives a killed parent, and is open to every user of the machine.
"""

import secrets
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx
from filelock import FileLock

from ..tasks.errors import CxrflowError
from .children import Child, serve_app

START_SECONDS = 300
_UNUSED_PARTS = {"PREFECT_UI_ENABLED": "0", "PREFECT_API_BLOCKS_REGISTER_ON_START": "0"}


@contextmanager
def local_server(prefect_home: Path, meanwhile: Callable[[], object] = lambda: None) -> Iterator[tuple[str, str]]:
    """Yield the API's URL and its `user:password`. `meanwhile` runs while the server starts."""
    user, password = "cxrflow", secrets.token_hex(16)
    environment = _UNUSED_PARTS | {"PREFECT_SERVER_API_AUTH_STRING": f"{user}:{password}"}
    prefect_home.mkdir(parents=True, exist_ok=True)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/api"
        # Two servers must not create the database at once.
        with FileLock(prefect_home / "cxrflow-start.lock"):
            server = Child(__name__, environment=environment, listener=listener, quiet=True)
            listener.close()
            try:
                meanwhile()
                httpx.get(f"{url}/health", auth=(user, password), timeout=START_SECONDS, trust_env=False)
            except httpx.TransportError:
                server.stop()
                raise CxrflowError(
                    f"Prefect's local server did not start. Check that {prefect_home} is writable and its disk "
                    "not full (`prefect server start` shows the cause), or set PREFECT_API_URL."
                ) from None
    try:
        yield url, f"{user}:{password}"
    finally:
        server.stop()


def _create_app() -> Any:
    from prefect.server.api.server import create_app

    return create_app(ephemeral=True, final=True)


if __name__ == "__main__":
    serve_app(_create_app)
