"""A user's list of accession numbers."""

import re
from collections.abc import Iterable
from pathlib import Path

from ..errors import CxrflowError
from ..reports.plain import read_columns
from ..reports.source import read_lines
from ..reports.values import BadValue, identifier
from ..reports.vocabulary import vocabulary


def read_accessions(path: Path) -> list[str]:
    """A table with an accession column, or just one number on each line."""
    try:
        cells = [
            row["accession"] for row in read_columns(path, {"accession": vocabulary("columns")["names"]["accession"]})
        ]
    except CxrflowError as error:
        cells = [re.sub(r'^"(.*)"$', r"\1", line.strip(" \t,;")) for line in read_lines(path)]
        # A line without a digit is a heading, so this is a table, and what is wrong with it is known.
        if any(re.search(r"[,;|\t\x00-\x08]", cell) or not re.search(r"\d|^$", cell) for cell in cells):
            raise CxrflowError(f"{error} Or give just one accession number on each line.") from None
    if not (accessions := checked_accessions(cells)):
        raise CxrflowError("The list holds no accession number.")
    return accessions


def checked_accessions(cells: Iterable[str]) -> list[str]:
    try:
        accessions = list(dict.fromkeys(filter(None, (identifier(cell.strip("\0")) for cell in cells))))
    except BadValue:
        raise CxrflowError("A spreadsheet has rounded an accession number. Export its column as text.") from None
    if any(re.search(r"[*?\\]", accession) for accession in accessions):
        raise CxrflowError("An accession number has a *, ? or backslash, which a PACS would take for a wildcard.")
    return accessions
