"""A real Orthanc with its DICOMweb plugin, reachable on loopback only.

    with running_orthanc(tmp_path) as pacs:
        pacs.upload(film(seed=1))
        cxrflow("pull", pacs.dicom_url, "--from", "2019-03-14", ...)

Orthanc 1.10 binds both of its ports to every interface, and has no option against it. So it runs in a network namespace
that has only loopback, and each port is relayed through a Unix socket. Run as a script, this file is the inner end.
"""

import json
import os
import select
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

PLUGIN = Path("/usr/share/orthanc/plugins/libOrthancDicomWeb.so")
_PATH = os.environ["PATH"] + ":/usr/sbin:/sbin"
_NAMESPACE = ["unshare", "--map-root-user", "--net"]
_LOOPBACK = "127.0.0.1"


def free_port():
    with socket.create_server((_LOOPBACK, 0)) as listener:
        return listener.getsockname()[1]


def why_not_available():
    if not (shutil.which("Orthanc", path=_PATH) and PLUGIN.exists()):
        return "Needs Debian's orthanc and orthanc-dicomweb."
    if not (shutil.which("unshare") and shutil.which("ip", path=_PATH)):
        return "Needs unshare and ip, to keep Orthanc on loopback."
    if subprocess.run([*_NAMESPACE, "true"], capture_output=True, check=False).returncode:
        return "Needs the right to make a network namespace, to keep Orthanc on loopback."
    return None


class Orthanc:
    """It knows one other party: the AE title CXRFLOW, at `peer_port`."""

    def __init__(self, dicom_port, peer_port, client):
        self.dicom_port, self.peer_port, self.rest = dicom_port, peer_port, client
        self.dicom_url = f"dicom://ORTHANC@{_LOOPBACK}:{dicom_port}"
        self.web_url = str(self.rest.base_url.join("/dicom-web"))

    def upload(self, *files):
        """Each is a data set, a file's bytes or a path."""
        from support.dicom import to_bytes

        for file in files:
            content = file.read_bytes() if isinstance(file, Path) else file
            self.rest.post(
                "/instances", content=content if isinstance(content, bytes) else to_bytes(content)
            ).raise_for_status()

    def send_all(self):
        """C-STORE everything to CXRFLOW."""
        self.rest.post("/modalities/peer/store", json=self.rest.get("/studies").json()).raise_for_status()

    def clear(self):
        for patient in self.rest.get("/patients").json():
            self.rest.delete(f"/patients/{patient}").raise_for_status()


@contextmanager
def running_orthanc(folder, *, auth=None, https=None, **configuration):
    """`configuration` is Orthanc's own, and `auth` is how `upload` gets in. Skips the test without Orthanc.

    With `https`, a server's SSL context, `web_url` is a TLS proxy: Debian 12's Orthanc drops its own HTTPS connections.
    """
    import httpx
    import pytest

    if reason := why_not_available():
        pytest.skip(reason)
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        sockets = stack.enter_context(tempfile.TemporaryDirectory(prefix="orthanc"))
        ports = [_relay(stack, (_LOOPBACK, 0), f"{sockets}/{name}")[1] for name in ("http", "dicom")]
        client = httpx.Client(base_url=f"http://{_LOOPBACK}:{ports[0]}", auth=auth, trust_env=False, timeout=120)
        orthanc = Orthanc(ports[1], _reserved_port(stack), stack.enter_context(client))
        if https:
            proxy = _relay(stack, (_LOOPBACK, 0), f"{sockets}/http", https)
            orthanc.web_url = f"https://{_LOOPBACK}:{proxy[1]}/dicom-web"
        _relay(stack, f"{sockets}/peer", (_LOOPBACK, orthanc.peer_port))
        peer = {"AET": "CXRFLOW", "Host": _LOOPBACK, "Port": orthanc.peer_port}
        defaults = {
            "StorageDirectory": str(folder / "storage"),
            "IndexDirectory": str(folder / "storage"),
            "Plugins": [str(PLUGIN)],
            "HttpPort": ports[0],
            "DicomPort": ports[1],
            "DicomAet": "ORTHANC",
            "DicomModalities": {"peer": peer | {"UseDicomTls": configuration.get("DicomTlsEnabled", False)}},
            "AuthenticationEnabled": False,
            "OverwriteInstances": True,
            "SyncStorageArea": False,
            "DicomAssociationCloseDelay": 0,
            "HttpThreadsCount": 4,
        }
        (folder / "orthanc.json").write_text(json.dumps(defaults | configuration))
        command = [*_NAMESPACE, sys.executable, "-I", __file__, str(folder / "orthanc.json"), sockets]
        log = stack.enter_context((folder / "orthanc.log").open("w"))
        environment = os.environ | {"PATH": _PATH, "TCP_NODELAY": "1"}
        process = stack.enter_context(
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log, env=environment)
        )
        deadline = time.monotonic() + 120
        while "Orthanc has started" not in (said := (folder / "orthanc.log").read_text()):
            assert process.poll() is None and "has stopped" not in said and time.monotonic() < deadline, said
            time.sleep(0.05)
        yield orthanc


def _reserved_port(stack):
    """A server that names it can listen there, but no other process is handed it as a free one."""
    holder = stack.enter_context(socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind((_LOOPBACK, 0))
    return holder.getsockname()[1]


def _socket_for(address):
    return socket.socket(socket.AF_UNIX if isinstance(address, str) else socket.AF_INET)


def _relay(stack, source, target, tls=None):
    """Pass each connection to `source` on to `target`. Return the address that was bound."""
    listener = stack.enter_context(_socket_for(source))
    listener.bind(source)
    listener.listen()
    stack.callback(listener.shutdown, socket.SHUT_RDWR)

    def accept():
        with suppress(OSError):
            while True:
                threading.Thread(target=_join, args=(listener.accept()[0], target, tls), daemon=True).start()

    threading.Thread(target=accept, daemon=True).start()
    return listener.getsockname()


def _join(caller, target, tls):
    """DICOM and HTTP take turns to speak, so one thread serves both ways."""
    with suppress(OSError), ExitStack() as stack:
        called = stack.enter_context(_socket_for(target))
        caller = stack.enter_context(tls.wrap_socket(caller, server_side=True) if tls else caller)
        called.connect(target)
        other = {caller: called, called: caller}
        for end in other:
            if end.family == socket.AF_INET:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := (source := select.select(list(other), [], [])[0][0]).recv(1 << 20):
            other[source].sendall(data)


def _run_inside(configuration_file, sockets):
    """Until the test closes this process's input, or dies."""
    configuration = json.loads(Path(configuration_file).read_text())
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    with ExitStack() as stack:
        _relay(stack, f"{sockets}/http", (_LOOPBACK, configuration["HttpPort"]))
        _relay(stack, f"{sockets}/dicom", (_LOOPBACK, configuration["DicomPort"]))
        _relay(stack, (_LOOPBACK, configuration["DicomModalities"]["peer"]["Port"]), f"{sockets}/peer")
        with subprocess.Popen(["Orthanc", configuration_file], stdin=subprocess.DEVNULL) as orthanc:
            sys.stdin.read()
            orthanc.kill()


if __name__ == "__main__":
    _run_inside(*sys.argv[1:])
