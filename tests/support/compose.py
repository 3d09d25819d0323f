"""Runs the services of infra/compose/ as plain processes, with the commands, variables and mounts of its file.

They share one network with no way out, on which each service's name is loopback. Each has a /srv of its own.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from support import postgres
from support.ray_cluster import INFRA, OWN_PROCESSES, wait_until

_AS_A_USER = ["unshare", "--map-user=1000", "--map-group=1000"]


def prepare(folder, *make_env_arguments):
    """A copy of infra/compose/ on which a user has run make-env."""
    shutil.copytree(INFRA / "compose", folder, ignore=shutil.ignore_patterns(".env"))
    subprocess.run([*_AS_A_USER, folder / "make-env", *make_env_arguments], check=True, capture_output=True)
    return folder


def config(folder):
    program = shutil.which("docker-compose", path=f"{sys.prefix}/bin{os.pathsep}{os.environ['PATH']}")
    if not program:
        pytest.skip("Needs docker-compose, though no Docker engine.")
    command = [program, "--profile=*", "config", "--format=json"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, env={"HOME": str(folder)})


def services_in(folder):
    resolved = config(folder)
    assert resolved.returncode == 0, resolved.stderr
    return json.loads(resolved.stdout)["services"]


class Stack:
    def __init__(self, folder, network):
        self.folder, self.network, self.services, self._running = folder, network, services_in(folder), {}
        (folder / "hosts").write_text(f"127.0.0.1 localhost {os.uname().nodename} {' '.join(self.services)}\n")
        self._image = dict(re.findall(r"^ENV (\w+)=(.*)$", (INFRA / "Dockerfile").read_text(), re.MULTILINE))
        self._image |= {"PATH": f"{sys.prefix}/bin:{postgres.programs()}:{os.defpath}", "OMP_NUM_THREADS": "1"}
        self._image["USER"] = "cxrflow"  # The image has this user in its /etc/passwd.

    def up(self, *names):
        """Starts them together, and waits for their own health checks."""
        for name in names:
            with (self.folder / f"{name}.log").open("w") as log:
                self._running[name] = subprocess.Popen(
                    self._inside(name, self._command(name)), env=self._environment(name), stdout=log, stderr=log
                )
        for name in names:
            if check := self.services[name].get("healthcheck"):
                self.wait_until(lambda: self.run(name, *check["test"][1:]).returncode == 0, name)  # noqa: B023

    def wait_until(self, condition, what):
        def checked():
            for name, process in self._running.items():
                assert process.poll() is None, f"{name} has ended: {self.log(name)}"
            return condition()

        return wait_until(checked, what, seconds=600, pause=2)

    def run(self, name, *command, **options):
        """As `docker compose exec` would."""
        command = self._inside(name, list(map(str, command)))
        return subprocess.run(command, env=self._environment(name), capture_output=True, text=True, **options)

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def close(self):
        for process in self._running.values():
            process.kill()
            process.wait()

    def _command(self, name):
        service = self.services[name]
        if name != "postgres":
            return service["command"]
        scripts = [volume["source"] for volume in service["volumes"] if "initdb.d" in volume["target"]]
        return postgres.server_command(*scripts)

    def _environment(self, name):
        return self._image | self.services[name]["environment"]

    def _inside(self, name, command):
        home = {"type": "volume", "source": f"home of {name}", "target": "/srv/home"}
        steps = [["mount", "--bind", self.folder / "hosts", "/etc/hosts"], ["mount", "-t", "tmpfs", "none", "/srv"]]
        for volume in [home, *self.services[name].get("volumes", [])]:
            source, target = self.folder / volume["source"], volume["target"]
            if volume["type"] == "volume":
                source.mkdir(exist_ok=True)
            if target.startswith("/srv/"):
                steps.append(["mkdir" if source.is_dir() else "touch", target])
                steps.append(["mount", "-o", "bind,ro" if volume.get("read_only") else "bind", source, target])
        # The image's file system is read-only.
        steps += [["mount", "-o", "bind,ro", sys.prefix, sys.prefix], ["mount", "-o", "remount,ro", "/srv"]]
        steps.append(["cd", "/srv/home"])
        script = " && ".join(shlex.join(map(str, step)) for step in steps) + ' && exec "$@"'
        return [*self.network.enter, *OWN_PROCESSES, "sh", "-c", script, "sh", *_AS_A_USER, *command]
