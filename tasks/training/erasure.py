"""Removes patients from snapshots, and from what MLflow holds of each film.

Snapshots go first. Each run is then made to agree with its snapshot, which needs no list of the erased, so a job
that was killed, or a server that was out of reach, is finished by the next erasure or training.
"""

import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ...models.manifest import Films
from ..atomic import replacing
from ..errors import CxrflowError
from ..progress import say
from ..store.layout import Store
from .snapshots import begin_erasure, erase_from_snapshot, erased_films, snapshot_names, snapshot_path

if TYPE_CHECKING:
    from mlflow import MlflowClient
    from mlflow.entities import Run

SNAPSHOT, PREDICTIONS, FILM_PICTURES = "snapshot.parquet", "predictions.parquet", "films"
SERVER_MARK = "logged-to-a-server"
"""A file in snapshots/, once any run has gone to MLFLOW_TRACKING_URI."""
_SWEPT_TAG, _TAINT_TAG = "cxrflow.erased_films", "cxrflow.trained_on_erased_films"


@dataclass
class TrainingErasure:
    snapshots: int = 0
    artifacts: int = 0
    models: list[str] = field(default_factory=list)


def erase_from_training(store: Store, *, image_ids: set[str], patient_ids: set[str]) -> TrainingErasure:
    begin_erasure(store)
    names = snapshot_names(store)
    result = TrainingErasure(sum(erase_from_snapshot(store, name, image_ids, patient_ids) for name in names))
    if not any(erased_films(store, name) for name in names):
        return result
    from .tracking import connected, is_local, local_uri, tracking_uri

    if store.mlflow_database.exists():
        with connected(store, local_uri(store)) as client:
            sweep(store, client, result)
    if (store.snapshots / SERVER_MARK).exists():
        try:
            if is_local(store, tracking_uri(store)):
                raise CxrflowError("MLFLOW_TRACKING_URI is not set.")
            with connected(store) as client:
                sweep(store, client, result)
        except CxrflowError as error:
            say(
                f"Some runs of this store are on an MLflow server, which still holds these patients' pictures. {error} "
                "The next `cxrflow train` or `cxrflow evaluate` that reaches the server removes them."
            )
    return result


def sweep(store: Store, client: "MlflowClient", result: TrainingErasure | None = None) -> None:
    """Makes every run, deleted ones too, agree with its snapshot."""
    result = result or TrainingErasure()
    for name in snapshot_names(store):
        erased = erased_films(store, name)
        if erased and (runs := [run for run in _runs_on(client, name) if _needs_sweep(run, erased)]):
            kept = set(pq.read_table(snapshot_path(store, name), columns=["image_id"])["image_id"].to_pylist())
            for run in runs:
                _sweep_run(client, run, kept, result)
                # A run in progress may yet log a film, and a deleted one takes no tag.
                if run.info.status == "FINISHED" and run.info.lifecycle_stage == "active":
                    client.set_tag(run.info.run_id, _SWEPT_TAG, erased)


def _needs_sweep(run: "Run", erased: int) -> bool:
    return run.data.tags.get(_SWEPT_TAG) != str(erased)


def _runs_on(client: "MlflowClient", snapshot: str) -> list["Run"]:
    from mlflow.entities import ViewType

    experiments = [experiment.experiment_id for experiment in client.search_experiments(ViewType.ALL)]
    runs, token = [], None
    while True:
        page = client.search_runs(experiments, f"params.snapshot = '{snapshot}'", ViewType.ALL, page_token=token)
        runs += page
        if not (token := page.token):
            return runs


def _sweep_run(client: "MlflowClient", run: "Run", kept: set[str], result: TrainingErasure) -> None:
    from mlflow.store.artifact.artifact_repository_registry import get_artifact_repository

    artifacts = get_artifact_repository(str(run.info.artifact_uri), tracking_uri=client.tracking_uri)
    present = {entry.path for entry in artifacts.list_artifacts()}
    for picture in artifacts.list_artifacts(FILM_PICTURES) if FILM_PICTURES in present else ():
        if Path(picture.path).stem not in kept:
            artifacts.delete_artifacts(picture.path)
            result.artifacts += 1
    for name in sorted(present & {SNAPSHOT, PREDICTIONS}):
        with tempfile.TemporaryDirectory() as scratch:
            path = artifacts.download_artifacts(name, scratch)
            held = pq.read_table(path, columns=["image_id"])["image_id"].to_pylist()
            stays = np.array([image_id in kept for image_id in held], bool)
            if stays.all():
                continue
            if name == SNAPSHOT and films_learned_from(pq.read_table(path).filter(~stays), run.data.params["task"]):
                for version in client.search_model_versions(f"run_id = '{run.info.run_id}'"):
                    client.set_model_version_tag(version.name, version.version, _TAINT_TAG, "true")
                    result.models.append(f"models:/{version.name}/{version.version}")
            _keep_rows(Path(path), stays)
            artifacts.log_artifact(path)
            result.artifacts += 1


def _keep_rows(path: Path, stays: np.ndarray) -> None:
    """A row group at a time: an archive's scores for 457 labels would not fit in memory twice."""
    with (
        replacing(path) as partial,
        pq.ParquetFile(path) as file,
        pq.ParquetWriter(partial, file.schema_arrow, compression="zstd", use_dictionary=False) as writer,
    ):
        for group in range(file.num_row_groups):
            rows = file.read_row_group(group)
            writer.write_table(rows.filter(stays[: len(rows)]))
            stays = stays[len(rows) :]


def films_learned_from(snapshot: pa.Table, task: str) -> frozenset[str]:
    """Validation films count: they chose the epoch and the thresholds."""
    splits = (Films.select(snapshot, task, split) for split in ("train", "validation"))
    return frozenset(image_id for films in splits for image_id in films.table["image_id"].to_pylist())
