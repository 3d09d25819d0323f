"""`cxrflow report`."""

from dataclasses import asdict
from pathlib import Path

import click

from .options import OUTPUT_NAMES, json_option, print_json, store_option


@click.command()
@store_option
@click.option(
    *OUTPUT_NAMES,
    type=click.Path(dir_okay=False, path_type=Path),
    default="cxrflow-report.html",
    show_default=True,
    help="Where to write the page.",
)
@click.option("--title", default="Chest X-ray archive", show_default=True, help="The page's heading.")
@click.option("--counts-only", is_flag=True, help="Show no patient's report or film.")
@json_option
def report(store: Path, output: Path, title: str, counts_only: bool, as_json: bool) -> None:
    """Write one HTML page on the cohort, its labels, its quality and the models. It needs no network and no key."""
    from ..tasks.analysis.report.page import write_report
    from ..tasks.store.layout import Store

    result = write_report(Store(store), output, title=title, examples=not counts_only)
    if as_json:
        print_json(asdict(result))
    else:
        click.echo(f"The report is {result.report}")
