"""`cxrflow train`."""

import os
import shlex
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from ..models.names import MODEL_NAMES, PRESETS, TASKS
from .options import json_option, print_json, store_option


def parse_overrides(pairs: Sequence[str]) -> dict[str, Any]:
    overrides = {}
    for pair in pairs:
        name, equals, text = (part.strip() for part in pair.partition("="))
        if not equals:
            raise click.BadParameter(f"`{pair}` is not NAME=VALUE, such as epochs=40.")
        try:
            value = tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            value = text
        overrides[name.replace("-", "_")] = value
    return overrides


preset_option = click.option("--preset", type=click.Choice(PRESETS), help="Default: tuned with a GPU, small without.")
task_option = click.option(
    "--task", type=click.Choice(TASKS), help="Default: lesion-vs-all, or fine-labels for the fine-grained net."
)
set_option = click.option(
    "--set", "overrides", metavar="NAME=VALUE", multiple=True, callback=lambda _, __, pairs: parse_overrides(pairs),
    help="Change a setting of the preset, such as epochs=40. Repeat it for more.",
)  # fmt: skip
snapshot_option = click.option("--snapshot", metavar="NAME", help="Use an earlier run's films, labels and split.")


@click.command()
@click.argument("model", metavar="MODEL", type=click.Choice(MODEL_NAMES))
@store_option
@preset_option
@task_option
@set_option
@snapshot_option
@click.option("--restart", is_flag=True, help="Start anew, even if this same training was killed and could go on.")
@click.option("--show", is_flag=True, help="Print every setting, and train nothing.")
@json_option
def train(store: Path, show: bool, as_json: bool, **choices: Any) -> None:
    """Train a model, score it and register it in MLflow.

    MODEL is conaf, ramaf or finegrained, or one of the comparisons: ram, oquab, zhou, overfeat, stewart.
    For several GPUs: torchrun --nproc-per-node gpu -m cxrflow.cli train MODEL.
    """
    from ..models.hardware import process_group
    from ..tasks.settings import load_settings
    from ..tasks.store.layout import Store
    from ..tasks.training.recipes import make_plan

    wanted = (choices[name] for name in ("model", "preset", "task", "overrides"))
    plan = make_plan(load_settings(Store(store)).train, *wanted)
    if show:
        print_json(asdict(plan)) if as_json else print_values(asdict(plan.recipe))
        return
    Store(store).read().close()
    with process_group():
        if int(os.environ.get("RANK", 0)):
            from ..tasks.training.train import assist_training

            assist_training(Store(store))
            return
        from ..flows.runtime import run_flow
        from ..flows.train import train_flow

        result = run_flow(train_flow, store=str(store.absolute()), **choices)
    if as_json:
        print_json(asdict(result))
        return
    standing = "the champion" if result.champion else "not the champion"
    click.echo(f"\nmodels:/{result.registered_name}/{result.version}, preset {result.preset}, is {standing}.")
    print_values({"run_id": result.run_id, "snapshot": result.snapshot} | result.metrics)
    print_where_to_look(store)


def print_values(values: Mapping[str, Any]) -> None:
    for name, value in values.items():
        click.echo(f"  {name:<28} {f'{value:.4g}' if isinstance(value, float) else value}")


def print_where_to_look(store: Path) -> None:
    from ..tasks.store.layout import Store
    from ..tasks.training.tracking import is_local, tracking_uri

    if is_local(Store(store), uri := tracking_uri(Store(store))):
        click.echo("\nFor the charts and pictures")
        click.echo(f"  DO_NOT_TRACK=true mlflow ui --backend-store-uri {shlex.quote(uri)}")
