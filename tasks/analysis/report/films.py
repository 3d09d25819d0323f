"""Example films, with the radiologist's boxes and a model's heat map."""

import base64
import io
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from duckdb import DuckDBPyConnection
from PIL.Image import Image

from ....models.shard_format import SIDE
from ...progress import say
from ...store.layout import Store
from ...store.shards import DamagedShard, read_film
from ...training.pictures import film_picture
from .rows import Row, rows

if TYPE_CHECKING:
    from ...prediction.models import Scorer

_SHOWN = 4

# Up to three lesions and then other films, boxed ones and the test split's first. No score has a say.
_FILMS = """
WITH films AS (
    SELECT image_id, exam_id, shard, shard_row, class, split, class IS NOT DISTINCT FROM 'lesion' AS is_lesion,
           image_id IN (SELECT image_id FROM boxes) AS is_boxed
    FROM images JOIN exams USING (exam_id) LEFT JOIN exam_labels USING (exam_id)
),
chosen AS (
    (FROM films WHERE is_lesion ORDER BY NOT is_boxed, split <> 'test', split = 'train', image_id LIMIT $1 - 1)
    UNION ALL
    (FROM films WHERE NOT is_lesion ORDER BY split <> 'test', class IS DISTINCT FROM 'normal', image_id LIMIT $1)
)
SELECT *, (SELECT list([x, y, x + width, y + height]) FROM boxes WHERE image_id = chosen.image_id) AS boxes
FROM chosen ORDER BY NOT is_lesion, split <> 'test', class IS DISTINCT FROM 'normal', image_id LIMIT $1
"""


@dataclass(frozen=True)
class Reading:
    picture: str
    score: float | None
    sees_lesion: bool | None


@dataclass(frozen=True)
class ExampleFilm:
    exam_id: str
    report_class: str | None
    split: str
    boxes: int
    picture: str
    reading: Reading | None


def example_films(store: Store, database: DuckDBPyConnection, scorer: "Scorer | None") -> list[ExampleFilm]:
    examples = []
    for film in rows(database, _FILMS, _SHOWN):
        try:
            pixels = read_film(store, film["shard"], film["shard_row"])
        except (OSError, DamagedShard):
            # A store may be handed on without its shards.
            say(f"The report leaves a film out, as {film['shard']} is missing or damaged.")
        else:
            examples.append(_example(film, np.frombuffer(pixels, np.uint8).reshape(SIDE, SIDE), scorer))
    return examples


def _example(film: Row, pixels: np.ndarray, scorer: "Scorer | None") -> ExampleFilm:
    boxes = np.array(film["boxes"] or []).reshape(-1, 4)
    picture = _address(film_picture(pixels, "", true_boxes=boxes))
    return ExampleFilm(
        film["exam_id"], film["class"], film["split"], len(boxes), picture, scorer and _read(scorer, pixels)
    )


def _read(scorer: "Scorer", pixels: np.ndarray) -> Reading:
    from ...prediction.pictures import heat_picture  # A store without models is spared MLflow.

    (opinion,) = scorer.opinions(pixels[None])
    return Reading(_address(heat_picture(scorer, pixels)), opinion.score, opinion.lesion)


def _address(picture: Image) -> str:
    content = io.BytesIO()
    picture.save(content, "JPEG", quality=88, subsampling=0)
    return "data:image/jpeg;base64," + base64.b64encode(content.getvalue()).decode()
