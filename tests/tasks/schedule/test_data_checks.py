from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

from cxrflow.tasks.schedule.data_checks import check_data
from cxrflow.tasks.schedule.history import Device, Intake
from cxrflow.tasks.schedule.rates import Count, compare
from cxrflow.tasks.schedule.timetable import DAY, HOUR
from support.nights import Hospital

ROOM = Device("a", "Room 1")
counts = st.integers(1, 10**6).flatmap(lambda total: st.builds(Count, st.integers(0, total), st.just(total)))


def keys(intakes, scheduled=True):
    return [alert.key for alert in check_data(intakes, scheduled)]


def nights(*sizes, apart=DAY):
    """Each size is a number of exams, or a pair of films and reports."""
    pairs = [size if isinstance(size, tuple) else (size, size) for size in sizes]
    return [
        Intake(number, number * apart, labels=+Counter({"class:normal": reports}), devices=+Counter({ROOM: films}))
        for number, (films, reports) in enumerate(pairs, 1)
    ]


@given(counts, st.lists(counts, min_size=1, max_size=20))
def test_a_comparison_is_symmetric_in_hits_and_misses(count, earlier):
    def opposite(count):
        return Count(count.total - count.hits, count.total)

    found, mirrored = compare(count, earlier, 0.3), compare(opposite(count), [*map(opposite, earlier)], 0.3)
    assert found.z == pytest.approx(-mirrored.z, abs=1e-3)
    assert (found.rate - found.usual) * found.z >= 0


def test_without_spread_a_comparison_is_the_g_test():
    g = chi2_contingency([[12, 28], [5, 45]], correction=False, lambda_="log-likelihood").statistic
    assert compare(Count(12, 40), [Count(5, 50)], 0).z == pytest.approx(g**0.5, rel=0.02)


def test_the_same_rise_means_less_where_nights_vary():
    steady, varied = ([Count(100 + swing * (-1) ** night, 1000) for night in range(30)] for swing in (5, 50))
    assert compare(Count(200, 1000), steady, 0.3).z > 5
    assert compare(Count(200, 1000), varied, 0.3).z < 2.5


@pytest.mark.parametrize("exams", [50, 300, 1000])
def test_ordinary_nights_seldom_raise_an_alert(exams):
    hospitals = [Hospital(exams, seed) for seed in range(3)]
    assert sum(bool(keys(hospital.night())) for hospital in hospitals for _ in range(50)) <= 2


@pytest.mark.parametrize("exams", [50, 1000])
@pytest.mark.parametrize(
    ("key", "change"),
    [
        ("label_shift class:unclassified rose", {"odds": {"class:unclassified": 8}}),
        ("label_shift group:medical_device fell", {"odds": {"group:medical_device": 0}}),
        ("quarantine_jump files", {"quarantined": 0.15}),
    ],
)
def test_a_real_change_is_reported_within_a_week(exams, key, change):
    hospital = Hospital(exams, seed=1)
    for _ in range(28):
        hospital.night()
    assert any(key in keys(hospital.night(**change)) for _ in range(7))


def test_a_gross_shift_is_seen_against_the_bulk_load_alone():
    assert "label_shift class:lesion rose" in keys(Hospital(100, seed=0).night(odds={"class:lesion": 30}))


def test_a_first_night_is_reported_only_for_much_quarantine():
    (first,) = nights(300)
    assert keys([replace(first, read=Counter(files=300), quarantined=Counter(files=9))]) == []
    assert keys([replace(first, read=Counter(rows=300), quarantined=Counter(rows=90))]) == ["quarantine_jump rows"]


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [
        ((80, 0), ["no_data"]),
        ((80, 0, 80), []),
        ((80, 80, 80, (80, 0)), ["no_data reports"]),
        ((80, 80, 80, (0, 80)), ["no_data films"]),
        (((0, 80),) * 5, []),
        ((80, 80, 80, 80, 80, 0, 0) * 2, []),
        ((80, 80, 80, 80, 80, 0, 0) * 2 + (0,), ["no_data"]),
        ((80,) + (0,) * 12, ["no_data"]),
        ((80, 80, 80, 80, 80, (80, 0), (80, 0)) * 2, []),
    ],
    ids=["none", "back", "reports", "films", "never films", "closed", "monday", "long outage", "no weekend reporting"],
)
def test_no_data(sizes, expected):
    assert keys(nights(*sizes)) == expected


def test_under_a_schedule_a_second_run_of_the_same_night_may_be_empty():
    assert keys(nights(80, 0, apart=HOUR)) == []
    assert keys(nights(80, 0, apart=HOUR), scheduled=False) == ["no_data"]


def test_a_new_device_is_news_for_one_night():
    intakes = nights(80, 80, 80)
    for intake in intakes[1:]:
        intake.devices[Device("b", "Agfa ADC")] = 3
    (alert,) = check_data(intakes[:2], scheduled=True)
    assert (alert.key, "3 films: Agfa ADC" in alert.message) == ("new_device b", True)
    assert keys(intakes) == []
