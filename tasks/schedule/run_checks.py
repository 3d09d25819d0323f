"""Alerts about the runs themselves."""

from collections.abc import Iterator, Sequence

from .alerts import Alert
from .history import Intake
from .journal import Run
from .served import timetable_of
from .settings import ScheduleSettings
from .timetable import HOUR, clock

_GRACE = HOUR
_LONGEST_GAP = 26 * HOUR
"""Between ingests whose schedule is not known."""


def all_nights(runs: Sequence[Run], intakes: Sequence[Intake]) -> list[Run]:
    """The journal's runs, and the latest ingest if it came after them by another way, such as the Python API."""
    ended = max((run.finished or run.started for run in runs), default=0)
    if not intakes or intakes[-1].started <= ended or any(run.outcome == "running" for run in runs):
        return list(runs)
    latest = intakes[-1]
    if runs and runs[-1].finished is None:
        # It may be the killed run's own, if that died between publishing and ending.
        return list(runs) if runs[-1].kind == "night" else [*runs, _as_run(latest)]
    return [*runs, _as_run(latest)]


def _as_run(intake: Intake) -> Run:
    if intake.failed:
        return Run("ingest", "", intake.started, intake.started, "failed", "Most of the input could not be read.")
    return Run("ingest", "", intake.started, intake.started, "completed")


def check_nights(nights: Sequence[Run], settings: ScheduleSettings, since: float | None, now: float) -> Iterator[Alert]:
    """`since` is when the store was first served."""
    running = [night for night in nights if night.outcome == "running"]
    if ended := [night for night in nights if night.outcome != "running"]:
        last = ended[-1]
        when = f"The {last.kind} of {clock(last.started)}"
        if last.outcome == "failed":
            yield Alert("night_failed", f"{when} failed. {last.error}")
        elif last.outcome == "killed":
            yield Alert("night_killed", f"{when} was killed. The store is intact, and the next run goes on from there.")
        yield from (Alert(kind, message) for kind, message in last.problems.items())
    if running:
        if now - running[0].started > settings.patience_hours * HOUR:
            yield Alert("night_stuck", f"The {running[0].kind} of {clock(running[0].started)} is still running.")
        return
    latest = max((night.finished or night.started for night in nights), default=since)
    if latest is None:
        return
    if timetable := timetable_of(settings):
        if (due := timetable.last_due(now - _GRACE)) > latest:
            yield Alert("night_missed", f"Nothing has run for the night due on {clock(due)}. Is the scheduler running?")
    elif now - latest > _LONGEST_GAP:
        yield Alert("night_missed", f"No ingest has run since {clock(latest)}.")


def check_retraining(
    runs: Sequence[Run], requested: float | None, settings: ScheduleSettings, now: float
) -> Iterator[Alert]:
    if (ended := [run for run in runs if run.outcome != "running"]) and ended[-1].outcome != "completed":
        what = f"failed. {ended[-1].error}" if ended[-1].outcome == "failed" else "was killed."
        yield Alert("retraining_failed", f"The retraining of {clock(ended[-1].started)} {what}")
    if requested and now - requested > settings.patience_hours * HOUR:
        yield Alert("retraining_waiting", f"A retraining has waited for a worker since {clock(requested)}.")
