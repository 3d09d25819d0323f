"""A process pool in which a job that crashes or hangs costs only itself."""

import logging
import multiprocessing
import os
import signal
import threading
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing
from itertools import islice
from typing import Any, TypeVar

from pebble import ProcessExpired, ProcessPool

from ..errors import Unusable
from ..reasons import Reason

Job = TypeVar("Job")
Result = TypeVar("Result")

# Results are taken in order, so this many wait behind a slow one before the other workers go idle.
_QUEUED_PER_WORKER = 32
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS")


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def batched(items: Iterable[Job], size: int) -> Iterator[list[Job]]:
    items = iter(items)
    while batch := list(islice(items, size)):
        yield batch


def in_order(started: Iterable[Job], at_a_time: int) -> Iterator[Job]:
    """Draws ahead from an iterable that starts a job for each item, so that this many are under way."""
    waiting: deque[Job] = deque()
    for job in started:
        waiting.append(job)
        if len(waiting) >= at_a_time:
            yield waiting.popleft()
    while waiting:
        yield waiting.popleft()


class IsolatedPool:
    def __init__(self, workers: int) -> None:
        context: Any = multiprocessing.get_context("spawn")
        self._pool = ProcessPool(workers, initializer=_prepare_worker, context=context)
        self._queued = workers * _QUEUED_PER_WORKER

    def map(
        self, function: Callable[[Job], Result], jobs: Iterable[Job], seconds_per_job: float
    ) -> Iterator[Result | Unusable]:
        """Results in the order of the jobs."""
        futures = (self._pool.schedule(function, [job], timeout=seconds_per_job) for job in jobs)
        return map(_result, in_order(futures, self._queued))

    def close(self) -> None:
        self._pool.stop()
        self._pool.join()


def isolated_map(
    function: Callable[[Job], Result], jobs: Iterable[Job], *, workers: int, seconds_per_job: float
) -> Generator[Result | Unusable, None, None]:
    with closing(IsolatedPool(workers)) as pool:
        yield from pool.map(function, jobs, seconds_per_job)


def _result(future: Future[Result]) -> Result | Unusable:
    try:
        return future.result()
    except TimeoutError:
        return Unusable(Reason.DECODER_HUNG)
    except ProcessExpired:
        return Unusable(Reason.DECODER_CRASHED)


def _prepare_worker() -> None:
    os.environ.update(dict.fromkeys(_THREAD_LIMITS, "1"))
    _silence()
    follow_parent()


def follow_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and ends with it even after `kill -9`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _silence() -> None:
    """Parsers and decoders quote header values in their warnings, and a core dump holds the whole file."""
    import resource

    warnings.simplefilter("ignore")
    logging.disable()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
