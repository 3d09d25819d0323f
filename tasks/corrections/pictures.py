"""The picture that goes with a row. Its first panel lies at the top left, so any viewer's pixels are the shard's."""

from collections.abc import Sequence

from PIL import Image, ImageDraw

from ...models.shard_format import SIDE
from ..prediction import NOTICE
from .exams import Box

_RULER, _FOOT, _TICK, _NUMBERED = 36, 44, 10, 50


def review_picture(pixels: bytes, boxes: Sequence[Box], model_boxes: Sequence[Box] = ()) -> Image.Image:
    """The film with a grid, rulers and boxes, and the bare film beside it."""
    film = Image.frombytes("L", (SIDE, SIDE), pixels)
    picture = Image.new("RGB", (2 * SIDE + _RULER, SIDE + _FOOT))
    picture.paste(film, (0, 0))
    picture.paste(film, (SIDE + _RULER, 0))
    draw = ImageDraw.Draw(picture, "RGBA")
    for at in range(0, SIDE, _TICK):
        draw.line((at, SIDE, at, SIDE + 3), "cyan")
        draw.line((SIDE, at, SIDE + 3, at), "cyan")
    for at in range(_NUMBERED, SIDE, _NUMBERED):
        draw.line((at, 0, at, SIDE + 6), (0, 255, 255, 70))
        draw.line((0, at, SIDE + 6, at), (0, 255, 255, 70))
        draw.text((at, SIDE + 8), str(at), "cyan", anchor="mt", font_size=12)
        draw.text((SIDE + 8, at), str(at), "cyan", anchor="lm", font_size=12)
    for own, colour in ((boxes, "white"), (model_boxes, "red")):
        for x, y, width, height in own:
            draw.rectangle((x - 1, y - 1, x + width + 1, y + height + 1), outline="black")
            draw.rectangle((x, y, x + width, y + height), outline=colour, width=2)
    legend = "x runs to the right and y down. Stored boxes are white" + (", the model's red." if model_boxes else ".")
    draw.text((4, SIDE + 26), legend, "white", font_size=12)
    draw.text((SIDE + _RULER + 4, SIDE + 26), NOTICE, "white", font_size=12)
    return picture
