"""Scores films that are not in a store. They are read as an ingest would read them, and nothing is kept."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path, PurePath
from typing import Any

import numpy as np

from ..errors import Unusable, without_identifiers
from ..images.film import Film
from ..ingest.pool import available_cores, isolated_map
from ..ingest.reading import Job, Reading, read, refusal_for
from ..ingest.sources import Kind, Source, kind_of, members_of, walk
from ..reasons import Outcome, Reason
from ..settings import Settings
from .models import Opinion, Scorer

SCORED, OUT_OF_SCOPE, UNREADABLE = "scored", "out_of_scope", "unreadable"
_FILMS_PER_BATCH = 16


@dataclass(repr=False)
class FileResult:
    """Its path may name a patient."""

    path: PurePath
    film: Film | None = None
    refusal: Unusable | None = None
    opinions: list[tuple[Scorer, Opinion]] = field(default_factory=list)

    @property
    def status(self) -> str:
        if not self.refusal:
            return SCORED
        return OUT_OF_SCOPE if self.refusal.reason.outcome is Outcome.OUT_OF_COHORT else UNREADABLE

    def to_dict(self) -> dict[str, Any]:
        about = {"file": str(self.path), "status": self.status}
        if self.refusal:
            return about | {"reason": self.refusal.reason.value, "detail": str(self.refusal)}
        return about | {"predictions": [self._prediction(*opinion) for opinion in self.opinions]}

    def _prediction(self, scorer: Scorer, opinion: Opinion) -> dict[str, Any]:
        about = {"model": scorer.name, "version": scorer.version}
        if not scorer.finds_lesions:
            return about | {"labels": scorer.called_labels(opinion)}
        return about | {"score": opinion.score, "lesion": opinion.lesion, "boxes": self.boxes(opinion)}

    def boxes(self, opinion: Opinion) -> list[dict[str, Any]] | None:
        if self.film is None or opinion.boxes is None:
            return None
        return [placed for box in opinion.boxes if (placed := placed_box(self.film, box))]


def placed_box(film: Film, box: np.ndarray) -> dict[str, Any] | None:
    """In the original film's pixels and in the shard's. None if it lies on the black beside the film."""
    scale, offset = np.array([film.scale_x, film.scale_y]), np.array([film.offset_x, film.offset_y])
    start, end = (
        ((corner - offset) / scale).clip(0, [film.original_width, film.original_height])
        for corner in (box[:2], box[:2] + box[2:4])
    )
    if (end <= start).any():
        return None
    size, names = end - start, ("x", "y", "width", "height")
    spacing = film.spacing_x_mm and film.spacing_y_mm and [film.spacing_x_mm, film.spacing_y_mm]
    return dict(zip(names, np.round([*start, *size], 1).tolist(), strict=True)) | {
        "size_mm": round(float((size * spacing).max()), 1) if spacing else None,
        "strength": float(box[4]),
        "shard": dict(zip(names, np.round([*(start * scale + offset), *(size * scale)], 1).tolist(), strict=True)),
    }


def _sorted_out(source: Source, settings: Settings) -> Iterator[Job | FileResult]:
    try:
        kind = kind_of(source)
        if kind is Kind.DOCUMENT:
            raise Unusable(Reason.UNKNOWN_FORMAT, "Not a DICOM file, a PNG or a JPEG.")
        if kind is not Kind.ARCHIVE:
            yield Job(source, kind, settings)
            return
        for member, too_large in list(members_of(source, settings.ingest)):
            if too_large:
                yield FileResult(member.full_path, refusal=Unusable(Reason.TOO_LARGE))
            else:
                yield from _sorted_out(member, settings)
    except (Unusable, OSError) as error:
        yield FileResult(source.full_path, refusal=refusal_for(error))


def score_files(
    paths: Sequence[Path],
    scorers: Sequence[Scorer],
    settings: Settings,
    *,
    skip: Iterable[Path] = (),
    keep_heat: bool = False,
) -> Iterator[FileResult]:
    """A result for every file in the folders and zip archives, in the order of their names."""
    with without_identifiers():
        found = [item for source in walk(paths, skip) for item in _sorted_out(source, settings)]
        results = _read_all(found, settings)
        while batch := list(islice(results, _FILMS_PER_BATCH)):
            if films := [result for result in batch if result.film]:
                pixels = np.stack([result.film.pixels for result in batch if result.film])
                for scorer in scorers:
                    for result, opinion in zip(films, scorer.opinions(pixels, keep_heat=keep_heat), strict=True):
                        result.opinions.append((scorer, opinion))
            yield from batch


def _read_all(found: Sequence[Job | FileResult], settings: Settings) -> Iterator[FileResult]:
    jobs = [item for item in found if isinstance(item, Job)]
    workers = min(settings.ingest.workers or available_cores(), len(jobs))
    readings = isolated_map(read, jobs, workers=workers, seconds_per_job=settings.ingest.seconds_per_film)
    try:
        for item in found:
            yield _result(item, next(readings)) if isinstance(item, Job) else item
    finally:
        readings.close()


def _result(job: Job, reading: Reading | Unusable) -> FileResult:
    if isinstance(reading, Unusable):
        return FileResult(job.source.full_path, refusal=reading)
    if reading.film:
        return FileResult(job.source.full_path, reading.film)
    return FileResult(job.source.full_path, refusal=reading.refusal or Unusable(Reason.NOT_AN_IMAGE))
