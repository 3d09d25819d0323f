"""The ingest flow."""

from pathlib import Path

from prefect import flow, get_run_logger

from ..tasks.ingest.request import requested_exports
from ..tasks.ingest.summary import IngestSummary, MostlyUnreadable
from ..tasks.ingest.whole import ingest_exports
from ..tasks.store.layout import Store
from ..tasks.store.workspace import prepare_store
from .cluster import workers_for
from .runtime import as_task


@flow(name="ingest", persist_result=False)
def ingest_flow(store: str, request: str) -> IngestSummary:
    """`request` comes from `filed_request`, and stands for the exports' paths."""
    target = Store(Path(store))
    with workers_for(target):
        summary = ingest_exports(target, requested_exports(prepare_store(target), request), run_step=as_task)
    get_run_logger().info("Counts: %s. Left out: %s.", summary.counts, summary.left_out)
    if summary.mostly_unreadable:
        raise MostlyUnreadable(summary)
    return summary
