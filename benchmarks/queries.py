"""Times the example queries, three exports and the report on a store, and with --publish what the views add to a night.

    python benchmarks/queries.py STORE [--publish]

`benchmarks/scale_store.py` makes a store of 745,000 reports. Each query gets a new connection, so DuckDB has cached
nothing, and two threads.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cxrflow.tasks.analysis.examples import example_queries
from cxrflow.tasks.store.layout import Store, sql_text
from cxrflow.tasks.store.publish import add_views, fill_tables
from cxrflow.tasks.store.workspace import open_state

THREADS = 2


def show(name: str, started: float, cpu: float, more: str = "") -> None:
    print(f"{name:<34} {time.perf_counter() - started:6.2f} s {cpu:6.2f} s of CPU  {more}", flush=True)


@contextmanager
def timed(name: str) -> Iterator[None]:
    started, cpu = time.perf_counter(), time.process_time()
    yield
    show(name, started, time.process_time() - cpu)


def time_command(name: str, *arguments: object) -> None:
    started = time.perf_counter()
    command = [sys.executable, "-m", "cxrflow.cli", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {' '.join(command)}")
    show(name, started, usage.ru_utime + usage.ru_stime, f"{usage.ru_maxrss / 2**20:.2f} GB")


def time_publishing(store: Store, folder: Path) -> None:
    with open_state(store) as state:
        state.db.execute(f"SET threads = {THREADS}; ATTACH {sql_text(folder / 'new.duckdb')} AS published")
        for name, step in (("publishing the tables", fill_tables), ("adding views, comments and counts", add_views)):
            with timed(name):
                step(state)
                state.db.execute("CHECKPOINT published")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path)
    parser.add_argument("--publish", action="store_true")
    options = parser.parse_args()
    store = Store(options.store)
    with store.read() as database:
        print(f"{database.execute('SELECT count(*) FROM exams').fetchall()[0][0]:,} exams")
    for name, query in example_queries().items():
        with store.read() as database:
            database.execute(f"SET threads = {THREADS}; SET enable_progress_bar = false")
            with timed(name):
                database.execute(query).fetchall()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for table, suffix in (("chexpert_labels", "csv"), ("reports", "jsonl"), ("findings", "parquet")):
            output = ["--store", store.root, "-o", folder / f"table.{suffix}"]
            time_command(f"all {table} as {suffix}", "sql", f"FROM {table}", *output)
        time_command("the report", "report", "--store", store.root, "-o", folder / "report.html")
        if options.publish:
            time_publishing(store, folder)


if __name__ == "__main__":
    main()
