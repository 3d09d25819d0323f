"""What every analyst's command checks: that the database is current, and that its output can be written."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from ..atomic import replacing
from ..errors import CxrflowError
from ..store.handouts import refuse_inside
from ..store.layout import Store, has_table

OUTDATED = (
    "An earlier cxrflow published this store, so it lacks the newer views and comments. Run `cxrflow relabel`, "
    "which needs no key, or wait for the next ingest."
)


def is_outdated(database: duckdb.DuckDBPyConnection) -> bool:
    return not has_table(database, "nightly_counts")


@contextmanager
def writing_output(store: Store, path: Path) -> Iterator[Path]:
    """Yield a file that becomes `path` once it is whole."""
    refuse_inside(store, path)
    try:
        if path.exists() and not path.is_file():
            raise CxrflowError(f"{path} is not an ordinary file. Name another with --output.")
        with replacing(path.resolve()) as partial:
            partial.touch()
            yield partial
    except OSError as error:
        raise CxrflowError(f"Cannot write {path}: {error.strerror}. Name another file with --output.") from None
