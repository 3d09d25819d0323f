"""The flow that retrains a served store's models."""

from pathlib import Path
from typing import Any, Literal

from prefect import flow, get_run_logger
from prefect.artifacts import create_table_artifact

from ..models.names import MODEL_NAMES
from ..tasks.errors import CxrflowError
from ..tasks.schedule.journal import safe_text
from ..tasks.schedule.retraining import labelled_films, note_trained
from ..tasks.schedule.served import schedule_settings
from ..tasks.schedule.watch import watched
from ..tasks.store.identity import read_identity
from ..tasks.store.layout import Store
from ..tasks.training.errors import NotEnoughData
from ..tasks.training.results import TrainingResult
from .names import journal_name, served_name
from .runtime import this_flow_run
from .train import train_flow


@flow(name="retrain", persist_result=False)
def retrain_flow(
    store: str,
    models: list[str] | None = None,
    preset: Literal["paper", "tuned", "small"] | None = None,
    overrides: dict[str, Any] | None = None,
) -> list[TrainingResult]:
    """Trains each model anew. One that beats its champion on the validation films takes its place.

    Args:
        store: The store's folder.
        models: Without it: `schedule.models` of cxrflow.toml.
        preset: Without it: `train.preset`, or tuned with a GPU and small without.
        overrides: Changes to the preset, such as {"epochs": 40}.
    """
    target = Store(Path(store))
    read_identity(target)
    with watched(target, "retraining", journal_name(this_flow_run())):
        from ..tasks.training.recipes import applicable

        films, results, failed, lacking = labelled_films(target), [], [], []
        for model in models or schedule_settings(target).models:
            try:
                own = applicable(overrides or {}, model) if model in MODEL_NAMES else None
                results.append(train_flow(store, model, preset, overrides=own))
            except NotEnoughData as error:
                get_run_logger().warning("%s was left out. %s", model, error)
                lacking.append(f"{model}: {error}")
            except Exception as error:
                failed.append(f"{model}: {safe_text(error)}")
        if results:
            create_table_artifact([_row(result) for result in results], f"retraining-{served_name(target)}")
        if failed or not results:
            raise CxrflowError(" ".join(failed or lacking))
        note_trained(target, films)
    return results


def _row(result: TrainingResult) -> dict[str, Any]:
    scores = {name: round(value, 3) for name, value in result.metrics.items() if name in ("test_auc", "test_f1")}
    standing = "champion" if result.champion else "not the champion"
    return {"model": result.registered_name, "version": result.version, "standing": standing, **scores}
