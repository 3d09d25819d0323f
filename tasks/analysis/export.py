"""Writes a query's answer to a file, without holding it in memory."""

import json
from pathlib import Path

from duckdb import DuckDBPyConnection, DuckDBPyRelation
from duckdb.sqltypes import VARCHAR

from ..labels.tools.cells import as_text
from ..store.layout import sql_text
from .views import quoted

_COPY_OPTIONS = {
    "csv": "FORMAT csv, HEADER",
    "parquet": "FORMAT parquet, COMPRESSION zstd",
    "json": "FORMAT json, ARRAY true",
    "jsonl": "FORMAT json",
}
_ROWS_PER_FETCH = 10_000


def export(database: DuckDBPyConnection, answer: DuckDBPyRelation, path: Path, file_format: str) -> int:
    """Return the number of rows."""
    if file_format == "csv":
        answer = _safe_in_a_spreadsheet(database, answer)
    database.register("cxrflow_answer", answer)
    options = f"{_COPY_OPTIONS[file_format]}, USE_TMP_FILE false"
    return database.execute(f"COPY cxrflow_answer TO {sql_text(path.absolute())} ({options})").fetchall()[0][0]


def _safe_in_a_spreadsheet(database: DuckDBPyConnection, answer: DuckDBPyRelation) -> DuckDBPyRelation:
    database.create_function("as_text", as_text, [VARCHAR], VARCHAR)

    def cell(place: int, type_name: str) -> str:
        if type_name not in ("varchar", "enum", "blob", "union", "variant"):
            return f"#{place}"
        # Nearly every cell starts with a letter or a digit, and is spared the call into Python.
        text = f"#{place}::VARCHAR"
        return rf"CASE WHEN regexp_matches({text}, '^\w') THEN {text} ELSE as_text({text}) END"

    return answer.project(
        ", ".join(
            f"{cell(place, data_type.id)} AS {quoted(as_text(name))}"
            for place, (name, data_type) in enumerate(zip(answer.columns, answer.types, strict=True), 1)
        )
    )


def write_columns_and_rows(database: DuckDBPyConnection, query: str, path: Path) -> None:
    """One JSON object, `{"columns": [...], "rows": [[...], ...]}`."""
    answer = database.execute(query)
    columns = [column[0] for column in answer.description] if answer else []
    with path.open("w", encoding="utf-8") as file:
        file.write(f'{{"columns": {json.dumps(columns)}, "rows": [')
        separator = ""
        while columns and (rows := answer.fetchmany(_ROWS_PER_FETCH)):
            file.write(separator + json.dumps(rows, default=str)[1:-1])
            separator = ", "
        file.write("]}\n")
