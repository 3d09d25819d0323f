"""Child processes that end with their parent, even after `kill -9`: each waits for the end of its standard input."""

import gc
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

_STOP_SECONDS = 20


class Child:
    """Runs a module in a process group of its own. A server gets its listening socket as the first argument."""

    def __init__(
        self,
        module: str,
        *arguments: str,
        environment: Mapping[str, str],
        listener: socket.socket | None = None,
        quiet: bool = False,
    ) -> None:
        self._descriptors = [listener.fileno()] if listener else []
        self._command = [sys.executable, "-P", "-m", module, *map(str, self._descriptors), *arguments]
        self._environment = os.environ | dict(environment)
        self._quiet = quiet
        self.start()

    def start(self) -> None:
        self._process = subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL if self._quiet else None,
            pass_fds=self._descriptors,
            env=self._environment,
            start_new_session=True,
        )

    @property
    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def stop(self) -> None:
        """Whatever it has started ends too."""
        if self._process.stdin:
            self._process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_STOP_SECONDS)
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()


def when_parent_is_gone(action: Callable[[], object]) -> None:
    """In a child. Its own children get an empty standard input."""
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def wait() -> None:
        os.read(pipe, 1)
        action()

    threading.Thread(target=wait, daemon=True).start()


def serve_app(create_app: Callable[[], Any], lifespan: bool = True) -> None:
    """In a child: serves an ASGI application on the parent's socket."""
    gc.disable()  # Starting makes millions of objects and no garbage.
    import uvicorn

    config = uvicorn.Config(
        create_app(), log_level="error", lifespan="on" if lifespan else "off", timeout_graceful_shutdown=5
    )
    server = uvicorn.Server(config)
    gc.freeze()
    gc.enable()

    def stop() -> None:
        server.should_exit = True
        # No parent may be left to end a shutdown that hangs.
        deadline = threading.Timer(_STOP_SECONDS, os._exit, [1])
        deadline.daemon = True
        deadline.start()

    when_parent_is_gone(stop)
    server.run(sockets=[socket.socket(fileno=int(sys.argv[1]))])
