"""Where things lie in a store, and how to read its published database."""

import json
import shutil
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from ..errors import CxrflowError
from .migrations import FORMAT_VERSION

# DuckDB would otherwise download extensions on demand.
OFFLINE: dict[str, str | bool | int | float | list[str]] = {"autoinstall_known_extensions": False}


def sql_text(value: object) -> str:
    """A string literal, for the statements that take no parameters."""
    return "'" + str(value).replace("'", "''") + "'"


def sql_name(name: str) -> str:
    """A quoted name of a table or a column."""
    return '"' + name.replace('"', '""') + '"'


def has_table(database: duckdb.DuckDBPyConnection, name: str) -> bool:
    """A store of an earlier format lacks today's tables and views until it is published again."""
    return (name,) in database.sql("SHOW TABLES").fetchall()


@dataclass(frozen=True)
class Store:
    root: Path

    @property
    def settings_file(self) -> Path:
        return self.root / "cxrflow.toml"

    @property
    def state(self) -> Path:
        return self.root / "state"

    @property
    def identity_file(self) -> Path:
        return self.state / "store.json"

    @property
    def state_database(self) -> Path:
        return self.state / "state.duckdb"

    @property
    def editions(self) -> Path:
        """Holds the file that `labels.duckdb` links to."""
        return self.root / "published"

    @property
    def database(self) -> Path:
        return self.root / "labels.duckdb"

    @property
    def shards(self) -> Path:
        return self.root / "shards"

    @property
    def snapshots(self) -> Path:
        return self.root / "snapshots"

    @property
    def mlflow_database(self) -> Path:
        return self.root / "mlflow.db"

    @property
    def mlflow_artifacts(self) -> Path:
        return self.root / "mlartifacts"

    def checked_identity(self) -> dict[str, Any]:
        """Refuses a format that this cxrflow does not know."""
        try:
            fields = json.loads(self.identity_file.read_text("utf-8"))
        except ValueError:
            raise CxrflowError(f"{self.identity_file} is damaged. Restore it from a backup.") from None
        if fields["format_version"] > FORMAT_VERSION:
            raise CxrflowError(
                f"{self.root} has format {fields['format_version']}, and this cxrflow reads up to {FORMAT_VERSION}. "
                "Upgrade cxrflow."
            )
        return fields

    def read(self) -> duckdb.DuckDBPyConnection:
        """A read-only connection to the published database."""
        with suppress(OSError):  # An analyst's copy may come without state/.
            self.checked_identity()
        if not self.database.is_file():
            raise CxrflowError(
                f"{self.root} holds no labels.duckdb. Name a store with --store, or make one with `cxrflow ingest`."
            )
        try:
            return duckdb.connect(self.database, read_only=True, config=OFFLINE)
        except (duckdb.IOException, duckdb.ConnectionException):
            # An analyst who opened it read-write locks every other reader out.
            return self._read_copy()

    def _read_copy(self) -> duckdb.DuckDBPyConnection:
        with tempfile.TemporaryDirectory() as folder:
            try:
                return duckdb.connect(shutil.copy(self.database, folder), read_only=True, config=OFFLINE)
            except duckdb.Error:
                raise CxrflowError(f"{self.database} is damaged. `cxrflow relabel` publishes it again.") from None
