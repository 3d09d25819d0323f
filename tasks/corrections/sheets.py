"""Writes the rows to review as xlsx or CSV, in which no text becomes a formula or a number."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from ..labels.results import LESION, NORMAL, OTHERS, UNCLASSIFIED
from ..labels.tools.cells import as_text, write_rows
from ..prediction import NOTICE
from .reading import SKIP

INSTRUCTIONS = Path(__file__).with_name("instructions.txt").read_text("utf-8") + NOTICE + "\n"
MODEL_COLUMN = "model (research software, not a medical device)"


_WIDTHS = {"report": 70, "labels": 36, "add_label": 30, "boxes": 20, "notes": 24, MODEL_COLUMN: 34}
_ANSWERS = ("checked", "class", "labels", "add_label", "boxes", "notes")
_LONGEST_CELL = 32_767
_WRAPPED, _ON_TOP = Alignment(wrap_text=True, vertical="top"), Alignment(vertical="top")
_TO_FILL_IN = PatternFill("solid", fgColor="FFF9DB")
_BOLD, _LINK = Font("Calibri", 11, bold=True), Font("Calibri", 11, color="0563C1", u="single")

Row = Mapping[str, str]


def write_csv(path: Path, rows: Sequence[Row]) -> None:
    """With the mark that tells Excel the encoding, and one line to a row, so that a message's line is Excel's row."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        write_rows(file, list(rows[0]), ([as_text(" ".join(cell.split())) for cell in row.values()] for row in rows))


def write_xlsx(path: Path, rows: Sequence[Row], phrases: Sequence[str]) -> None:
    book = Workbook()
    book.remove(book.worksheets[0])
    review, instructions, labels = (book.create_sheet(title) for title in ("Review", "Instructions", "Labels"))
    _fill_review(review, rows, len(phrases))
    for sheet, lines, width in ((instructions, INSTRUCTIONS.splitlines(), 130), (labels, sorted(phrases), 60)):
        sheet.column_dimensions["A"].width = width
        for number, line in enumerate(lines, 1):
            _put(sheet, number, 1, line).alignment = _WRAPPED
    instructions["A1"].font = _BOLD
    book.save(path)


def _fill_review(sheet: Worksheet, rows: Sequence[Row], labels: int) -> None:
    choices = {
        "checked": (f'"yes,{SKIP}"', "Choose yes if the row is right. The sheet Instructions says more."),
        "class": (f'"{LESION},{NORMAL},{OTHERS},{UNCLASSIFIED}"', "Change it if it is wrong."),
        "add_label": (f"Labels!$A$1:$A${labels}", "Choose a missing label, or type several with ; between."),
    }
    for column, name in enumerate(rows[0], 1):
        letter = get_column_letter(column)
        sheet.column_dimensions[letter].width = _WIDTHS.get(name, 13)
        _put(sheet, 1, column, name).font = _BOLD
        for number, row in enumerate(rows, 2):
            cell = _put(sheet, number, column, row[name])
            cell.alignment = _WRAPPED if name in _WIDTHS else _ON_TOP
            if name in _ANSWERS:
                cell.fill, cell.number_format = _TO_FILL_IN, "@"
            elif name == "picture" and row[name]:
                cell.hyperlink, cell.font = quote(row[name]), _LINK
        if name in choices:
            options, prompt = choices[name]
            rule = DataValidation(
                "list", options, allow_blank=True, prompt=prompt, showInputMessage=True,
                showErrorMessage=name != "add_label",
            )  # fmt: skip
            rule.add(f"{letter}2:{letter}{len(rows) + 1}")
            sheet.add_data_validation(rule)
    sheet.freeze_panes, sheet.auto_filter.ref = "A2", sheet.dimensions


def _put(sheet: Worksheet, row: int, column: int, text: str) -> Cell:
    cell = sheet.cell(row, column, ILLEGAL_CHARACTERS_RE.sub(" ", text)[:_LONGEST_CELL] or None)
    assert isinstance(cell, Cell)
    if text.startswith(("=", "+", "-", "@", "#")):
        cell.data_type, cell.quotePrefix = "s", True
    return cell
