"""Accounts for every file and row of one ingest, and commits work in batches."""

import datetime as dt
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from ..errors import Unusable
from ..privacy.pseudonyms import ExamKeys
from ..reasons import Outcome, Reason
from ..store.workspace import Workspace
from .sources import Kind, Source
from .stamps import Stamps

_FEW = 10


@dataclass(repr=False, slots=True)
class Entry:
    """A source, with what the state remembers of it."""

    source: Source
    source_id: str
    kind: Kind = Kind.DOCUMENT
    previous: dict[str, Any] | None = None
    context: str = ""
    """Anything else that decides its outcome, such as the table row that lists a picture."""


def source_id_of(workspace: Workspace, source: Source) -> str:
    return workspace.key.pseudonym("source", *source.location)


class Ledger:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._stamps = Stamps(workspace.key, workspace.settings)
        self.files: Counter[Outcome] = Counter()
        self.rows: Counter[Outcome] = Counter()
        self.reasons: Counter[Reason] = Counter()
        self.problems: Counter[str] = Counter()
        """Why files were quarantined, where the reason's code does not say it all."""
        self._still_quarantined = 0
        self._sources: list[dict[str, Any]] = []
        self._locations: dict[str, list[str]] = {}
        self._opened: list[str] = []
        self._left_out: list[dict[str, Any]] = []
        self._taken_in: list[str] = []
        self._traces: dict[str, set[int]] = defaultdict(set)
        self.ingest_id = self._begin()

    def _begin(self) -> int:
        state = self._workspace.state
        ingest_id = state.value("SELECT coalesce(max(ingest_id), 0) + 1 FROM ingests")
        state.db.execute("UPDATE ingests SET status = 'interrupted' WHERE status = 'running'")
        state.insert("ingests", [{"ingest_id": ingest_id, "started_at": _now(), "status": "running"}])
        return ingest_id

    def entries(self, sources: list[Source]) -> list[Entry]:
        state = self._workspace.state
        entries = [Entry(source, source_id_of(self._workspace, source)) for source in sources]
        with state.given(source_id=(entry.source_id for entry in entries)):
            known = {row["source_id"]: row for row in state.records("FROM sources SEMI JOIN given USING (source_id)")}
        for entry in entries:
            if previous := known.get(entry.source_id):
                entry.previous, entry.kind = previous, Kind(previous["kind"])
        return entries

    def is_unchanged(self, entry: Entry) -> bool:
        return entry.previous is not None and self._stamps.hold(entry.previous, entry.source, entry.context)

    def skip(self, entry: Entry) -> None:
        self.files[Outcome.UNCHANGED] += 1
        self._still_quarantined += bool(entry.previous and entry.previous["outcome"] == Outcome.QUARANTINED)

    def open(self, entry: Entry) -> None:
        """Call before anything of a source is recorded: its earlier faults no longer stand."""
        self._locations[entry.source_id] = entry.source.location
        if entry.previous:
            self._opened.append(entry.source_id)

    def close(self, entry: Entry, outcome: Outcome, reason: Reason | None = None) -> None:
        if entry.kind is not Kind.ARCHIVE or reason:
            self.files[outcome] += 1
        stamp = self._stamps.make(entry.kind, outcome, entry.source, entry.context)
        repeated = entry.previous and entry.previous["stamp"] == stamp
        attempts = entry.previous["attempts"] + 1 if entry.previous and repeated else 1
        self._sources.append(
            {"source_id": entry.source_id, "kind": entry.kind.value, "stamp": stamp, "outcome": outcome.value}
            | {"reason": reason and reason.value, "attempts": attempts, "ingest_id": self.ingest_id}
        )

    def refuse_file(
        self, entry: Entry, refusal: Unusable, *, image_id: str | None = None, exam: ExamKeys | None = None
    ) -> None:
        reason = refusal.reason
        if reason is Reason.UNKNOWN_FORMAT and not entry.source.is_companion:
            reason = Reason.UNRECOGNISED
        if refusal.detail and reason.outcome is Outcome.QUARANTINED:
            self.problems[refusal.detail] += 1
        if reason is Reason.OPTED_OUT:
            self._locations.pop(entry.source_id, None)
        kind = "film" if exam and reason is not Reason.NOT_AN_IMAGE else "file"
        self._leave_out(entry, kind, reason, exam, about=image_id, detail=refusal.detail or None)
        self.close(entry, reason.outcome, reason)

    def refuse_row(self, entry: Entry, reason: Reason, row: int | None, exam: ExamKeys | None = None) -> None:
        self.rows[reason.outcome] += 1
        about = f"{exam.exam_id} {reason}" if exam else None
        self._leave_out(entry, "report" if exam else "row", reason, exam, about=about, source_row=row)

    def _leave_out(self, entry: Entry, kind: str, reason: Reason, exam: ExamKeys | None, **more: Any) -> None:
        self.reasons[reason] += 1
        item_id = f"{entry.source_id} {more['about'] or more.get('source_row')}"
        row = {"item_id": item_id, "kind": kind, "reason": reason.value, "source_id": entry.source_id}
        self._left_out.append(row | {"ingest_id": self.ingest_id} | more | (exam.as_row() if exam else {}))

    def take_in(self, *about: str) -> None:
        """Earlier refusals of these films or reports no longer stand."""
        self._taken_in += about

    def learn(self, subject: str, traces: frozenset[int]) -> None:
        self._traces[subject] |= traces

    def save_traces(self) -> None:
        self._workspace.private.add_traces(self._traces)
        self._traces.clear()

    def commit(self) -> None:
        """Call inside the transaction that stores the batch, so that no file is marked done before its content."""
        state = self._workspace.state
        self.save_traces()
        self._workspace.private.remember_sources(self._locations)
        # A nightly file may be overwritten with other exams; what it said of last night's stays on record.
        state.delete("left_out", "source_id", self._opened, "about IS NULL")
        state.delete("left_out", "about", self._taken_in, f"ingest_id < {self.ingest_id}")
        state.replace("left_out", "item_id", self._left_out)
        state.replace("sources", "source_id", self._sources)
        for batch in (self._locations, self._opened, self._taken_in, self._left_out, self._sources):
            batch.clear()

    @property
    def uncommitted(self) -> int:
        return len(self._sources) + len(self._left_out)

    @property
    def counts(self) -> dict[str, int]:
        counts = {}
        for unit, tally in (("files", self.files), ("rows", self.rows)):
            counts[unit] = tally.total()
            counts |= {f"{unit}_{outcome}": tally[outcome] for outcome in Outcome}
        return counts

    @property
    def mostly_unreadable(self) -> bool:
        """Of the whole export, or of tonight's files or rows where they are more than a few."""
        files = self.files.total() - self.reasons[Reason.UNKNOWN_FORMAT]
        bad_files, bad_rows = self.files[Outcome.QUARANTINED], self.rows[Outcome.QUARANTINED]
        return (
            2 * (bad_files + self._still_quarantined) > files
            or (bad_files >= _FEW and 2 * bad_files > files - self.files[Outcome.UNCHANGED])
            or (bad_rows >= _FEW and 2 * bad_rows > self.rows.total())
        )

    def end(self) -> None:
        self._workspace.state.db.execute(
            "UPDATE ingests SET finished_at = ?, status = ?, counts = map(?, ?) WHERE ingest_id = ?",
            [
                _now(),
                "failed" if self.mostly_unreadable else "completed",
                list(self.counts),
                list(self.counts.values()),
                self.ingest_id,
            ],
        )


def _now() -> dt.datetime:
    return dt.datetime.now(dt.UTC).replace(tzinfo=None, microsecond=0)
