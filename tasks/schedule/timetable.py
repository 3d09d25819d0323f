"""When nights are due. Times are seconds since the epoch throughout this package."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from ..errors import CxrflowError

DEFAULT_CRON = "0 2 * * *"
HOUR = 3600
DAY = 24 * HOUR
_LARGEST_CLOCK_CHANGE = dt.timedelta(hours=2)


@dataclass(frozen=True)
class Timetable:
    cron: str
    timezone: str | None
    """Without it: this machine's."""

    @property
    def zone(self) -> ZoneInfo:
        from tzlocal import get_localzone_name

        try:
            return ZoneInfo(self.timezone or get_localzone_name() or "UTC")
        except (KeyError, ValueError):
            raise CxrflowError("This machine's time zone has no IANA name. Set `schedule.timezone`.") from None

    def last_due(self, now: float) -> float:
        return max(due for due in self._due_around(now) if due <= now)

    def next_due(self, now: float) -> float:
        return min(due for due in self._due_around(now) if due > now)

    def _due_around(self, now: float) -> Iterator[float]:
        """As Prefect has them: when the clocks change, a repeated 02:30 is due once, and a skipped one at 03:30."""
        zone = self.zone
        wall = dt.datetime.fromtimestamp(now, zone).replace(tzinfo=None)
        first = next(CronSim(self.cron, wall - _LARGEST_CLOCK_CHANGE, reverse=True))
        for due in chain([first], CronSim(self.cron, first)):
            yield due.replace(tzinfo=zone, fold=0).timestamp()
            if due > wall + _LARGEST_CLOCK_CHANGE:
                return


def clock(time: float) -> str:
    return f"{dt.datetime.fromtimestamp(time).astimezone():%a %d %b %H:%M %Z}"


def check_cron(cron: str | None) -> str | None:
    if cron is None:
        return None
    advice = f'give minute, hour, day, month and weekday, such as "{DEFAULT_CRON}"'
    # Cron libraries disagree on where a sixth field, the seconds, stands.
    if len(cron.split()) != 5:
        raise ValueError(advice)
    try:
        next(CronSim(cron, dt.datetime.now()))
    except (CronSimError, StopIteration) as error:
        raise ValueError(f"{str(error).lower() or 'it never comes due'}; {advice}") from None
    return cron


def check_timezone(name: str | None) -> str | None:
    try:
        return name and ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        raise ValueError("give a name from the IANA list, such as Europe/London") from None
