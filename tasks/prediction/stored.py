"""Scores the films of a store. The write lock is held only to list films, to save scores and to publish."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ...models.shard_format import SIDE
from ..errors import CxrflowError, without_identifiers
from ..ingest.pool import batched
from ..progress import progress, say
from ..store.layout import Store, has_table
from ..store.republish import owe_publication, publish_if_owed
from ..store.state import State
from ..store.workspace import open_state
from .models import Opinion, Scorer

_FILMS_PER_LISTING = 20_000
_FILMS_PER_READ = 64
_SECONDS_PER_SAVE = 60

Film = dict[str, Any]

_WAITING = """
FROM films ANTI JOIN (FROM predictions WHERE model = $1 AND ($3 OR run_id = $2)) USING (image_id, pixel_key)
"""


@dataclass(frozen=True)
class Scoring:
    model: str
    version: int
    scored: int
    waiting: int
    """Films that it has yet to score."""


def score_store(
    store: Store, scorers: Sequence[Scorer], *, most_films: int | None = None, keep_older_scores: bool = False
) -> list[Scoring]:
    """Each model scores the films that it has not scored, the latest arrivals first, and the database is published.

    With `keep_older_scores`, a film that another version of the model has scored is left as it is.
    """
    if len({scorer.name for scorer in scorers}) < len(scorers):
        raise CxrflowError("The store keeps one score for each film and model. Name one version of each model.")
    with without_identifiers():
        results = [_Pass(store, scorer, keep_older_scores).run(most_films) for scorer in scorers]
        with open_state(store) as state:
            publish_if_owed(store, state)
    return results


def second_read_size(store: Store) -> int:
    with store.read() as database:
        if not has_table(database, "second_read"):
            return 0
        return database.sql("SELECT count(*) FROM second_read").fetchall()[0][0]


class _Pass:
    def __init__(self, store: Store, scorer: Scorer, keep_older_scores: bool) -> None:
        self._store, self._scorer = store, scorer
        self._wanted = (scorer.name, scorer.run_id, keep_older_scores)
        self._unreadable: list[str] = []
        """Shards. One that an ingest has just rewritten has a new name, under which its films are listed again."""
        self._unsaved: list[dict[str, Any]] = []
        self._saved_at = time.monotonic()

    def run(self, most_films: int | None) -> Scoring:
        with open_state(self._store) as state:
            waiting = self._count_waiting(state)
        goal, scored = min(waiting, most_films or waiting), 0
        if not goal:
            return Scoring(self._scorer.name, self._scorer.version, 0, 0)
        with progress(self._scorer.name, total=goal, unit="films") as bar:
            while scored < goal and (films := self._list(min(goal - scored, _FILMS_PER_LISTING))):
                for batch, pixels in self._read(films):
                    self._unsaved += map(self._row, batch, self._scorer.opinions(pixels))
                    scored += len(batch)
                    bar.update(len(batch))
                    if time.monotonic() - self._saved_at > _SECONDS_PER_SAVE:
                        self._save()
                self._save()
        with open_state(self._store) as state:
            waiting = self._count_waiting(state)
            with state.given(shard=self._unreadable):
                lost = state.column("SELECT shard FROM shards SEMI JOIN given USING (shard) ORDER BY shard")
        if lost:
            say(
                f"The films of {len(lost):,} missing or damaged shards, such as {lost[0]}, were not scored. "
                "Delete the damaged ones, and run `cxrflow ingest` to rebuild them."
            )
        return Scoring(self._scorer.name, self._scorer.version, scored, waiting)

    @cached_property
    def _learned_films(self) -> frozenset[str]:
        """Kept for this pass only: an archive's take 60 MB for each model."""
        return self._scorer.learned_films()

    def _count_waiting(self, state: State) -> int:
        return state.value(f"SELECT count(*) {_WAITING}", *self._wanted)

    def _list(self, count: int) -> list[Film]:
        with open_state(self._store) as state, state.given(shard=self._unreadable):
            return state.records(
                f"SELECT image_id, pixel_key, shard, shard_row {_WAITING} WHERE shard NOT IN (FROM given) "
                f"ORDER BY ingest_id DESC, shard, shard_row LIMIT {count}",
                *self._wanted,
            )

    def _read(self, films: list[Film]) -> Iterator[tuple[list[Film], np.ndarray]]:
        for shard, group in groupby(films, itemgetter("shard")):
            for batch in batched(group, _FILMS_PER_READ):
                try:
                    pixels = _pixels(self._store.root / shard, [film["shard_row"] for film in batch])
                except (OSError, pa.ArrowException):
                    self._unreadable.append(shard)
                    break
                yield batch, pixels

    def _row(self, film: Film, opinion: Opinion) -> dict[str, Any]:
        scorer = self._scorer
        row = film | {"model": scorer.name, "run_id": scorer.run_id}
        row["trained_on"] = film["image_id"] in self._learned_films
        if scorer.finds_lesions:
            boxes = None if opinion.boxes is None else opinion.boxes.tolist()
            return row | {"score": opinion.score, "lesion": opinion.lesion, "boxes": boxes}
        places = [place + 1 for place in opinion.labels]
        return row | {"label_places": places, "label_scores": list(opinion.labels.values())}

    def _save(self) -> None:
        """Only the scores of films that were neither erased nor rendered again while the network ran."""
        if not self._unsaved:
            return
        scorer, card, rows = self._scorer, self._scorer.model.card, self._unsaved
        model = {
            "run_id": scorer.run_id, "model": scorer.name, "version": scorer.version, "task": card.task,
            "calibrated": scorer.is_calibrated, "labels": card.labels, "phrases": list(scorer.phrases.values()),
            "thresholds": card.thresholds,
        }  # fmt: skip
        with open_state(self._store) as state, state.transaction():
            with state.given(image_id=(row["image_id"] for row in rows), pixel_key=(row["pixel_key"] for row in rows)):
                live = set(state.column("SELECT image_id FROM given SEMI JOIN films USING (image_id, pixel_key)"))
                state.db.execute(
                    "DELETE FROM predictions WHERE model = ? AND image_id IN (SELECT image_id FROM given)",
                    [scorer.name],
                )
            state.insert("predictions", [row for row in rows if row["image_id"] in live])
            state.replace("scoring_models", "run_id", [model])
            owe_publication(state)
        self._unsaved, self._saved_at = [], time.monotonic()


def _pixels(shard: Path, rows: list[int]) -> np.ndarray:
    with pq.ParquetFile(shard) as file:
        films = file.read_row_groups(rows, ["pixels"], use_threads=False)["pixels"].combine_chunks()
    return np.frombuffer(films.buffers()[1], np.uint8, len(rows) * SIDE * SIDE).reshape(-1, SIDE, SIDE)
