"""`cxrflow evaluate`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from .options import json_option, print_json, store_option
from .train import print_values, print_where_to_look, snapshot_option, task_option


@click.command()
@click.argument("model")
@store_option
@task_option
@click.option("--split", type=click.Choice(["test", "validation", "train", "all"]), default="test", show_default=True)
@click.option(
    "--from-store",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The store whose registry has the model, if not this one.",
)
@snapshot_option
@click.option("--checked", is_flag=True, help="Only films whose labels a reviewer has checked.")
@json_option
def evaluate(model: str, store: Path, from_store: Path | None, as_json: bool, **choices: Any) -> None:
    """Score a registered model on a store's films, with tables and pictures in MLflow.

    MODEL is a model (conaf) or a registered name (conaf-lesion-vs-all). It means the champion, unless /VERSION or
    @ALIAS follows.
    """
    from ..tasks.store.layout import Store
    from ..tasks.training.evaluate import evaluate_model

    registry = Store(from_store) if from_store else None
    result = evaluate_model(Store(store), model, registry=registry, **choices)
    if as_json:
        print_json(asdict(result))
        return
    click.echo(f"models:/{result.registered_name}/{result.version}")
    print_values({"run_id": result.run_id, "snapshot": result.snapshot} | result.metrics)
    print_where_to_look(store)
