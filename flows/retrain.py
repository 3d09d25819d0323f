"""The flow that retrains a served store's models."""

from pathlib import Path
from typing import Any, Literal

from prefect import flow, get_run_logger
from prefect.artifacts import create_table_artifact

from ..models.names import MODEL_NAMES
from ..tasks.errors import CxrflowError
from ..tasks.schedule.retraining import retrain
from ..tasks.schedule.watch import watched
from ..tasks.store.identity import read_identity
from ..tasks.store.layout import Store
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
    only_if_due: bool = False,
) -> list[TrainingResult]:
    """Trains each model anew. One that beats its champion on the validation films takes its place.

    Args:
        store: The store's folder.
        models: Without it: `schedule.models` of cxrflow.toml.
        preset: Without it: `train.preset`, or tuned with a GPU and small without.
        overrides: Changes to the preset, such as {"epochs": 40}.
        only_if_due: Leave out a model that has not gained `schedule.retrain_after` labelled films.
    """
    target = Store(Path(store))
    read_identity(target)
    with watched(target, "retraining", journal_name(this_flow_run())):
        from ..tasks.training.recipes import applicable

        def train(model: str) -> TrainingResult:
            own = applicable(overrides or {}, model) if model in MODEL_NAMES else None
            return train_flow(store, model, preset, overrides=own)

        done = retrain(target, train, models, only_if_due)
        for reason in done.left_out:
            get_run_logger().warning("Left out %s", reason)
        if done.results:
            create_table_artifact([_row(result) for result in done.results], f"retraining-{served_name(target)}")
        if done.failed or (done.left_out and not done.results):
            raise CxrflowError(" ".join(done.failed or done.left_out))
    return done.results


def _row(result: TrainingResult) -> dict[str, Any]:
    scores = {name: round(value, 3) for name, value in result.metrics.items() if name in ("test_auc", "test_f1")}
    standing = "champion" if result.champion else "not the champion"
    return {"model": result.registered_name, "version": result.version, "standing": standing, **scores}
