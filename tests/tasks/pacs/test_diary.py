import datetime as dt
from contextlib import closing

import pytest

from cxrflow.tasks.pacs.diary import Diary, days_between
from cxrflow.tasks.pacs.register import Register
from cxrflow.tasks.pacs.settings import PacsSettings

DAY = dt.date(2019, 3, 14)


@pytest.fixture
def register(tmp_path):
    with closing(Register(tmp_path)) as register:
        register._db.execute("PRAGMA synchronous = OFF")
        yield register


def ages_at_which_it_is_asked_for(diary, nights):
    diary.note_day(DAY, DAY, is_complete=True)
    for age in range(1, nights):
        if DAY in diary.due_days(today := DAY + dt.timedelta(age)):
            diary.note_day(DAY, today, is_complete=True)
            yield age


def test_what_comes_late_waits_a_quarter_as_long_again_at_most_and_ten_years_take_few_queries(register):
    ages = list(ages_at_which_it_is_asked_for(Diary(register, PacsSettings()), 3650))
    assert ages[:7] == [1, 2, 3, 4, 5, 6, 7]
    assert all(later <= 1.25 * age + 1 for age, later in zip(ages, [*ages[1:], 3650], strict=True))
    assert len(ages) <= 35


def test_the_look_back_can_be_ended_but_covers_all_of_its_days(register):
    ages = list(ages_at_which_it_is_asked_for(Diary(register, PacsSettings(look_back_days=30)), 400))
    assert ages[-2] < 30 <= ages[-1]


def test_a_day_that_failed_is_asked_for_after_the_recent_ones_until_it_is_given_up(register):
    diary, today = Diary(register, PacsSettings(look_back_days=0)), DAY + dt.timedelta(900)
    recent = days_between(today - dt.timedelta(7), today)
    diary.note_day(DAY, today, is_complete=False)
    assert diary.due_days(today) == [*recent, DAY]
    diary.start(today)
    assert diary.due_days(today) == recent
