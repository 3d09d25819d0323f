"""How often simulated nights raise an alert, with and without a real change.

    PYTHONPATH=tests python benchmarks/alerts.py [--hospitals 10] [--trials 50] [--seed 0]

A false alarm is a night with an alert that the webhook would send, so one that was not sent in the week before.
"""

import argparse

from cxrflow.tasks.schedule.data_checks import check_data
from support.nights import Hospital

SIZES = (50, 150, 300, 1000)
CHANGES = {
    "Lesions 8% to 26%": ("label_shift class:lesion rose", {"odds": {"class:lesion": 4}}),
    "Lesions 8% to 15%": ("label_shift class:lesion rose", {"odds": {"class:lesion": 2}}),
    "Unclassified 4% to 25%": ("label_shift class:unclassified rose", {"odds": {"class:unclassified": 8}}),
    "Cardiomegaly 12% to 0": ("label_shift group:cardiomegaly fell", {"odds": {"group:cardiomegaly": 0}}),
    "Quarantined 1% to 15%": ("quarantine_jump files", {"quarantined": 0.15}),
}


def false_alarms(hospital: Hospital, nights: int) -> int:
    sent: dict[str, int] = {}
    alarms = 0
    for night in range(nights):
        keys = [alert.key for alert in check_data(hospital.night(), scheduled=True)]
        news = [key for key in keys if night - sent.get(key, -7) >= 7]
        sent |= dict.fromkeys(news, night)
        alarms += bool(news)
    return alarms


def nights_to_alert(hospital: Hospital, key: str, change: dict) -> int | None:
    for _ in range(35):
        hospital.night()
    for night in range(1, 8):
        if key in [alert.key for alert in check_data(hospital.night(**change), scheduled=True)]:
            return night
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("--hospitals", 10), ("--trials", 50), ("--seed", 0)):
        parser.add_argument(name, type=int, default=default)
    given = parser.parse_args()
    years, trials = (range(given.seed, given.seed + count) for count in (given.hospitals, given.trials))

    def row(title: str, cells: list[str]) -> None:
        print("|", " | ".join([title, *cells]), "|", flush=True)

    row("Exams on a weekday", [f"{size:,}" for size in SIZES])
    row("---", ["---"] * len(SIZES))
    alarms = [sum(false_alarms(Hospital(size, seed), 365) for seed in years) / len(years) for size in SIZES]
    row("False alarms a year", [f"{count:.1f}" for count in alarms])
    early = [sum(false_alarms(Hospital(size, seed), 14) > 0 for seed in trials) / len(trials) for size in SIZES]
    row("Any in the fortnight after the bulk load", [f"{share:.0%}" for share in early])
    for title, (key, change) in CHANGES.items():
        found = [[nights_to_alert(Hospital(size, seed), key, change) for seed in trials] for size in SIZES]
        row(title, [f"{each.count(1) / len(each):.0%} / {1 - each.count(None) / len(each):.0%}" for each in found])


if __name__ == "__main__":
    main()
