"""`cxrflow ingest`."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..tasks.errors import CxrflowError
from .options import exports_argument, json_option, print_json, store_option
from .summaries import print_ingest, print_next_steps

if TYPE_CHECKING:
    from ..tasks.ingest.summary import IngestSummary
    from ..tasks.store.layout import Store


@click.command()
@exports_argument
@store_option
@click.option("--dry-run", is_flag=True, help="Say what would be taken in and left out, and change nothing.")
@json_option
def ingest(exports: tuple[Path, ...], store: Path, dry_run: bool, as_json: bool) -> None:
    """Take in whatever is new, label it and publish the database.

    Each EXPORT is a folder or a zip archive of films, reports and boxes. It is only ever read. What `receive` and
    `pull` have brought from a PACS is taken in too, and needs no EXPORT.
    """
    from ..tasks.ingest.request import check_something_to_read
    from ..tasks.ingest.summary import MostlyUnreadable
    from ..tasks.ingest.whole import ingest_exports
    from ..tasks.store.layout import Store

    check_something_to_read(Store(store), exports)
    with summary_on_failure(as_json):
        if dry_run:
            summary = ingest_exports(Store(store), exports, dry_run=True)
            if summary.mostly_unreadable:
                raise MostlyUnreadable(summary)
        else:
            with requested(Store(store), exports) as request:
                from ..flows.ingest import ingest_flow
                from ..flows.runtime import run_flow

                summary = run_flow(ingest_flow, store=str(store.absolute()), request=request)
    if as_json:
        print_json(asdict(summary))
    else:
        print_ingest(summary)
    check_audit(summary)
    if not (as_json or dry_run):
        print_next_steps(store, trained=False)


@contextmanager
def requested(store: "Store", exports: Sequence[Path]) -> Iterator[str]:
    """Yield the request for a flow. A path mistyped at a terminal is seen at once, and is no failed night."""
    from ..tasks.ingest.request import filed_request
    from ..tasks.schedule.watch import failure_to_start_watched

    watch = nullcontext() if sys.stderr.isatty() else failure_to_start_watched(store)
    with watch, filed_request(store, exports) as request:
        yield request


def check_audit(summary: "IngestSummary") -> None:
    if summary.inbox and summary.inbox.failed_audit:
        raise CxrflowError(
            f"The audit of {summary.inbox.failed_audit:,} files from the PACS failed, and they stay in the inbox. "
            "Do not hand this store on until it passes; `cxrflow audit` writes a report."
        )


@contextmanager
def summary_on_failure(as_json: bool) -> Iterator[None]:
    """A run that fails because of its input still says what it found."""
    from ..tasks.ingest.summary import MostlyUnreadable

    try:
        yield
    except MostlyUnreadable as failure:
        print_json(asdict(failure.summary)) if as_json else print_ingest(failure.summary)
        raise
