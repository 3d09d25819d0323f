"""Reads films on a cluster's nodes, each of which isolates its decoders as a single machine does."""

import hashlib
from collections.abc import Generator, Iterable
from contextlib import closing
from functools import cache, partial

from ..errors import CxrflowError, Unusable
from ..ingest.pool import IsolatedPool, batched
from ..ingest.reading import Job, Reading, read
from ..ingest.sources import Source, source_at
from .current import Cluster

_pool_of_this_process = cache(partial(IsolatedPool, 1))


def read_on(cluster: Cluster, jobs: Iterable[Job], seconds_per_job: float) -> Generator[Reading | Unusable, None, None]:
    batches = batched(jobs, cluster.settings.films_per_batch)
    with closing(cluster.map("read films", partial(_read_batch, seconds_per_job), batches)) as results:
        for batch, node, (readings, seen) in results:
            _check_share(node, [job.source for job in batch], seen)
            yield from readings


def _read_batch(seconds_per_job: float, jobs: list[Job]) -> tuple[list[Reading | Unusable], list[bytes | None]]:
    pool = _pool_of_this_process()
    readings = list(pool.map(read, jobs, seconds_per_job))
    # Afterwards, and with a time limit, so that a share that was lost or hung meanwhile is noticed too.
    (seen,) = pool.map(_glimpses, [[job.source for job in jobs]], seconds_per_job)
    return readings, [None] * len(jobs) if isinstance(seen, Unusable) else seen


def _glimpses(sources: list[Source]) -> list[bytes | None]:
    return [_glimpse(source) for source in sources]


def _glimpse(source: Source) -> bytes | None:
    """Tells one file from another. Their times would not: each kind of share rounds them its own way."""
    try:
        return hashlib.sha256(source.head()).digest()
    except (Unusable, OSError):
        return None


def _check_share(node: str, sources: list[Source], seen: list[bytes | None]) -> None:
    """A node's fault must not be recorded as a film's. A file that has just changed is read again next time."""
    for source, theirs in zip(sources, seen, strict=True):
        if theirs != _glimpse(source) and source_at(source.path).touched == source.touched:
            fault = "cannot read files that this machine can" if theirs is None else "has other files at the same paths"
            raise CxrflowError(
                f"The Ray node {node} {fault}. Mount the exports' share there, at the same path and readable by "
                "Ray's user, or stop that node. Then run the command again."
            )
