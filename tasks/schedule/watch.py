"""Puts a run in the journal, and sends the alerts that it leaves."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from ..errors import CxrflowError
from ..progress import say
from ..store.identity import is_store
from ..store.layout import Store
from .journal import Kind, Run, journalled, read_runs, safe_text
from .webhook import notify

if TYPE_CHECKING:
    from ..ingest.summary import IngestSummary


@contextmanager
def watched(store: Store, kind: Kind, name: str | None = None) -> Iterator[Run]:
    try:
        with journalled(store, kind, name) as run:
            yield run
    finally:
        try:
            notify(store)
        except Exception as error:  # The run's own outcome matters more.
            say(f"Alerts could not be checked. {safe_text(error)}")


@contextmanager
def failure_to_start_watched(store: Store) -> Iterator[None]:
    """For a command whose flow watches itself: an export that is not mounted stops it before the flow begins."""
    before = {run.name for run in read_runs(store, "ingest")}
    try:
        yield
    except CxrflowError:
        if is_store(store) and {run.name for run in read_runs(store, "ingest")} <= before:
            with suppress(CxrflowError, OSError), watched(store, "ingest"):
                raise
        raise


def note_audit(run: Run, summary: "IngestSummary") -> None:
    if summary.inbox and summary.inbox.failed_audit:
        run.problems["audit_failed"] = (
            f"{summary.inbox.failed_audit:,} files from the PACS failed their audit, and are kept in the inbox. "
            "Run `cxrflow audit` before the store is handed on."
        )
