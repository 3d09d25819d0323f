"""Starts the servers that `serve` is not given, on loopback and behind one random password."""

import errno
import os
import re
import secrets
import socket
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path

import httpx
from prefect.settings import get_current_settings

from ..tasks.errors import CxrflowError
from ..tasks.store.layout import Store
from . import ui_servers
from .children import Child
from .local_server import START_SECONDS
from .runtime import check_configured_server

_USER = "cxrflow"


@dataclass
class Servers:
    login_file: Path
    children: dict[str, Child] = field(default_factory=dict)
    addresses: dict[str, str] = field(default_factory=dict)
    client_settings: dict[str, str] = field(default_factory=dict)
    """What a client of our Prefect server needs in its environment."""

    def wait_for_start(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        for name, address in self.addresses.items():
            while not _answers(address):
                if self.children[name].has_ended or time.monotonic() > deadline:
                    raise CxrflowError(f"{name}'s server did not start. Its own message is above.")


def start_servers(stack: ExitStack, store: Store, private_folder: Path, prefect_port: int, mlflow_port: int) -> Servers:
    servers, api = Servers(private_folder / "login.env"), get_current_settings().api
    login = _earlier_login(servers.login_file) or f"{_USER}:{secrets.token_hex(16)}"
    ports = {}
    # A shell that has read the login file points at this very server.
    if not api.url or (api.auth_string and api.auth_string.get_secret_value() == login):
        ports["Prefect"] = prefect_port
    else:
        check_configured_server()
    if not os.environ.get("MLFLOW_TRACKING_URI"):
        ports["MLflow"] = mlflow_port
    # Held here, a port cannot be taken by another user while its server restarts.
    listeners = {name: stack.enter_context(_listen(name, port)) for name, port in ports.items()}
    environments = {
        "Prefect": _prefect_environment(private_folder / "prefect", login),
        "MLflow": {ui_servers.LOGIN_VARIABLE: login},
    }
    for name, listener in listeners.items():
        servers.addresses[name] = f"http://127.0.0.1:{listener.getsockname()[1]}"
        arguments = (ui_servers.__name__, name.lower(), str(store.root))
        servers.children[name] = Child(*arguments, environment=environments[name], listener=listener)
        stack.callback(servers.children[name].stop)
    if "Prefect" in ports:
        servers.client_settings = {
            "PREFECT_API_URL": f"{servers.addresses['Prefect']}/api",
            "PREFECT_API_AUTH_STRING": login,
        }
    if ports:
        _write_login(servers.login_file, servers.client_settings, login)
    return servers


def _listen(name: str, port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        why = "is taken" if error.errno == errno.EADDRINUSE else f"cannot be opened ({os.strerror(error.errno or 0)})"
        variable = "PREFECT_API_URL" if name == "Prefect" else "MLFLOW_TRACKING_URI"
        raise CxrflowError(
            f"Port {port}, for {name}, {why}. Choose another with --{name.lower()}-port, or set {variable} to use a "
            "server that is already running."
        ) from None


def _prefect_environment(home: Path, login: str) -> dict[str, str]:
    """Its database is its own: a server without a password on the usual one would let anyone queue a command."""
    home.mkdir(mode=0o700, exist_ok=True)
    return {
        "PREFECT_HOME": str(home),
        "PREFECT_SERVER_API_AUTH_STRING": login,
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(home / "ui"),
        "PREFECT_SERVER_UI_API_URL": "/api",
        "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
    }


def _earlier_login(path: Path) -> str | None:
    found = re.search(rf"\b{_USER}:[\w-]{{16,}}", path.read_text()) if path.exists() else None
    return found.group() if found else None


def _write_login(path: Path, client_settings: dict[str, str], login: str) -> None:
    variables = client_settings | {"DO_NOT_TRACK": "1", "PREFECT_SERVER_ANALYTICS_ENABLED": "false"}
    lines = [f"# The UIs' user:password is {login}", *(f"export {name}={value}" for name, value in variables.items())]
    path.touch(mode=0o600)
    path.write_text("\n".join(lines) + "\n")


def _answers(address: str) -> bool:
    with suppress(httpx.TransportError):
        httpx.get(f"{address}/api/health", timeout=2, trust_env=False)
        return True
    return False
