"""What an ingest did, and what the store now holds."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import duckdb

from ..errors import CxrflowError
from ..labels.version import rules_version
from ..store.erasure import Erasure
from .stamps import rendering_of

if TYPE_CHECKING:
    from ..pacs.clearing import InboxSummary
    from .run import Ingest


@dataclass(frozen=True)
class IngestSummary:
    ingest_id: int
    dry_run: bool
    mostly_unreadable: bool
    counts: dict[str, int]
    """Files and rows by outcome; each set adds up to its total."""
    new_films: int
    masked_films: int
    new_reports: int
    left_out: dict[str, int]
    """By reason."""
    problems: dict[str, int]
    documents: list[dict[str, Any]]
    stale_films: int
    """Rendered under other settings, at the start."""
    still_stale_films: int
    stale_labels: int
    """Reports that were labelled under other rules."""
    erased: Erasure
    """Of patients who have newly opted out."""
    store: dict[str, Any]
    inbox: "InboxSummary | None" = None
    """Where files come from a PACS."""


class MostlyUnreadable(CxrflowError):
    """Raised after what could be read has been stored and published."""

    def __init__(self, summary: IngestSummary) -> None:
        super().__init__(
            "Most of the input could not be read. The rest is stored; `cxrflow trace --left-out` lists each file "
            "and row with its reason."
        )
        self.summary = summary


def summarise(ingest: "Ingest", published: duckdb.DuckDBPyConnection) -> IngestSummary:
    def count(query: str, *parameters: Any) -> int:
        return published.execute(f"SELECT count(*) FROM {query}", parameters).fetchall()[0][0]

    def tally(query: str, *parameters: Any) -> dict[str, int]:
        return dict(published.execute(f"{query} GROUP BY 1 ORDER BY 2 DESC, 1", parameters).fetchall())

    ledger = ingest.ledger
    return IngestSummary(
        ingest_id=ledger.ingest_id,
        dry_run=ingest.dry_run,
        mostly_unreadable=ledger.mostly_unreadable,
        counts=ledger.counts,
        new_films=ingest.films.films,
        masked_films=ingest.films.masked,
        new_reports=ingest.records.reports,
        left_out=tally("SELECT reason, sum(items) FROM ingest_exclusions WHERE ingest_id = ?", ledger.ingest_id),
        problems=dict(ledger.problems.most_common()),
        documents=[
            {"format": name, "files": files, "columns": dict(columns)}
            for (name, columns), files in ingest.formats.most_common()
        ],
        stale_films=ingest.stale_films,
        still_stale_films=count("images WHERE rendering <> ?", rendering_of(ingest.workspace.settings)),
        stale_labels=count("exam_labels WHERE rules_version <> ?", rules_version(ingest.workspace.settings.labels)),
        erased=ingest.erasure,
        store={
            "films": count("images"),
            "exams": count("exams"),
            "reports": count("reports"),
            "boxes": count("boxes"),
            "films_without_report": count("images ANTI JOIN reports USING (exam_id)"),
            "reports_without_film": count("reports ANTI JOIN images USING (exam_id)"),
            "classes": tally("SELECT class, count(*) FROM exam_labels"),
        },
    )
