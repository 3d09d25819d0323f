"""Times the commands on a store from scale_store.py, and a night's ingest beside an empty store's.

    python benchmarks/scale.py WORK_FOLDER NIGHT_EXPORT [--only NAME...]

It prints wall time, CPU time, and the peak memory of the command and all its children together. The store is changed,
so measure a copy. The whole trainings have tiny networks, so that they and what follows them measure all but the
network; the second of each challenges the first.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from cxrflow.tasks.store.layout import Store
from cxrflow.tasks.store.workspace import open_state

# A third of Open-i's sentences are distinct. Plain copies would all come from the labeler's cache.
OUTDATE_AND_VARY = r"""
UPDATE reports SET rules_version = 'earlier', text = CASE WHEN hash(exam_id) % 3 > 0 THEN text ELSE
    regexp_replace(text, '\.(\s|$)', format(' ({} {}).\1', hash(exam_id, 1) % 999, hash(exam_id, 2) % 999), 'g') END
"""
FIRST_STEP = b" steps/s"
TINY = ["side=64", "epochs=1", "max_epoch_steps=20"]
TINY_CONAF = ["widths=[4,4,4,4,4]", "hidden=8", "mirrored_too=false"]
TINY_FINE = [
    'backbones=["test_resnet"]', "pretrained=false", "pyramid=8", "blocks=[8,8,8,8]", "groups=4", "dilations=[1]",
    "pooled=4", "batch_size=48",
]  # fmt: skip


def whole_training(model: str, changes: list[str]) -> list[object]:
    return ["train", model, "--preset=small", "--restart", *(f"--set={change}" for change in (*TINY, *changes))]


def children_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def measure(name: str, arguments: list[object], until: bytes | None = None) -> None:
    """With `until`, the command is stopped once it has printed that."""
    started, used, peak = time.perf_counter(), children_seconds(), 0
    with tempfile.NamedTemporaryFile() as log:
        command = [sys.executable, "-m", "cxrflow.cli", *map(str, arguments)]
        process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=log)
        while process.poll() is None and not (until and until in Path(log.name).read_bytes()):
            with suppress(psutil.Error):
                family = (process, *process.children(recursive=True))
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.1)
        seconds, failure = time.perf_counter() - started, process.poll()
        if failure is None:
            process.terminate()
            process.wait()
        message = Path(log.name).read_text().splitlines()[-1] if failure else ""
    print(f"{name:<14} {seconds:7.1f} s {children_seconds() - used:7.1f} s {peak / 1e9:5.2f} GB  {message}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("night", type=Path)
    parser.add_argument("--only", nargs="+", metavar="NAME")
    options = parser.parse_args()
    work, night = options.work.absolute(), options.night
    os.environ |= {"CXRFLOW_KEY_FILE": str(work / "key"), "CXRFLOW_STORE": str(work / "large")}
    commands = {
        "empty-night": ["ingest", night, "--store", tempfile.mkdtemp(dir=work)],
        "train": ["train", "conaf", "--restart"],
        "train-fine": ["train", "finegrained", "--restart"],
        "first-conaf": whole_training("conaf", TINY_CONAF),
        "second-conaf": whole_training("conaf", [*TINY_CONAF, "seed=1"]),
        "first-fine": whole_training("finegrained", TINY_FINE),
        "second-fine": whole_training("finegrained", [*TINY_FINE, "seed=1"]),
        "evaluate": ["evaluate", "conaf"],
        "evaluate-fine": ["evaluate", "finegrained"],
        "predict": ["predict"],
        "night": ["ingest", night, work / "old"],
        "predict-night": ["predict"],
        "relabel": ["relabel"],
        "status": ["status"],
        "sql": ["sql", "SELECT concept, status, count(*) FROM findings GROUP BY ALL"],
        "report": ["report", "--out", work / "report.html"],
        "review": ["review", "export", Path(tempfile.mkdtemp(dir=work)) / "review.xlsx"],
        "mine": ["catalogue", "mine"],
        "trace": ["trace", "0123456789"],
        "audit": ["audit", night, "--films", 10],
        "forget": ["forget", "0123456789"],
    }
    for name in options.only or commands:
        if name == "relabel":
            with open_state(Store(work / "large")) as state:
                state.db.execute(OUTDATE_AND_VARY)
        measure(name, commands[name], FIRST_STEP if name.startswith("train") else None)


if __name__ == "__main__":
    main()
