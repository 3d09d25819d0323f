"""Where a flow's heavy work runs."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..tasks.store.layout import Store


@contextmanager
def workers_for(store: Store) -> Iterator[None]:
    yield
