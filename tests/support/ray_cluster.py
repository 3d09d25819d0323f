"""Real Ray nodes, started as infra/ray/ starts them, on a network of their own that has no way out."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

import psutil
import pytest

INFRA = Path(__file__).parents[2] / "infra"
HEAD_IP, OTHER_IP = "10.99.0.1", "10.99.0.2"
ADDRESS = f"{HEAD_IP}:6379"
# Whatever a command starts ends with it, as on a machine that loses power.
OWN_PROCESSES = ["unshare", "--pid", "--fork", "--kill-child", "--mount-proc"]
_QUICK_TO_MISS_A_NODE = {"RAY_health_check_period_ms": "500", "RAY_health_check_initial_delay_ms": "0"}


def read_variables(path):
    lines = [line for line in path.read_text().splitlines() if line and not line.startswith("#")]
    return dict(line.split("=", 1) for line in lines)


def wait_until(condition, what, seconds=300, pause=0.1):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(pause)
    return result


def wait_for_end(processes):
    """Of psutil's processes. A killed one takes a moment, and in a container nothing may collect it."""

    def is_alive(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    wait_until(lambda: not any(map(is_alive, processes)), f"the end of {processes}", seconds=120)


class Network:
    """A network namespace with loopback alone."""

    def __init__(self, *addresses):
        unshare = ["unshare", "--map-root-user", "--net"]
        if not shutil.which("ip") or subprocess.run([*unshare, "true"], capture_output=True).returncode:
            pytest.skip("Needs iproute2, and permission to make a network namespace.")
        setup = ["ip link set lo up", *(f"ip address add {address}/32 dev lo" for address in addresses), "echo", "cat"]
        self._holder = subprocess.Popen(
            [*unshare, "sh", "-c", " && ".join(setup)], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert self._holder.stdout.readline()
        self.enter = ["nsenter", f"--target={self._holder.pid}", "--user", "--net", "--preserve-credentials"]

    def attempts_to_leave(self):
        """The kernel's count, which covers native code too."""
        counters = Path(f"/proc/{self._holder.pid}/net")
        names, values = (line.split() for line in (counters / "snmp").read_text().splitlines()[:2])
        return int(values[names.index("OutNoRoutes")])

    def close(self):
        self._holder.communicate()


class RayCluster:
    def __init__(self, folder, network):
        self.folder, self.network, self._nodes = folder, network, {}
        subprocess.run(
            [INFRA / "ray/make-credentials", folder / "ray", HEAD_IP, OTHER_IP], check=True, capture_output=True
        )
        (folder / "ray_bootstrap_config.yaml").write_text("{}")
        example = read_variables(INFRA / "ray/ray.env")
        self.variables = {name: value.replace("/etc/cxrflow", str(folder)) for name, value in example.items()}
        self.variables |= {"HOME": str(folder), "PYTHONPATH": str(Path(__file__).parents[1])}

    def start_node(self, ip, *options, without=None):
        """`without` is a folder that is empty on this node, like a share that is not mounted."""
        node = [sys.executable, "-m", "cxrflow.tasks.cluster.node", "--ip", ip, "--head", ADDRESS]
        node += ["--folder", self.folder / ip[-1], "--object-store-memory=80000000", *options]
        # Both nodes share one network, so their workers could take the same port.
        node += [f"--min-worker-port=1{ip[-1]}000", f"--max-worker-port=1{ip[-1]}999"]
        hide = ["sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', without] if without else []
        environment = os.environ | self.variables | _QUICK_TO_MISS_A_NODE | {"PYTHONUNBUFFERED": "1"}
        environment["CXRFLOW_KEY_FILE"] = str(self.folder / "no key")
        log = self.folder / f"{ip}.log"
        with log.open("w") as output:
            self._nodes[ip] = process = subprocess.Popen(
                [*self.network.enter, *OWN_PROCESSES, *hide, *node], stdout=output, stderr=output, env=environment
            )
        wait_until(lambda: "Ray runtime started" in log.read_text() or process.poll() is not None, "a Ray node")
        assert process.poll() is None, log.read_text()

    def is_decoding(self, ip):
        for process in psutil.Process(self._nodes[ip].pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                if "--multiprocessing-fork" in process.cmdline():
                    return True
        return False

    def kill_node(self, ip):
        process = self._nodes.pop(ip)
        children = psutil.Process(process.pid).children(recursive=True)
        process.kill()
        process.wait()
        wait_for_end(children)

    def start(self, *arguments, cwd=None, **variables):
        """Python, on the head's machine."""
        return subprocess.Popen(
            [*self.network.enter, sys.executable, *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            cwd=cwd or self.folder,
            env=os.environ | self.variables | variables,
        )

    def run(self, *arguments, **options):
        return finished(self.start(*arguments, **options))

    def files(self):
        """All that Ray has written: logs, events and spilled objects."""
        return [path for path in self.folder.rglob("*") if path.is_file()]

    def close(self):
        for ip in list(self._nodes):
            self.kill_node(ip)


def finished(process):
    try:
        output, errors = process.communicate(timeout=400)
    finally:
        process.kill()
    return subprocess.CompletedProcess(process.args, process.returncode, output, errors)


@contextmanager
def ray_cluster():
    if not find_spec("prefect_ray") or not shutil.which("openssl"):
        pytest.skip("Needs cxrflow[ray] and openssl.")
    network = Network(HEAD_IP, OTHER_IP)
    # The paths of Ray's sockets must be short.
    with tempfile.TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True) as folder:
        cluster = RayCluster(Path(folder), network)
        try:
            yield cluster
        finally:
            cluster.close()
            network.close()
