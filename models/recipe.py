"""The settings that every model has. Each network adds its own, and `presets.py` fills them in."""

import math
from dataclasses import dataclass
from typing import Literal

from .shard_format import SIDE


def require(holds: bool, rule: str) -> None:
    if not holds:
        raise ValueError(rule)


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The defaults are the first paper's for CONAF."""

    seed: int = 0
    epochs: int = 20
    epoch_passes: float = 1.0
    """Passes over the training films that make an epoch."""
    max_epoch_steps: int | None = None
    max_validation_films: int | None = None
    """A fixed sample of this size chooses the epoch. Thresholds always use every validation film."""
    select_by: Literal["f1", "auc"] = "f1"
    select_margin: float = 0.0
    """A later epoch wins unless it scores this much below the best. On few films, a small lead is mostly luck."""
    min_label_films: int = 5
    """A fine-grained label is scored only with this many films, in training and in the split that is scored."""

    batch_size: int = 32
    """For each process."""
    balanced: bool = True
    """Half of each batch has a lesion."""
    box_batches: float = 0.0
    """The share of batches that come with boxes."""
    boxed_share: tuple[float, float] = (1.0, 1.0)
    """The least and the most of a box batch's lesion films that are drawn from those with boxes."""

    optimiser: Literal["adadelta", "adam", "adamw", "nadam"] = "adadelta"
    learning_rate: float = 0.03
    weight_decay: float = 0.0
    schedule: Literal["constant", "cosine"] = "constant"
    max_gradient_norm: float | None = None
    pretrain_steps: int = 0

    side: int = SIDE
    stretch: bool = True
    """Stretch the film to the square, as both papers do."""
    contrast: Literal["none", "film", "local"] = "none"
    shift: float = 0.0
    """Augmentation, as a share of the film's side. `zoom` is a share too, and `rotation` is in degrees."""
    zoom: float = 0.0
    rotation: float = 0.0
    gamma: float = 0.0
    mirror: bool = False
    transplant: float = 0.0
    """The share of boxed films whose lesions are moved onto a negative film of the batch."""

    device: Literal["auto", "cpu", "cuda"] = "auto"
    precision: Literal["auto", "float32", "bfloat16", "float16"] = "auto"
    compile: bool | None = None
    """Without it: on a GPU only."""
    workers: int | None = None
    """Processes that read films. Without it: up to four for a GPU, and none for the CPU."""
    checkpoint_seconds: float = 60.0

    def __post_init__(self) -> None:
        for name in (
            *("epochs", "epoch_passes", "max_epoch_steps", "max_validation_films", "min_label_films"),
            *("learning_rate", "max_gradient_norm"),
        ):
            require(getattr(self, name) is None or 0 < getattr(self, name) < math.inf, f"{name} must be above 0")
        for name in ("seed", "weight_decay", "pretrain_steps", "rotation", "workers", "checkpoint_seconds"):
            require(getattr(self, name) is None or getattr(self, name) >= 0, f"{name} must not be negative")
        for name in ("box_batches", "shift", "zoom", "gamma", "transplant", "select_margin"):
            require(0 <= getattr(self, name) <= 1, f"{name} must be from 0 to 1")
        require(self.batch_size >= 2, "batch_size must be 2 or more")
        require(self.balanced or not self.box_batches, "box_batches needs balanced = true")
        require(0 < self.boxed_share[0] <= self.boxed_share[1] <= 1, "boxed_share must be [least, most], up to 1")
        require(64 <= self.side <= SIDE and self.side % 16 == 0, f"side must be a multiple of 16 from 64 to {SIDE}")

    def epoch_steps(self, films: int, processes: int = 1) -> int:
        steps = math.ceil(self.epoch_passes * films / (self.batch_size * processes))
        return min(steps, self.max_epoch_steps or steps)
