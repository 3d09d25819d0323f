"""Prefect starts the nights, and `status` and the healer work out for themselves when they are due."""

import asyncio
import datetime as dt

import pytest
from prefect.server.schemas.schedules import CronSchedule

from cxrflow.flows.deployments import prefect_schedule
from cxrflow.tasks.schedule.timetable import DAY, Timetable

EVES_OF_CLOCK_CHANGES = [
    ("Europe/London", "2027-03-27"), ("Europe/London", "2027-10-30"), ("Europe/Berlin", "2027-03-27"),
    ("Europe/Berlin", "2027-10-30"), ("America/Santiago", "2027-04-03"), ("America/Santiago", "2027-09-04"),
]  # fmt: skip
CRONS = ["0 2 * * *", "30 2 * * *", "30 1 * * *", "30 23 * * *", "0 */2 * * *", "0 2 */2 * 1-5", "0 2 1,15 * 0"]


@pytest.mark.parametrize("cron", CRONS)
@pytest.mark.parametrize(("zone", "eve"), EVES_OF_CLOCK_CHANGES)
def test_both_agree_across_clock_changes(cron, zone, eve):
    timetable, start = Timetable(cron, zone), dt.datetime.fromisoformat(f"{eve}T00:00Z")
    schedule, week = prefect_schedule(timetable), dt.timedelta(days=7)
    on_server = CronSchedule(cron=schedule.cron, timezone=schedule.timezone, day_or=schedule.day_or)
    nights = [due.timestamp() for due in asyncio.run(on_server.get_dates(start=start - week, end=start + 2 * week))]
    for now in range(int(start.timestamp()), int(start.timestamp()) + 2 * DAY, 900):
        assert timetable.last_due(now) == max(due for due in nights if due <= now)
        assert timetable.next_due(now) == min(due for due in nights if due > now)
