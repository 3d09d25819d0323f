"""Everything that is measured of a trained model on a set of films."""

from dataclasses import dataclass, field

import numpy as np

from . import localisation, metrics
from .inference import Predictions
from .manifest import IGNORED, Films
from .metrics import Metrics, Row
from .names import LESION_TASKS
from .trained import TrainedModel

_OVERLAPS = (0.1, 0.25, 0.4, 0.5, 0.6, 0.75)
_ROC_RATES = np.linspace(0, 1, 101)
_AGE_BANDS = (40, 60, 80)
_MOST_SIZE_BANDS, _FILMS_IN_A_SIZE_BAND = 10, 5
_LABEL_BOOTSTRAPS = 200


@dataclass
class Evaluation:
    metrics: Metrics = field(default_factory=dict)
    tables: dict[str, list[Row]] = field(default_factory=dict)


@dataclass(frozen=True)
class _Measured:
    """Of one label. Its films' scores are not kept, as all labels' would not fit in memory."""

    auc: float
    rates: Metrics
    roc: np.ndarray
    calibration_sums: np.ndarray
    group_outcomes: np.ndarray
    group_aucs: np.ndarray


def evaluate(model: TrainedModel, films: Films, predictions: Predictions) -> Evaluation:
    truth, logits, groups = films.labels(), predictions.logits, _subgroups(films)
    scored, result = model.scored(truth), Evaluation({"films": len(films)})
    measured = {
        label: _measure(truth[:, label].copy(), model.probabilities(logits[:, label]), threshold, groups)
        for label, threshold in enumerate(model.card.thresholds)
        if scored[label]
    }
    if films.task in LESION_TASKS:
        probabilities = model.probabilities(logits[:, 0])
        called = probabilities > model.card.thresholds[0]
        result.metrics |= {"lesions": int(truth.sum())} | metrics.classification(truth[:, 0], called)
        _add_localisation(result, films, predictions, probabilities, model.card.box_threshold)
        result.tables["lesion_sizes"] = _by_lesion_size(films, called)
    else:
        _add_labels(result, model, (truth == 1).sum(0), measured)
    if labels := list(measured.values()):
        truth[:, ~scored] = IGNORED
        draws = {} if len(labels) == 1 else {"draws": _LABEL_BOOTSTRAPS}
        sums = np.sum([label.calibration_sums for label in labels], 0)
        curve = np.stack([_ROC_RATES, np.mean([label.roc for label in labels], 0)], 1)
        result.metrics["auc"] = float(np.mean([label.auc for label in labels]))
        result.metrics |= metrics.auc_interval(truth, logits, _patients(films), **draws) | metrics.calibration(sums)
        result.tables["calibration"] = _rows(("probability", "observed", "films"), metrics.reliability(sums))
        result.tables["roc"] = _rows(("false_positive_rate", "sensitivity"), curve)
        result.tables["subgroups"] = _by_subgroup(groups, labels)
    return result


def _measure(truth: np.ndarray, scores: np.ndarray, threshold: float, groups: dict[str, np.ndarray]) -> _Measured:
    called = scores > threshold
    return _Measured(
        auc=metrics.auc(truth, scores),
        rates=metrics.classification(truth, called),
        roc=metrics.roc(truth, scores, _ROC_RATES),
        calibration_sums=metrics.calibration_sums(truth, scores),
        group_outcomes=np.array([metrics.outcomes(truth[own], called[own]) for own in groups.values()]),
        group_aucs=np.array([metrics.auc(truth[own], scores[own]) for own in groups.values()]),
    )


def _add_labels(result: Evaluation, model: TrainedModel, counts: np.ndarray, measured: dict[int, _Measured]) -> None:
    """The second paper's table 7."""
    card, rows = model.card, []
    for label, name in enumerate(card.labels):
        row = {"label": name, "training_films": card.training_counts[label], "films": int(counts[label])}
        if own := measured.get(label):
            rows.append(row | {"status": "scored", "auc": own.auc, "threshold": card.thresholds[label]} | own.rates)
        else:
            rows.append(row | {"status": "too few films"})
    result.tables["labels"] = sorted(rows, key=lambda row: ("auc" not in row, -row["films"]))
    result.metrics |= {"labels_scored": len(measured), "labels_too_few_films": len(rows) - len(measured)}
    if measured:
        areas, f1s, films = np.array([(row["auc"], row["f1"], row["films"]) for row in rows if "auc" in row]).T
        result.metrics |= {"weighted_auc": float(np.average(areas, weights=films)), "f1": float(f1s.mean())}


