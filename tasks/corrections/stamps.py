"""A row's stamp says what its reviewer was shown, so a sheet can come back to any copy of the store, at any time."""

import hashlib
import re
from dataclasses import astuple, dataclass

from .vocabulary import BadCell, Vocabulary, entries

SECOND_READ, OWN = "second-read", "own"
_STAMP = re.compile(
    rf"(random|stratified|label|{SECOND_READ}|{OWN})\.(lesion|normal|others|unclassified)" + r"\.([0-9a-f]{8})" * 4
)


@dataclass(frozen=True)
class Stamp:
    sample: str
    report_class: str
    subject: str
    catalogue: str
    labels: str
    boxes: str

    @classmethod
    def read(cls, cell: str) -> "Stamp":
        if not (match := _STAMP.fullmatch(cell.casefold())):
            raise BadCell("it is not as it was exported; undo the change")
        return cls(*match.groups())

    def __str__(self) -> str:
        return ".".join(astuple(self))


def subject_digest(row_id: str, report: str | None) -> str:
    """Of the row's film, or else its exam. The report is in the sheet anyway, and the digest never enters the store."""
    return _digest(row_id, *(report or "").split())


def catalogue_digest(vocabulary: Vocabulary) -> str:
    return _digest(*sorted(vocabulary.phrases))


def cell_digest(cell: str) -> str:
    """The same whatever a spreadsheet does to case, spaces and line ends."""
    return _digest(*sorted({entry.casefold() for entry in entries(cell)}))


def _digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:8]
