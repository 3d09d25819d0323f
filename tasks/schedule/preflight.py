"""What `serve` checks before it loads Prefect, which takes seconds."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from ..errors import CxrflowError
from ..ingest.request import check_exports, check_something_to_read
from ..pacs.nightly import has_pacs
from ..settings import load_settings
from ..store.identity import is_store
from ..store.layout import Store
from ..store.workspace import prepare_store
from .served import nightly_exports, with_options
from .settings import check_pool_name
from .timetable import DEFAULT_CRON, Timetable


@dataclass(frozen=True)
class Service:
    """What is to be served."""

    store: Store
    private_folder: Path
    exports: Sequence[Path]
    options: Mapping[str, Any]
    """They stand in for settings of `[schedule]`."""
    timetable: Timetable
    gpu_pool: str | None


@contextmanager
def claimed_service(store: Store, exports: Sequence[Path], options: Mapping[str, Any]) -> Iterator[Service]:
    """Keeps any other `serve` from the store."""
    settings = with_options(load_settings(store).schedule, options)
    cron = settings.cron or DEFAULT_CRON
    timetable = Timetable(cron, Timetable(cron, settings.timezone).zone.key)
    _check_mlflow()
    _check_sources(store, exports)
    private_folder = prepare_store(store)
    try:
        lock = FileLock(private_folder / "serve.lock").acquire(blocking=False)
    except Timeout:
        raise CxrflowError("Another `cxrflow serve` is serving this store. Stop it first.") from None
    with lock:
        yield Service(store, private_folder, exports, options, timetable, settings.gpu_pool)


def check_worker(pool: str) -> None:
    try:
        check_pool_name(pool)
    except ValueError as error:
        raise CxrflowError(f"--worker: {error}.") from None
    _check_mlflow()


def _check_mlflow() -> None:
    """Without a server, MLflow keeps models in the working folder, and Prefect deletes that after each run."""
    uri = os.environ.get("MLFLOW_TRACKING_URI")
    if not uri or uri.lower().startswith(("http://", "https://", "databricks")):
        return
    database = Path(uri.removeprefix("sqlite:///"))
    owner = Store(database.parent)
    if not (uri.startswith("sqlite:////") and database == owner.mlflow_database and is_store(owner)):
        raise CxrflowError(
            "MLFLOW_TRACKING_URI names a database or a folder, with which a retraining would lose its models. Set it "
            "to the http:// or https:// address of an MLflow server, or unset it to use the store's own database."
        )


def _check_sources(store: Store, exports: Sequence[Path]) -> None:
    """A share that was served before and is not mounted yet is left to the night, which retries and reports."""
    known = nightly_exports(prepare_store(store)) if is_store(store) else None
    if known != [export.absolute() for export in exports]:
        check_exports(exports)
    if not has_pacs(store):
        check_something_to_read(store, exports)
