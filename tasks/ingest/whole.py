"""An ingest from start to end."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import without_identifiers
from ..pacs.clearing import clear_inbox
from ..pacs.inbox import Inbox
from ..progress import say
from ..store.compaction import compact_shards
from ..store.layout import Store
from ..store.shards import forget_missing_shards
from ..store.workspace import open_scratch_workspace, open_workspace, prepare_store
from . import finish
from .request import check_exports
from .run import Ingest
from .summary import IngestSummary

RunStep = Callable[[str, Callable[[], Any]], Any]


def ingest_exports(
    store: Store, exports: Sequence[Path], *, dry_run: bool = False, run_step: RunStep = lambda _name, work: work()
) -> IngestSummary:
    """Take in whatever is new in the exports and the inbox, label it and publish the database.

    A flow passes `run_step` to make each step a task.
    """

    def step(name: str, work: Callable[[], Any]) -> Any:
        return run_step(name, without_identifiers()(work))

    check_exports(exports)
    if not dry_run:
        prepare_store(store)
    with without_identifiers(), (open_scratch_workspace if dry_run else open_workspace)(store) as workspace:
        if not dry_run and (lost := forget_missing_shards(store, workspace.state)):
            say(
                f"Shards with {lost} films are missing. Those whose files are in this export are read again; "
                "`cxrflow pull --missing` fetches those that came from a PACS."
            )
        ingest = Ingest(workspace, dry_run=dry_run)
        inbox = Inbox(workspace.private.folder)
        step(
            "find files",
            lambda: ingest.find_files([*exports, *(inbox.files() if dry_run else inbox.take())], store.root),
        )
        step("read DICOM", ingest.read_dicom)
        step("read reports", ingest.read_documents)
        step("read pictures", ingest.read_pictures)
        step("join films and reports", lambda: finish.join(ingest))
        step("label reports", lambda: finish.label(ingest))
        if not dry_run:
            films_per_shard = workspace.settings.ingest.films_per_shard
            step("compact shards", lambda: compact_shards(store, workspace.state, films_per_shard))
        summary = step("publish", lambda: finish.conclude(ingest))
        if dry_run or not inbox.is_in_use:
            return summary
        return replace(summary, inbox=step("audit and clear the inbox", lambda: clear_inbox(workspace)))