def _add_localisation(
    result: Evaluation, films: Films, predictions: Predictions, probabilities: np.ndarray, threshold: float
) -> None:
    if not films.box_counts.any():
        return
    true = [films.boxes(film) for film in range(len(films))]
    result.metrics["boxes"] = int(films.box_counts.sum())
    if predictions.glimpses is not None:
        result.metrics |= localisation.glimpse_scores(predictions.glimpses, true)
    if found := predictions.boxes.get(threshold):
        result.metrics |= localisation.box_scores(found, true)
        result.tables["overlap"] = [
            {"least_overlap": least} | localisation.box_scores(found, true, least) for least in _OVERLAPS
        ]
        # A lesion film without boxes cannot tell a false box from a true one.
        known = np.flatnonzero((films.box_counts > 0) | ~films.lesion)
        weighted = [found[film] * [1, 1, 1, 1, probabilities[film]] for film in known]
        rates, sensitivities = localisation.froc(weighted, [true[film] for film in known])
        result.metrics["froc"] = localisation.froc_score(rates, sensitivities)
        rises = np.diff(sensitivities, prepend=-1) > 0
        result.tables["froc"] = _rows(
            ("false_boxes_per_film", "sensitivity"), np.stack([rates, sensitivities], 1)[rises]
        )


def _by_lesion_size(films: Films, called: np.ndarray) -> list[Row]:
    """The share of lesion films that are called so, by their largest box, in up to ten bands (figure B.2)."""
    boxed = np.flatnonzero(films.box_counts)
    sizes, unit = (
        np.array([np.ptp(films.boxes(film).reshape(-1, 2, 2), axis=1).max() for film in boxed]),
        "shard pixels",
    )
    millimetres = _column(films, "lesion_mm")[boxed].astype(float)
    if np.isfinite(millimetres).all():
        sizes, unit = millimetres, "mm"
    bands = np.array_split(np.argsort(sizes), np.clip(len(boxed) // _FILMS_IN_A_SIZE_BAND, 1, _MOST_SIZE_BANDS))
    return [
        {
            "group": f"{sizes[band].min():.0f} to {sizes[band].max():.0f} {unit}",
            "films": len(band),
            "accuracy": called[boxed[band]].mean(),
        }
        for band in bands
        if len(band)
    ]


def _subgroups(films: Films) -> dict[str, np.ndarray]:
    """The films of each view, device, sex and band of ages."""
    ages = _column(films, "age").astype(float)
    bands = np.array(
        [f"{low} to {high - 1}" for low, high in zip((0, *_AGE_BANDS), _AGE_BANDS, strict=False)]
        + [f"{_AGE_BANDS[-1]} and over"]
    )
    groups = {
        name: np.array([value or "unknown" for value in _column(films, name)]) for name in ("view", "device", "sex")
    }
    groups["age"] = np.where(np.isnan(ages), "unknown", bands[np.digitize(ages, _AGE_BANDS)])
    # The name comes first, so that a spreadsheet never takes a header's text for a formula.
    return {
        f"{name}: {value}": np.flatnonzero(values == value)
        for name, values in groups.items()
        for value in np.unique(values)
    }


def _by_subgroup(groups: dict[str, np.ndarray], labels: list[_Measured]) -> list[Row]:
    outcomes = np.sum([label.group_outcomes for label in labels], 0)
    areas = np.transpose([label.group_aucs for label in labels])
    rows = []
    for (group, films), counts, own in zip(groups.items(), outcomes, areas, strict=True):
        row = {"group": group, "films": len(films)} | metrics.outcome_rates(counts)
        rows.append(row if np.isnan(own).all() else row | {"auc": float(np.nanmean(own))})
    return rows


def _patients(films: Films) -> np.ndarray:
    return np.array(
        [
            patient or image
            for patient, image in zip(_column(films, "patient_id"), _column(films, "image_id"), strict=True)
        ]
    )


def _column(films: Films, name: str) -> np.ndarray:
    return np.array(films.table[name].to_pylist() if name in films.table.column_names else [None] * len(films), object)


def _rows(names: tuple[str, ...], values: np.ndarray) -> list[Row]:
    return [dict(zip(names, row, strict=True)) for row in values.tolist()]
