"""Brings the state to today's format. A new store runs every migration, so there is one way to each format."""

from importlib.resources import files

import duckdb

from ... import sql

MIGRATIONS = sorted(
    f"migrations/{file.name.removesuffix('.sql')}"
    for file in (files(sql) / "migrations").iterdir()
    if file.name.endswith(".sql")
)
"""The nth makes format n from the one before."""
FORMAT_VERSION = len(MIGRATIONS)


def migrate(state: duckdb.DuckDBPyConnection) -> None:
    """Each step commits together with its number, so a killed run leaves a whole format, and the next goes on."""
    done = format_of(state)
    for version, name in enumerate(MIGRATIONS[done:], done + 1):
        state.begin()
        state.execute(sql.script(name))
        state.execute("DELETE FROM notes WHERE name = 'format'")
        state.execute("INSERT INTO notes VALUES ('format', ?)", [str(version)])
        state.commit()


def format_of(state: duckdb.DuckDBPyConnection) -> int:
    if not state.execute("SHOW TABLES").fetchall():
        return 0
    return state.execute("SELECT coalesce(max(value::INTEGER), 1) FROM notes WHERE name = 'format'").fetchall()[0][0]
