"""`cxrflow label train`."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import click

from ..tasks.labels.settings import RELATION_EPOCHS, LabelSettings, MethodName
from .label_options import FILE, TABLE, rules_option, writing
from .options import OUTPUT_NAMES, json_option, print_json


@click.command()
@click.argument("reports", type=TABLE)
@click.option(*OUTPUT_NAMES, "out", type=FILE, help="Where to write the network.")
@click.option(
    "--teacher",
    type=click.Choice(["rules", "dependency"]),
    default="rules",
    show_default=True,
    help="The method whose relations it learns.",
)
@click.option(
    "--glove",
    metavar="SOURCE",
    help="GloVe vectors: a text or zip file, or hf://OWNER/MODEL/FILE.  [default: fitted to the reports]",
)
@click.option("--list-relations", type=FILE, help="Write the teacher's relations to this CSV file, and do not train.")
@click.option("--corrections", type=TABLE, help="Rows of that file that you have checked. They overrule the teacher.")
@click.option(
    "--epochs", type=click.IntRange(1), default=RELATION_EPOCHS, show_default=True, help="Passes over the pairs."
)
@rules_option
@json_option
def train(
    reports: Path,
    out: Path | None,
    teacher: MethodName,
    glove: str | None,
    list_relations: Path | None,
    corrections: Path | None,
    epochs: int,
    site_rules: Path | None,
    as_json: bool,
) -> None:
    """Train the relation network of --method cnn on a table of REPORTS, or on a store's."""
    target = out or list_relations
    if target is None or (out and list_relations):
        raise click.UsageError("Give either --out FILE or --list-relations FILE.")
    if target.resolve() in [path.resolve() for path in (reports, corrections, site_rules) if path]:
        raise click.UsageError("The file to write is one of those to read. Name another.")
    from ..tasks.labels.labeler import Labeler
    from ..tasks.labels.methods.cnn import training
    from ..tasks.labels.methods.cnn.corrections import read_corrections, write_relations

    with writing(target) as partial:
        corrected = read_corrections(corrections) if corrections else {}
        material = training.gather(_texts(reports), Labeler(LabelSettings(method=teacher, site_rules=site_rules)))
        if list_relations:
            with partial.open("w", encoding="utf-8-sig", newline="") as file:
                write_relations(material.examples, file)
            summary = {"sentences": len(material.sentences), "pairs": len(material.examples)}
        else:
            model, result = training.train(material, epochs, glove, corrected)
            partial.write_bytes(model.to_bytes())
            summary = asdict(result)
    if as_json:
        print_json(summary)
        return
    for name, value in summary.items():
        parts = ", ".join(f"{kind} {figure}" for kind, figure in value.items()) if isinstance(value, dict) else value
        click.echo(f"{name.replace('_', ' ').capitalize()}: {parts}")
    click.echo(f"Wrote {target}.")


def _texts(source: Path) -> Iterator[str]:
    from ..tasks.reports.plain import read_texts
    from ..tasks.store.layout import Store

    if not source.is_dir():
        yield from (text for _, text in read_texts(source))
        return
    with Store(source).read() as database:
        database.execute("SELECT text FROM reports ORDER BY exam_id")
        while row := database.fetchone():
            yield row[0]
