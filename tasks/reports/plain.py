"""Tables that a user hands to a command, outside any export."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from ..errors import CxrflowError, Unusable
from ..reasons import Reason
from .headers import Columns, HeaderMatcher
from .report_rows import has_text, text_reader
from .settings import ReportSettings
from .source import Source, readable
from .table import TEXT_FIELDS, Table, find_tables
from .values import BadValue, identifier
from .vocabulary import vocabulary


def read_texts(path: Path) -> Iterator[tuple[str, str]]:
    """The ID and the report of every row. Without an ID column, rows are numbered from 1."""
    names = vocabulary("columns")["names"]
    wanted = {field: names[field] for field in TEXT_FIELDS}
    wanted["id"] = [name for field in ("id", "accession", "study_uid", "image") for name in names[field]]
    count = 0
    with as_command_error():
        for table in tables_in(
            Path(path), wanted, has_text, "a column headed 'report', or 'findings' and 'impression'"
        ):
            table.refuse_twins(wanted)
            text, id_column = text_reader(table.columns), table.columns.get("id")
            for number, cells in rows_of(table):
                count += 1
                yield _identifier(cells[id_column[0]], table, number) if id_column else str(count), text(cells)


def read_columns(path: Path, wanted: Mapping[str, Sequence[str]]) -> Iterator[dict[str, str]]:
    """Every row, by field. `wanted` gives each field's accepted headers; a field that the table lacks is empty."""
    headers = ", ".join(f"'{names[0]}'" for names in wanted.values())
    with as_command_error():
        for table in tables_in(Path(path), wanted, bool, f"a header row that names its columns, such as {headers}"):
            for _, cells in rows_of(table):
                yield dict.fromkeys(wanted, "") | {field: cells[at[0]].strip() for field, at in table.columns.items()}


def tables_in(
    path: Path, wanted: Mapping[str, Sequence[str]], usable: Callable[[Columns], bool], needed: str
) -> list[Table]:
    try:
        content = path if path.is_file() else path.read_bytes()  # A pipe can be read only once.
    except OSError as error:
        raise CxrflowError(f"The table cannot be read: {error.strerror}. Check its path.") from None
    try:
        tables = find_tables(Source(content, ReportSettings()), HeaderMatcher(wanted), usable)
    except Unusable as error:
        if error.reason is not Reason.UNKNOWN_FORMAT:
            raise
        tables = []
    if tables := [table for table in tables if usable(table.columns)]:
        return tables
    raise CxrflowError(f"The file must be a table (CSV, TSV, xlsx, Parquet or JSON lines) with {needed}.")


def rows_of(table: Table) -> Iterator[tuple[int, list[str]]]:
    for number, cells in table.rows():
        if cells is Reason.TRUNCATED:
            raise CxrflowError(f"The table ends in the middle of {table.place(number)}. Copy or export it again.")
        if isinstance(cells, Reason):
            raise CxrflowError(
                f"The table is malformed at {table.place(number)}. Check that the row has as many cells as the header, "
                "and that its quotation marks are paired."
            )
        yield number, cells


def _identifier(cell: str, table: Table, number: int) -> str:
    try:
        return identifier(cell) or cell.strip()
    except BadValue:
        raise CxrflowError(
            f"A spreadsheet has rounded the ID at {table.place(number)}. Export its column as text."
        ) from None


@contextmanager
def as_command_error() -> Iterator[None]:
    try:
        with readable():
            yield
    except Unusable as error:
        raise CxrflowError(str(error)) from None
