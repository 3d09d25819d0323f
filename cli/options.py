"""Options and output that commands share."""

import json
from pathlib import Path
from typing import Any

import click

store_option = click.option(
    "--store",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="CXRFLOW_STORE",
    default="cxrflow-store",
    show_default=True,
    show_envvar=True,
    help="The store's folder.",
)
# Not checked by click, whose message would repeat a path that may name a patient.
exports_argument = click.argument(
    "exports", metavar="[EXPORT]...", nargs=-1, type=click.Path(readable=False, path_type=Path)
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
OUTPUT_NAMES = ("--output", "--out", "-o")


def counted(number: int, noun: str) -> str:
    ending = "" if number == 1 else "es" if noun.endswith("x") else "s"
    return f"{number:,} {noun}{ending}"


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, default=str))
