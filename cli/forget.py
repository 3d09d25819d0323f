"""`cxrflow forget`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from .options import counted, json_option, print_json, store_option

if TYPE_CHECKING:
    from ..tasks.store.erasure import Erasure


@click.command()
@click.argument("patient_ids", metavar="[PATIENT_ID]...", nargs=-1)
@store_option
@click.option("--issuer", default="", help="The issuer of the IDs, where two issuers use the same numbers.")
@click.option("--any-issuer", is_flag=True, help="Erase every patient who has one of the IDs.")
@click.option(
    "--list",
    "patient_list",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A file with one ID on each line, or a table with a patient ID column.",
)
@json_option
def forget(
    patient_ids: tuple[str, ...], store: Path, issuer: str, any_issuer: bool, patient_list: Path | None, as_json: bool
) -> None:
    """Erase patients from the store, and keep them out of later ingests.

    PATIENT_ID is the hospital's own ID, as in the export. This cannot be undone.
    """
    from ..tasks.privacy.opt_out import read_patient_list
    from ..tasks.records import Patient
    from ..tasks.store import erasure
    from ..tasks.store.layout import Store

    if not patient_ids and not patient_list:
        raise click.UsageError("Give a patient ID or --list.")
    listed = read_patient_list(patient_list) if patient_list else []
    patients = [Patient(patient.id, patient.issuer or issuer) for patient in (*map(Patient, patient_ids), *listed)]
    result = erasure.forget(Store(store), patients, any_issuer=any_issuer)
    if as_json:
        print_json(asdict(result))
        return
    if result.inbox_files:
        click.echo(f"Deleted {counted(result.inbox_files, 'file')} that had come from the PACS.")
    if result.exams:
        print_erasure(result)
    elif not result.inbox_files:
        click.echo("The store holds nothing under these IDs; check their leading zeros. Later ingests leave them out.")


def print_erasure(result: "Erasure") -> None:
    click.echo(
        f"Erased {counted(result.exams, 'exam')} with {counted(result.films, 'film')}, also from "
        f"{counted(result.snapshots, 'snapshot')} and {counted(result.artifacts, 'MLflow artifact')}. "
        "Later ingests leave these patients out."
    )
    for heading, names in (
        ("These models were trained with their films. Retrain or delete them, as your policy requires:", result.models),
        ("These files were written with their exams. Delete them, and any copies:", result.handouts),
    ):
        if names:
            click.echo("\n  ".join([heading, *names]))
    click.echo("Backups and copies of the store, and results that were saved from it, still hold them.")
