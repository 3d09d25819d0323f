"""`cxrflow catalogue`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .label_options import FILE, writing
from .options import OUTPUT_NAMES, json_option, print_json, store_option

if TYPE_CHECKING:
    from ..tasks.labels.catalogue import CatalogueEntry


@click.group(invoke_without_command=True)
@click.option("--file", type=FILE, help="Show this catalogue, not the built-in.")
@json_option
@click.pass_context
def catalogue(context: click.Context, file: Path | None, as_json: bool) -> None:
    """Show the fine-grained labels, each with a sentence that yields it."""
    if context.invoked_subcommand:
        return
    from ..tasks.labels.catalogue import load_catalogue

    entries = load_catalogue(file)
    if as_json:
        print_json({"version": entries.name, "count": len(entries), "labels": [*map(_as_json, entries)]})
        return
    width = max((len(entry.label) for entry in entries), default=0)
    for entry in entries:
        click.echo(f"{entry.label_id:>4}  {entry.label:<{width}}  {entry.example}")


@catalogue.command()
@store_option
@click.option(*OUTPUT_NAMES, "out", type=FILE, help="Write the catalogue here, to name as `catalogue` under [labels].")
@click.option(
    "--min-images", type=click.IntRange(1), default=100, show_default=True, help="The support that a label needs."
)
@click.option("--count-reports", is_flag=True, help="Count reports, with or without a film, in place of images.")
@click.option("--all-cores", is_flag=True, help="Keep all 78 core findings, however rare.")
@json_option
def mine(store: Path, out: Path | None, min_images: int, count_reports: bool, all_cores: bool, as_json: bool) -> None:
    """Derive a catalogue from the store's findings: every pattern that enough images have."""
    from ..tasks.labels.tools.mining import mine_catalogue
    from ..tasks.store.layout import Store

    mined = mine_catalogue(Store(store), min_images, count_reports=count_reports, all_cores=all_cores)
    entries = mined.catalogue
    if out:
        with writing(out) as partial, partial.open("w", encoding="utf-8", newline="") as file:
            entries.write(file)
    if as_json:
        labels = [_as_json(entry) | {"support": mined.support.get(entry.label)} for entry in entries]
        print_json({"count": len(entries), "patterns": mined.patterns, "min_images": min_images, "labels": labels})
        return
    for entry in sorted(entries, key=lambda entry: entry.label):
        click.echo(f"{mined.support.get(entry.label, f'<{min_images}'):>8}  {entry.label}")
    cores = sum(not entry.requires for entry in entries)
    click.echo(f"{len(entries):,} labels, {cores} of them cores, from {mined.patterns:,} patterns.")
    if out:
        click.echo(f"Wrote {out}. Name it as `catalogue` under [labels] in cxrflow.toml, and run `cxrflow relabel`.")
    else:
        click.echo("Add --output FILE to save them.")


def _as_json(entry: "CatalogueEntry") -> dict[str, Any]:
    return entry._asdict() | {"label": entry.label, "requires": dict(entry.requires)}
