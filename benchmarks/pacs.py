"""Times `cxrflow receive` beside DCMTK's and pynetdicom's storescp, and `cxrflow pull` beside getscu and movescu.

    PYTHONPATH=tests unshare -rn sh -c 'ip link set lo up && python benchmarks/pacs.py FOLDER'

DCMTK listens on every interface, hence the network namespace. FOLDER needs 2 GB on the kind of disk that the inbox will
use. Only cxrflow flushes each file to disk before it answers. Start-up is measured apart, and taken off. Linux only.

    PYTHONPATH=tests python benchmarks/pacs.py EXPORT --into STORE

ingests EXPORT's DICOM files by way of the inbox, and times each step. It changes STORE, so give it a copy.
"""

import argparse
import os
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from cxrflow.tasks.images.sniff import is_dicom
from cxrflow.tasks.ingest.whole import ingest_exports
from cxrflow.tasks.pacs.desk import open_desk
from cxrflow.tasks.store.layout import Store
from support.dicom import chest, write_film
from support.orthanc import Orthanc, free_port, running_orthanc

SETS = {"15 MB": (30, 5, 6, "20190314"), "0.5 MB": (200, 1, 1, "20190514")}
"""Films, how often a 512-pixel phantom is tiled across and down, and their date."""
CXRFLOW = [sys.executable, "-m", "cxrflow.cli"]
# Without it, DCMTK waits 40 ms for an acknowledgement after every message.
os.environ["TCP_NODELAY"] = "1"
LARGEST_PDU = ["--max-pdu", "131072"]

Timing = tuple[float, float]
"""Wall and CPU seconds."""


def time_of_day(seed: int) -> str:
    """Three minutes apart, from eight o'clock."""
    return f"{8 + seed // 20:02}{seed % 20 * 3:02}00"


def dcmtk(program: str) -> str:
    """pynetdicom installs programs of the same names beside Python."""
    return shutil.which(program, path=os.defpath) or sys.exit("Install dcmtk.")


def timed(command: Sequence[object]) -> Timing:
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime


def cpu_of(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def receivers(out: Path, port: int) -> dict[str, list[object]]:
    return {
        "cxrflow receive": [*CXRFLOW, "receive", "--store", out / "store", "--allow", "STORESCU", "--listen", port],
        "DCMTK storescp": [dcmtk("storescp"), "--bit-preserving", *LARGEST_PDU, "-od", out, port],
        "pynetdicom storescp": [sys.executable, "-m", "pynetdicom", "storescp", "-pdu", 131072, "-od", out, port],
    }


def receive(name: str, films: list[Path], out: Path) -> Timing:
    port = free_port()
    peer = ["-aet", "STORESCU", "-aec", "CXRFLOW", "127.0.0.1", str(port)]
    with subprocess.Popen(list(map(str, receivers(out, port)[name])), stdout=-3, stderr=-3) as server:
        try:
            while subprocess.run([dcmtk("echoscu"), *peer], capture_output=True, check=False).returncode:
                assert server.poll() is None
                time.sleep(0.3)
            before = cpu_of(server.pid)
            return timed([dcmtk("storescu"), "--required", *peer, *films])[0], cpu_of(server.pid) - before
        finally:
            server.kill()


def pull(how: Sequence[object], day: str, out: Path) -> Timing:
    command = [*CXRFLOW, "pull", *how, "--store", out / "store", "--rate", 10_000]
    timed([*command, "--from", "20000101", "--to", "20000101"])  # Makes the store.
    start_up = timed([*command, "--from", "20000101", "--to", "20000101"])
    whole = timed([*command, "--from", day, "--to", day])
    return whole[0] - start_up[0], whole[1] - start_up[1]


def fetch(program: str, pacs: Orthanc, studies: list[str], out: Path) -> Timing:
    """The peers are handed the studies' UIDs, so they make one request and no query."""
    move = ["--port", pacs.peer_port] if program == "movescu" else []
    keys = ["-k", "QueryRetrieveLevel=STUDY", "-k", "StudyInstanceUID=" + "\\".join(studies)]
    options = ["-S", "-aet", "CXRFLOW", "-aec", "ORTHANC", *LARGEST_PDU, "-od", out, *move, *keys]
    return timed([dcmtk(program), *options, "127.0.0.1", pacs.dicom_port])


def measure(folder: Path, run: Callable[[Path], Timing], films: list[Path]) -> Timing:
    with tempfile.TemporaryDirectory(dir=folder) as out:
        os.environ["CXRFLOW_KEY_FILE"] = f"{out}/keys/key"
        timing = run(Path(out))
        least = films[0].stat().st_size * 0.99
        arrived = [path for path in Path(out).rglob("*") if path.suffix != ".duckdb" and path.stat().st_size > least]
        assert len(arrived) == len(films)
    return timing


def night(export: Path, store: Store) -> None:
    def cpu() -> float:
        return sum(os.times()[:4])

    def run_step(name: str, work: Callable[[], object]) -> object:
        start, result = cpu(), work()
        print(f"{name}: {cpu() - start:.1f} s of CPU")
        return result

    letterbox, others = open_desk(store).letterbox, []
    for path in filter(Path.is_file, export.rglob("*")):
        if is_dicom((content := path.read_bytes())[:4096]):
            letterbox.put(content)
        else:
            others.append(path)
    summary = ingest_exports(store, others, run_step=run_step)
    print(summary.inbox, summary.store, sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", default="", help="Run the tools whose names hold this.")
    parser.add_argument("--into", type=Path, metavar="STORE")
    options = parser.parse_args()
    if options.into:
        night(options.folder, Store(options.into))
        return
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("Run this in a network namespace, as --help shows.")
    options.folder.mkdir(parents=True, exist_ok=True)
    print("| Films | Tool | Wall ms a film | CPU ms a film |\n|---|---|---|---|")
    for size, (count, across, down, day) in SETS.items():
        with tempfile.TemporaryDirectory(dir=options.folder) as scratch, running_orthanc(Path(scratch)) as pacs:
            pixels, studies = np.tile(chest(), (down, across)), [f"2.25.{7000 + seed}" for seed in range(count)]
            films = [
                write_film(Path(scratch, f"IM{seed}"), pixels, seed=seed, StudyDate=day, StudyTime=time_of_day(seed))
                for seed in range(count)
            ]
            pacs.upload(*films)
            move = [pacs.dicom_url, "--method", "move", "--listen", pacs.peer_port]
            tools = {name: partial(receive, name, films) for name in receivers(Path(), 0)} | {
                "cxrflow pull, C-GET": partial(pull, [pacs.dicom_url], day),
                "DCMTK getscu": partial(fetch, "getscu", pacs, studies),
                "cxrflow pull, C-MOVE": partial(pull, move, day),
                "DCMTK movescu": partial(fetch, "movescu", pacs, studies),
                "cxrflow pull, DICOMweb": partial(pull, [pacs.web_url], day),
            }
            tools = {name: run for name, run in tools.items() if options.only in name}
            rounds = [[measure(options.folder, run, films) for run in tools.values()] for _ in range(options.rounds)]
        for name, timings in zip(tools, zip(*rounds, strict=True), strict=True):
            wall, cpu = (1000 * statistics.median(column) / count for column in zip(*timings, strict=True))
            print(f"| {size} | {name} | {wall:.1f} | {cpu:.1f} |", flush=True)


if __name__ == "__main__":
    main()
