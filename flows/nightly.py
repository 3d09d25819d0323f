"""The nightly flow: pull, ingest, score, and start a retraining when one is due."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from prefect import flow, get_client, get_run_logger
from prefect.artifacts import create_markdown_artifact
from prefect.client.schemas.objects import FlowRun, State
from prefect.states import Completed

from ..tasks.errors import CxrflowError, without_identifiers
from ..tasks.ingest.summary import MostlyUnreadable
from ..tasks.pacs.nightly import has_pacs, pull_recent
from ..tasks.prediction.nightly import score_new_films
from ..tasks.progress import say
from ..tasks.schedule.journal import Run, read_runs, safe_text
from ..tasks.schedule.retraining import new_labelled_films
from ..tasks.schedule.served import nightly_exports, schedule_settings
from ..tasks.schedule.settings import ScheduleSettings
from ..tasks.schedule.status import read_status
from ..tasks.schedule.summary import Night, night_summary
from ..tasks.schedule.watch import note_audit, watched
from ..tasks.store.identity import read_identity
from ..tasks.store.layout import Store
from ..tasks.store.workspace import prepare_store
from .ingest import ingest_in_steps
from .names import journal_name, served_name
from .runs import ACTIVE, WAITING, due_runs
from .runtime import as_task, this_flow_run

R = TypeVar("R")


@flow(name="nightly", persist_result=False)
def nightly_flow(store: str) -> State:
    """Pulls from the PACS, takes in and labels what is new, scores it, and starts a retraining when one is due."""
    target, night, flow_run = Store(Path(store)), Night(), this_flow_run()
    read_identity(target)
    if _has_been_caught_up(target, flow_run):
        return Completed(name="Skipped", message="A later run has done this night's work.")
    try:
        with watched(target, "night", journal_name(flow_run)) as run, without_identifiers():
            _do_night(target, night, run)
    except CxrflowError:
        with suppress(CxrflowError):
            _publish_summary(target, night)
        raise
    return Completed(message=_publish_summary(target, night))


def _has_been_caught_up(store: Store, flow_run: FlowRun) -> bool:
    if not (flow_run.auto_scheduled and flow_run.expected_start_time and flow_run.run_count == 1):
        return False
    due = flow_run.expected_start_time.timestamp()
    return any(run.outcome == "completed" and run.started > due for run in read_runs(store, "night"))


def _do_night(store: Store, night: Night, run: Run) -> None:
    settings = schedule_settings(store)
    exports = nightly_exports(prepare_store(store)) or []

    def step(name: str, work: Callable[[], R]) -> R:
        retries: Any = {"retries": settings.retries, "retry_delay_seconds": 60 * settings.retry_minutes}
        return as_task(name, without_identifiers()(work), **retries)

    try:
        night.pulled = step("pull from the PACS", lambda: pull_recent(store)) if has_pacs(store) else None
    except CxrflowError as error:
        run.problems["pull_failed"] = f"The pull from the PACS failed. {safe_text(error)}"
    if night.pulled and (night.pulled["failed"] or night.pulled["unlisted"]):
        run.problems["pull_failed"] = "The pull from the PACS was incomplete. The next night asks for the rest."

    night.ingest = step("ingest", lambda: ingest_in_steps(store, exports))
    note_audit(run, night.ingest)
    if night.ingest.mostly_unreadable:
        raise MostlyUnreadable(night.ingest)

    if settings.score:
        try:
            night.scored = step("score new films", lambda: score_new_films(store, settings.most_films_scored))
        except CxrflowError as error:
            run.problems["scoring_failed"] = f"New films were not scored. {safe_text(error)}"
    if settings.retrain_after:
        night.retraining = step("retrain if due", lambda: _retrain_if_due(store, settings))


def _retrain_if_due(store: Store, settings: ScheduleSettings) -> str:
    with get_client(sync_client=True) as client:
        deployment = client.read_deployment_by_name(f"retrain/{served_name(store)}").id
        # Asked first, so that one that ends meanwhile has noted its films.
        if due_runs(client, deployment, WAITING + ACTIVE, limit=1):
            return "One is already under way."
        if (films := max(new_labelled_films(store, settings.models).values())) < settings.retrain_after:
            return f"Not due: {films:,} of {settings.retrain_after:,} new labelled films."
        client.create_flow_run_from_deployment(
            deployment, parameters={"only_if_due": True}, name=f"after {films:,} new films"
        )
    return f"Started, for {films:,} new labelled films."


def _publish_summary(store: Store, night: Night) -> str:
    """Returns it in one line, which also goes to the log of `serve`."""
    status = read_status(store)
    for alert in status.alerts:
        get_run_logger().warning("%s", alert.message)
    create_markdown_artifact(night_summary(night, status), f"night-{served_name(store)}", "The night's summary")
    ingest = night.ingest
    new = f"{ingest.new_films:,} new films and {ingest.new_reports:,} new reports" if ingest else "nothing taken in"
    line = f"{status.level.name}: {new}."
    say("\n  ".join([f"The night has ended. {line}", *(alert.message for alert in status.alerts)]))
    return line
