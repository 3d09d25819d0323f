"""A store's MLflow: the server that MLFLOW_TRACKING_URI names, or else the SQLite database in the store.

Only the client API is used, as the fluent one records the user's name and the program's path.
"""

import logging
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock
from mlflow import MlflowClient
from mlflow.entities import Metric, Param
from mlflow.exceptions import MlflowException
from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore
from sqlalchemy.exc import DatabaseError

from ..errors import CxrflowError
from ..store.layout import Store
from .artifact_root import SCHEME

EXPERIMENT = "cxrflow"

logging.getLogger("mlflow").setLevel(logging.ERROR)
# MLflow's own default keeps trying a dead server for minutes, and its notices would break `--json`.
os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "3")
os.environ.setdefault("MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT", "true")
os.environ.setdefault("MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR", "false")
# It would copy the working folder's pyproject.toml and uv.lock, with any private index's address, into each model.
os.environ["MLFLOW_UV_AUTO_DETECT"] = "false"


def local_uri(store: Store) -> str:
    return f"sqlite:///{quote(store.mlflow_database.absolute().as_posix())}"


def tracking_uri(store: Store) -> str:
    return os.environ.get("MLFLOW_TRACKING_URI") or local_uri(store)


def is_local(store: Store, uri: str) -> bool:
    return uri == local_uri(store) or (
        uri.startswith("sqlite:///")
        and Path(uri.removeprefix("sqlite:///")).resolve() == store.mlflow_database.resolve()
    )


@contextmanager
def connected(store: Store, uri: str | None = None) -> Iterator[MlflowClient]:
    uri = uri or tracking_uri(store)
    try:
        if is_local(store, uri) and os.access(store.root, os.W_OK):
            store.state.mkdir(exist_ok=True)
            with FileLock(store.state / "mlflow.lock"):
                # Made here, a new database has no absolute path even in its default experiment.
                SqlAlchemyStore(uri, SCHEME + store.mlflow_artifacts.name)
        yield MlflowClient(uri, uri if is_local(store, uri) else None)
    except DatabaseError as error:
        if is_local(store, uri):
            raise CxrflowError(
                f"{store.mlflow_database} cannot be used: {error.orig}. If it is damaged, restore it from a backup."
            ) from None
        raise CxrflowError("The database at MLFLOW_TRACKING_URI cannot be reached, or is damaged.") from None
    except MlflowException as error:
        if is_local(store, uri):
            raise CxrflowError(f"MLflow failed: {error.message}") from None
        # Its text may quote the URI, password and all.
        raise CxrflowError(
            f"The MLflow server at MLFLOW_TRACKING_URI cannot be reached, or refused ({error.error_code}). "
            "Check it, or unset that to use the store's own database."
        ) from None


def experiment_id(store: Store, client: MlflowClient) -> str:
    if not (experiment := client.get_experiment_by_name(EXPERIMENT)):
        location = f"{SCHEME}{store.mlflow_artifacts.name}/{EXPERIMENT}"
        with unless_it_exists():
            client.create_experiment(EXPERIMENT, location if is_local(store, client.tracking_uri) else None)
        return experiment_id(store, client)
    if experiment.lifecycle_stage == "deleted":
        client.restore_experiment(experiment.experiment_id)
    return experiment.experiment_id


@contextmanager
def _ignoring(*codes: str) -> Iterator[None]:
    try:
        yield
    except MlflowException as error:
        if error.error_code not in codes:
            raise


def unless_it_exists() -> AbstractContextManager[None]:
    return _ignoring("RESOURCE_ALREADY_EXISTS")


def unless_it_is_missing() -> AbstractContextManager[None]:
    return _ignoring("RESOURCE_DOES_NOT_EXIST")


def log_params(client: MlflowClient, run_id: str, params: Mapping[str, object]) -> None:
    client.log_batch(run_id, params=[Param(name, str(value)) for name, value in params.items()])


def log_metrics(client: MlflowClient, run_id: str, metrics: Mapping[str, float], step: int = 0) -> None:
    now = round(time.time() * 1000)
    client.log_batch(run_id, metrics=[Metric(name, float(value), now, step) for name, value in metrics.items()])
