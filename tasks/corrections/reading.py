"""Reads what reviewers have answered. Only IDs, classes, known labels and numbers are taken from a sheet."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from ..errors import CxrflowError
from ..labels.results import LESION, NORMAL, OTHERS, UNCLASSIFIED
from ..labels.tools.cells import yes_or_no
from ..reports.headers import Columns
from ..reports.plain import as_command_error, rows_of, tables_in
from ..reports.table import Table
from .exams import Box, Exam, Film, read_boxes, write_boxes
from .stamps import OWN, Stamp, cell_digest
from .vocabulary import BadCell, Labels, Vocabulary

T = TypeVar("T")

_HEADERS = {
    "exam_id": ["exam_id"], "image_id": ["image_id"], "stamp": ["stamp"], "checked": ["checked", "confirmed"],
    "class": ["class"], "labels": ["labels"], "add_label": ["add_label", "add_labels"],
    "remove_label": ["remove_label", "remove_labels"], "boxes": ["boxes", "box"],
}  # fmt: skip
_ANSWERS = ("class", "labels", "add_label", "remove_label", "boxes")
_CLASSES = {name: name for name in (LESION, NORMAL, OTHERS, UNCLASSIFIED)} | {"other": OTHERS}
_LIKE_AN_ANSWER = [re.compile(words, re.I) for words in ("class|label|box", r"correct|true|review|final|new|\bmy\b")]
_ID = re.compile(r"'?(?:exam-|film-)?([0-9a-f]{32})")
SKIP = "skip"


class BadRow(Exception):
    def __init__(self, row: "Row", column: str, problem: object) -> None:
        super().__init__(f"{row.place}, column {column}: {problem}.")


@dataclass(frozen=True, repr=False)
class Row:
    place: str
    cells: dict[str, str]
    """Only of the columns that its table has."""

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def read(self, column: str, reader: Callable[[str], T]) -> T | None:
        """None for a blank cell."""
        try:
            return reader(self[column]) if self[column] else None
        except BadCell as problem:
            raise BadRow(self, column, problem) from None

    @property
    def ids(self) -> list[str]:
        return [found[1] for column in ("exam_id", "image_id") if (found := _ID.fullmatch(self[column].casefold()))]


@dataclass(frozen=True, repr=False)
class Answer:
    """A checked row. What it does not answer is None."""

    row: Row
    exam: Exam
    film: Film | None
    sample: str
    shown_class: str | None
    report_class: str | None
    labels: Labels | None
    labels_edited: bool
    added: Labels
    removed: Labels
    boxes: list[Box] | None
    boxes_edited: bool


def read_rows(path: Path) -> Iterator[Row]:
    needed = f"a column exam_id or image_id, and one of {', '.join(_ANSWERS)}"
    with as_command_error():
        for table in tables_in(path, _HEADERS, _is_review, needed):
            table.refuse_twins(_HEADERS)
            _refuse_answers_elsewhere(table)
            for number, cells in rows_of(table):
                row = Row(table.place(number), {name: _tidy(cells[at[0]]) for name, at in table.columns.items()})
                if any(row.cells.values()):
                    yield row


def _tidy(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).strip().rstrip(".")


def _refuse_answers_elsewhere(table: Table) -> None:
    """To pass over a column such as "correct class" would confirm the very class that it corrects."""
    read = {places[0] for places in table.columns.values()}
    for place, header in enumerate(table.header):
        if place not in read and all(pattern.search(header) for pattern in _LIKE_AN_ANSWER):
            raise CxrflowError(
                f"Column {place + 1} seems to hold answers, but only {', '.join(_ANSWERS)} are read. Move them there "
                "and delete it, or call it notes."
            )


def _is_review(columns: Columns) -> bool:
    return not columns.keys().isdisjoint(("exam_id", "image_id")) and not columns.keys().isdisjoint(_ANSWERS)


def is_checked(row: Row, exam: Exam | None, vocabulary: Vocabulary) -> bool:
    """Confirmed or changed. In a table of the reviewer's own with no column `checked`, any answer counts."""
    if row["checked"].casefold() == SKIP:
        return False
    confirmed = row.read("checked", _read_confirmation)
    if "checked" not in row.cells and "stamp" not in row.cells:
        return any(row[column] for column in _ANSWERS)
    edited = bool(_edited_columns(row, exam, vocabulary))
    if edited and confirmed is False:
        raise BadRow(row, "checked", f"it says no, but the row was changed; write yes to import it, or {SKIP}")
    return edited or bool(confirmed)


