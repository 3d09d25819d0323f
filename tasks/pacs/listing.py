"""Lists every study of a day, from a PACS that may cut its answers short without saying so.

A cap is one number, so an answer is whole if the PACS has ever given a longer one. An answer as long as the longest is
in doubt. Its query is split, by time of day or else by the start of the accession number, until no part is in doubt.
"""

import datetime as dt
import string
from dataclasses import dataclass, replace

from .archive import SMALLEST_CAP, Answer, Archive, Match, Setback, TooBroad

_DAYS_AROUND = dt.timedelta(7)
_SHORTEST_SLICE_MINUTES = 20
_WILDCARDS = set("*?\\")

Studies = dict[str, Match]


@dataclass(frozen=True, repr=False)
class _Slice:
    day: dt.date
    start: str = ""
    end: str = ""
    """Both are included, so that no fraction of a second falls between two slices."""
    prefix: str = ""

    @property
    def keys(self) -> dict[str, str]:
        keys = {"StudyDate": f"{self.day:%Y%m%d}"}
        keys |= {"StudyTime": f"{self.start}-{self.end}"} if self.start or self.end else {}
        return keys | ({"AccessionNumber": f"{self.prefix}*"} if self.prefix else {})

    def spans(self, time: str) -> bool:
        return bool(time) and self.start <= time <= (self.end or "999999")


class Lister:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._longest = 0
        self._has_cap = False
        self._widened_at = 0
        self.unlisted = 0
        """Slices that may be cut short, and that no query could divide."""

    def of_accession(self, accession: str) -> list[Match]:
        matches = self._archive.find("STUDY", {"AccessionNumber": accession}).matches
        # Some servers match on a part of the number, or ignore a key that they dislike.
        return [study for study in matches if study["AccessionNumber"].upper() == accession.upper()]

    def of_day(self, day: dt.date) -> list[Match]:
        studies = self._list(_Slice(day)).values()
        return [study for study in studies if _digits(study["StudyDate"]) in ("", f"{day:%Y%m%d}")]

    def _list(self, part: _Slice) -> Studies:
        try:
            answer = self._archive.find("STUDY", part.keys)
        except TooBroad:
            if not (halves := _halves(part)):
                raise
            return {uid: study for half in halves for uid, study in self._list(half).items()}
        studies = {study["StudyInstanceUID"]: study for study in answer.matches}
        self._has_cap |= answer.is_cut
        if not self._is_in_doubt(answer, part.day):
            return studies
        found: Studies = {}
        for smaller in _by_time(part, answer.matches) or _by_accession(part, answer.matches):
            found |= self._list(smaller)
        self._has_cap |= bool(found.keys() - studies.keys())
        self.unlisted += bool(self._has_cap and studies.keys() - found.keys()) or not found
        return studies | found

    def _is_in_doubt(self, answer: Answer, day: dt.date) -> bool:
        count = len(answer.matches)
        self._longest = max(self._longest, count)
        if answer.is_cut or count < SMALLEST_CAP:
            return answer.is_cut
        if count == self._longest and count > self._widened_at and not self._has_cap:
            self._widen(day, count)
        return count == self._longest

    def _widen(self, day: dt.date, count: int) -> None:
        """Where there is no cap, one longer answer settles this day and all the days that are no busier."""
        self._widened_at = count
        days = f"{day - _DAYS_AROUND:%Y%m%d}-{day + _DAYS_AROUND:%Y%m%d}"
        try:
            self._longest = max(count, len(self._archive.find("STUDY", {"StudyDate": days}, most=2 * count).matches))
        except Setback:
            return  # A PACS may refuse so wide a query. Splitting needs none.


def _halves(part: _Slice) -> list[_Slice]:
    """By the clock, for a PACS that refuses a long answer and so shows no times to go by."""
    start, end = (60 * int(time[:2]) + int(time[2:4]) for time in (part.start or "0000", part.end or "2400"))
    hour, minute = divmod((start + end) // 2, 60)
    return _cut_at(part, f"{hour:02}{minute:02}00") if end - start > _SHORTEST_SLICE_MINUTES else []


def _cut_at(part: _Slice, time: str) -> list[_Slice]:
    return [replace(part, end=time), replace(part, start=time)]


def _by_time(part: _Slice, matches: list[Match]) -> list[_Slice]:
    times = [_digits(study["StudyTime"])[:6].ljust(6, "0") if study["StudyTime"] else "" for study in matches]
    inside = sorted(set(times) - {part.start, part.end})
    # A study outside the slice shows that it has no time, or that the PACS does not match on it.
    if len(inside) < 2 or not all(map(part.spans, times)):
        return []
    return _cut_at(part, inside[len(inside) // 2])


def _by_accession(part: _Slice, matches: list[Match]) -> list[_Slice]:
    numbers = [study["AccessionNumber"] for study in matches]
    if not all(number.upper().startswith(part.prefix.upper()) for number in numbers):
        return []
    seen = {number[len(part.prefix) :][:1] for number in numbers} - {""} - _WILDCARDS
    if not seen:
        return []
    # Numbers of another scheme start differently. Within one scheme, a place that holds a digit always does.
    letters = "" if part.prefix and all(map(str.isdigit, seen)) else string.ascii_uppercase
    return [replace(part, prefix=part.prefix + following) for following in sorted({*string.digits, *letters, *seen})]


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))
