"""The system of record: a DuckDB file that only the holder of the store's lock opens."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from ..atomic import replacing
from .layout import OFFLINE, sql_name, sql_text
from .migrations import migrate

# Larger joins spill to disk.
_MEMORY_LIMIT = "1500MB"
_PURGE_OWED = "purge owed"

Row = Mapping[str, Any]


class State:
    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.exists():
            with replacing(path) as partial, duckdb.connect(partial, config=OFFLINE) as new:
                migrate(new)
        self.db = self._connect()
        migrate(self.db)
        self._schema = cache(lambda table: self.db.sql(f"FROM {table} LIMIT 0").to_arrow_table().schema)

    def _connect(self) -> duckdb.DuckDBPyConnection:
        db = duckdb.connect(self.path, config=OFFLINE | {"memory_limit": _MEMORY_LIMIT})
        db.execute("SET enable_progress_bar = false")
        return db

    def close(self) -> None:
        self.db.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.db.begin()
        try:
            yield
        except BaseException:
            self.db.rollback()
            raise
        self.db.commit()

    @property
    def current_database(self) -> str:
        """Its name, quoted for SQL."""
        return sql_name(self.value("SELECT current_database()"))

    @contextmanager
    def using(self, attached: str) -> Iterator[None]:
        """Meanwhile, bare names of tables mean those of an attached database."""
        own = self.current_database
        self.db.execute(f"USE {sql_name(attached)}")
        try:
            yield
        finally:
            self.db.execute(f"USE {own}")

    def rows(self, query: str, *parameters: Any) -> list[tuple[Any, ...]]:
        return self.db.execute(query, parameters).fetchall()

    def records(self, query: str, *parameters: Any) -> list[dict[str, Any]]:
        return self.db.sql(query, params=parameters).to_arrow_table().to_pylist()

    def value(self, query: str, *parameters: Any) -> Any:
        rows = self.rows(query, *parameters)
        return rows[0][0] if rows else None

    def column(self, query: str, *parameters: Any) -> list[Any]:
        return [row[0] for row in self.rows(query, *parameters)]

    @contextmanager
    def given(self, **columns: Iterable[Any]) -> Iterator[None]:
        """Makes values visible to queries as the table `given`. Binding a long list is a hundred times slower."""
        values = {name: list(column) for name, column in columns.items()}
        table = pa.table({name: pa.array(column, None if column else pa.string()) for name, column in values.items()})
        self.db.register("given", table)
        yield
        self.db.unregister("given")

    def insert(self, table: str, rows: Sequence[Row]) -> None:
        """Columns that a row lacks are NULL, and keys that the table lacks are ignored."""
        if rows:
            self._insert_arrow(table, pa.Table.from_pylist(rows, self._schema(table)))

    def insert_columns(self, table: str, columns: Mapping[str, Sequence[Any]]) -> None:
        self._insert_arrow(table, pa.Table.from_pydict(columns, self._schema(table)))

    def _insert_arrow(self, table: str, rows: pa.Table) -> None:
        self.db.from_arrow(rows).insert_into(table)

    def column_names(self, table: str) -> list[str]:
        return self._schema(table).names

    def delete(self, table: str, column: str, values: Iterable[Any], condition: str = "true") -> None:
        if values := list(values):
            with self.given(value=values):
                self.db.execute(f"DELETE FROM {table} WHERE {column} IN (FROM given) AND ({condition})")

    def replace(self, table: str, key: str, rows: Sequence[Row]) -> None:
        latest = {row[key]: row for row in rows}
        self.delete(table, key, latest)
        self.insert(table, list(latest.values()))

    def note(self, name: str) -> str | None:
        return self.value("SELECT value FROM notes WHERE name = ?", name)

    def set_note(self, name: str, value: str | None) -> None:
        self.db.execute("DELETE FROM notes WHERE name = ?", [name])
        if value is not None:
            self.db.execute("INSERT INTO notes VALUES (?, ?)", [name, value])

    def owe_purge(self) -> None:
        """Call with any change that removes an identifier: DuckDB leaves deleted bytes in its file."""
        self.set_note(_PURGE_OWED, "yes")

    def purge_if_owed(self) -> None:
        """Copy the live rows to a new file. Temporary tables are lost."""
        if not self.note(_PURGE_OWED):
            return
        with replacing(self.path) as partial:
            self.db.execute(f"ATTACH {sql_text(partial)} AS purged")
            self.db.execute(f"COPY FROM DATABASE {self.current_database} TO purged")
            self.db.execute("DELETE FROM purged.notes WHERE name = ?", [_PURGE_OWED])
            self.db.execute("CHECKPOINT purged; DETACH purged; CHECKPOINT")
            self.db.close()
        self.db = self._connect()
