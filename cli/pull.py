"""`cxrflow pull`."""

import datetime as dt
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from ..tasks.errors import CxrflowError
from .options import json_option, print_json, store_option
from .pacs_options import ae_title_option, tls_options

if TYPE_CHECKING:
    from ..tasks.pacs.address import Pacs
    from ..tasks.pacs.summary import PullSummary

_DAY = click.DateTime(["%Y-%m-%d", "%Y%m%d"])
_POSITIVE = click.FloatRange(min=0, min_open=True)


@click.command()
@click.argument("url", metavar="[PACS]", required=False)
@store_option
@click.option("--from", "first", type=_DAY, metavar="YYYY-MM-DD", help="The first study date.")
@click.option("--to", "last", type=_DAY, metavar="YYYY-MM-DD", help="The last study date. Default: today.")
@click.option("--accession", "accessions", metavar="NUMBER", multiple=True, help="One exam. May be repeated.")
@click.option(
    "--accessions",
    "accession_list",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A file with one accession number on each line, or a table with such a column.",
)
@click.option("--missing", is_flag=True, help="Fetch the films whose shard is lost or whose rendering is stale.")
@click.option("--left-out", is_flag=True, help="As --missing, and also the files that were left out and deleted.")
@click.option("--again", is_flag=True, help="Fetch also what has been fetched before.")
@click.option("--unfiltered", is_flag=True, help="Fetch also what seems to be out of the cohort.")
@click.option(
    "--remember/--no-remember",
    default=None,
    help="Keep this PACS and its options in the private folder, for the nightly run. --no-remember alone drops it.",
)
@click.option("--method", type=click.Choice(["get", "move"]), default="get", show_default=True, help="C-GET or C-MOVE.")
@click.option("--listen", metavar="[HOST:]PORT", help="Receive a C-MOVE here. Default: `cxrflow receive` does.")
@click.option("--allow", metavar="TITLE[@ADDRESS]", multiple=True, help="Who else may send a C-MOVE's files.")
@ae_title_option
@tls_options("The CA of the PACS's certificate. Default: the system's.")
@click.option("--plain-http", is_flag=True, help="Allow http:// beyond this machine.")
@click.option("--rate", type=_POSITIVE, default=10, show_default=True, help="The most requests in a second.")
@click.option("--timeout", type=_POSITIVE, default=120, show_default=True, help="Seconds to wait for an answer.")
@json_option
def pull(
    url: str | None,
    store: Path,
    first: dt.datetime | None,
    last: dt.datetime | None,
    accessions: tuple[str, ...],
    accession_list: Path | None,
    missing: bool,
    left_out: bool,
    again: bool,
    unfiltered: bool,
    remember: bool | None,
    as_json: bool,
    **connection: Any,
) -> None:
    """Fetch chest films and their reports from a PACS, for the next `ingest`.

    PACS is dicom://AE_TITLE@HOST:PORT, the same with dicoms:// for TLS, or a DICOMweb root such as
    https://HOST/dicom-web. Default: the one that is remembered. With no dates or numbers, it fetches what is new since
    the last such pull, late reports included, as the nightly run does.
    """
    from ..tasks.pacs import address
    from ..tasks.pacs.accessions import checked_accessions, read_accessions
    from ..tasks.pacs.pull import pulling
    from ..tasks.store.layout import Store
    from ..tasks.store.workspace import prepare_store

    by_number, missing = bool(accessions or accession_list), missing or left_out
    if bool(first) + by_number + missing > 1 or (last and not first):
        raise click.UsageError("Give one of --from (with or without --to), accession numbers, and --missing.")
    last = last or dt.datetime.now()
    if first and first > last:
        raise click.UsageError("--from is later than --to, which is today unless given.")
    if remember is False and not (url or first or by_number or missing):
        address.remember(prepare_store(Store(store)), None)
        click.echo("No PACS is remembered now.")
        return
    numbers = checked_accessions([*accessions, *(read_accessions(accession_list) if accession_list else ())])
    pacs = _pacs(url, store, connection)
    with pulling(Store(store), pacs, again=again, unfiltered=unfiltered) as run:
        if remember:
            run.remember(pacs)
        if first:
            run.days(first.date(), last.date())
        elif by_number:
            run.accessions(numbers)
        elif missing:
            run.missing(left_out=left_out)
        elif not remember:
            run.recent()
    summary = run.summary
    if as_json:
        print_json({"complete": summary.is_complete} | asdict(summary))
    elif first or by_number or missing or not remember:
        _print(summary)
    if not summary.is_complete:
        raise CxrflowError("The pull is incomplete. Run it again: it fetches only what is still to come.")


def _pacs(url: str | None, store: Path, connection: dict[str, Any]) -> "Pacs":
    """Options that are given override those of a remembered PACS."""
    from ..tasks.pacs.address import Pacs
    from ..tasks.pacs.nightly import remembered_pacs
    from ..tasks.store.layout import Store

    if url:
        fields: dict[str, Any] = {"url": url, "tls": {}}
    elif kept := remembered_pacs(Store(store)):
        fields = kept.model_dump()
    else:
        raise click.UsageError("Name a PACS, such as dicom://ARCHIVE@pacs.example:104. This store remembers none.")
    source_of = click.get_current_context().get_parameter_source
    given = {name: value for name, value in connection.items() if source_of(name) is not ParameterSource.DEFAULT}
    for option, field in (("tls_ca", "ca"), ("tls_cert", "certificate"), ("tls_key", "key")):
        if option in given:
            fields["tls"][field] = given.pop(option).absolute()
    return Pacs(**fields | given)


def _print(summary: "PullSummary") -> None:
    outcomes = ("fetched", "unchanged", "out_of_cohort", "opted_out", "failed")
    tally = ", ".join(f"{count:,} {name.replace('_', ' ')}" for name in outcomes if (count := getattr(summary, name)))
    click.echo(
        f"{summary.studies:,} studies{': ' * bool(tally)}{tally}. {summary.files:,} files await `cxrflow ingest`."
    )
    if summary.not_found:
        click.echo(f"The PACS knows nothing of {summary.not_found:,} accession numbers. Check their leading zeros.")
    for problem, count in summary.problems.items():
        click.echo(f"{count:,} failed: {problem}")
    if summary.unlisted:
        click.echo("The PACS would not list every study. If it caps its answers, pull those days by accession number.")
