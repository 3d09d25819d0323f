"""Builds `labels.duckdb` from the state.

It is a link to a file with a new name each time. An analyst who has yesterday's file open read-write then writes
their log beside that name, where it cannot break today's file.
"""

import secrets
from pathlib import Path

from ...sql import script
from ..analysis.label_sets import bit_macros, chexpert_view, nih_view
from ..analysis.views import wide_view
from ..atomic import PARTIAL_SUFFIX, replacing
from ..corrections.amendments import find_amended_exams
from ..reasons import Reason
from .layout import Store, sql_text
from .linking import link
from .shards import remove_unlisted_shards, rewrite_shards_with_dead_films
from .state import State

# Later versions' files do not open in DuckDB 1.x clients.
_STORAGE_VERSION = "v1.0.0"


def publish(store: Store, state: State) -> None:
    rewrite_shards_with_dead_films(store, state)
    state.purge_if_owed()
    edition = store.editions / f"labels_{secrets.token_hex(4)}.duckdb"
    with replacing(edition) as partial:
        state.db.execute(f"ATTACH {sql_text(partial)} AS published (STORAGE_VERSION '{_STORAGE_VERSION}')")
        fill_published(state)
        state.db.execute("CHECKPOINT published; DETACH published")
    _switch_to(store, edition)
    remove_unlisted_shards(store, state)


def fill_published(state: State) -> None:
    """Create and fill the tables of an attached database named `published`."""
    fill_tables(state)
    add_views(state)


def fill_tables(state: State) -> None:
    link(state)
    find_amended_exams(state)
    state.db.execute("CREATE OR REPLACE TEMP TABLE reasons (reason VARCHAR, outcome VARCHAR, meaning VARCHAR)")
    state.insert("reasons", [{"reason": r.value, "outcome": r.outcome.value, "meaning": r.meaning} for r in Reason])
    _run_in_published(state, script("published"))
    for name in ("publish", "publish_corrections", "publish_predictions"):
        state.db.execute(script(name))


def add_views(state: State) -> None:
    """With the comments, and the counts that some views read."""
    labels = state.rows("SELECT label_id, label FROM label_catalogue ORDER BY label_id")
    made = (view.script() for view in (wide_view(labels), chexpert_view(), nih_view()))
    _run_in_published(state, script("views"), *made, script("comments"))
    state.db.execute(bit_macros())
    state.db.execute(script("publish_counts"))


def _run_in_published(state: State, *scripts: str) -> None:
    """In one transaction, or each of hundreds of statements would wait for the disk."""
    with state.using("published"), state.transaction():
        for statements in scripts:
            state.db.execute(statements)


def _switch_to(store: Store, edition: Path) -> None:
    new_link = store.root / f".{store.database.name}{PARTIAL_SUFFIX}"
    try:
        new_link.symlink_to(edition.relative_to(store.root))
    except OSError:
        # Some network shares have no links.
        new_link = edition
    stray_log = store.database.with_name(store.database.name + ".wal")
    stray_log.unlink(missing_ok=True)
    new_link.replace(store.database)
    for old in store.editions.iterdir():
        if old != edition and old.is_file():
            old.unlink()
