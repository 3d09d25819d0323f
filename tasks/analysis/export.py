"""Writes a query's answer to a file, without holding it in memory."""

import json
from collections.abc import Callable, Iterable
from decimal import Decimal
from pathlib import Path

from duckdb import DuckDBPyConnection, DuckDBPyRelation, token_type, tokenize
from duckdb.sqltypes import VARCHAR

from ..labels.tools.cells import as_text
from ..store.layout import sql_name, sql_text

_COPY_OPTIONS = {
    "csv": "FORMAT csv, HEADER",
    "parquet": "FORMAT parquet, COMPRESSION zstd",
    "json": "FORMAT json, ARRAY true",
    "jsonl": "FORMAT json",
}
_ROWS_PER_FETCH = 10_000


def answer_to(database: DuckDBPyConnection, query: str) -> DuckDBPyRelation | None:
    """Of the last statement, if it has one."""
    # DuckDB reads an answer as a subquery, where a comment after the last semicolon would be an error.
    text = query.encode()
    for start, kind in reversed(tokenize(query)):
        if kind != token_type.comment:
            break
        text = text[:start]
    # With replacements, `FROM query` would read this function's variable.
    return database.execute("SET python_enable_replacements = false").sql(text.decode())


def export(database: DuckDBPyConnection, answer: DuckDBPyRelation, path: Path, file_format: str) -> int:
    """Return the number of rows."""
    if file_format == "csv":
        database.create_function("as_text", as_text, [VARCHAR], VARCHAR)
        answer = _with_cells(answer, _safe_in_a_spreadsheet, map(as_text, answer.columns))
    elif file_format != "parquet":
        answer = _with_cells(answer, _valid_in_json, answer.columns)
    options = f"{_COPY_OPTIONS[file_format]}, USE_TMP_FILE false"
    statement = f"COPY (FROM cxrflow_answer) TO {sql_text(path.absolute())} ({options})"
    return _execute(database, statement, answer).fetchall()[0][0]


def write_columns_and_rows(database: DuckDBPyConnection, answer: DuckDBPyRelation | None, path: Path) -> None:
    """One JSON object, `{"columns": [...], "rows": [[...], ...]}`."""
    with path.open("w", encoding="utf-8") as file:
        file.write(f'{{"columns": {json.dumps([] if answer is None else answer.columns)}, "rows": [')
        if answer is not None:
            result = _execute(database, "FROM cxrflow_answer", _with_cells(answer, _valid_in_json, answer.columns))
            separator = ""
            while rows := result.fetchmany(_ROWS_PER_FETCH):
                file.write(separator + json.dumps(rows, default=_as_json)[1:-1])
                separator = ", "
        file.write("]}\n")


def _execute(database: DuckDBPyConnection, statement: str, cxrflow_answer: DuckDBPyRelation) -> DuckDBPyConnection:
    """DuckDB finds the last argument by its name. A registered view would show in an answer that lists the tables."""
    return database.execute("SET python_enable_replacements = true").execute(statement)


def _with_cells(answer: DuckDBPyRelation, cell: Callable[[str, str], str], names: Iterable[str]) -> DuckDBPyRelation:
    """Columns go by their places, as two may have one name."""
    return answer.project(
        ", ".join(
            f"{cell(f'#{place}', data_type.id)} AS {sql_name(name)}"
            for place, (name, data_type) in enumerate(zip(names, answer.types, strict=True), 1)
        )
    )


def _safe_in_a_spreadsheet(column: str, type_name: str) -> str:
    if type_name not in ("varchar", "enum", "blob", "union", "variant"):
        return column
    # Nearly every cell starts with a letter or a digit, and is spared the call into Python.
    text = f"{column}::VARCHAR"
    return rf"CASE WHEN regexp_matches({text}, '^\w') THEN {text} ELSE as_text({text}) END"


def _valid_in_json(column: str, type_name: str) -> str:
    """A share of no exams is NaN, which JSON lacks."""
    return f"CASE WHEN isfinite({column}) THEN {column} END" if type_name in ("float", "double") else column


def _as_json(value: object) -> float | str:
    return float(value) if isinstance(value, Decimal) else str(value)
