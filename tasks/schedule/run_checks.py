"""Alerts about the runs themselves."""

from collections.abc import Iterator, Sequence

from .alerts import Alert
from .history import Intake
from .journal import Run
from .served import timetable_of
from .settings import ScheduleSettings
from .timetable import DAY, HOUR, clock

_GRACE = HOUR
_LONGEST_GAP = 26 * HOUR
"""Between ingests whose schedule is not known."""
_LONGEST_RETRAINING = 7 * DAY


def all_nights(runs: Sequence[Run], intakes: Sequence[Intake]) -> list[Run]:
    """The journal's runs, and the latest ingest if it came after them by another way, such as the Python API."""
    ended = max((run.last_sign for run in runs), default=0)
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
    if ended := _ended(nights):
        last = ended[-1]
        when = f"The {last.kind} of {clock(last.started)}"
        if last.outcome == "failed":
            yield Alert("night_failed", f"{when} failed. {last.error}")
        elif last.outcome == "killed":
            yield Alert("night_killed", f"{when} was killed. The store is intact, and the next run goes on from there.")
        yield from (Alert(kind, message) for kind, message in _standing_problems(ended).items())
    if running:
        if now - running[0].started > settings.patience_hours * HOUR:
            yield Alert("night_stuck", f"The {running[0].kind} of {clock(running[0].started)} is still running.")
        return
    # A night that was due before the store was ever served has not been missed.
    latest = max([*(night.last_sign for night in nights), since or 0])
    if not latest:
        return
    if timetable := timetable_of(settings):
        if (due := timetable.last_due(now - _GRACE)) > latest:
            yield Alert("night_missed", f"Nothing has run for the night due on {clock(due)}. Is the scheduler running?")
    elif now - latest > _LONGEST_GAP:
        yield Alert("night_missed", f"No ingest has run since {clock(latest)}.")


def _ended(runs: Sequence[Run]) -> list[Run]:
    """In the order of their ends: a short run within a long one must not hide how that one ended."""
    return sorted((run for run in runs if run.outcome != "running"), key=lambda run: run.last_sign)


def _standing_problems(ended: Sequence[Run]) -> dict[str, str]:
    """An ingest by hand audits again, but neither pulls nor scores."""
    nights = [run for run in ended if run.kind == "night" and ended[-1].last_sign - run.last_sign < DAY]
    of_the_night = nights[-1].problems if nights else {}
    return {kind: text for kind, text in of_the_night.items() if kind != "audit_failed"} | ended[-1].problems


def check_retraining(
    runs: Sequence[Run], requested: float | None, settings: ScheduleSettings, now: float
) -> Iterator[Alert]:
    if (ended := _ended(runs)) and ended[-1].outcome != "completed":
        what = f"failed. {ended[-1].error}" if ended[-1].outcome == "failed" else "was killed."
        yield Alert("retraining_failed", f"The retraining of {clock(ended[-1].started)} {what}")
    # No other starts by itself while one runs.
    if stuck := [run for run in runs if run.outcome == "running" and now - run.started > _LONGEST_RETRAINING]:
        yield Alert("retraining_stuck", f"The retraining of {clock(stuck[0].started)} is still running.")
    if requested and now - requested > settings.patience_hours * HOUR:
        yield Alert("retraining_waiting", f"A retraining has waited for a worker since {clock(requested)}.")
