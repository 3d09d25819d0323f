"""Shares a long stream of reports among processes, holding only a few batches at a time."""

import multiprocessing
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import chain
from typing import TYPE_CHECKING, Any

from ..ingest.pool import available_cores, batched, follow_parent, in_order
from .settings import LabelSettings

if TYPE_CHECKING:
    from .labeler import Labeler

SECONDS_BEFORE_SHARING = 2.0
"""Starting the workers costs about this much, so a shorter job is done sooner without them."""
_BATCH = 500
_BATCHES_PER_WORKER = 3

_kept: "Labeler | None" = None


def label_in_order(
    labeler: "Labeler", reports: Iterable[tuple[Any, str]], workers: int | None
) -> Iterator[tuple[Any, Any]]:
    reports, workers = iter(reports), workers or available_cores()
    deadline = time.monotonic() + SECONDS_BEFORE_SHARING
    for report_id, text in reports:
        if workers > 1 and time.monotonic() >= deadline:
            yield from _shared(labeler.settings, chain([(report_id, text)], reports), workers)
            return
        yield report_id, labeler.label(text)


def _shared(settings: LabelSettings, reports: Iterator[tuple[Any, str]], workers: int) -> Iterator[tuple[Any, Any]]:
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), follow_parent)
    # The IDs stay here: they may be anything.
    batches = (zip(*batch, strict=True) for batch in batched(reports, _BATCH))
    submitted = ((ids, pool.submit(label_batch, settings, texts)) for ids, texts in batches)
    try:
        for ids, future in in_order(submitted, workers * _BATCHES_PER_WORKER):
            yield from zip(ids, future.result(), strict=True)
    finally:
        pool.shutdown(cancel_futures=True)


def labeler_for(settings: LabelSettings) -> "Labeler":
    """A worker keeps its labeler from batch to batch."""
    from .labeler import Labeler

    global _kept
    if _kept is None or _kept.settings != settings:
        _kept = Labeler(settings)
    return _kept


def label_batch(settings: LabelSettings, texts: Iterable[str]) -> list[Any]:
    return list(map(labeler_for(settings).label, texts))
