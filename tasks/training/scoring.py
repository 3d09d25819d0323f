"""Scores a model on films, and puts the numbers, tables and pictures in an MLflow run.

What concerns one film lies only in `predictions.parquet` and in `films/IMAGE_ID.png`, where erasure finds it.
"""

import csv
import re
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from mlflow import MlflowClient

from ...models.evaluation import evaluate
from ...models.loader import ShardDataset
from ...models.manifest import Films
from ...models.metrics import Metrics, Row
from ...models.names import LESION_TASKS
from ...models.trained import TrainedModel
from .erasure import FILM_PICTURES, PREDICTIONS
from .pictures import draw_charts, film_picture
from .tracking import log_metrics

_PICTURES = {"boxed": 6, "missed": 2, "highest": 2}
_CAPTION_LABELS = 4
_FILMS_PER_WRITE = 20_000


def score_and_log(
    client: MlflowClient, run_id: str, model: TrainedModel, dataset: ShardDataset, prefix: str
) -> Metrics:
    films = dataset.films
    if not len(films):
        return {f"{prefix}_films": 0}
    predictions = model.predict(dataset)
    evaluation = evaluate(model, films, predictions)
    tables = {name: rows for name, rows in evaluation.tables.items() if rows}
    metrics = {f"{prefix}_{name}": value for name, value in evaluation.metrics.items()}
    by_group = {
        f"{prefix}_accuracy/{re.sub('[^A-Za-z0-9]+', '_', row['group'])[:100]}": row["accuracy"]
        for row in tables.get("subgroups", []) + tables.get("lesion_sizes", [])
        if "accuracy" in row
    }
    log_metrics(client, run_id, metrics | by_group)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, rows in (tables | {"summary": [evaluation.metrics]}).items():
            _write_table(folder / "tables" / f"{name}.csv", rows)
        draw_charts(tables, folder / "charts")
        _draw_films(model, dataset, predictions.logits, folder / FILM_PICTURES)
        _write_scores(model, films, predictions.logits, folder / PREDICTIONS)
        client.log_artifacts(run_id, scratch)
    return metrics


def _write_table(path: Path, rows: list[Row]) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list({column: None for row in rows for column in row}))
        writer.writeheader()
        writer.writerows(
            {name: round(value, 4) if isinstance(value, float) else value for name, value in row.items()}
            for row in rows
        )


def _write_scores(model: TrainedModel, films: Films, logits: np.ndarray, path: Path) -> None:
    schema = pa.schema({"image_id": pa.string()} | dict.fromkeys(model.card.labels, pa.float32()))
    with pq.ParquetWriter(path, schema, use_dictionary=False) as writer:
        for start in range(0, len(films), _FILMS_PER_WRITE):
            part = slice(start, start + _FILMS_PER_WRITE)
            scores = (model.probabilities(column).astype(np.float32) for column in logits[part].T)
            writer.write_table(pa.table([films.table["image_id"][part], *scores], schema=schema))


def _draw_films(model: TrainedModel, dataset: ShardDataset, logits: np.ndarray, folder: Path) -> None:
    """The first films with boxes, whatever their scores; the worst misses; and the highest scores without a lesion."""
    films, rising = dataset.films, np.argsort(logits.max(1))
    kinds = {
        "boxed": np.argsort(films.box_counts == 0, kind="stable"),
        "missed": rising[films.lesion[rising]],
        "highest": rising[~films.lesion[rising]][::-1],
    }
    chosen = np.unique(np.concatenate([kinds[kind][:count] for kind, count in _PICTURES.items()]))
    pixels = dataset.batch(chosen)["pixels"]
    seen = model.predict(pixels, keep_heat=True)
    folder.mkdir()
    for place, film in enumerate(chosen):
        scores = model.probabilities(logits[film])
        called = films.task in LESION_TASKS and scores[0] > model.card.thresholds[0]
        likeliest = [f"{model.card.labels[at]} {scores[at]:.2f}" for at in np.argsort(-scores)[:_CAPTION_LABELS]]
        film_picture(
            pixels[place].numpy(),
            "\n".join([f"report: {films.table['class'][film].as_py()}", *likeliest]),
            true_boxes=films.boxes(film),
            heat=None if seen.heat is None else seen.heat[place],
            found_boxes=seen.boxes[model.card.box_threshold][place]
            if seen.boxes and (called or films.box_counts[film])
            else None,
            glimpses=None if seen.glimpses is None else seen.glimpses[place],
        ).save(folder / f"{films.table['image_id'][film].as_py()}.png", compress_level=1)
