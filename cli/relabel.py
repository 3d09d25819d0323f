"""`cxrflow relabel`."""

from contextlib import nullcontext
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import click

from .label_options import FILE
from .options import json_option, print_json, store_option

if TYPE_CHECKING:
    from ..tasks.store.label_changes import Change
    from ..tasks.store.relabel import Relabelling

_HEADINGS = {"class": "Classes", "group": "Groups", "label": "Labels", "uncertain_label": "Uncertain labels"}
_MOST_LINES = 15


@click.command()
@store_option
@click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")
@click.option(
    "--rules",
    "site_rules",
    type=FILE,
    help="With --dry-run: a draft of your site's rules, in place of the file that the store's settings name.",
)
@click.option(
    "--examples",
    type=click.IntRange(0, 100),
    default=1,
    show_default=True,
    help="Sentences to show for each gain and each loss.",
)
@json_option
def relabel(store: Path, dry_run: bool, site_rules: Path | None, examples: int, as_json: bool) -> None:
    """Label the stored reports with today's rules, and show what changed.

    It needs no key and reads no pixels. It always publishes labels.duckdb again, so it also mends a lost one.
    """
    from ..flows.cluster import workers_for
    from ..tasks.store import relabel as relabelling
    from ..tasks.store.layout import Store

    target = Store(store.absolute())  # A cluster's nodes read the rules by this path, and cannot read a draft at all.
    with nullcontext() if site_rules else workers_for(target):
        result = relabelling.relabel(target, dry_run=dry_run, site_rules=site_rules, examples=examples)
    print_json(asdict(result)) if as_json else _print(result)


def _print(result: "Relabelling") -> None:
    for kind, group in groupby(result.changes, lambda change: change.kind):
        changes = list(group)
        click.echo(f"\n{_HEADINGS[kind]}")
        for change in changes[:_MOST_LINES]:
            _print_change(change)
        if len(changes) > _MOST_LINES:
            click.echo(f"  and {len(changes) - _MOST_LINES:,} more, which --json lists")
    if result.dry_run:
        click.echo(f"\nDry run: {result.changed:,} of {result.reports:,} reports would change. Nothing was changed.")
    else:
        click.echo(f"\n{result.changed:,} of {result.reports:,} reports changed. Published labels.duckdb.")
    click.echo(f"Rules: {result.rules_version}")
    if result.scrubbed_words and result.relabelled:
        words = ", ".join(result.scrubbed_words)
        click.echo(f"Reports ingested before your rules named these words have lost them to the scrubber: {words}.")


def _print_change(change: "Change") -> None:
    click.echo(f"  {change.name}: {change.gained:,} gained, {change.lost:,} lost")
    for example in change.examples:
        click.echo(f'    {"+" if example.gained else "-"} "{example.sentence}"')
        click.echo(f"        before: {'; '.join(example.before) or 'no finding'}")
        click.echo(f"        after:  {'; '.join(example.after) or 'no finding'}")
