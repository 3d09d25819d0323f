"""`cxrflow review`."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from .options import counted, json_option, print_json, store_option

_MOST_LABELS_SHOWN = 20
_FIGURES = ("precision", "sensitivity", "specificity", "npv", "f1", "kappa")


@click.group()
def review() -> None:
    """Have people check and correct labels and boxes, in a spreadsheet."""


@review.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@store_option
@click.option(
    "--sample",
    "source",
    type=click.Choice(["test", "random", "second-read", "amended"]),
    default="test",
    show_default=True,
    help="Films of the test split; any labelled exams; the first of second_read; or exams whose report has changed "
    "since their review.",
)
@click.option("--size", "-n", type=click.IntRange(1, 100_000), default=100, show_default=True, help="Exams.")
@click.option("--seed", type=int, default=0, show_default=True, help="The same seed draws the same exams.")
@click.option("--stratify", type=click.Choice(["class", "group"]), help="Draw as many of each class, or of each group.")
@click.option(
    "--label", "labels", multiple=True, help="Only exams with this class, group or label. Repeat it for more."
)
@click.option("--pictures/--no-pictures", default=True, help="Write the films to a folder beside FILE.")
@json_option
def export(file: Path, store: Path, pictures: bool, as_json: bool, **sample: Any) -> None:
    """Write a sample of unchecked exams to FILE, an .xlsx or .csv."""
    from ..tasks.corrections.export import export_sample
    from ..tasks.corrections.sampling import Sample
    from ..tasks.store.layout import Store

    result = export_sample(Store(store), file, Sample(**sample), pictures=pictures)
    if as_json:
        print_json(asdict(result))
        return
    fewer = " No more fit the sample." if result.exams < sample["size"] else ""
    click.echo(f"Wrote {counted(result.exams, 'exam')} in {counted(result.rows, 'row')} to {result.file}.{fewer}")
    if result.folder:
        click.echo(f"Hand it over together with {result.folder}.")
    click.echo("`cxrflow review import` takes it back.")


@review.command("import")
@click.argument("file", type=click.Path(readable=False, path_type=Path))
@store_option
@click.option("--dry-run", is_flag=True, help="Check the file and say what would change.")
@click.option("--skip-outdated", is_flag=True, help="Leave out rows whose exam was amended or erased since the export.")
@json_option
def import_(file: Path, store: Path, dry_run: bool, skip_outdated: bool, as_json: bool) -> None:
    """Take in the confirmed and corrected rows of FILE: all of them, or none if any has a fault.

    FILE is an exported sheet, or your own table with exam_id or image_id and any of class, labels, add_label,
    remove_label and boxes. No other column is read.
    """
    from ..tasks.corrections.importing import import_sheet
    from ..tasks.store.layout import Store

    result = import_sheet(Store(store), file, skip_outdated=skip_outdated, dry_run=dry_run)
    if as_json:
        print_json(asdict(result))
        return
    for row in result.outdated_rows:
        click.echo(f"Left out {row}")
    click.echo(
        f"Checked: {counted(result.exams, 'exam')}, with another class for {result.classes_changed:,}, other labels "
        f"for {result.labels_changed:,}, and other boxes on {counted(result.boxes_changed, 'film')}. "
        f"Not checked: {result.unchecked_rows:,} of {counted(result.rows, 'row')}."
    )
    if result.overruled:
        click.echo(f"For {counted(result.overruled, 'exam')}, this overrules an earlier review.")
    if result.import_id:
        click.echo(f"This is import {result.import_id}; `cxrflow review withdraw {result.import_id}` undoes it.")
    else:
        click.echo("Nothing was changed: " + ("this is a dry run." if dry_run else "the store has these answers."))


@review.command("list")
@store_option
@json_option
def list_(store: Path, as_json: bool) -> None:
    """List the imports, and how many of their reviews still stand."""
    from ..tasks.corrections.history import list_imports
    from ..tasks.store.layout import Store

    imports = list_imports(Store(store))
    if as_json:
        print_json({"imports": imports})
    elif imports:
        _print_table(imports)
        click.echo('Each change is in `cxrflow sql "FROM corrections"`.')
    else:
        click.echo("No reviews have been imported. Begin with `cxrflow review export review.xlsx`.")


@review.command()
@click.argument("import_ids", metavar="[IMPORT]...", nargs=-1, type=click.IntRange(1, 2**31 - 1))
@store_option
@click.option("--exam", "exam_ids", metavar="EXAM_ID", multiple=True, help="Only this exam's. Repeat it for more.")
@json_option
def withdraw(import_ids: tuple[int, ...], store: Path, exam_ids: tuple[str, ...], as_json: bool) -> None:
    """Delete an import's reviews, or an exam's. Each exam goes back to its review before, or to the labeler."""
    from ..tasks.corrections import history
    from ..tasks.store.layout import Store

    exams = history.withdraw(Store(store), import_ids, exam_ids)
    if as_json:
        print_json({"exams": exams})
    else:
        click.echo(f"Withdrew reviews of {counted(exams, 'exam')}.")


@review.command()
@store_option
@json_option
def agreement(store: Path, as_json: bool) -> None:
    """Score today's labeler against the reviewers, as in the first paper's tables A1 and A2."""
    from ..tasks.corrections import history
    from ..tasks.store.layout import Store

    rows = history.agreement(Store(store))
    if as_json:
        print_json({"agreement": rows})
        return
    for kind in ("class", "group", "label"):
        own = [row for row in rows if row["kind"] == kind]
        if kind == "label":
            own = sorted(own, key=lambda row: -row["fp"] - row["fn"])[:_MOST_LABELS_SHOWN]
        if own:
            _print_table(
                [
                    {kind: row["name"], "cases": row["tp"] + row["fn"], "missed": row["fn"], "added": row["fp"]}
                    | {name: "-" if row[name] is None else f"{row[name]:.3f}" for name in _FIGURES}
                    for row in own
                ]
            )
            click.echo()
    click.echo(f"{counted(rows[0]['exams'], 'checked exam')}. The table labeler_agreement has every label.")


def _print_table(rows: Sequence[Mapping[str, Any]]) -> None:
    lines = [list(rows[0]), *([str(value) for value in row.values()] for row in rows)]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    for name, *cells in lines:
        click.echo("  ".join([name.ljust(first), *map(str.rjust, cells, widths)]))
