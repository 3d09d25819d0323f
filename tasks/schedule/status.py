"""How the last nights went. Needs neither the key, the state's database nor Prefect."""

import datetime as dt
import time
from dataclasses import dataclass
from typing import Any

from ..errors import CxrflowError, without_identifiers
from ..store.identity import read_identity
from ..store.layout import Store
from .alerts import Alert, Level
from .data_checks import check_data
from .history import Intake, read_intakes
from .journal import Run, read_runs, safe_text
from .notes import read_note
from .retraining import waiting_since
from .run_checks import all_nights, check_nights, check_retraining
from .served import schedule_settings, serving_since, timetable_of
from .settings import ScheduleSettings


@dataclass(frozen=True)
class Status:
    store: str
    """Its folder's name."""
    alerts: list[Alert]
    nights: list[Run]
    intakes: list[Intake]
    retrainings: list[Run]
    next_night: float | None
    settings: ScheduleSettings

    @property
    def level(self) -> Level:
        return max((alert.level for alert in self.alerts), default=Level.OK if self.nights else Level.UNKNOWN)

    def as_json(self, ingests: int) -> dict[str, Any]:
        return {
            "store": self.store,
            "state": self.level.name.lower(),
            "exit_code": int(self.level),
            "alerts": [alert.as_json() for alert in self.alerts],
            "last_night": _run_as_json(self.nights[-1]) if self.nights else None,
            "next_night": _iso(self.next_night),
            "last_retraining": _run_as_json(self.retrainings[-1]) if self.retrainings else None,
            "ingests": [_intake_as_json(intake) for intake in self.intakes[-ingests:]],
        }


def read_status(store: Store, now: float | None = None) -> Status:
    read_identity(store)
    now, alerts, intakes = now or time.time(), [], []
    settings = schedule_settings(store, instead_of_file=ScheduleSettings())
    try:
        with without_identifiers():
            settings = schedule_settings(store)
            intakes = read_intakes(store)
    except CxrflowError as error:
        # What stops the nights must not stop the word of it.
        alerts.append(Alert("store_unusable", safe_text(error)))
    timetable = timetable_of(settings)
    nights, retrainings = all_nights(read_runs(store, "night", "ingest"), intakes), read_runs(store, "retraining")
    alerts += [
        *check_nights(nights, settings, serving_since(store), now),
        *check_retraining(retrainings, waiting_since(store), settings, now),
        *check_data(intakes, scheduled=timetable is not None),
    ]
    if failure := read_note(store, "webhook").get("failure"):
        alerts.append(Alert("webhook_failed", failure))
    alerts.sort(key=lambda alert: -alert.level)
    next_night = timetable and timetable.next_due(now)
    return Status(store.root.resolve().name, alerts, nights, intakes, retrainings, next_night, settings)


def _iso(time: float | None) -> str | None:
    return dt.datetime.fromtimestamp(time, dt.UTC).isoformat(timespec="seconds") if time else None


def _run_as_json(run: Run) -> dict[str, Any]:
    return {"outcome": run.outcome, "started": _iso(run.started), "finished": _iso(run.finished), "error": run.error}


def _intake_as_json(intake: Intake) -> dict[str, Any]:
    return {
        "ingest_id": intake.ingest_id,
        "started": _iso(intake.started),
        "new_films": intake.films if intake.is_counted else None,
        "new_reports": intake.reports if intake.is_counted else None,
        "files_quarantined": intake.quarantined["files"],
        "rows_quarantined": intake.quarantined["rows"],
        "labels": dict(intake.labels),
    }
