"""A night's summary, in Markdown. It holds counts and codes, and nothing of an exam."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..ingest.summary import IngestSummary
from .status import Status


@dataclass
class Night:
    """What a night has done so far."""

    pulled: dict[str, int] | None = None
    ingest: IngestSummary | None = None
    scored: dict[str, int] = field(default_factory=dict)
    retraining: str = ""


def night_summary(night: Night, status: Status) -> str:
    parts = [f"# {status.level.name}", "\n".join(f"- **{alert.kind}**: {alert.message}" for alert in status.alerts)]
    if ingest := night.ingest:
        labels = next((each.labels for each in status.intakes if each.ingest_id == ingest.ingest_id), {})
        new = {"films": ingest.new_films, "films with masked text": ingest.masked_films, "reports": ingest.new_reports}
        parts += [
            _table(f"New in ingest {ingest.ingest_id}", new, with_zeros=True),
            _table("Labels of new reports", labels),
            _table("Files and rows", ingest.counts),
            _table("Left out", ingest.left_out),
            _table("The store holds", {name: count for name, count in ingest.store.items() if name != "classes"}),
        ]
    parts += [_table("Pulled from the PACS", night.pulled or {}), _table("Films scored", night.scored)]
    if night.retraining:
        parts += ["## Retraining", night.retraining]
    return "\n\n".join(filter(None, parts))


def _table(title: str, counts: Mapping[str, int], with_zeros: bool = False) -> str:
    rows = [f"| {name.replace('_', ' ')} | {count:,} |" for name, count in counts.items() if count or with_zeros]
    return "\n".join([f"| {title} | |", "|:--|--:|", *rows]) if rows else ""
