"""Alerts about what the latest ingests brought. benchmarks/alerts.py measures the thresholds' effect."""

from collections import Counter
from collections.abc import Iterator, Sequence

from .alerts import Alert
from .history import Device, Intake
from .rates import Comparison, Count, compare
from .timetable import DAY, HOUR

_NIGHT = 20 * HOUR
_BASELINE = 56
"""Ingests: eight weeks."""
_WEEK = 7

_LABEL_Z = 4.0
_NIGHT_SPREAD, _WEEK_SPREAD = 0.36, 0.17
_LEAST_REPORTS = 20
_LEAST_DIFFERENCE, _LEAST_ODDS_RATIO = 0.02, 1.5

_QUARANTINE_Z = 3.3
_QUARANTINE_SPREAD = 0.7
_LEAST_QUARANTINED = 5
_MOST_ON_A_FIRST_NIGHT = 0.1

_STEADY_FEED = 10
"""Films or reports in each of a week's ingests."""


def check_data(intakes: Sequence[Intake], scheduled: bool) -> list[Alert]:
    """Under a known schedule, extra runs within a day belong to the same night. Otherwise each ingest is a night."""
    if not intakes or not intakes[-1].is_counted:
        return []
    tonight = [intake for intake in intakes if intake.started > intakes[-1].started - _NIGHT]
    tonight = tonight if scheduled else tonight[-1:]
    earlier = intakes[: -len(tonight)]
    return [
        *_no_data(tonight, earlier),
        *_quarantine_jumps(intakes, tonight[0].ingest_id),
        *_new_devices(intakes, tonight[0].ingest_id),
        *_label_shifts(intakes, tonight[0].ingest_id),
    ]


def _no_data(tonight: Sequence[Intake], earlier: Sequence[Intake]) -> Iterator[Alert]:
    films, reports = sum(intake.films for intake in tonight), sum(intake.reports for intake in tonight)
    if not films and not reports:
        if not _is_a_closed_day(tonight[-1].started, earlier):
            yield Alert("no_data", "The last night brought no new film and no new report. Check the exports' feeds.")
        return
    recent = [intake for intake in earlier if intake.films or intake.reports][-2 * _WEEK :]
    for name, other, tonights, usual in (
        ("film", f"{reports:,} reports", films, [intake.films for intake in recent]),
        ("report", f"{films:,} films", reports, [intake.reports for intake in recent]),
    ):
        steady = sum(count >= _STEADY_FEED for count in usual)
        if not tonights and steady >= _WEEK // 2 and not _is_a_closed_day(tonight[-1].started, earlier, name):
            yield Alert("no_data", f"The last night brought {other}, but no new {name}. Check that feed.", f"{name}s")


def _is_a_closed_day(time: float, earlier: Sequence[Intake], feed: str = "") -> bool:
    """Whether this weekday brought nothing last week either, while the days before it did."""

    def brought(days_ago: int) -> list[int]:
        then = [intake for intake in earlier if abs(intake.started - (time - days_ago * DAY)) < DAY / 2]
        return [intake.films * (feed != "report") + intake.reports * (feed != "film") for intake in then]

    last_week = brought(_WEEK)
    return bool(last_week) and not any(last_week) and sum(any(brought(days)) for days in range(1, _WEEK)) >= 3


def _quarantine_jumps(intakes: Sequence[Intake], first_tonight: int) -> Iterator[Alert]:
    for unit in ("files", "rows"):
        busy = [intake for intake in intakes if intake.read[unit] >= _LEAST_QUARANTINED][-_BASELINE - 1 :]
        if not busy or busy[-1].ingest_id < first_tonight:
            continue
        *earlier, latest = (Count(intake.quarantined[unit], intake.read[unit]) for intake in busy)
        if latest.hits < _LEAST_QUARANTINED:
            continue
        rate, against = latest.hits / latest.total, ""
        if earlier:
            found = compare(latest, earlier, _QUARANTINE_SPREAD)
            jumped, against = found.z > _QUARANTINE_Z and rate > 2 * found.usual, f", against {found.usual:.1%} before"
        else:
            jumped = rate > _MOST_ON_A_FIRST_NIGHT
        if jumped:
            reasons = ", ".join(f"{reason} {items:,}" for reason, items in busy[-1].reasons.most_common(3))
            yield Alert(
                "quarantine_jump",
                f"{latest.hits:,} of {latest.total:,} new {unit} were quarantined ({rate:.1%}{against})"
                f"{reasons and ': '}{reasons}. `cxrflow trace --left-out` lists them.",
                unit,
            )


def _new_devices(intakes: Sequence[Intake], first_tonight: int) -> Iterator[Alert]:
    """The first ingest with films brings every device at once, which is no news."""
    known: set[Device] = set()
    for intake in intakes:
        if known and intake.ingest_id >= first_tonight:
            for device, films in intake.devices.items():
                if device not in known and (device.device_id or device.name):
                    name = device.name or "an unknown make"
                    yield Alert(
                        "new_device",
                        f"A new device sent {films:,} film{'s' * (films > 1)}: {name}, device_id "
                        f"{device.device_id or 'unknown'}. Look at some for burned-in text and rendering.",
                        device.device_id or name,
                    )
        known |= set(intake.devices)


def _label_shifts(intakes: Sequence[Intake], first_tonight: int) -> Iterator[Alert]:
    """The latest night catches a large shift at once. The latest week, in which weekends even out, a smaller one."""
    nights = _in_useful_sizes(intakes)[-_BASELINE - _WEEK :]
    if len(nights) < 2 or nights[-1].ingest_id < first_tonight:
        return
    weeks = [_merged(nights[end - _WEEK : end]) for end in range(len(nights), _WEEK - 1, -_WEEK)][::-1]
    for label in sorted({label for night in nights for label in night.labels}):
        for period, blocks, spread in (("night", nights, _NIGHT_SPREAD), ("week", weeks, _WEEK_SPREAD)):
            counts = [Count(block.labels[label], block.reports) for block in blocks]
            if len(counts) > 1 and _is_a_shift(found := compare(counts[-1], counts[:-1], spread)):
                direction = "rose" if found.z > 0 else "fell"
                yield Alert(
                    "label_shift",
                    f"The rate of {label.replace(':', ' ')} {direction} from {found.usual:.1%} to {found.rate:.1%} of "
                    f"the last {period}'s {counts[-1].total:,} reports. Look for a change of template or case mix.",
                    f"{label} {direction}",
                )
                break


def _is_a_shift(found: Comparison) -> bool:
    """Both beyond chance and large enough to matter."""
    low, high = sorted((found.rate, found.usual))
    return (
        abs(found.z) > _LABEL_Z
        and high - low >= _LEAST_DIFFERENCE
        and high * (1 - low) >= _LEAST_ODDS_RATIO * low * (1 - high)
    )


def _in_useful_sizes(intakes: Sequence[Intake]) -> list[Intake]:
    """An ingest with a handful of reports waits to be counted with the next."""
    nights, waiting, reports = [], [], 0
    for intake in intakes:
        waiting.append(intake)
        reports += intake.reports
        if reports >= _LEAST_REPORTS:
            nights.append(waiting[0] if len(waiting) == 1 else _merged(waiting))
            waiting, reports = [], 0
    return nights


def _merged(intakes: Sequence[Intake]) -> Intake:
    labels = sum((intake.labels for intake in intakes), Counter())
    return Intake(intakes[-1].ingest_id, intakes[-1].started, labels=labels)
