"""The cluster that a flow has connected to, as the work sees it."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol, TypeVar

from .settings import ClusterSettings

Batch = TypeVar("Batch")
Result = TypeVar("Result")


class Cluster(Protocol):
    settings: ClusterSettings

    def map(
        self, name: str, work: Callable[[Batch], Result], batches: Iterable[Batch]
    ) -> Generator[tuple[Batch, str, Result], None, None]:
        """Each batch in order, with the node that worked on it and the result. Only a few are under way at a time."""
        ...


_current: ContextVar[Cluster | None] = ContextVar("cluster", default=None)


def current_cluster() -> Cluster | None:
    return _current.get()


@contextmanager
def working_on(cluster: Cluster) -> Iterator[None]:
    token = _current.set(cluster)
    try:
        yield
    finally:
        _current.reset(token)
