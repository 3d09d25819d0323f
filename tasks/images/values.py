"""Reads header values as devices write them. A malformed value counts as absent, and is never reported."""

import logging
import math
import re
import warnings
from functools import cache
from typing import Any

from pydicom import Dataset, config
from pydicom.datadict import dictionary_VR
from pydicom.dataelem import DataElement, RawDataElement
from pydicom.multival import MultiValue
from pydicom.sequence import Sequence
from pydicom.tag import BaseTag, Tag

# pydicom quotes the offending value in its log and its warnings, whenever an element is first read.
logging.getLogger("pydicom").setLevel(logging.CRITICAL + 1)  # Configuring logging, as Prefect does, undoes `disabled`.
warnings.filterwarnings("ignore", module="pydicom")
config.settings.reading_validation_mode = config.IGNORE

Key = str | int
_LONGEST_VALUE = 2**16


def value(dataset: Dataset, key: Key) -> Any:
    tag = _tag(key)
    if tag not in dataset.keys():  # noqa: SIM118  A data set's own `in` is several times slower.
        return None
    try:
        if _is_overlong(dataset.get_item(tag, keep_deferred=True)):
            return None
        with warnings.catch_warnings(action="ignore"):
            return dataset[tag].value
    except Exception:
        return None


@cache
def _tag(key: Key) -> BaseTag:
    return Tag(key)


def _is_overlong(element: DataElement | RawDataElement | None) -> bool:
    """With implicit VR, a name or a list of numbers can state any length, and each of its values becomes an object."""
    if not isinstance(element, RawDataElement) or len(element.value or b"") <= _LONGEST_VALUE:
        return False
    return dictionary_VR(element.tag) not in ("SQ", "UT")


def texts(dataset: Dataset, key: Key) -> list[str]:
    """Each of the element's values, empty ones too."""
    found = value(dataset, key)
    if found is None or isinstance(found, Sequence):
        return []
    if isinstance(found, bytes):
        found = found.decode("latin-1").split("\\")
    return [str(one).strip(" \0") for one in (found if isinstance(found, MultiValue | list) else [found])]


def text(dataset: Dataset, key: Key) -> str:
    return "\\".join(texts(dataset, key))


def code(dataset: Dataset, key: Key) -> str:
    return text(dataset, key).upper()


def numbers(dataset: Dataset, key: Key) -> list[float]:
    """All of the element's values, or none if one is not a finite number. A decimal comma is accepted."""
    try:
        found = [float(one.replace(",", ".")) for one in texts(dataset, key) if one]
    except ValueError:
        return []
    return found if all(map(math.isfinite, found)) else []


def number(dataset: Dataset, key: Key, default: float) -> float:
    return next(iter(numbers(dataset, key)), default)


def integer(dataset: Dataset, key: Key, default: int) -> int:
    return int(number(dataset, key, default))


def items(dataset: Dataset, key: Key) -> list[Dataset]:
    found = value(dataset, key)
    return list(found) if isinstance(found, Sequence) else []


def words(phrase: str) -> list[str]:
    """Runs of letters and runs of digits, in capitals."""
    return re.findall(r"[^\W\d_]+|\d+", phrase.upper())
