"""A running `cxrflow serve`, and a webhook to receive its alerts."""

import json
import re
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import psutil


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
        """The pattern's group, from a whole line."""
        return self.until(lambda: re.search(pattern + r".*\n", self.log)).group(1)

    def until(self, condition, seconds=420):
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            assert self.process.poll() is None and time.monotonic() < deadline, self.log
            time.sleep(0.5)
        return result

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)


@contextmanager
def serving(log, *arguments, env):
    command = [sys.executable, "-m", "cxrflow.cli", "serve", *map(str, arguments)]
    with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file, env=env) as process:
        try:
            yield Served(process, log)
        finally:
            process.terminate()
