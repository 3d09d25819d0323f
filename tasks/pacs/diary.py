"""Which study dates the nightly pull asks for.

A PACS cannot be asked what is new, only what it holds of a date, and a report may be signed or a study imported long
after that. So a date that has been pulled is asked for again and again, the more rarely the older it is.
"""

import datetime as dt

from .register import Register
from .settings import PacsSettings

_NIGHTS, _DAYS = "nights", "days"
_LATEST, _INCOMPLETE = "latest", "incomplete"
_PAUSE_FOR_AGE = 0.25
"""What comes 40 days late waits at most 10 more. Ten years then cost about 30 queries a night."""


def days_between(first: dt.date, last: dt.date) -> list[dt.date]:
    return [first + dt.timedelta(number) for number in range((last - first).days + 1)]


class Diary:
    def __init__(self, register: Register, settings: PacsSettings) -> None:
        self._register, self._settings = register, settings

    def start(self, today: dt.date) -> None:
        """Leave out the nights that were missed, and give up the days that failed."""
        self._register.clear_marks(_DAYS, _INCOMPLETE)
        self.note_night(today)

    @property
    def latest_night(self) -> dt.date | None:
        night = self._register.mark(_NIGHTS, _LATEST)
        return dt.date.fromisoformat(night) if night else None

    def note_night(self, today: dt.date) -> None:
        self._register.set_marks((_NIGHTS, _LATEST, today.isoformat()))

    def note_day(self, day: dt.date, today: dt.date, *, is_complete: bool) -> None:
        self._register.set_marks((_DAYS, day.isoformat(), today.isoformat() if is_complete else _INCOMPLETE))

    def recent_days(self, today: dt.date) -> list[dt.date]:
        since = min(self.latest_night or today, today)
        return days_between(since - dt.timedelta(self._settings.overlap_days), today)

    def due_days(self, today: dt.date) -> list[dt.date]:
        """The recent ones come first, so that trouble with an old one cannot hold them up."""
        noted = {dt.date.fromisoformat(day): asked for day, asked in self._register.marks(_DAYS).items()}
        older = [day for day in sorted(noted, reverse=True) if day < today and self._is_due(day, noted[day], today)]
        return list(dict.fromkeys(self.recent_days(today) + older))

    def _is_due(self, day: dt.date, asked: str, today: dt.date) -> bool:
        if asked == _INCOMPLETE:
            return True
        last, longest = dt.date.fromisoformat(asked), self._settings.look_back_days
        age = (last - day).days
        return (longest is None or age < longest) and (today - last).days >= _PAUSE_FOR_AGE * age
