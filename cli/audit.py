"""`cxrflow audit`."""

from dataclasses import asdict
from pathlib import Path

import click

from ..tasks.errors import CxrflowError
from .options import OUTPUT_NAMES, exports_argument, json_option, print_json, store_option


@click.command()
@exports_argument
@store_option
@click.option(
    "--report",
    *OUTPUT_NAMES,
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to write the HTML report. Default: the private folder.",
)
@click.option(
    "--also",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    help="Another file or folder to search, such as a log or Prefect's home. May be repeated.",
)
@click.option("--films", type=click.IntRange(min=0), help="Read only a random sample of this many films by OCR.")
@json_option
def audit(
    exports: tuple[Path, ...],
    store: Path,
    report: Path | None,
    also: tuple[Path, ...],
    films: int | None,
    as_json: bool,
) -> None:
    """Search the whole store for an export's identifiers, and write a report for the privacy officer.

    The inbox counts as an export. Exits non-zero if it finds one, or cannot search a part of the store.
    """
    from ..tasks.audit.search import audit_store
    from ..tasks.store.layout import Store

    result = audit_store(Store(store), exports, also=also, most_films=films, report=report)
    if as_json:
        print_json({"passed": result.passed} | asdict(result))
    else:
        click.echo(
            f"Sought {sum(result.identifiers.values()):,} identifiers in {result.store_files:,} files and on "
            f"{result.films_read:,} of {result.films:,} films: {'found some' if result.leaks else 'found none'}."
        )
        for leak in result.leaks:
            click.echo(f"  {leak.count:,} of kind '{leak.kind}' in {leak.place}")
        for place in result.unsearched:
            click.echo(f"  Could not search {place}")
        if result.films_with_other_text:
            click.echo(f"{len(result.films_with_other_text):,} films show other legible text; the report has them.")
        click.echo(f"The report is {result.report}")
    if not result.passed:
        raise CxrflowError("The audit failed. Do not hand this store on; the report says where to look.")
