"""When nights are due. Times are seconds since the epoch throughout this package."""

import datetime as dt
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from ..errors import CxrflowError

DEFAULT_CRON = "0 2 * * *"
HOUR = 3600
DAY = 24 * HOUR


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
        return next(CronSim(self.cron, dt.datetime.fromtimestamp(int(now) + 1, self.zone), reverse=True)).timestamp()

    def next_due(self, now: float) -> float:
        return next(CronSim(self.cron, dt.datetime.fromtimestamp(now, self.zone))).timestamp()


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