def subject_of(row: Row, exams: dict[str, Exam]) -> tuple[Exam, Film | None] | None:
    """None if the store lacks what the row names."""
    exam_id, image_id = (row.read(column, _read_id) for column in ("exam_id", "image_id"))
    if not (exam_id or image_id):
        raise BadRow(row, "exam_id" if "exam_id" in row.cells else "image_id", "the ID is missing")
    exam = exams.get(image_id or exam_id or "")
    if not exam or (image_id and image_id not in exam.films):
        return None
    if exam_id and exams.get(exam_id) is not exam:
        raise BadRow(row, "exam_id", "it is not this film's exam; sort whole rows only")
    if image_id:
        return exam, exam.films[image_id]
    return exam, next(iter(exam.films.values())) if len(exam.films) == 1 and not row["stamp"] else None


def read_answer(row: Row, exam: Exam, film: Film | None, vocabulary: Vocabulary) -> Answer:
    stamp, edited = row.read("stamp", Stamp.read), _edited_columns(row, exam, vocabulary)
    if "class" in edited and not row["class"]:
        raise BadRow(row, "class", f"it is empty; write {LESION}, {NORMAL}, {OTHERS} or {UNCLASSIFIED}")
    labels, boxes = row.read("labels", vocabulary.read), row.read("boxes", read_boxes)
    return Answer(
        row,
        exam,
        film,
        sample=stamp.sample if stamp else OWN,
        shown_class=stamp.report_class if stamp else exam.report_class,
        report_class=row.read("class", _read_class),
        # In an exported row, a cell that was emptied says "none".
        labels={} if labels is None and stamp and "labels" in row.cells else labels,
        labels_edited="labels" in edited,
        added=row.read("add_label", vocabulary.read) or {},
        removed=row.read("remove_label", vocabulary.read) or {},
        boxes=[] if boxes is None and "boxes" in edited else boxes,
        boxes_edited="boxes" in edited,
    )


def _edited_columns(row: Row, exam: Exam | None, vocabulary: Vocabulary) -> set[str]:
    """Against what the row was exported with, or else against what the store holds."""
    if stamp := row.read("stamp", Stamp.read):
        shown = {"class": cell_digest(stamp.report_class), "labels": stamp.labels, "boxes": stamp.boxes}
        answered = row.cells
    else:
        shown, answered = {}, {column for column, cell in row.cells.items() if cell}
        if exam:
            films = [film for film in exam.films.values() if film.image_id in row.ids] or exam.films.values()
            boxes = write_boxes(box for film in films for box in film.boxes)
            held = {"class": exam.report_class or "", "labels": vocabulary.write(exam.labels), "boxes": boxes}
            shown = {column: cell_digest(cell) for column, cell in held.items()}
    return {
        column
        for column in _ANSWERS
        if column in answered and cell_digest(row[column]) != shown.get(column, cell_digest(""))
    }


def _read_id(cell: str) -> str:
    if not (found := _ID.fullmatch(cell.casefold())):
        raise BadCell("it is not an ID of the store, which has 32 letters and digits; `cxrflow trace` finds an exam's")
    return found[1]


def _read_class(cell: str) -> str:
    if cell.casefold() not in _CLASSES:
        raise BadCell(f"write {LESION}, {NORMAL}, {OTHERS} or {UNCLASSIFIED}")
    return _CLASSES[cell.casefold()]


def _read_confirmation(cell: str) -> bool:
    if (answer := True if cell.casefold() in ("ok", "✓", "✔") else yes_or_no(cell)) is None:
        raise BadCell(f"write yes or {SKIP}, or leave it empty")
    return answer
