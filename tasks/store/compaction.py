"""Merges the small shards that nights leave behind."""

from collections.abc import Iterator
from itertools import islice

from ..progress import say
from .layout import Store
from .shards import DamagedShard, rewrite_shards
from .state import State

_MOST_SMALL_SHARDS = 16
_MOST_MERGES_A_RUN = 20
"""About 1 GB, so that a store's first compaction is spread over several nights."""


def compact_shards(store: Store, state: State, films_per_shard: int) -> int:
    """Return how many shards were merged. They stay on disk until the store is next published."""
    small = state.rows("SELECT shard, films FROM shards WHERE 2 * films < ? ORDER BY films, shard", films_per_shard)
    merged = 0
    for group in islice(_groups(small, films_per_shard), _MOST_MERGES_A_RUN):
        try:
            rewrite_shards(store, state, group)
            merged += len(group)
        except DamagedShard as damage:
            say(str(damage))  # Tidying must not hold tonight's exams back.
    return merged


def _groups(small: list[tuple[str, int]], films_per_shard: int) -> Iterator[list[str]]:
    """The last group waits until it would no longer be small, so that a film is seldom copied twice."""
    group: list[str] = []
    total = 0
    for shard, films in small:
        if total + films > films_per_shard:
            yield group
            group, total = [], 0
        group.append(shard)
        total += films
    if 2 * total >= films_per_shard or len(group) >= _MOST_SMALL_SHARDS:
        yield group
