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


def _command(name: str) -> click.Command:
    return getattr(importlib.import_module(f".{name}", __package__), name)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command(cmd_name) if cmd_name in COMMANDS else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand:
            raise click.NoSuchCommand(args[0], possibilities=COMMANDS, ctx=ctx) from None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Wraps each summary, where click would cut it."""
        with formatter.section("Commands"):
            formatter.write_dl([(name, _command(name).get_short_help_str(limit=200)) for name in COMMANDS])


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="cxrflow")
def cxrflow() -> None:
    """Turn a hospital's chest X-ray archive into a pseudonymised, labelled data set and trained models."""


def main() -> None:
    try:
        cxrflow(prog_name="cxrflow")
    except CxrflowError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        # Its path is left out, as it may name a patient.
        cause = error.strerror or type(error).__name__
        sys.exit(f"Error: {cause}. Check the paths, and this user's rights to the store and to them.")
