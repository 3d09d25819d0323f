"""`cxrflow trace`."""

from pathlib import Path

import click

from ..tasks.reasons import Reason
from .options import print_json, store_option


@click.command()
@click.argument("accessions", metavar="[ACCESSION]...", nargs=-1)
@store_option
@click.option("--left-out", is_flag=True, help="List the files and rows that were left out, with their paths.")
@click.option("--reason", type=click.Choice([reason.value for reason in Reason]), metavar="CODE", help="Only those.")
@click.option("--json", is_flag=True, expose_value=False, help="The default: one JSON object on each line.")
def trace(accessions: tuple[str, ...], store: Path, left_out: bool, reason: str | None) -> None:
    """For the key's holder: what became of an exam. The output is identifiable."""
    from ..tasks.store.layout import Store
    from ..tasks.store.trace import trace_accessions, trace_left_out

    if bool(accessions) == bool(left_out or reason):
        raise click.UsageError("Give either accession numbers or --left-out.")
    if accessions:
        lines = trace_accessions(Store(store), accessions)
    else:
        lines = trace_left_out(Store(store), Reason(reason) if reason else None)
    for line in lines:
        print_json(line)
