"""Each model's champion, with what it scored on the test films when it was trained."""

import csv
import tempfile
from dataclasses import dataclass
from pathlib import Path

from mlflow import MlflowClient
from mlflow.entities.model_registry import ModelVersion

from ....models.names import TASKS
from ...prediction.models import Scorer, load_models
from ...store.layout import Store
from ...training import registry
from ...training.tracking import connected

_NAMES = {
    "conaf": ("CONAF", "learns from reports and boxes"),
    "ramaf": ("RAMAF", "takes glimpses, guided by boxes"),
    "ram": ("RAM", "takes glimpses, unguided"),
    "zhou": ("Zhou", "learns from reports alone"),
    "oquab": ("Oquab", "learns from reports alone"),
    "overfeat": ("OverFeat", "a box detector"),
    "stewart": ("Stewart", "a box detector"),
    "finegrained": ("Fine-grained net", "scores many findings at once"),
}
_WITH_HEAT_MAPS = ("conaf", "zhou", "oquab")
_ROC = "tables/roc.csv"


@dataclass(frozen=True)
class Champion:
    model: str
    name: str
    nature: str
    task: str
    registered_name: str
    snapshot: str
    is_demo: bool
    metrics: dict[str, float]
    """Without the prefix `test_`."""
    roc: list[tuple[float, float]]


def champions(store: Store) -> tuple[list[Champion], Scorer | None]:
    """All of them, best first within each task; and the one whose heat maps are shown."""
    with connected(store) as client:
        found = [_champion(client, version) for version in registry.champions(client)]
    found.sort(key=lambda champion: (TASKS.index(champion.task), -champion.metrics.get("auc", 0)))
    drawing = [one.registered_name for model in _WITH_HEAT_MAPS for one in found if one.model == model]
    return found, load_models(store, drawing[:1])[0] if drawing else None


def _champion(client: MlflowClient, version: ModelVersion) -> Champion:
    run_id = str(version.run_id)
    run = client.get_run(run_id).data
    model, task = run.params["model"], run.params["task"]
    metrics = {name.removeprefix("test_"): value for name, value in run.metrics.items() if name.startswith("test_")}
    roc = _roc(client, run_id) if "auc" in metrics else []
    is_demo = run.params.get("demo") == "True"
    return Champion(model, *_NAMES[model], task, version.name, run.params["snapshot"], is_demo, metrics, roc)


def _roc(client: MlflowClient, run_id: str) -> list[tuple[float, float]]:
    with tempfile.TemporaryDirectory() as scratch:
        lines = Path(client.download_artifacts(run_id, _ROC, scratch)).read_text("utf-8").splitlines()
    return [(float(row["false_positive_rate"]), float(row["sensitivity"])) for row in csv.DictReader(lines)]
