"""Pictures of what models make of a film."""

import hashlib
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from ...models.shard_format import SIDE
from ..errors import without_identifiers
from ..store.handouts import remember_handouts
from ..store.layout import Store
from ..store.shards import read_film
from ..training.pictures import film_picture
from . import NOTICE
from .files import FileResult
from .models import Opinion, Scorer

_FONT_SIZE, _LINE_HEIGHT, _LETTER_WIDTH, _MARGIN = 14, 19, 7.5, 8


def heat_picture(scorer: Scorer, pixels: np.ndarray, true_boxes: Iterable[Sequence[float]] = ()) -> Image.Image:
    """One model's heat map and boxes on a film. `true_boxes` are x, y, width and height, and are drawn white."""
    return _panel(pixels, scorer, scorer.opinions(pixels[None], keep_heat=True)[0], true_boxes, "")


def opinions_picture(pixels: np.ndarray, opinions: Sequence[tuple[Scorer, Opinion]], title: str = "") -> Image.Image:
    """The bare film, a panel for each model that looks for lesions, and every model's opinion in words."""
    panels = [Image.fromarray(pixels)]
    panels += (_panel(pixels, scorer, opinion, (), scorer.name) for scorer, opinion in opinions if scorer.finds_lesions)
    width = SIDE * len(panels)
    texts = [title, *(f"{scorer.name}/{scorer.version}: {scorer.in_words(opinion)}" for scorer, opinion in opinions)]
    lines = [line for text in (*texts, NOTICE) for line in textwrap.wrap(text, int(width / _LETTER_WIDTH))]
    picture = Image.new("RGB", (width, SIDE + 2 * _MARGIN + _LINE_HEIGHT * len(lines)))
    for place, panel in enumerate(panels):
        picture.paste(panel, (place * SIDE, 0))
    draw = ImageDraw.Draw(picture)
    for place, line in enumerate(lines):
        draw.text((_MARGIN, SIDE + _MARGIN + place * _LINE_HEIGHT), line, "white", font_size=_FONT_SIZE)
    return picture


@without_identifiers()
def draw_file(result: FileResult, folder: Path) -> Path:
    """Named for the masked film's pixels: a file's own name may be a patient's, and a number would be used again."""
    assert result.film is not None
    path = folder / f"{hashlib.sha256(result.film.pixels.tobytes()).hexdigest()[:12]}.png"
    opinions_picture(result.film.pixels, result.opinions).save(path, compress_level=1)
    return path


@without_identifiers()
def draw_second_read(store: Store, scorers: Sequence[Scorer], folder: Path, most: int) -> list[Path]:
    """The first films of `second_read`, each named for its rank and its `image_id`."""
    with store.read() as database:
        films = database.execute(
            "SELECT rank, image_id, exam_id, class, trained_on, shard, shard_row "
            "FROM second_read JOIN images USING (image_id, exam_id) ORDER BY rank LIMIT ?",
            [most],
        ).fetchall()
    paths = [folder / f"{rank:04}-{image_id}.png" for rank, image_id, *_ in films]
    remember_handouts(store, {path: [film[2]] for path, film in zip(paths, films, strict=True)})
    for path, (_, _, _, report_class, trained_on, shard, row) in zip(paths, films, strict=True):
        pixels = np.frombuffer(read_film(store, shard, row), np.uint8).reshape(SIDE, SIDE)
        opinions = [(scorer, scorer.opinions(pixels[None], keep_heat=True)[0]) for scorer in scorers]
        title = f"Report: {report_class}." + " The model was trained on this film." * trained_on
        opinions_picture(pixels, opinions, title).save(path, compress_level=1)
    return paths


def _panel(
    pixels: np.ndarray, scorer: Scorer, opinion: Opinion, true_boxes: Iterable[Sequence[float]], caption: str
) -> Image.Image:
    heat = opinion.heat
    if heat is not None and opinion.score is not None and scorer.threshold and not opinion.lesion:
        # A map is scaled to its own peak, so a film without a lesion would glow as brightly as one with.
        heat = heat * (opinion.score / scorer.threshold) ** 2 / 2
    return film_picture(
        pixels,
        caption,
        true_boxes=_corners(true_boxes),
        heat=heat,
        found_boxes=None if opinion.boxes is None else _corners(opinion.boxes[:, :4]),
        glimpses=opinion.glimpses,
    )


def _corners(boxes: Iterable[Sequence[float]]) -> np.ndarray:
    return np.array([(x, y, x + width, y + height) for x, y, width, height in boxes]).reshape(-1, 4)
