"""Registered models, loaded to give their opinions of films."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import torch
from mlflow import MlflowClient
from mlflow.entities.model_registry import ModelVersion

from ...models.names import LESION_TASKS, MODEL_NAMES
from ...models.trained import TrainedModel
from ..store.layout import Store
from ..training.errors import model_errors
from ..training.registry import champions, has_registry, learned_films, load_version, named_version
from ..training.tracking import connected
from .phrases import finest, phrases

_UNCALIBRATED = (1.0, 0.0)


@dataclass(frozen=True)
class Opinion:
    """One model's of one film. Places are in shard pixels."""

    score: float | None = None
    lesion: bool | None = None
    boxes: np.ndarray | None = None
    """x, y, width, height and strength. Empty unless a lesion is called, and None if the model draws no boxes."""
    labels: dict[int, float] = field(default_factory=dict)
    """The probability of each called label, by its place among the model's, the likeliest first."""
    heat: np.ndarray | None = None
    glimpses: np.ndarray | None = None


@dataclass(frozen=True)
class Scorer:
    registry: Store
    name: str
    version: int
    run_id: str
    model: TrainedModel

    @property
    def finds_lesions(self) -> bool:
        return self.model.card.task in LESION_TASKS

    @property
    def threshold(self) -> float | None:
        return self.model.card.thresholds[0] if self.finds_lesions else None

    @property
    def is_calibrated(self) -> bool:
        return tuple(self.model.card.calibration) != _UNCALIBRATED

    @cached_property
    def phrases(self) -> dict[str, str]:
        return phrases(self.model.card.labels)

    def learned_films(self) -> frozenset[str]:
        with connected(self.registry) as client:
            return learned_films(client, self.run_id, self.model.card.task)

    def opinions(self, pixels: np.ndarray, *, keep_heat: bool = False) -> list[Opinion]:
        """`pixels` are bytes of shape (films, 448, 448)."""
        with model_errors():
            seen = self.model.predict(torch.tensor(pixels), keep_heat=keep_heat)
        probabilities = self.model.probabilities(seen.logits)
        called = probabilities > self.model.card.thresholds
        if not self.finds_lesions:
            return [Opinion(labels=_likeliest_first(*film)) for film in zip(probabilities, called, strict=True)]
        found = seen.boxes.get(self.model.card.box_threshold)
        return [
            Opinion(
                score=float(probabilities[film, 0]),
                lesion=bool(called[film, 0]),
                boxes=None if found is None else _with_sizes(found[film] if called[film, 0] else found[film][:0]),
                heat=None if seen.heat is None else seen.heat[film],
                glimpses=None if seen.glimpses is None else seen.glimpses[film],
            )
            for film in range(len(pixels))
        ]

    def called_labels(self, opinion: Opinion) -> list[dict[str, Any]]:
        """`finest` is false for a label that another of them implies."""
        scores = {self.model.card.labels[place]: score for place, score in opinion.labels.items()}
        leaves = set(finest(scores))
        return [
            {"label": label, "phrase": self.phrases[label], "score": score, "finest": label in leaves}
            for label, score in scores.items()
        ]

    def in_words(self, opinion: Opinion) -> str:
        if self.finds_lesions:
            verdict = "lesion" if opinion.lesion else "no lesion"
            return f"{verdict}, score {opinion.score:.2f} (threshold {self.threshold:.2f})"
        called = (label for label in self.called_labels(opinion) if label["finest"])
        return "; ".join(f"{label['phrase']} {label['score']:.2f}" for label in called) or "no label"


def load_models(registry: Store, references: Sequence[str] = (), task: str | None = None) -> list[Scorer]:
    """The named models, or else every champion, of which there may be none."""
    if not references and not has_registry(registry):
        return []
    versions = [named_version(registry, reference, task) for reference in references]
    with model_errors(), connected(registry) as client:
        if not references:
            versions = sorted((one for one in champions(client) if one.name.endswith(task or "")), key=_usual_place)
        distinct = {(version.name, version.version): version for version in versions}
        return [_load(registry, client, version) for version in distinct.values()]


def _usual_place(version: ModelVersion) -> tuple[int, str]:
    return MODEL_NAMES.index(version.name.partition("-")[0]), version.name


def _load(registry: Store, client: MlflowClient, version: ModelVersion) -> Scorer:
    return Scorer(registry, version.name, int(version.version), str(version.run_id), load_version(client, version))


def _likeliest_first(probabilities: np.ndarray, called: np.ndarray) -> dict[int, float]:
    places = np.flatnonzero(called)
    places = places[np.argsort(-probabilities[places], kind="stable")]
    return dict(zip(places.tolist(), probabilities[places].tolist(), strict=True))


def _with_sizes(corners: np.ndarray) -> np.ndarray:
    return np.column_stack([corners[:, :2], corners[:, 2:4] - corners[:, :2], corners[:, 4]])
