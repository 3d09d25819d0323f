"""`pacs.db` in the private folder: what has been fetched, and what has passed through the inbox."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

_SCHEMA = """
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS marks (topic TEXT, name TEXT, value TEXT NOT NULL, PRIMARY KEY (topic, name)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS files (
    name TEXT PRIMARY KEY, version TEXT NOT NULL, source_id TEXT NOT NULL, audited TEXT, image_id TEXT,
    study_uid TEXT NOT NULL, series_uid TEXT NOT NULL, owner TEXT, other_owner TEXT, first_passed REAL
) WITHOUT ROWID;
"""


class Passage(NamedTuple):
    """One file's way through the inbox. It outlives the file, so that the file can be fetched again."""

    name: str
    version: str
    source_id: str
    audited: str | None
    """The ingest's stamp of the file, once it has passed the audit. None once it has failed."""
    image_id: str | None
    """Where the store held its film."""
    study_uid: str
    series_uid: str
    owner: str | None
    other_owner: str | None
    first_passed: float | None = None
    """When this version first passed the audit. Its time in the inbox runs from then, if it is left out."""

    def __repr__(self) -> str:
        return "Passage()"


class Register:
    def __init__(self, private_folder: Path) -> None:
        path = private_folder / "pacs.db"
        path.touch(mode=0o600)
        self._db = sqlite3.connect(path, timeout=120, check_same_thread=False)
        self._db.executescript(_SCHEMA)

    def close(self) -> None:
        self._db.close()

    def mark(self, topic: str, name: str) -> str | None:
        rows = self._db.execute("SELECT value FROM marks WHERE topic = ? AND name = ?", (topic, name)).fetchall()
        return rows[0][0] if rows else None

    def marks(self, topic: str) -> dict[str, str]:
        return dict(self._db.execute("SELECT name, value FROM marks WHERE topic = ?", (topic,)))

    def set_marks(self, *marks: tuple[str, str, str]) -> None:
        with self._db:
            self._db.executemany("INSERT OR REPLACE INTO marks VALUES (?, ?, ?)", marks)

    def clear_marks(self, topic: str, value: str | None = None) -> None:
        """All of the topic's, or those with that value."""
        with self._db:
            self._db.execute("DELETE FROM marks WHERE topic = ? AND value = coalesce(?, value)", (topic, value))

    def passages(self, names: Iterable[str]) -> dict[str, Passage]:
        query = "SELECT * FROM files WHERE name IN (SELECT value FROM json_each(?))"
        return {row[0]: Passage(*row) for row in self._db.execute(query, (json.dumps(list(names)),))}

    def all_passages(self) -> Iterator[Passage]:
        return map(Passage._make, self._db.execute("SELECT * FROM files"))

    def owned_by(self, subjects: Iterable[str]) -> list[str]:
        query = (
            "WITH subjects AS (SELECT value FROM json_each(?)) "
            "SELECT name FROM files WHERE owner IN subjects OR other_owner IN subjects"
        )
        return [name for (name,) in self._db.execute(query, (json.dumps(list(subjects)),))]

    def record(self, passages: Iterable[Passage]) -> None:
        with self._db:
            self._db.executemany("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", passages)

    def erase(self, names: Iterable[str]) -> None:
        with self._db:
            self._db.executemany("DELETE FROM files WHERE name = ?", ((name,) for name in names))
