"""Whether a proportion has moved, given that nights differ by more than chance.

Counts are taken as beta-binomial: two exams of one night are correlated by rho, so a night of n exams is worth
n / (1 + (n - 1) rho) independent ones. A bulk load therefore weighs about as much as one large night. Rho is estimated
from the earlier nights by moments, and a G-test compares the effective counts (the Rao-Scott correction).
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

_PRIOR_WEIGHT = 3
"""In nights."""
_LEAST_RHO = 0.0005
_LEAST_VARIANCE = 0.01
_ITERATIONS = 3


class Count(NamedTuple):
    hits: int
    total: int


class Comparison(NamedTuple):
    rate: float
    usual: float
    z: float
    """The signed root of G, which is about standard normal while nothing has changed."""


def compare(count: Count, earlier: Sequence[Count], spread: float) -> Comparison:
    """Every total must be positive.

    `spread` is the standard deviation of a night's log odds that is assumed until the earlier nights show their own.
    """
    typical = sum(hits / total for hits, total in earlier) / len(earlier)
    rho = prior_rho = max(typical * (1 - typical), _LEAST_VARIANCE) * spread**2
    for _ in range(_ITERATIONS):
        measured, freedom = _moment_estimate(earlier, rho), len(earlier) - 1
        rho = max((_PRIOR_WEIGHT * prior_rho + freedom * measured) / (_PRIOR_WEIGHT + freedom), _LEAST_RHO)
    (rate, weight), (usual, usual_weight) = _pooled([count], rho), _pooled(earlier, rho)
    common = (rate * weight + usual * usual_weight) / (weight + usual_weight)
    g = 2 * (weight * _divergence(rate, common) + usual_weight * _divergence(usual, common))
    return Comparison(rate, usual, math.copysign(math.sqrt(max(g, 0)), rate - usual))


def _worth(total: int, rho: float) -> float:
    return total / (1 + (total - 1) * rho)


def _pooled(counts: Sequence[Count], rho: float) -> tuple[float, float]:
    """The rate, and the number of independent exams that it is worth."""
    weight = sum(_worth(total, rho) for _, total in counts)
    return sum(_worth(total, rho) * hits / total for hits, total in counts) / weight, weight


def _moment_estimate(counts: Sequence[Count], rho: float) -> float:
    """Williams's: the rho at which Pearson's statistic, weighted under the present rho, meets its expectation."""
    rate, weight = _pooled(counts, rho)
    pearson = by_chance = per_rho = 0.0
    for hits, total in counts:
        worth = _worth(total, rho)
        pearson += worth * (hits / total - rate) ** 2
        by_chance += worth * (1 - worth / weight) / total
        per_rho += worth * (1 - worth / weight) * (1 - 1 / total)
    variance = rate * (1 - rate)
    if variance < 1e-12 or per_rho < 1e-12:
        return 0
    return min(max((pearson / variance - by_chance) / per_rho, 0), 1)


def _divergence(rate: float, expected: float) -> float:
    pairs = ((rate, expected), (1 - rate, 1 - expected))
    return sum(p * math.log(p / q) for p, q in pairs if p > 0 and q > 0)
