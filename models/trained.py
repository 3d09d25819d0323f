"""A trained model with all that prediction needs. On disk: weights as safetensors, and the rest as JSON."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save
from torch import Tensor

from .hardware import Hardware, memory_errors_explained
from .inference import Predictions, pixel_batches, predict
from .loader import ShardDataset
from .localisation import BOX_THRESHOLDS, box_scores
from .manifest import IGNORED, Films
from .metrics import best_threshold, fit_calibration, sigmoid
from .names import LESION_TASKS
from .networks.base import Network
from .networks.finegrained import Finegrained
from .presets import MODELS
from .recipe import Recipe
from .shard_format import SIDE
from .sufficiency import scored_labels
from .views import Viewer

_CARD, _WEIGHTS = "model.json", "weights.safetensors"
_DEFAULT_THRESHOLD, _DEFAULT_BOX_THRESHOLD = 0.5, 0.4
_CPU_BATCH_PIXELS = 4 * SIDE * SIDE
"""A model from a GPU is applied on CPUs too, where a full-size VGG takes over 100 MB for each film of a batch."""


@dataclass
class Card:
    model: str
    task: str
    labels: list[str]
    training_counts: list[int]
    """The training films that have each label."""
    thresholds: list[float]
    """A label is called where its probability is above its threshold."""
    calibration: tuple[float, float] = (1.0, 0.0)
    """Probability = sigmoid(scale * logit + shift)."""
    box_threshold: float = _DEFAULT_BOX_THRESHOLD


class TrainedModel:
    def __init__(self, network: Network, recipe: Recipe, card: Card) -> None:
        self.recipe, self.card, self.hardware = recipe, card, Hardware.of(recipe)
        self.network, self.viewer = self.hardware.placed(network), Viewer(recipe).to(self.hardware.device)

    @classmethod
    def untrained(
        cls, model: str, recipe: Recipe, training: Films, weights: Mapping[str, Path] | None = None
    ) -> "TrainedModel":
        torch.manual_seed(recipe.seed)
        names, counts = training.label_names, training.label_counts()
        with memory_errors_explained(recipe):
            network = MODELS[model].build(recipe, len(names), weights)
        if isinstance(network, Finegrained):
            network.start_at(torch.from_numpy((counts + 0.5) / (len(training) + 1)))
        # The network can only memorise a label that a film or two have, so it is never called.
        too_rare = (counts < recipe.min_label_films) & (training.task not in LESION_TASKS)
        thresholds = np.where(too_rare, 1.0, _DEFAULT_THRESHOLD).tolist()
        return cls(network, recipe, Card(model, training.task, names, counts.tolist(), thresholds))

    @classmethod
    def load(cls, folder: Path) -> "TrainedModel":
        saved = json.loads((folder / _CARD).read_text("utf-8"))
        fields = {
            name: tuple(value) if isinstance(value, list) else value for name, value in saved.pop("recipe").items()
        }
        card = Card(**saved | {"calibration": tuple(saved["calibration"])})
        recipe = replace(MODELS[card.model].paper, **fields | {"device": "auto", "workers": None})
        network = MODELS[card.model].build(recipe, len(card.labels))
        network.load_state_dict(load_file(folder / _WEIGHTS))
        return cls(network, recipe, card)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        # safetensors' own writer makes a file that only its owner can read.
        weights = save({name: value.contiguous() for name, value in self.network.state_dict().items()})
        (folder / _WEIGHTS).write_bytes(weights)
        (folder / _CARD).write_text(json.dumps(asdict(self.card) | {"recipe": asdict(self.recipe)}, indent=1), "utf-8")

    def predict(
        self, films: ShardDataset | Tensor, *, box_thresholds: Sequence[float] | None = None, keep_heat: bool = False
    ) -> Predictions:
        """`films` may be bytes of shape (films, 448, 448)."""
        size = self.recipe.batch_size
        if not self.hardware.is_gpu:
            size = min(size, _CPU_BATCH_PIXELS // self.recipe.side**2)
        batches: Iterable[Tensor] = (
            pixel_batches(films, size, self.hardware) if isinstance(films, ShardDataset) else films.split(size)
        )
        thresholds = [self.card.box_threshold] if box_thresholds is None else box_thresholds
        with memory_errors_explained(self.recipe):
            return predict(
                self.network, self.viewer, batches, self.hardware, box_thresholds=thresholds, keep_heat=keep_heat
            )

    def probabilities(self, logits: np.ndarray) -> np.ndarray:
        scale, shift = self.card.calibration
        return sigmoid(scale * logits.astype(np.float64) + shift)

    def scored(self, truth: np.ndarray) -> np.ndarray:
        return scored_labels(truth, np.array(self.card.training_counts), self.recipe.min_label_films)

    def choose_thresholds(self, validation: ShardDataset) -> Predictions:
        """Sets the calibration and the thresholds. Whatever the validation films cannot decide keeps its default."""
        card, films = self.card, validation.films
        predictions, truth = self.predict(validation, box_thresholds=BOX_THRESHOLDS), films.labels()
        if (scored := self.scored(truth)).any():
            card.calibration = fit_calibration(np.where(scored, truth, IGNORED), predictions.logits)
        for label in np.flatnonzero(scored):
            card.thresholds[label] = best_threshold(truth[:, label], self.probabilities(predictions.logits[:, label]))
        if predictions.boxes and films.box_counts.any():
            true = [films.boxes(film) for film in range(len(films))]
            scores = {threshold: box_scores(found, true) for threshold, found in predictions.boxes.items()}
            card.box_threshold = max(scores, key=lambda at: (scores[at]["box_f1"], scores[at]["box_overlap"]))
        return predictions
