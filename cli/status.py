"""`cxrflow status`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..tasks.errors import CxrflowError, without_identifiers
from ..tasks.schedule.alerts import Level
from .options import json_option, print_json, store_option

if TYPE_CHECKING:
    from ..tasks.schedule.status import Status


class _MonitoringCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            error.show()
            ctx.exit(int(Level.UNKNOWN))  # Monitoring would take click's 2 for a failed night.


@click.command(cls=_MonitoringCommand)
@store_option
@click.option("--nights", type=click.IntRange(1), default=7, show_default=True, help="How many ingests to list.")
@click.option("--notify", is_flag=True, help="Also send the alerts that the webhook has not had yet.")
@click.option("--test-webhook", is_flag=True, help="Send a test message, and do nothing else.")
@json_option
def status(store: Path, nights: int, notify: bool, test_webhook: bool, as_json: bool) -> None:
    """Say how the last nights went.

    Exits with 0 if all is well, 1 for a warning, 2 for a failed, killed or missed night, and 3 if it cannot tell.
    The webhook's address is CXRFLOW_WEBHOOK_URL, or the content of webhook.txt in the store's private folder.
    """
    from ..tasks.schedule.status import read_status
    from ..tasks.store.layout import Store

    if notify or test_webhook:
        from ..tasks.schedule import webhook

        if test_webhook:
            webhook.send_test(Store(store))
            print_json({"sent": True}) if as_json else click.echo("The webhook took the test message.")
            return
        read_status = webhook.notify
    try:
        with without_identifiers():
            found = read_status(Store(store))
    except CxrflowError as error:
        unknown = {"state": "unknown", "exit_code": int(Level.UNKNOWN), "alerts": [], "error": str(error)}
        print_json(unknown) if as_json else click.echo(f"UNKNOWN: {error}")
        sys.exit(int(Level.UNKNOWN))
    print_json(found.as_json(nights)) if as_json else _print_status(found, nights)
    sys.exit(int(found.level))


def _print_status(found: "Status", nights: int) -> None:
    """Monitoring shows only the first line."""
    from ..tasks.schedule.timetable import clock

    lines = [alert.message for alert in found.alerts]
    if not found.nights:
        lines.append("No ingest has run yet.")
    elif not lines or found.nights[-1].outcome == "running":
        last = found.nights[-1]
        lines.append(f"The {last.kind} of {clock(last.started)} is {last.outcome.replace('completed', 'complete')}.")
    click.echo(f"{found.level.name}: " + "\n  ".join(lines))
    if found.intakes:
        click.echo(f"\n{'Ingest':>6}  {'Started':<22}{'Films':>9}{'Reports':>9}{'Lesion':>8}{'Quarantined':>13}")
    for intake in found.intakes[-nights:]:
        lesion = f"{intake.labels['class:lesion'] / intake.reports:.1%}" if intake.reports else "-"
        films, reports = (f"{count:,}" if intake.is_counted else "-" for count in (intake.films, intake.reports))
        click.echo(
            f"{intake.ingest_id:>6}  {clock(intake.started):<22}{films:>9}{reports:>9}{lesion:>8}"
            f"{intake.quarantined.total():>13,}"
        )
    if found.retrainings or found.next_night:
        click.echo()
    if found.retrainings:
        click.echo(f"Last retraining: {clock(found.retrainings[-1].started)}, {found.retrainings[-1].outcome}")
    if found.next_night:
        click.echo(f"Next night: {clock(found.next_night)}")
