"""Everything in a file that could be read as text: rows of databases and tables, and raw bytes."""

import mmap
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from ..store.layout import OFFLINE, sql_name

_PRINTABLE_RUN = re.compile(rb"[ -~]{9,4096}")
_PSEUDONYM = re.compile("[0-9a-f]{32}")
_ROWS_PER_FETCH = 10_000
_LARGEST_TEXT_FILE = 64 * 2**20


@dataclass(frozen=True, repr=False, slots=True)
class Text:
    value: str
    part: str = ""
    """The table and column."""
    exam_id: str | None = None
    is_binary: bool = False


def texts_of(path: Path) -> Iterator[Text]:
    """A database is searched twice: by its rows, which it may compress, and by its bytes, which outlive a row."""
    with path.open("rb") as file:
        head = file.read(4096)
    if head.startswith(b"PAR1"):
        yield from _parquet_texts(path)
        return
    if head[8:12] == b"DUCK":
        with duckdb.connect(path, read_only=True, config=OFFLINE) as database:
            yield from duckdb_texts(database)
    elif head.startswith(b"SQLite format 3\0"):
        yield from _sqlite_texts(path)
    elif b"\0" not in head and path.stat().st_size <= _LARGEST_TEXT_FILE:
        yield from map(Text, path.read_text("utf-8", "replace").splitlines())
        return
    yield from raw_texts(path)


def raw_texts(path: Path) -> Iterator[Text]:
    if path.stat().st_size:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            yield from (Text(run.decode(), "raw bytes", is_binary=True) for run in _runs(content))


def _runs(content: mmap.mmap) -> Iterator[bytes]:
    position = 0
    while run := _PRINTABLE_RUN.search(content, position):
        position, found = run.end(), run[0]
        del run  # A match holds the map open.
        yield found


def _columns(database: duckdb.DuckDBPyConnection) -> list[tuple[str, str, str, bool, bool]]:
    """Each one's schema, table and name, whether it may hold text, and whether its table has an `exam_id`."""
    return database.execute(
        "SELECT schema_name, table_name, column_name, data_type LIKE '%VARCHAR%' OR data_type IN ('BLOB', 'JSON'), "
        "  bool_or(column_name = 'exam_id') OVER (PARTITION BY table_oid) "
        "FROM duckdb_columns() WHERE database_name = current_database() "
        "  AND table_oid IN (SELECT table_oid FROM duckdb_tables())"
    ).fetchall()


def texts_of_exams(database: duckdb.DuckDBPyConnection, exam_ids: Iterable[str]) -> Iterator[Text]:
    """From every table that has rows of these exams, in one pass over each."""
    tables: dict[tuple[str, str], list[str]] = {}
    for schema, table, column, is_text, has_exam in _columns(database):
        if is_text and has_exam:
            tables.setdefault((schema, table), []).append(column)
    wanted = " ".join(exam_ids)
    for (schema, table), columns in tables.items():
        rows = database.execute(
            f"SELECT exam_id, {', '.join(f'{sql_name(column)}::VARCHAR' for column in columns)} "
            f"FROM {sql_name(schema)}.{sql_name(table)} WHERE exam_id IN (SELECT unnest(string_split(?, ' ')))",
            [wanted],
        ).fetchall()
        for number, column in enumerate(columns, 1):
            for value, exam_id in {row[number]: row[0] for row in rows}.items():
                if value and not _PSEUDONYM.fullmatch(value):
                    yield Text(value, f"{table}.{column}", exam_id)


def duckdb_texts(database: duckdb.DuckDBPyConnection) -> Iterator[Text]:
    for schema, table, column, is_text, has_exam in _columns(database):
        yield Text(f"{table} {column}", "names of columns")
        if not is_text:
            continue
        rows = database.execute(
            f"SELECT {sql_name(column)}::VARCHAR AS value, {'min(exam_id)' if has_exam else 'NULL'} "
            f"FROM {sql_name(schema)}.{sql_name(table)} "
            f"WHERE NOT regexp_full_match({sql_name(column)}::VARCHAR, '{_PSEUDONYM.pattern}') GROUP BY 1"
        )
        while batch := rows.fetchmany(_ROWS_PER_FETCH):
            yield from (Text(value, f"{table}.{column}", exam_id) for value, exam_id in batch)


def _sqlite_texts(path: Path) -> Iterator[Text]:
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
        for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            for row in database.execute(f"SELECT * FROM {sql_name(table)}"):
                yield from (Text(value, table) for value in row if isinstance(value, str))


def _parquet_texts(path: Path) -> Iterator[Text]:
    """All but the pixels, in which any bytes occur. OCR reads those."""
    with pq.ParquetFile(path) as file:
        for name, value in (file.metadata.metadata or {}).items():
            yield Text(f"{name.decode(errors='replace')} {value.decode(errors='replace')}", "metadata")
        yield Text(" ".join(file.schema_arrow.names), "names of columns")
        wanted = [column.name for column in file.schema_arrow if column.name != "pixels" and _may_be_text(column.type)]
        for batch in file.iter_batches(columns=wanted):
            for name in wanted:
                yield from (Text(value, name) for value in set(map(str, batch[name].to_pylist())))


def _may_be_text(data_type: pa.DataType) -> bool:
    return "string" in str(data_type) or "binary" in str(data_type)
