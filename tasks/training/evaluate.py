"""Scores a registered model on any store."""

from ...models.loader import ShardDataset
from ...models.manifest import Films
from ..corrections.checked import only_checked
from ..errors import CxrflowError
from ..settings import load_settings
from ..store.layout import Store
from .errors import NotEnoughData, model_errors
from .registry import load_version, named_version
from .results import EvaluationResult
from .runs import running, start_run
from .scoring import score_and_log
from .snapshots import load_manifest, take_snapshot
from .tracking import connected


def evaluate_model(
    store: Store,
    reference: str,
    *,
    task: str | None = None,
    split: str = "test",
    registry: Store | None = None,
    snapshot: str | None = None,
    checked: bool = False,
) -> EvaluationResult:
    """`reference` is a model or a registered name, perhaps with `/VERSION` or `@ALIAS`, in `registry` or in `store`.

    The thresholds stay as they were trained. The run goes to the MLflow of `store`, whose films it shows.
    """
    if checked and snapshot:
        raise CxrflowError("--checked uses today's corrections, so it takes no --snapshot.")
    registry = registry or store
    store.read().close()
    version = named_version(registry, reference, task)
    snapshot = snapshot or take_snapshot(store, load_settings(store).train.uncertain)
    name = version.name
    with model_errors():
        with connected(registry) as client:
            model = load_version(client, version)
        card, manifest = model.card, load_manifest(store, snapshot)
        if checked:
            manifest = only_checked(store, manifest, card.task, split)
        films = Films.select(manifest, card.task, None if split == "all" else split, card.labels)
        if not len(films):
            raise NotEnoughData(
                f"The store has no labelled films for {card.task} in `{split}`. Ingest more, or try --split all."
            )
        with connected(store) as client:
            params = {
                "model": card.model,
                "task": card.task,
                "split": split,
                "checked": checked,
                "evaluated": f"models:/{name}/{version.version}",
            }
            run_id = start_run(store, client, f"evaluate {name}", snapshot, params | {"training_run": version.run_id})
            with running(store, client, run_id):
                metrics = score_and_log(client, run_id, model, ShardDataset(store.root, films), split)
    return EvaluationResult(name, int(version.version), split, run_id, metrics, snapshot)
