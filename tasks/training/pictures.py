"""Charts of an evaluation, and films with what a model made of them."""

from pathlib import Path

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image, ImageDraw

from ...models.metrics import Row

_CURVES = {
    "roc": ("ROC", "false_positive_rate", ("sensitivity",)),
    "calibration": ("Calibration", "probability", ("observed",)),
    "froc": ("FROC", "false_boxes_per_film", ("sensitivity",)),
    "overlap": ("Boxes by the overlap required", "least_overlap", ("box_sensitivity", "box_precision")),
}
_BARS = {
    "subgroups": ("Accuracy by view, device, sex and age", "group", "accuracy"),
    "lesion_sizes": ("Accuracy by lesion size", "group", "accuracy"),
    "labels": ("AUC of the commonest labels", "label", "auc"),
}
_MOST_BARS = 40
_HEAT_OPACITY = 0.45


def draw_charts(tables: dict[str, list[Row]], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in tables.items():
        figure = Figure((6, 4), layout="constrained")
        if (_curve if name in _CURVES else _bars)(figure.subplots(), name, rows):
            figure.savefig(folder / f"{name}.png", dpi=100)


def _curve(axes: Axes, name: str, rows: list[Row]) -> bool:
    title, across, series = _CURVES[name]
    style = {"marker": "o"} if len(rows) <= 12 else {}
    for column in series:
        xs, ys = [row[across] for row in rows], [row[column] for row in rows]
        axes.plot(xs, ys, drawstyle="steps-post" if "roc" in name else "default", label=_words(column), **style)  # pyright: ignore[reportArgumentType]
    if name in ("roc", "calibration"):
        axes.plot([0, 1], [0, 1], ":", color="grey")
    axes.set(title=title, xlabel=_words(across), ylim=(0, 1.02))
    axes.legend()
    return True


def _bars(axes: Axes, name: str, rows: list[Row]) -> bool:
    title, key, measure = _BARS[name]
    rows = [row for row in rows if measure in row][:_MOST_BARS][::-1]
    axes.barh(range(len(rows)), [row[measure] for row in rows])
    axes.set_yticks(range(len(rows)), [f"{row[key][:60]} ({row['films']})" for row in rows], parse_math=False)
    axes.set(title=title, xlabel=f"{measure} (films in brackets)", xlim=(0, 1))
    axes.figure.set_size_inches(9, 1.5 + 0.22 * len(rows))  # pyright: ignore[reportAttributeAccessIssue]
    return bool(rows)


def _words(column: str) -> str:
    return column.replace("_", " ")


def film_picture(
    pixels: np.ndarray,
    caption: str,
    *,
    true_boxes: np.ndarray,
    heat: np.ndarray | None = None,
    found_boxes: np.ndarray | None = None,
    glimpses: np.ndarray | None = None,
) -> Image.Image:
    """As in the first paper: the radiologist's boxes white, the model's red, and a path from a square to a triangle."""
    picture = Image.fromarray(pixels).convert("RGB")
    if heat is not None:
        colours = colormaps["turbo"](heat, alpha=_HEAT_OPACITY * np.sqrt(heat.clip(0, 1)), bytes=True)
        layer = Image.fromarray(colours).resize(picture.size, Image.Resampling.BILINEAR)
        picture.paste(layer, mask=layer)
    draw = ImageDraw.Draw(picture)
    for boxes, colour in ((true_boxes, "white"), (found_boxes, "red")):
        for box in [] if boxes is None else boxes[:, :4].tolist():
            draw.rectangle(box, outline=colour, width=2)
    if glimpses is not None:
        path = [tuple(centre) for centre in ((glimpses[:, :2] + glimpses[:, 2:]) / 2).tolist()]
        draw.line(path, "red", width=2)
        for centre in path[1:-1]:
            draw.circle(centre, 3, "red")
        draw.regular_polygon((*path[0], 8), 4, fill="red")
        draw.regular_polygon((*path[-1], 9), 3, fill="red")
    draw.multiline_text((6, 4), caption, "yellow", font_size=13, stroke_width=1, stroke_fill="black")
    return picture
