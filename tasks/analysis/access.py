"""What every analyst's command checks: that the database is current, and that its output can be written."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from ..atomic import replacing
from ..errors import CxrflowError
from ..store.layout import Store

OUTDATED = (
    "An earlier cxrflow published this store, so it lacks the newer views and comments. Run `cxrflow relabel`, "
    "which needs no key, or wait for the next ingest."
)


def is_outdated(database: duckdb.DuckDBPyConnection) -> bool:
    return not database.execute("FROM duckdb_views() WHERE view_name = 'nightly_counts'").fetchall()


@contextmanager
def writing_output(store: Store, path: Path) -> Iterator[Path]:
    """Yield a file that becomes `path` once it is whole."""
    if path.resolve().is_relative_to(store.root.resolve()):
        raise CxrflowError(
            f"{path} is inside the store, which is handed on whole and must hold no stray copy of a patient's data. "
            "Name a file outside it with --output."
        )
    try:
        if path.exists() and not path.is_file():
            raise CxrflowError(f"{path} is not an ordinary file. Name another with --output.")
        with replacing(path.resolve()) as partial:
            partial.touch()
            yield partial
    except OSError as error:
        raise CxrflowError(f"Cannot write {path}: {error.strerror}. Name another file with --output.") from None
