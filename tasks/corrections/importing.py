"""Takes a reviewed sheet into the state, all of it or none."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ..errors import CxrflowError, without_identifiers
from ..labels.rulebook import load_rulebook
from ..settings import load_settings
from ..store.layout import Store
from ..store.linking import link
from ..store.republish import owe_publication, publish_if_owed
from ..store.state import State
from ..store.workspace import open_state
from .exams import Box, Exam, load_exams
from .judging import Judge, Verdict
from .reading import BadRow, Row, is_checked, read_answer, read_rows, subject_of
from .stamps import Stamp, catalogue_digest, subject_digest
from .vocabulary import Vocabulary

_MOST_PROBLEMS_SHOWN = 20


@dataclass(frozen=True)
class Import:
    import_id: int | None
    """None for a dry run, and where the store has these answers already."""
    rows: int
    unchecked_rows: int
    outdated_rows: list[str]
    exams: int
    classes_changed: int
    labels_changed: int
    """Exams, like `classes_changed`; both against what the store showed before."""
    boxes_changed: int
    """Films."""
    overruled: int
    """Exams that an earlier review had answered otherwise."""


class _Outdated(BadRow):
    """The store has changed since the row was exported."""


@dataclass(repr=False)
class _Answers:
    exams: dict[str, Exam]
    last_ingest: int | None
    """The last that was published whole. No reviewer can have seen what a stopped one has brought since."""
    unchecked: int = 0
    outdated: list[BadRow] = field(default_factory=list)
    reviews: dict[str, tuple[Row, Verdict]] = field(default_factory=dict)
    boxes: dict[str, tuple[Row, list[Box]]] = field(default_factory=dict)

    def add(self, row: Row, verdict: Verdict) -> None:
        if verdict.review:
            first, earlier = self.reviews.setdefault(verdict.review["exam_id"], (row, verdict))
            assert earlier.review is not None
            same_class = earlier.review["class"] == verdict.review["class"]
            if not same_class or earlier.labels != verdict.labels:
                raise BadRow(
                    row, "labels" if same_class else "class", f"{first.place} has this exam with another answer"
                )
        for image_id, boxes in verdict.boxes.items():
            first, earlier_boxes = self.boxes.setdefault(image_id, (row, boxes))
            if earlier_boxes != boxes:
                raise BadRow(row, "boxes", f"{first.place} has this film with other boxes; give them all in one cell")


def import_sheet(store: Store, path: Path, *, skip_outdated: bool = False, dry_run: bool = False) -> Import:
    """Needs no key. With `skip_outdated`, a row whose exam was amended or erased since its export is left out."""
    with without_identifiers():
        if not (rows := list(read_rows(path))):
            raise CxrflowError("The table has a header, but no rows.")
        with open_state(store) as state:
            publish_if_owed(store, state)
            answers = _judge_all(store, rows, skip_outdated)
            import_id = None if dry_run else _save(state, answers)
            publish_if_owed(store, state)
    return _summary(import_id, len(rows), answers)


def _judge_all(store: Store, rows: Sequence[Row], skip_outdated: bool) -> _Answers:
    with store.read() as database:
        vocabulary = Vocabulary.of(database)
        ((last_ingest,),) = database.sql("SELECT max(ingest_id) FROM ingests WHERE finished_at NOT NULL").fetchall()
        answers = _Answers(load_exams(database, (own for row in rows for own in row.ids)), last_ingest)
    judge = Judge(vocabulary, load_rulebook(load_settings(store).labels.site_rules))
    catalogue, problems = catalogue_digest(vocabulary), []
    for row in rows:
        try:
            subject = subject_of(row, answers.exams)
            if not is_checked(row, subject[0] if subject else None, vocabulary):
                answers.unchecked += 1
                continue
            if not subject:
                column = "image_id" if row["image_id"] else "exam_id"
                raise _Outdated(row, column, "it is not in this store; it was erased, or is another store's")
            exam, film = subject
            if stamp := row.read("stamp", Stamp.read):
                if stamp.subject != subject_digest(row.ids[-1], exam.report):
                    raise _Outdated(row, "stamp", "the report has changed since the export, or this is another row's")
                if stamp.catalogue != catalogue and "labels" in row.cells:
                    raise BadRow(row, "labels", "the catalogue has changed since the export; delete this column")
            answers.add(row, judge.verdict(read_answer(row, exam, film, vocabulary)))
        except BadRow as problem:
            (answers.outdated if skip_outdated and isinstance(problem, _Outdated) else problems).append(problem)
    if problems:
        raise CxrflowError(_listed(problems))
    if not answers.reviews and not answers.boxes:
        raise CxrflowError(
            f"None of the {len(rows):,} rows can be imported: {answers.unchecked:,} are neither confirmed nor changed. "
            "Write yes in the column checked of each row that is right, and save the file."
        )
    return answers


def _listed(problems: Sequence[BadRow]) -> str:
    lines = ["Nothing was imported. Mend these, and import the file again:", *map(str, problems[:_MOST_PROBLEMS_SHOWN])]
    if len(problems) > _MOST_PROBLEMS_SHOWN:
        lines.append(f"and {len(problems) - _MOST_PROBLEMS_SHOWN:,} more.")
    if any(isinstance(problem, _Outdated) for problem in problems):
        lines.append("--skip-outdated leaves out the rows whose exams have changed or gone.")
    return "\n  ".join(lines)


def _save(state: State, answers: _Answers) -> int | None:
    link(state)
    with state.given(exam_id=answers.reviews):
        versions = dict(
            state.rows(
                "SELECT exam_id, list(version_id ORDER BY version_id) FROM accepted_claims "
                "SEMI JOIN given USING (exam_id) "
                "SEMI JOIN (FROM report_versions WHERE ingest_id <= ?) USING (version_id) GROUP BY exam_id",
                answers.last_ingest,
            )
        )
    reviews = [
        verdict.review | {"version_ids": versions.get(exam_id, [])}
        for exam_id, (_, verdict) in answers.reviews.items()
        if verdict.review
    ]
    boxes = [
        {"exam_id": answers.exams[image_id].exam_id, "image_id": image_id, "boxes": list(map(list, own))}
        for image_id, (_, own) in answers.boxes.items()
    ]
    if _are_latest(state, "reviews", "exam_id", reviews) and _are_latest(state, "box_reviews", "image_id", boxes):
        return None
    import_id = state.value("SELECT coalesce(max(import_id), 0) + 1 FROM review_imports")
    with state.transaction():
        now = datetime.now(UTC).replace(tzinfo=None, microsecond=0)
        state.insert("review_imports", [{"import_id": import_id, "imported_at": now}])
        state.insert("reviews", [row | {"import_id": import_id} for row in reviews])
        state.insert("box_reviews", [row | {"import_id": import_id} for row in boxes])
        owe_publication(state)
    return import_id


def _are_latest(state: State, table: str, key: str, rows: list[dict[str, Any]]) -> bool:
    with state.given(**{key: (row[key] for row in rows)}):
        latest = state.records(
            f"SELECT * EXCLUDE import_id FROM {table} SEMI JOIN given USING ({key}) "
            f"QUALIFY import_id = max(import_id) OVER (PARTITION BY {key})"
        )
    return {row[key]: row for row in latest} == {row[key]: row for row in rows}


def _summary(import_id: int | None, rows: int, answers: _Answers) -> Import:
    classes, labels = set(), set()
    for exam_id, (_, verdict) in answers.reviews.items():
        if verdict.review and verdict.review["class"] != answers.exams[exam_id].report_class:
            classes.add(exam_id)
        if verdict.labels != answers.exams[exam_id].labels:
            labels.add(exam_id)
    films = {image_id: answers.exams[image_id].films[image_id] for image_id in answers.boxes}
    return Import(
        import_id,
        rows,
        answers.unchecked,
        list(map(str, answers.outdated)),
        exams=len({*answers.reviews, *(answers.exams[image_id].exam_id for image_id in films)}),
        classes_changed=len(classes),
        labels_changed=len(labels),
        boxes_changed=sum(answers.boxes[one][1] != film.in_original_pixels(film.boxes) for one, film in films.items()),
        overruled=sum(answers.exams[exam_id].reviewed for exam_id in classes | labels),
    )
