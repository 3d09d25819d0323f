"""CheXpert's and the NIH's labels as views, from the mapping that `cxrflow label --format` uses.

Publishing sets one bit for each of their columns in `label_bits`, so that a query need not read every finding.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..labels.tools.tables import COLUMNS
from ..store.layout import sql_text
from .views import View

Line = Mapping[str, Any]

_BITS = {column: 1 << place for place, column in enumerate((s, name) for s in COLUMNS for name in COLUMNS[s])}
_EXAM = ("exam_id", "exam_id", "The exam's pseudonym, as in `exams`.")


def bit_macros() -> str:
    """The temporary macros that publish_counts.sql calls."""
    diseases = sum(_BITS["chexpert", name] for name in COLUMNS["chexpert"] if name != "Support Devices")
    fields = "concept, core, type, anatomy, shape"
    return (
        f"CREATE OR REPLACE TEMP MACRO named_bits({fields}) AS {_bits(denies=False)};"
        f"CREATE OR REPLACE TEMP MACRO denied_bits({fields}) AS {_bits(denies=True)};"
        f"CREATE OR REPLACE TEMP MACRO chexpert_disease_bits() AS {diseases}"
    )


def _bits(*, denies: bool) -> str:
    def terms() -> Iterator[str]:
        for (label_set, name), bit in _BITS.items():
            if lines := [line for line in COLUMNS[label_set][name] if line.get("denies", False) == denies]:
                yield f"CASE WHEN {' OR '.join(map(_fits, lines))} THEN {bit} ELSE 0 END"

    return " + ".join(terms()) or "0"


def _fits(line: Line) -> str:
    return " AND ".join(f"{field} IN ({', '.join(map(sql_text, values))})" for field, values in _conditions(line))


def _conditions(line: Line) -> list[tuple[str, list[str]]]:
    return [(field, values) for field, values in line.items() if field != "denies"]


def _in_words(lines: Sequence[Line]) -> str:
    return " ".join(
        ("Absent after " if line.get("denies") else "From ")
        + " with ".join(f"{field} {', '.join(values)}" for field, values in _conditions(line))
        + "."
        for line in lines
    )


def chexpert_view() -> View:
    def value(name: str) -> str:
        bit = _BITS["chexpert", name]
        codes = {"stated": 1, "suspected": -1, "mentioned": 0}
        return f"CASE {' '.join(f'WHEN {bits} & {bit} > 0 THEN {code}' for bits, code in codes.items())} END"

    return View(
        "chexpert_labels",
        "One row for each labelled exam, in CheXpert's 14 columns: 1 is present, -1 uncertain, 0 absent and NULL not "
        "mentioned.",
        [
            _EXAM,
            ("No Finding", "CASE WHEN is_clear THEN 1 END", "1 if nothing but a device is abnormal, else NULL."),
            *((name, value(name), _in_words(lines)) for name, lines in COLUMNS["chexpert"].items()),
        ],
        "label_bits",
    )


def nih_view() -> View:
    has = {name: f"stated & {_BITS['nih', name]} > 0" for name in COLUMNS["nih"]}
    names = ", ".join(f"CASE WHEN {has[name]} THEN {sql_text(name)} END" for name in sorted(has))
    return View(
        "nih_labels",
        "One row for each labelled exam, in the 14 columns of the NIH's ChestX-ray14: 1 is present, and 0 is "
        "uncertain, absent or not mentioned. An unclassified exam's are NULL.",
        [
            _EXAM,
            (
                "Finding Labels",
                f"CASE WHEN is_classified THEN coalesce(nullif(concat_ws('|', {names}), ''), 'No Finding') END",
                "The columns that are 1, joined by vertical bars, or No Finding.",
            ),
            *(
                (name, f"CASE WHEN is_classified THEN ({has[name]})::INTEGER END", _in_words(lines))
                for name, lines in COLUMNS["nih"].items()
            ),
        ],
        "label_bits",
    )
