"""Exams as the published database has them today, with earlier corrections."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import duckdb
import pyarrow as pa

from ...models.shard_format import SIDE
from ..store.layout import has_table
from .vocabulary import NONE, BadCell, Labels, entries

Box = tuple[float, float, float, float]
"""x, y, width and height."""

_FOUR_NUMBERS = re.compile(r"[(\[]?" + r"[\s,]+".join([r"(\d+(?:\.\d+)?)"] * 4) + r"[)\]]?")


@dataclass
class Film:
    image_id: str
    shard: str
    shard_row: int
    original_width: int
    original_height: int
    scale_x: float
    scale_y: float
    offset_x: float
    offset_y: float
    boxes: list[Box] = field(default_factory=list)
    """In shard pixels."""

    def in_original_pixels(self, boxes: Iterable[Box]) -> list[Box]:
        """Cut to the film. A box that is a stored one but for its rounding stays exactly as it is."""
        exact = {write_boxes([box]): box for box in self.boxes}
        placed = []
        for number, box in enumerate(boxes, 1):
            x, y, width, height = exact.get(write_boxes([box]), box)
            left, right = (
                min(max((at - self.offset_x) / self.scale_x, 0), self.original_width) for at in (x, x + width)
            )
            top, bottom = (
                min(max((at - self.offset_y) / self.scale_y, 0), self.original_height) for at in (y, y + height)
            )
            if right <= left or bottom <= top:
                raise BadCell(f"box {number} is empty, or lies beside the film")
            placed.append(tuple(round(value, 6) for value in (left, top, right - left, bottom - top)))
        return sorted(set(placed))


@dataclass(repr=False)
class Exam:
    exam_id: str
    report: str | None
    report_class: str | None
    groups: list[str] | None
    labels: Labels = field(default_factory=dict)
    films: dict[str, Film] = field(default_factory=dict)
    findings: list[tuple[str, str | None, str | None]] = field(default_factory=list)
    """The concept, core and character of each that is not absent."""
    reviewed: bool = False
    all_labels_reviewed: bool = False
    corrected_labels: set[str] = field(default_factory=set)


def load_exams(database: duckdb.DuckDBPyConnection, ids: Iterable[str]) -> dict[str, Exam]:
    """The exams that `ids` name, under each exam's ID, each film's, and the ID that it had before its film came."""
    database.register("asked", pa.table({"id": pa.array(set(ids), pa.string())}))
    aliases = database.sql(
        "SELECT alias_id, min(exam_id) AS exam_id FROM exam_aliases WHERE alias_id IN (FROM asked) "
        "GROUP BY alias_id HAVING count(*) = 1"
    )
    wanted = database.sql(
        "SELECT id AS exam_id FROM asked UNION SELECT exam_id FROM images WHERE image_id IN (FROM asked)"
    ).union(aliases.select("exam_id"))
    database.register("wanted", wanted.to_arrow_table())

    def rows(columns: str, tables: str, condition: str = "true") -> list[tuple[Any, ...]]:
        query = f"SELECT exam_id, {columns} FROM {tables} SEMI JOIN wanted USING (exam_id) WHERE {condition}"
        return database.sql(f"{query} ORDER BY ALL").fetchall()

    labelled = "exams LEFT JOIN reports USING (exam_id) LEFT JOIN exam_labels USING (exam_id)"
    exams = {row[0]: Exam(*row) for row in rows("text, class, groups", labelled)}
    for exam_id, label, uncertain in rows("label, uncertain", "fine_labels JOIN label_catalogue USING (label_id)"):
        exams[exam_id].labels[label] = uncertain
    for exam_id, concept, core, character in rows("concept, core, character", "findings", "status <> 'absent'"):
        exams[exam_id].findings.append((concept, core, character))
    geometry = "image_id, shard, shard_row, original_width, original_height, scale_x, scale_y, offset_x, offset_y"
    for exam_id, *film in rows(geometry, "images"):
        exams[exam_id].films[film[0]] = Film(*film)
    for exam_id, image_id, x, y, width, height in rows(
        "image_id, x, y, width, height", "boxes JOIN images USING (image_id)"
    ):
        exams[exam_id].films[image_id].boxes.append((x, y, width, height))
    if has_table(database, "reviews"):
        for exam_id, all_labels in rows("all_labels", "reviews", "status = 'standing'"):
            exams[exam_id].reviewed, exams[exam_id].all_labels_reviewed = True, all_labels
        for exam_id, label in rows("label", "corrections", "kind = 'label'"):
            exams[exam_id].corrected_labels.add(label)
    renamed = {alias: exams[exam_id] for alias, exam_id in aliases.fetchall() if exam_id in exams}
    return renamed | exams | {image_id: exam for exam in exams.values() for image_id in exam.films}


def write_boxes(boxes: Iterable[Box]) -> str:
    """With spaces, as a spreadsheet would take commas for the thousands of one number."""
    return "; ".join(sorted(" ".join(f"{value:.0f}" for value in box) for box in boxes)) or NONE


def read_boxes(cell: str) -> list[Box]:
    boxes = []
    for number, entry in enumerate(entries(cell), 1):
        if not (numbers := _FOUR_NUMBERS.fullmatch(entry)):
            raise BadCell(f"box {number} is not x, y, width and height, such as 120 200 30 25")
        x, y, width, height = map(float, numbers.groups())
        # Rounding can push a stored box one pixel over the edge.
        if max(x + width, y + height) > SIDE + 1:
            raise BadCell(f"box {number} ends beyond {SIDE}; give x, y, width and height by the picture's rulers")
        boxes.append((x, y, width, height))
    return boxes
