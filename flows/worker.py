"""The child that takes runs from work pools, one at a time from each, and starts a process for every run."""

import asyncio
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from .children import when_parent_is_gone

RUN_COMMAND = "python3 -P -m prefect.engine"
"""Names no path, as a GPU machine may have cxrflow elsewhere."""


async def _work(pools: Sequence[str]) -> None:
    from prefect.workers.process import ProcessWorker

    workers = (ProcessWorker(pool, limit=1, prefetch_seconds=0) for pool in pools)
    await asyncio.gather(*(worker.start() for worker in workers))


if __name__ == "__main__":
    # Every step is built to survive this, and a training goes on from its checkpoint.
    when_parent_is_gone(lambda: os.killpg(0, signal.SIGKILL))
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])
    asyncio.run(_work(sys.argv[1:]))
