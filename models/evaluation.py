"""Everything that is measured of a trained model on a set of films."""

from dataclasses import dataclass, field

import numpy as np

from . import localisation, metrics
from .inference import Predictions
from .manifest import Films
from .metrics import Metrics, Row
from .names import LESION_TASKS
from .trained import TrainedModel

_OVERLAPS = (0.1, 0.25, 0.4, 0.5, 0.6, 0.75)
_AGE_BANDS = (40, 60, 80)
_MOST_SIZE_BANDS, _FILMS_IN_A_SIZE_BAND = 10, 5
_LABEL_BOOTSTRAPS = 200


@dataclass
class Evaluation:
    probabilities: np.ndarray
    metrics: Metrics = field(default_factory=dict)
    tables: dict[str, list[Row]] = field(default_factory=dict)


def evaluate(model: TrainedModel, films: Films, predictions: Predictions) -> Evaluation:
    truth, probabilities = films.labels(), model.probabilities(predictions)
    called, result = probabilities > model.card.thresholds, Evaluation(probabilities)
    scored = model.scored(truth)
    result.metrics["films"] = len(films)
    if films.task in LESION_TASKS:
        result.metrics |= {"lesions": int(truth.sum())} | metrics.classification(truth, called)
        _add_localisation(result, films, predictions, model.card.box_threshold)
        result.tables["lesion_sizes"] = _by_lesion_size(films, called[:, 0])
    else:
        _add_labels(result, model, truth, called, scored)
    if scored.any():
        truth, probabilities, called = truth[:, scored], probabilities[:, scored], called[:, scored]
        draws = {} if scored.sum() == 1 else {"draws": _LABEL_BOOTSTRAPS}
        result.metrics["auc"] = _mean_auc(truth, probabilities)
        result.metrics |= metrics.auc_interval(truth, probabilities, _patients(films), **draws)
        result.metrics |= metrics.calibration(truth, probabilities)
        result.tables["calibration"] = _rows(
            ("probability", "observed", "films"), metrics.reliability(truth, probabilities)
        )
        result.tables["roc"] = _mean_roc(truth, probabilities)
        result.tables["subgroups"] = _by_subgroup(films, truth, probabilities, called)
    return result


def _add_labels(
    result: Evaluation, model: TrainedModel, truth: np.ndarray, called: np.ndarray, scored: np.ndarray
) -> None:
    """The second paper's table 7."""
    rows = []
    for label, name in enumerate(model.card.labels):
        row = {
            "label": name,
            "training_films": model.card.training_counts[label],
            "films": int((truth[:, label] == 1).sum()),
        }
        if scored[label]:
            row |= {"status": "scored", "auc": metrics.auc(truth[:, label], result.probabilities[:, label])}
            row |= {"threshold": model.card.thresholds[label]} | metrics.classification(
                truth[:, label], called[:, label]
            )
        rows.append(row | {"status": row.get("status", "too few films")})
    result.tables["labels"] = sorted(rows, key=lambda row: ("auc" not in row, -row["films"]))
    result.metrics |= {"labels_scored": int(scored.sum()), "labels_too_few_films": int((~scored).sum())}
    if scored.any():
        areas, f1s, films = np.array([(row["auc"], row["f1"], row["films"]) for row in rows if "auc" in row]).T
        result.metrics |= {"weighted_auc": float(np.average(areas, weights=films)), "f1": float(f1s.mean())}


def _add_localisation(result: Evaluation, films: Films, predictions: Predictions, threshold: float) -> None:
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
        weighted = [found[film] * [1, 1, 1, 1, result.probabilities[film, 0]] for film in known]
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


def _by_subgroup(films: Films, truth: np.ndarray, probabilities: np.ndarray, called: np.ndarray) -> list[Row]:
    ages = _column(films, "age").astype(float)
    bands = np.array(
        [f"{low} to {high - 1}" for low, high in zip((0, *_AGE_BANDS), _AGE_BANDS, strict=False)]
        + [f"{_AGE_BANDS[-1]} and over"]
    )
    groups = {
        name: np.array([value or "unknown" for value in _column(films, name)]) for name in ("view", "device", "sex")
    }
    groups["age"] = np.where(np.isnan(ages), "unknown", bands[np.digitize(ages, _AGE_BANDS)])
    rows = []
    for name, values in groups.items():
        for value in np.unique(values):
            own = values == value
            # The name comes first, so that a spreadsheet never takes a header's text for a formula.
            row = {"group": f"{name}: {value}", "films": int(own.sum())} | metrics.classification(
                truth[own], called[own]
            )
            if (both := metrics.has_both_classes(truth[own])).any():
                row["auc"] = _mean_auc(truth[own][:, both], probabilities[own][:, both])
            rows.append(row)
    return rows


def _mean_auc(truth: np.ndarray, scores: np.ndarray) -> float:
    return float(np.mean([metrics.auc(*pair) for pair in zip(truth.T, scores.T, strict=True)]))


def _mean_roc(truth: np.ndarray, scores: np.ndarray) -> list[Row]:
    rates = np.linspace(0, 1, 101)
    curves = [
        (own[labels == 1, None] > np.quantile(own[labels == 0], 1 - rates, method="higher")).mean(0)
        for labels, own in zip(truth.T, scores.T, strict=True)
    ]
    return _rows(("false_positive_rate", "sensitivity"), np.stack([rates, np.mean(curves, 0)], 1))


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
