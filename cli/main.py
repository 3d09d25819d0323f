"""The `cxrflow` command."""

import importlib
import sys

import click

from ..tasks.errors import CxrflowError

# Each is the function of the same name in the module of the same name.
COMMANDS = (
    "demo", "run", "ingest", "serve", "status", "receive", "pull", "label", "relabel", "catalogue", "review",
    "train", "evaluate", "compare", "predict", "sql", "report", "trace", "audit", "forget",
)  # fmt: skip


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return getattr(importlib.import_module(f".{cmd_name}", __package__), cmd_name)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="cxrflow")
def cxrflow() -> None:
    """Turn a hospital's chest X-ray archive into a pseudonymised, labelled data set and trained models."""


def main() -> None:
    try:
        cxrflow(prog_name="cxrflow")
    except CxrflowError as error:
        sys.exit(f"Error: {error}")
