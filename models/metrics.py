"""Scores for film labels. A score that the films cannot define is left out, never guessed."""

from typing import Any

import numpy as np

Metrics = dict[str, float]
Row = dict[str, Any]

_BOOTSTRAPS = 1000
_CALIBRATION_BINS = 10


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -np.asarray(logits, np.float64)))


def has_both_classes(truth: np.ndarray, least: int = 1) -> np.ndarray:
    return np.minimum((truth == 1).sum(0), (truth == 0).sum(0)) >= least


def auc(truth: np.ndarray, scores: np.ndarray) -> float:
    return _ranked_auc(truth, np.unique(scores, return_inverse=True)[1])


def _ranked_auc(truth: np.ndarray, ranks: np.ndarray, weights: np.ndarray | int = 1) -> float:
    positives, negatives = (np.bincount(ranks, (truth == value) * weights) for value in (1, 0))
    pairs = positives.sum() * negatives.sum()
    return float(positives @ (negatives.cumsum() - negatives / 2) / pairs) if pairs else np.nan


def auc_interval(truth: np.ndarray, scores: np.ndarray, patients: np.ndarray, draws: int = _BOOTSTRAPS) -> Metrics:
    """The 95% bootstrap interval of the mean AUC over columns. Patients are drawn, as their films are alike."""
    rng, patient = np.random.default_rng(0), np.unique(patients, return_inverse=True)[1]
    ranks = [np.unique(column, return_inverse=True)[1] for column in scores.T]
    columns, count, means = np.ascontiguousarray(truth.T), patient.max() + 1, []
    for _ in range(draws):
        weights = np.bincount(rng.integers(count, size=count), minlength=count)[patient]
        areas = np.array([_ranked_auc(*pair, weights) for pair in zip(columns, ranks, strict=True)])
        if not np.isnan(areas).all():
            means.append(np.nanmean(areas))
    low, high = np.percentile(means, [2.5, 97.5])
    return {"auc_low": float(low), "auc_high": float(high)}


def classification(truth: np.ndarray, called: np.ndarray) -> Metrics:
    """The columns of the first paper's table 2. Its "average accuracy" is the mean over the two classes."""
    positives, negatives = int((truth == 1).sum()), int((truth == 0).sum())
    hits, alarms = int((called & (truth == 1)).sum()), int((called & (truth == 0)).sum())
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
    pairs = list(zip(truth.T[scored], logits.T[scored].astype(np.float64), strict=True))
    if not pairs:
        return {}
    return {
        "auc": float(np.mean([auc(*pair) for pair in pairs])),
        "f1": float(
            np.mean([classification(own, scores > best_threshold(own, scores))["f1"] for own, scores in pairs])
        ),
    }


def fit_calibration(truth: np.ndarray, logits: np.ndarray) -> tuple[float, float]:
    """Platt's scale and shift, as balanced batches overstate how common lesions are. It keeps the films' order."""
    from scipy.optimize import minimize

    logits, truth = logits[truth >= 0].astype(np.float64), truth[truth >= 0]
    positives, negatives = truth.sum(), len(truth) - truth.sum()
    targets = np.where(truth, (positives + 1) / (positives + 2), 1 / (negatives + 2))

    def loss(line: np.ndarray) -> tuple[float, np.ndarray]:
        fitted = line[0] * logits + line[1]
        errors = sigmoid(fitted) - targets
        return np.mean(np.logaddexp(0, fitted) - targets * fitted), np.array([errors @ logits, errors.sum()]) / len(
            errors
        )

    scale, shift = minimize(loss, [1.0, 0.0], jac=True, bounds=[(0.05, 5), (None, None)]).x
    return float(scale), float(shift)


def reliability(truth: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """A row for each bin that has films: their mean probability, their share of positives, and their number."""
    probabilities, truth = probabilities[truth >= 0], truth[truth >= 0]
    bins = np.minimum((probabilities * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    stated, observed, films = (np.bincount(bins, weights)[np.unique(bins)] for weights in (probabilities, truth, None))
    return np.stack([stated / films, observed / films, films], 1)


def calibration(truth: np.ndarray, probabilities: np.ndarray) -> Metrics:
    stated, observed, films = reliability(truth, probabilities).T
    return {
        "calibration_error": float(np.average(abs(stated - observed), weights=films)),
        "brier": float(np.mean((probabilities - truth)[truth >= 0] ** 2)),
    }
