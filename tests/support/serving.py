"""A running `cxrflow serve`, and a webhook to receive its alerts."""

import json
import re
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path


class Hook:
    """Answers with each of `statuses`, and then with 200."""

    def __init__(self):
        self.statuses, self.messages, self.requests, self.url = [], [], 0, ""

    @property
    def kinds(self):
        return [alert["kind"] for message in self.messages for alert in message["alerts"]]


@contextmanager
def running_hook():
    hook = Hook()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            status = hook.statuses.pop(0) if hook.statuses else 200
            hook.requests += 1
            hook.messages += [message] * (status == 200)
            self.send_response(status)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        hook.url = f"http://127.0.0.1:{server.server_port}/services/T0/hookSecretPart"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield hook
        finally:
            server.shutdown()


class Served:
    def __init__(self, process, log):
        self.process, self._log = process, log

    @property
    def log(self):
        return self._log.read_text()

    def said(self, pattern):
        def found():
            match = re.search(pattern, self.log)
            assert match or self.process.poll() is None, self.log
            return match

        return self.until(found).group(1)

    def until(self, condition, seconds=420):
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            assert time.monotonic() < deadline, self.log
            time.sleep(0.5)
        return result

    def descendants(self):
        """Their command lines, by process ID."""
        found, parents = {}, [self.process.pid]
        while parents:
            for children in Path(f"/proc/{parents.pop()}/task").glob("*/children"):
                with suppress(OSError):
                    for child in map(int, children.read_text().split()):
                        found[child] = command_of(child)
                        parents.append(child)
        return found


def command_of(pid):
    """Empty for a process that has ended."""
    with suppress(OSError):
        return Path(f"/proc/{pid}/cmdline").read_text().replace("\0", " ")
    return ""


@contextmanager
def serving(log, *arguments, env):
    command = [sys.executable, "-m", "cxrflow.cli", "serve", *map(str, arguments)]
    with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file, env=env) as process:
        try:
            yield Served(process, log)
        finally:
            process.terminate()
