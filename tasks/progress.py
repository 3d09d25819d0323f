"""Progress, on stderr."""

import sys
from collections.abc import Iterable
from io import StringIO
from typing import Any

from tqdm import tqdm

_SECONDS_BETWEEN_LOG_LINES = 30


class _Lines(StringIO):
    """Gives each redrawing a line of its own: journald and Docker show nothing until a line ends."""

    def write(self, text: str) -> int:
        if line := text.strip():
            say(line)
        return len(text)


def progress(description: str, items: Iterable[Any] | None = None, *, total: int | None = None, unit: str) -> tqdm:
    """A bar on a terminal, and a line now and then in a log."""
    if sys.stderr.isatty():
        return tqdm(items, description, total, unit=f" {unit}")
    seconds = _SECONDS_BETWEEN_LOG_LINES
    return tqdm(
        items, description, total, file=_Lines(), ncols=0, unit=f" {unit}", mininterval=seconds, maxinterval=seconds
    )


def say(message: str) -> None:
    tqdm.write(message, file=sys.stderr)
