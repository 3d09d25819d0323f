"""Cells of the tables that people open in a spreadsheet."""

import csv
from codecs import StreamWriter
from collections.abc import Iterable, Sequence
from typing import TextIO

_ANSWERS: dict[float | str, bool] = {
    **dict.fromkeys((1, "yes", "y", "true", "x", "present"), True),
    **dict.fromkeys((0, "no", "n", "false", "absent"), False),
}


def as_text(cell: str) -> str:
    """With an apostrophe before what a spreadsheet would run as a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@", "\t", "\r")) and not cell[1:].isdecimal() else cell


def yes_or_no(cell: str) -> bool | None:
    try:
        return _ANSWERS.get(float(cell.replace(",", ".")))
    except ValueError:
        return _ANSWERS.get(cell.strip().lower())


def write_rows(file: TextIO | StreamWriter, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """The header waits for the first row, so that input which cannot be read leaves no table."""
    rows = iter(rows)
    first = [row] if (row := next(rows, None)) else []
    writer = csv.writer(file, lineterminator="\n")
    writer.writerows([header, *first])
    writer.writerows(rows)
