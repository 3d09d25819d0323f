"""One run of `cxrflow demo`, shared by all the test processes."""

import json
import os
import shutil
from types import SimpleNamespace

from filelock import FileLock

from support.guarded import guard_network
from support.site import cxrflow


def shared_demo(folder):
    """Its store is moved away from where it was made. Change only a copy."""
    with FileLock(f"{folder}.lock"):
        if not (folder / "moved").exists():
            shutil.rmtree(folder, ignore_errors=True)
            _run(folder)
    return SimpleNamespace(
        folder=folder,
        store=folder / "moved",
        export=folder / "demo/export",
        key=folder / "keys/key",
        hosts=folder / "hosts",
        result=json.loads((folder / "result.json").read_text()),
    )


def _run(folder):
    for name in ("tmp", "keys"):
        (folder / name).mkdir(parents=True)
    (folder / "keys/key").write_text("a fixed key, as it decides the demo's split")
    guard, hosts = guard_network(folder / "guard")
    places = {"PREFECT_HOME": "prefect", "TMPDIR": "tmp", "CXRFLOW_KEY_FILE": "keys/key"}
    environment = os.environ | guard | {name: str(folder / place) for name, place in places.items()}
    ran = cxrflow("demo", folder / "demo", "--json", env=environment, cwd=folder)
    assert ran.returncode == 0, ran.stderr
    (folder / "output.log").write_text(ran.stdout + ran.stderr)
    (folder / "result.json").write_text(ran.stdout)
    shutil.copy(hosts, folder / "hosts")
    shutil.move(folder / "demo/store", folder / "moved")
