"""Scores for film labels. A score that the films cannot define is left out, never guessed.

An archive's scores for 457 labels fill most of a gigabyte, so nothing here copies more than a label's at a time.
"""

from typing import Any

import numpy as np

Metrics = dict[str, float]
Row = dict[str, Any]

_BOOTSTRAPS, _DRAWS_AT_ONCE = 1000, 50
_FEW_PATIENTS = 30
_CALIBRATION_BINS = 10
_LOGIT_STEP = 1 / 256


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -np.asarray(logits, np.float64)))


def has_both_classes(truth: np.ndarray, least: int = 1) -> np.ndarray:
    return np.minimum((truth == 1).sum(0), (truth == 0).sum(0)) >= least


def auc(truth: np.ndarray, scores: np.ndarray) -> float:
    positives, negatives = scores[truth == 1], np.sort(scores[truth == 0])
    pairs = len(positives) * len(negatives)
    return float(_doubled_ranks(positives, negatives).sum() / (2 * pairs)) if pairs else np.nan


def _doubled_ranks(scores: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Two for each of the sorted `among` that a score beats, and one for each that it equals."""
    return among.searchsorted(scores, "left") + among.searchsorted(scores, "right")


def roc(truth: np.ndarray, scores: np.ndarray, rates: np.ndarray) -> np.ndarray:
    """The best sensitivity that a threshold gives within each false positive rate."""
    positives, negatives = np.sort(scores[truth == 1]), np.sort(scores[truth == 0])
    alarms = np.floor(rates * len(negatives) + 1e-9).astype(int)
    thresholds = np.append(negatives[::-1], -np.inf)[alarms]
    return 1 - positives.searchsorted(thresholds, "right") / len(positives)


def auc_interval(truth: np.ndarray, scores: np.ndarray, patients: np.ndarray, draws: int = _BOOTSTRAPS) -> Metrics:
    """The 95% bootstrap interval of the mean AUC over columns. Patients are drawn, as their films are alike."""
    rng, patient = np.random.default_rng(0), np.unique(patients, return_inverse=True)[1]
    count, labels, areas = patient.max() + 1, np.flatnonzero(has_both_classes(truth)), []
    for done in range(0, draws, _DRAWS_AT_ONCE):
        drawn = np.empty((count, min(draws - done, _DRAWS_AT_ONCE)), np.float32)
        for draw in drawn.T:
            draw[:] = np.bincount(rng.integers(count, size=count), minlength=count)
        areas.append([_drawn_aucs(truth[:, label].copy(), scores[:, label].copy(), patient, drawn) for label in labels])
    areas = np.hstack(areas)
    low, high = np.percentile(np.nanmean(areas[:, ~np.isnan(areas).all(0)], 0), [2.5, 97.5])
    if len(labels) == 1:
        own, values = truth[:, labels[0]], scores[:, labels[0]]
        positives, negatives = (len(np.unique(patient[own == value])) for value in (1, 0))
        # No draw can hold a mistake that the films lack, so a few well separated lesions would give 1.00 to 1.00.
        if min(positives, negatives) < _FEW_PATIENTS or low == 0 or high == 1:
            least, most = _score_interval(auc(own, values), positives, negatives)
            low, high = min(low, least), max(high, most)
    return {"auc_low": float(low), "auc_high": float(high)}


def _score_interval(area: float, positives: int, negatives: int) -> tuple[float, float]:
    """The true AUCs that are within 1.96 of their own standard errors of `area`, as in Wilson's interval."""
    true = np.append(np.linspace(0, 1, 10_001), area)
    spread = 1 + ((positives + negatives) / 2 - 1) * ((1 - true) / (2 - true) + true / (1 + true))
    near = true[(true - area) ** 2 <= 1.96**2 * true * (1 - true) * spread / (positives * negatives)]
    return near.min(), near.max()


def _drawn_aucs(truth: np.ndarray, scores: np.ndarray, patient: np.ndarray, drawn: np.ndarray) -> np.ndarray:
    """`drawn` says how often each draw has each patient. Negatives that lie between two positives count as tied."""
    from scipy.sparse import coo_array

    steps = np.unique(scores[truth == 1])
    ranks, shape = _doubled_ranks(scores, steps), (2 * len(steps) + 1, len(drawn))
    positives, negatives = (
        (coo_array((np.ones(own.sum(), np.float32), (ranks[own], patient[own])), shape) @ drawn).astype(np.float64)
        for own in (truth == 1, truth == 0)
    )
    with np.errstate(invalid="ignore"):
        return (positives * (negatives.cumsum(0) - negatives / 2)).sum(0) / (positives.sum(0) * negatives.sum(0))


def outcomes(truth: np.ndarray, called: np.ndarray) -> np.ndarray:
    """The numbers of positives, negatives, hits and false alarms."""
    positive, negative = truth == 1, truth == 0
    return np.array([np.count_nonzero(own) for own in (positive, negative, called & positive, called & negative)])


def classification(truth: np.ndarray, called: np.ndarray) -> Metrics:
    return outcome_rates(outcomes(truth, called))


def outcome_rates(counts: np.ndarray) -> Metrics:
    """The columns of the first paper's table 2. Its "average accuracy" is the mean over the two classes."""
    positives, negatives, hits, alarms = counts.tolist()
    ratios = {
        "accuracy": (hits + negatives - alarms, positives + negatives),
        "average_accuracy": (hits * negatives + (negatives - alarms) * positives, 2 * positives * negatives),
        "f1": (2 * hits, positives + hits + alarms),
        "sensitivity": (hits, positives),
        "specificity": (negatives - alarms, negatives),
        "precision": (hits, hits + alarms),
    }
    return {name: part / whole for name, (part, whole) in ratios.items() if whole}


def best_threshold(truth: np.ndarray, scores: np.ndarray) -> float:
    """Gives the best F1 to the films scored above it, and lies midway between two scores."""
    values, ranks = np.unique(scores[truth >= 0], return_inverse=True)
    hits, called = (np.bincount(ranks, weights)[::-1].cumsum()[::-1] for weights in (truth[truth >= 0], None))
    best = int((hits / (called + hits[0])).argmax())
    return float((values[best] + values[best - 1]) / 2 if best else np.nextafter(values[0], -np.inf))


def selection_scores(truth: np.ndarray, logits: np.ndarray, scored: np.ndarray) -> Metrics:
    """The mean AUC and best F1 over the `scored` labels, by which epochs and champions are chosen."""
    rows = []
    for label in np.flatnonzero(scored):
        own, scores = truth[:, label].copy(), logits[:, label].astype(np.float64)
        rows.append((auc(own, scores), classification(own, scores > best_threshold(own, scores))["f1"]))
    return dict(zip(("auc", "f1"), np.mean(rows, 0).tolist(), strict=True)) if rows else {}


def fit_calibration(truth: np.ndarray, logits: np.ndarray) -> tuple[float, float]:
    """Platt's scale and shift, as balanced batches overstate how common lesions are. It keeps the films' order."""
    from scipy.optimize import minimize

    # Rounding leaves a few thousand distinct logits, however many films and labels there are.
    (high, positives), (low, negatives) = (
        np.unique(np.rint(logits[truth == value] / _LOGIT_STEP), return_counts=True) for value in (1, 0)
    )
    values, counts = np.concatenate([high, low], dtype=np.float64) * _LOGIT_STEP, np.concatenate([positives, negatives])
    targets = np.repeat([1 - 1 / (positives.sum() + 2), 1 / (negatives.sum() + 2)], [len(high), len(low)])
    shares = counts / counts.sum()

    def loss(line: np.ndarray) -> tuple[float, np.ndarray]:
        fitted = line[0] * values + line[1]
        errors = shares * (sigmoid(fitted) - targets)
        return shares @ (np.logaddexp(0, fitted) - targets * fitted), np.array([errors @ values, errors.sum()])

    scale, shift = minimize(loss, [1.0, 0.0], jac=True, bounds=[(0.05, 5), (None, None)]).x
    return float(scale), float(shift)


def calibration_sums(truth: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """For each bin of probability: the sums of probabilities, positives, films and squared errors. Labels' add up."""
    probabilities, truth = probabilities[truth >= 0], truth[truth >= 0]
    bins = np.minimum((probabilities * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    weights = (probabilities, truth, None, (probabilities - truth) ** 2)
    return np.stack([np.bincount(bins, own, _CALIBRATION_BINS) for own in weights])


def reliability(sums: np.ndarray) -> np.ndarray:
    """A row for each bin that has films: their mean probability, their share of positives, and their number."""
    stated, observed, films, _ = sums[:, sums[2] > 0]
    return np.stack([stated / films, observed / films, films], 1)


def calibration(sums: np.ndarray) -> Metrics:
    stated, observed, films, squared_errors = sums
    return {
        "calibration_error": float(abs(stated - observed).sum() / films.sum()),
        "brier": float(squared_errors.sum() / films.sum()),
    }
