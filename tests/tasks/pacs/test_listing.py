import datetime as dt
import random

from hypothesis import given
from hypothesis import strategies as st

from cxrflow.tasks.pacs.archive import SMALLEST_CAP, Answer
from cxrflow.tasks.pacs.listing import Lister

FIRST = dt.date(2019, 3, 10)


class Capped:
    """Matches as the standard says, and cuts its answers short in silence."""

    def __init__(self, studies, cap, *, matches_time=True):
        self.studies, self.cap, self.matches_time, self.queries = studies, cap, matches_time, 0

    def find(self, level, keys, most=None):
        self.queries += 1
        found = [study for study in self.studies if all(self._fits(study[key], key, keys[key]) for key in keys)]
        return Answer(found[: self.cap][:most])

    def _fits(self, value, key, wanted):
        if key == "AccessionNumber":
            return value.startswith(wanted.rstrip("*"))
        if key == "StudyTime" and not self.matches_time:
            return True
        start, end = wanted.split("-") if "-" in wanted else (wanted, wanted)
        return bool(value) and start <= value <= (end or "~")


def studies_of(counts, chance, times):
    def time():
        clock = f"{chance.randrange(24):02}{chance.randrange(60):02}{chance.randrange(60):02}.5"
        return {"spread": clock, "few": chance.choice(["0800", "080000.1", "120000"]), "none": ""}[times]

    days = [FIRST + dt.timedelta(number) for number, count in enumerate(counts) for _ in range(count)]
    numbers = chance.sample(range(10**5), len(days))
    return [
        {"StudyInstanceUID": str(number), "StudyDate": f"{day:%Y%m%d}", "StudyTime": time()}
        | {"AccessionNumber": f"{chance.choice(['RX', 'RY', '0'])}{number:05}"}
        for day, number in zip(days, numbers, strict=True)
    ]


def listed(archive, days):
    lister = Lister(archive)
    found = [study for number in range(days) for study in lister.of_day(FIRST + dt.timedelta(number))]
    return sorted(study["StudyInstanceUID"] for study in found), lister.unlisted


@given(
    st.lists(st.integers(0, 120), min_size=1, max_size=3),
    st.integers(SMALLEST_CAP, 60),
    st.sampled_from(["spread", "few", "none"]),
    st.booleans(),
    st.integers(),
)
def test_every_study_is_listed_once_whatever_the_cap(counts, cap, times, matches_time, seed):
    studies = studies_of(counts, random.Random(seed), times)
    expected = sorted(study["StudyInstanceUID"] for study in studies)
    assert listed(Capped(studies, cap, matches_time=matches_time), len(counts)) == (expected, 0)


def test_a_pacs_without_a_cap_is_asked_about_once_a_day():
    chance = random.Random(0)
    archive = Capped(studies_of([chance.randrange(50, 150) for _ in range(30)], chance, "spread"), cap=None)
    listed(archive, 30)
    assert archive.queries <= 33


def test_studies_that_no_query_tells_apart_are_reported():
    studies = studies_of([30, 30], random.Random(0), "spread")
    studies[30:] = [study | {"StudyTime": "", "AccessionNumber": ""} for study in studies[30:]]
    assert listed(Capped(studies, 10), 2)[1] == 1
