"""A simulated hospital's nights, as the counts that the alerts read."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from cxrflow.tasks.schedule.history import Device, Intake
from cxrflow.tasks.schedule.timetable import DAY

CLASSES = {"class:normal": 0.36, "class:others": 0.52, "class:lesion": 0.08, "class:unclassified": 0.04}
GROUPS = {
    f"group:{name}": rate
    for name, rate in {
        "abnormal_other": 0.2, "airspace_opacification": 0.17, "bone_abnormality": 0.07, "cardiomegaly": 0.12,
        "collapse": 0.09, "hiatus_hernia": 0.01, "interstitial_shadowing": 0.05, "intra_abdominal": 0.005,
        "medical_device": 0.2, "paratracheal_hilar_enlargement": 0.02, "pleural_abnormality": 0.15,
        "pneumomediastinum": 0.001, "pneumothorax": 0.015, "subcutaneous_emphysema": 0.004,
    }.items()
}  # fmt: skip
_INPATIENT = ("class:others", "group:medical_device", "group:airspace_opacification", "group:pleural_abnormality")
_SEASONAL = ("class:others", "group:airspace_opacification")


@dataclass
class Hospital:
    """A weekend has 40% of the exams, and twice the odds of inpatients' findings. Winter multiplies the odds of
    infection by 1.35, and summer divides them. Each night's odds also wander by 10%, and bad files come in clumps.
    The first ingest is ten years' archive, whose odds differ from today's by 20%.
    """

    exams: int
    seed: int
    intakes: list[Intake] = field(default_factory=list)

    def __post_init__(self):
        self._random = np.random.default_rng(self.seed)
        self._first_day = int(self._random.integers(364))
        self._add(self.exams * 3000, dict.fromkeys(CLASSES | GROUPS, 1.0), 0.2, 0.02)

    def night(self, odds=None, quarantined=0.01):
        """`odds` multiplies some labels' odds."""
        day = self._first_day + len(self.intakes)
        weekend = day % 7 >= 5
        factors = {
            label: (2 if weekend and label in _INPATIENT else 1)
            * (1.35 ** np.cos(2 * np.pi * day / 364) if label in _SEASONAL else 1)
            * (odds or {}).get(label, 1)
            for label in CLASSES | GROUPS
        }
        self._add(self._random.poisson(self.exams * (0.4 if weekend else 1)), factors, 0.1, quarantined)
        return self.intakes

    def _add(self, exams, factors, wander, quarantined):
        random = self._random
        factors = {label: factor * random.lognormal(0, wander) for label, factor in factors.items()}
        weights = np.array([rate * factors[label] for label, rate in CLASSES.items()])
        labels = Counter(dict(zip(CLASSES, random.multinomial(exams, weights / weights.sum()).tolist(), strict=True)))
        for label, rate in GROUPS.items():
            odds = rate / (1 - rate) * factors[label]
            labels[label] = int(random.binomial(exams, odds / (1 + odds)))
        # Two files an exam, which fail together half of the time.
        bad_exams = random.binomial(exams, min(quarantined / 0.75 * random.lognormal(0, 0.3), 1))
        bad = int(bad_exams + random.binomial(bad_exams, 0.5))
        number = len(self.intakes) + 1
        read, devices = Counter(files=2 * exams), Counter({Device("a", "Room 1"): exams})
        self.intakes.append(Intake(number, number * DAY, False, read, Counter(files=bad), Counter(), labels, devices))
