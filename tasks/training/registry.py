"""Registered models: one name for each model and task, whose best version has the alias `champion`."""

import re
import tempfile
import warnings
from importlib.metadata import version as installed_version
from pathlib import Path

import mlflow.pyfunc
import numpy as np
import pyarrow.parquet as pq
from mlflow import MlflowClient
from mlflow.entities.model_registry import ModelVersion
from mlflow.models import ModelSignature
from mlflow.types import Schema, TensorSpec

from ...models.loader import ShardDataset
from ...models.manifest import SCHEMA, Films
from ...models.metrics import selection_scores
from ...models.presets import MODELS
from ...models.shard_format import SIDE
from ...models.trained import TrainedModel
from ..errors import CxrflowError
from ..prediction import NOTICE
from ..progress import say
from ..store.layout import Store
from . import pyfunc
from .erasure import SNAPSHOT, films_learned_from
from .recipes import make_plan
from .settings import TrainSettings
from .tracking import connected, is_local, log_metrics, tracking_uri, unless_it_exists, unless_it_is_missing

CHAMPION = "champion"
_ARTIFACT, _DATA = "model", "trained"
_REFERENCE = re.compile(r"(?:models:/)?(?P<name>[\w.-]+)(?:[/@](?P<version>[\w-]+))?")


def register(client: MlflowClient, run_id: str, name: str, model: TrainedModel, tags: dict[str, str]) -> ModelVersion:
    for earlier in versions_from_run(client, run_id):
        return earlier
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*An input example was not provided")
        data, folder = Path(scratch, _DATA), Path(scratch, _ARTIFACT)
        model.save(data)
        mlflow.pyfunc.save_model(
            folder,
            loader_module=pyfunc.__name__,
            data_path=data,
            signature=ModelSignature(Schema([TensorSpec(np.dtype(np.uint8), (-1, SIDE, SIDE))])),
            pip_requirements=[f"cxrflow=={installed_version('cxrflow')}"],
        )
        client.log_artifacts(run_id, str(folder), _ARTIFACT)
    with unless_it_exists():
        client.create_registered_model(name, description=NOTICE)
    return client.create_model_version(name, f"{client.get_run(run_id).info.artifact_uri}/{_ARTIFACT}", run_id, tags)


def versions_from_run(client: MlflowClient, run_id: str) -> list[ModelVersion]:
    return client.search_model_versions(f"run_id = '{run_id}'")


def find_version(client: MlflowClient, name: str, version: str = CHAMPION) -> ModelVersion | None:
    """`version` is a number or an alias."""
    with unless_it_is_missing():
        number = version if version.isdecimal() else client.get_registered_model(name).aliases.get(version)
        return client.get_model_version(name, str(number)) if number else None
    return None


def has_registry(store: Store) -> bool:
    """Connecting would create one."""
    return store.mlflow_database.exists() or not is_local(store, tracking_uri(store))


def champions(client: MlflowClient) -> list[ModelVersion]:
    """A shared server's other models are none of ours."""
    ours = {f"{name}-{task}" for name, model in MODELS.items() for task in model.tasks}
    found = (find_version(client, name) for name in sorted(ours))
    return [version for version in found if version]


def named_version(registry: Store, reference: str, task: str | None = None) -> ModelVersion:
    """`reference` is a model or a registered name, perhaps with `/VERSION` or `@ALIAS`."""
    if not (match := _REFERENCE.fullmatch(reference)):
        raise CxrflowError(
            "Name a model as conaf, conaf/2, conaf-lesion-vs-all@champion or models:/conaf-lesion-vs-all/2."
        )
    name, wanted = match["name"], match["version"] or CHAMPION
    if name in MODELS:
        name = make_plan(TrainSettings(), name, task=task).registered_name
    if not has_registry(registry):
        raise CxrflowError(
            f"{registry.root} has no models. Train one, or name the store that has it with --from-store."
        )
    with connected(registry) as client:
        if not (version := find_version(client, name, wanted)):
            names = ", ".join(model.name for model in client.search_registered_models()) or "none"
            raise CxrflowError(f"There is no version `{wanted}` of {name}. The registered models are: {names}.")
    return version


def learned_films(client: MlflowClient, run_id: str, task: str) -> frozenset[str]:
    with tempfile.TemporaryDirectory() as scratch:
        snapshot = pq.read_table(client.download_artifacts(run_id, SNAPSHOT, scratch), columns=SCHEMA.names)
    return films_learned_from(snapshot, task)


def load_version(client: MlflowClient, version: ModelVersion) -> TrainedModel:
    with tempfile.TemporaryDirectory() as scratch:
        try:
            return TrainedModel.load(
                Path(client.download_artifacts(str(version.run_id), f"{_ARTIFACT}/data/{_DATA}", scratch))
            )
        except (OSError, mlflow.MlflowException):
            raise CxrflowError(
                f"The files of version {version.version} of {version.name} are missing from MLflow's artifacts, or "
                "this user may not read them. Check their permissions, restore them, or delete that version."
            ) from None


def challenge(
    client: MlflowClient, version: ModelVersion, model: TrainedModel, validation: ShardDataset, logits: np.ndarray
) -> bool:
    """Make `version` the champion if there is none, or if its AUC is higher on these same validation films."""
    holder = find_version(client, version.name)
    if holder and str(holder.version) != str(version.version):
        champion, films = load_version(client, holder), validation.films
        truth = films.labels()
        shared = model.scored(truth) & np.isin(films.label_names, champion.card.labels)
        if not shared.any():
            say(f"The validation films cannot tell two models apart, so version {holder.version} stays champion.")
            return False
        places = [champion.card.labels.index(name) for name in np.array(films.label_names)[shared]]
        own_films = ShardDataset(validation.store, Films(films.table, films.task, champion.card.labels))
        old, new = (
            selection_scores(truth[:, shared], scores, shared[shared])["auc"]
            for scores in (champion.predict(own_films, box_thresholds=()).logits[:, places], logits[:, shared])
        )
        log_metrics(client, str(version.run_id), {"champion_validation_auc": old})
        say(f"Validation AUC {new:.4f}; the champion, version {holder.version}, has {old:.4f} on the same films.")
        if new <= old:
            return False
    client.set_registered_model_alias(version.name, CHAMPION, version.version)
    return True
