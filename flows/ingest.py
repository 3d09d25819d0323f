"""The ingest flow."""

from collections.abc import Sequence
from pathlib import Path

from prefect import flow, get_run_logger

from ..tasks.ingest.request import requested_exports
from ..tasks.ingest.summary import IngestSummary, MostlyUnreadable
from ..tasks.ingest.whole import ingest_exports
from ..tasks.schedule.watch import note_audit, watched
from ..tasks.store.layout import Store
from ..tasks.store.workspace import prepare_store
from .cluster import workers_for
from .runtime import as_task


@flow(name="ingest", persist_result=False)
def ingest_flow(store: str, request: str) -> IngestSummary:
    """`request` comes from `filed_request`, and stands for the exports' paths."""
    target = Store(Path(store))
    private_folder = prepare_store(target)
    with watched(target, "ingest") as run:
        summary = ingest_in_steps(target, requested_exports(private_folder, request))
        note_audit(run, summary)
        if summary.mostly_unreadable:
            raise MostlyUnreadable(summary)
    return summary


def ingest_in_steps(store: Store, exports: Sequence[Path]) -> IngestSummary:
    with workers_for(store):
        summary = ingest_exports(store, exports, run_step=as_task)
    get_run_logger().info("Counts: %s. Left out: %s.", summary.counts, summary.left_out)
    return summary
