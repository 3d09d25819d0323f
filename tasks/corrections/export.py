"""Writes a sample of exams as a sheet to review, with their films beside it."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import duckdb

from ..atomic import replacing
from ..errors import CxrflowError
from ..progress import progress
from ..store.handouts import remember_handouts
from ..store.layout import Store
from ..store.shards import read_film
from .exams import Box, Exam, Film, load_exams, write_boxes
from .pictures import review_picture
from .sampling import Sample, draw
from .sheets import INSTRUCTIONS, MODEL_COLUMN, write_csv, write_xlsx
from .stamps import SECOND_READ, Stamp, catalogue_digest, cell_digest, subject_digest
from .vocabulary import Vocabulary


@dataclass(frozen=True)
class Export:
    file: Path
    exams: int
    rows: int
    folder: Path | None
    """Holds the pictures, and a CSV file's instructions."""


@dataclass(frozen=True)
class _Suspicion:
    text: str = ""
    boxes: tuple[Box, ...] = ()


def export_sample(store: Store, path: Path, sample: Sample, *, pictures: bool = True) -> Export:
    """Needs neither the key nor the write lock."""
    folder, is_csv = path.with_name(f"{path.stem}-films"), path.suffix.lower() == ".csv"
    if not is_csv and path.suffix.lower() != ".xlsx":
        raise CxrflowError("The file's name must end in .xlsx or .csv.")
    for taken in filter(Path.exists, (path, folder)):
        raise CxrflowError(f"{taken} exists, and may hold a reviewer's work. Choose another name, or delete it.")
    with store.read() as database:
        vocabulary = Vocabulary.of(database)
        drawn = draw(database, vocabulary, sample)
        exams = load_exams(database, drawn)
        # Any other sample is reviewed blind to the model, which is to be judged by it.
        suspicions = _suspicions(database, drawn) if sample.source == SECOND_READ else {}

    rows, to_draw, catalogue = [], [], catalogue_digest(vocabulary)
    for exam_id, kind in drawn.items():
        for film in exams[exam_id].films.values() or [None]:
            suspicion, picture = suspicions.get(film.image_id if film else "", _Suspicion()), ""
            if film and pictures:
                picture = f"{folder.name}/{len(rows) + 1:04}.png"
                to_draw.append((path.parent / picture, film, suspicion.boxes))
            model = {MODEL_COLUMN: suspicion.text} if suspicions else {}
            rows.append({"picture": picture} | model | _cells(exams[exam_id], film, kind, vocabulary, catalogue))

    has_folder = bool(to_draw) or is_csv
    remember_handouts(store, {path: drawn} | ({folder: drawn} if to_draw else {}))
    try:
        if has_folder:
            folder.mkdir(parents=True)
            (folder / "instructions.txt").write_text(INSTRUCTIONS, "utf-8")
        for picture, film, model_boxes in progress("Drawing", to_draw, unit="films") if to_draw else ():
            review_picture(_pixels(store, film), film.boxes, model_boxes).save(picture, compress_level=1)
        with replacing(path) as partial:
            write_csv(partial, rows) if is_csv else write_xlsx(partial, rows, list(vocabulary.phrases.values()))
    except OSError as error:
        raise CxrflowError(f"{path} cannot be written: {error.strerror}.") from None
    return Export(path, len(drawn), len(rows), folder if has_folder else None)


def _cells(exam: Exam, film: Film | None, kind: str, vocabulary: Vocabulary, catalogue: str) -> dict[str, str]:
    """An ID starts with a word, or a spreadsheet could take it for a number."""
    assert exam.report is not None and exam.report_class is not None
    labels, boxes = vocabulary.write(exam.labels), write_boxes(film.boxes) if film else ""
    subject = subject_digest(film.image_id if film else exam.exam_id, exam.report)
    return {
        "report": exam.report,
        "checked": "",
        "class": exam.report_class,
        "labels": labels,
        "add_label": "",
        "boxes": boxes,
        "notes": "",
        "exam_id": f"exam-{exam.exam_id}",
        "image_id": f"film-{film.image_id}" if film else "",
        "stamp": str(Stamp(kind, exam.report_class, subject, catalogue, cell_digest(labels), cell_digest(boxes))),
    }


def _suspicions(database: duckdb.DuckDBPyConnection, exam_ids: Iterable[str]) -> dict[str, _Suspicion]:
    rows = database.execute(
        "SELECT image_id, second_read.score, second_read.trained_on, boxes "
        "FROM second_read JOIN predictions USING (image_id, model) WHERE exam_id IN (SELECT unnest(?))",
        [list(exam_ids)],
    ).fetchall()
    suspicions = {}
    for image_id, score, trained_on, found in rows:
        boxes = tuple((x, y, width, height) for x, y, width, height, _ in found or ())
        text = (
            f"lesion {score:.2f}" + f" at {write_boxes(boxes)}" * bool(boxes) + " (trained on this film)" * trained_on
        )
        suspicions[image_id] = _Suspicion(text, boxes)
    return suspicions


def _pixels(store: Store, film: Film) -> bytes:
    try:
        return read_film(store, film.shard, film.shard_row)
    except FileNotFoundError:
        raise CxrflowError(
            f"{film.shard} is gone: an ingest has rewritten it meanwhile, or shards/ is incomplete. Delete the folder "
            "of pictures and export again, or give --no-pictures."
        ) from None
