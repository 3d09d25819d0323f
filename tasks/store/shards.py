"""Writes shards, and keeps the folder equal to what the state says.

A shard is on disk before the state names it, and stays there until a database without it is published.
"""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import pyarrow as pa
import pyarrow.parquet as pq

from ...models.shard_format import write_shard
from ..atomic import replacing
from ..errors import CxrflowError
from .layout import Store
from .state import State

_MOST_LOST_UNASKED = 4
_CONSENT_FILE = "shards-are-lost"


class DamagedShard(CxrflowError):
    pass


def add_shard(store: Store, image_ids: Sequence[str], exam_ids: Sequence[str], pixels: Sequence[bytes]) -> str:
    """Return the new shard's path relative to the store."""
    path = store.shards / f"{secrets.token_hex(8)}.parquet"
    with replacing(path) as partial:
        write_shard(partial, image_ids, exam_ids, pixels)
    return path.relative_to(store.root).as_posix()


def read_film(store: Store, shard: str, row: int) -> bytes:
    with _reading(store, shard) as file:
        return file.read_row_group(row, ["pixels"])["pixels"][0].as_py()


def rewrite_shards_with_dead_films(store: Store, state: State) -> None:
    """A film that was rendered again, left out or erased must not stay behind in its old shard."""
    thinned = state.column(
        "SELECT shard FROM shards LEFT JOIN films USING (shard) GROUP BY shard, shards.films "
        "HAVING count(image_id) < shards.films"
    )
    for shard in thinned:
        rewrite_shards(store, state, [shard])


def rewrite_shards(store: Store, state: State, shards: Sequence[str]) -> None:
    """Move their live films into one new shard, in the order of their pseudonyms, which hides when each came."""
    with state.given(shard=shards):
        live = state.records("FROM films WHERE shard IN (FROM given) ORDER BY image_id")
    if live:
        pixels = {shard: _pixels_of(store, shard) for shard in {film["shard"] for film in live}}
        new = add_shard(
            store,
            [film["image_id"] for film in live],
            [film["exam_id"] for film in live],
            [pixels[film["shard"]][film["shard_row"]].as_py() for film in live],
        )
        live = [film | {"shard": new, "shard_row": row} for row, film in enumerate(live)]
    with state.transaction():
        state.delete("shards", "shard", shards)
        state.replace("films", "image_id", live)
        state.insert("shards", [{"shard": film["shard"], "films": len(live)} for film in live[:1]])


def _pixels_of(store: Store, shard: str) -> pa.ChunkedArray:
    with _reading(store, shard) as file:
        return file.read(["pixels"])["pixels"]


@contextmanager
def _reading(store: Store, shard: str) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(store.root / shard) as file:
            yield file
    except (pa.ArrowInvalid, OSError) as error:
        # Arrow reports a damaged page as an OSError without a number.
        if isinstance(error, OSError) and error.errno:
            raise
        raise DamagedShard(
            f"{store.root / shard} is damaged. Restore it from a backup, or delete it: the next ingest then reads "
            "its films again."
        ) from None


def remove_unlisted_shards(store: Store, state: State) -> None:
    listed = set(state.column("SELECT shard FROM shards"))
    for path in store.shards.glob("*.parquet"):
        if path.relative_to(store.root).as_posix() not in listed:
            path.unlink()


def forget_missing_shards(store: Store, state: State) -> int:
    """Drop the films of shards that were deleted, so that their sources are read again. Return how many."""
    missing = [shard for shard in state.column("SELECT shard FROM shards") if not (store.root / shard).is_file()]
    consent = store.root / _CONSENT_FILE
    # A forgotten shard is deleted when it comes back, and a film from a PACS has no other copy here.
    if len(missing) > _MOST_LOST_UNASKED and not consent.exists():
        raise CxrflowError(
            f"{len(missing):,} shards are missing from {store.shards}. Check that its disk is mounted, and that no "
            f"copy or restore is under way. If they are lost for good, run `touch {consent}` and then this again."
        )
    consent.unlink(missing_ok=True)
    if not missing:
        return 0
    with state.given(shard=missing):
        sources = state.column("SELECT source_id FROM films WHERE shard IN (FROM given)")
    with state.transaction():
        state.delete("sources", "source_id", sources)
        state.delete("films", "shard", missing)
        state.delete("shards", "shard", missing)
    return len(sources)
