"""PNG and JPEG films, upright and opaque."""

import io
import logging
import struct

import cv2
import imagecodecs
import numpy as np
from PIL import ExifTags, Image

from ..errors import Unusable
from ..reasons import Reason
from .codestreams import open_codestream
from .greyscale import luminance
from .settings import ImageLimits
from .sniff import JPEG_MAGIC, PNG_MAGIC
from .source import check_size

# libpng's warnings quote the names of text chunks and profiles.
logging.getLogger("imagecodecs").setLevel(logging.CRITICAL + 1)

_PNG_CHANNELS = {0: 1, 2: 3, 3: 3, 4: 2, 6: 4}
# EXIF orientation: whether the picture is mirrored, and then its quarter turns anticlockwise.
_UPRIGHT = {2: (True, 0), 3: (False, 2), 4: (True, 2), 5: (True, 1), 6: (False, 3), 7: (True, 3), 8: (False, 1)}


def read_picture(data: bytes, limits: ImageLimits) -> tuple[np.ndarray, np.ndarray | None]:
    """The 8- or 16-bit grey values, and their 8-bit opacity if the picture has one."""
    if data.startswith(PNG_MAGIC):
        pixels = _png(data, limits)
    elif data.startswith(JPEG_MAGIC):
        pixels = _jpeg(data, limits)
    else:
        raise Unusable(Reason.UNKNOWN_FORMAT)
    mirrored, turns = _UPRIGHT.get(_orientation(data), (False, 0))
    pixels = np.atleast_3d(np.rot90(pixels[:, ::-1] if mirrored else pixels, turns))
    channels = pixels.shape[2]
    grey = luminance(pixels[..., :3]) if channels > 2 else np.ascontiguousarray(pixels[..., 0])
    if channels % 2:
        return grey, None
    return grey, cv2.convertScaleAbs(np.ascontiguousarray(pixels[..., -1]), alpha=255 / np.iinfo(pixels.dtype).max)


def _png(data: bytes, limits: ImageLimits) -> np.ndarray:
    if b"IEND" not in data:
        raise Unusable(Reason.TRUNCATED)
    columns, rows, bits, colour_type = struct.unpack_from(">LLBB", data, 16)
    check_size(rows, columns, _PNG_CHANNELS[colour_type], bits, limits)
    return imagecodecs.png_decode(data)


def _jpeg(data: bytes, limits: ImageLimits) -> np.ndarray:
    stream = open_codestream(data, limits)
    pixels = stream.decode()
    return np.asarray(Image.open(io.BytesIO(data)).convert("L")) if stream.samples == 4 else pixels


def _orientation(data: bytes) -> int:
    """Pillow refuses 12-bit JPEG and damaged EXIF; such a picture is taken as it lies."""
    try:
        exif = Image.Exif()
        exif.load(Image.open(io.BytesIO(data)).info.get("exif", b""))
        return int(exif.get(ExifTags.Base.Orientation, 1))
    except Exception:
        return 1
