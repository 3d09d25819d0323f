"""What each ingest brought, from the counts in labels.duckdb."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from ..reasons import Outcome, Reason
from ..store.layout import Store, has_table

_QUARANTINING = {reason.value for reason in Reason if reason.outcome is Outcome.QUARANTINED}


class Device(NamedTuple):
    device_id: str | None
    name: str
    """Maker and model, from the fixed list that ingest allows: never a header's own text."""


@dataclass
class Intake:
    """One finished ingest, with the work of the interrupted ones that it went on from."""

    ingest_id: int
    started: float
    failed: bool = False
    read: Counter[str] = field(default_factory=Counter)
    """New or changed `files` and `rows`."""
    quarantined: Counter[str] = field(default_factory=Counter)
    reasons: Counter[str] = field(default_factory=Counter)
    labels: Counter[str] = field(default_factory=Counter)
    devices: Counter[Device] = field(default_factory=Counter)
    is_counted: bool = True
    """False where an earlier release published the database: `labels` and `devices` are then unknown, not empty."""

    @property
    def films(self) -> int:
        return self.devices.total()

    @property
    def reports(self) -> int:
        return sum(exams for label, exams in self.labels.items() if label.startswith("class:"))


_INGESTS = """
SELECT ingest_id, epoch(started_at), status, files - files_unchanged, rows - rows_unchanged, files_quarantined,
       rows_quarantined
FROM ingests WHERE finished_at NOT NULL ORDER BY ingest_id
"""
_COUNTS = """
SELECT finished.ingest_id, {columns} FROM {table} AS counts
ASOF JOIN (FROM ingests WHERE finished_at NOT NULL) AS finished ON counts.ingest_id <= finished.ingest_id
"""


def read_intakes(store: Store) -> list[Intake]:
    """Oldest first."""
    if not store.database.exists():
        return []
    intakes: dict[int, Intake] = {}
    with store.read() as database:
        is_counted = has_table(database, "ingest_labels")

        def counts(table: str, columns: str) -> list[tuple]:
            return database.execute(_COUNTS.format(table=table, columns=columns)).fetchall() if is_counted else []

        for number, started, status, files, rows, bad_files, bad_rows in database.execute(_INGESTS).fetchall():
            read, bad = Counter(files=files, rows=rows), Counter(files=bad_files, rows=bad_rows)
            intakes[number] = Intake(number, started, status == "failed", read, bad, is_counted=is_counted)
        for number, reason, items in counts("ingest_exclusions", "reason, items"):
            if reason in _QUARANTINING:
                intakes[number].reasons[reason] += items
        for number, label, exams in counts("ingest_labels", "label, exams"):
            intakes[number].labels[label] += exams
        for number, *device, films in counts(
            "ingest_devices", "device_id, concat_ws(' ', manufacturer, device), films"
        ):
            intakes[number].devices[Device(*device)] += films
    return list(intakes.values())
