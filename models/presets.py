"""The eight models, each with its three presets. A recipe's own defaults and `paper` are the published settings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from .names import LABEL_TASKS, LESION_TASKS
from .networks.base import Network
from .networks.conaf import Conaf, ConafRecipe
from .networks.finegrained import Finegrained, FinegrainedRecipe
from .networks.overfeat import Overfeat, OverfeatRecipe
from .networks.ramaf import Ramaf, RamafRecipe
from .networks.stewart import Stewart, StewartRecipe
from .networks.vgg import VggRecipe
from .networks.weak import Oquab, OquabRecipe, Zhou
from .recipe import Recipe

Changes = dict[str, Any]


@dataclass(frozen=True)
class Model:
    network: Callable[..., Network]
    paper: Recipe
    tuned: Changes
    """Changes to `paper`."""
    small: Changes
    """Changes to `tuned`."""
    tasks: tuple[str, ...] = tuple(LESION_TASKS)

    def recipe(self, preset: str) -> Recipe:
        return replace(self.paper, **{"paper": {}, "tuned": self.tuned, "small": self.tuned | self.small}[preset])

    def build(self, recipe: Recipe, labels: int = 1, weights: Mapping[str, Path] | None = None) -> Network:
        return self.network(recipe, labels, weights or {}) if self.tasks == LABEL_TASKS else self.network(recipe)


_TUNED: Changes = {
    "optimiser": "adamw", "learning_rate": 1e-3, "weight_decay": 0.05, "schedule": "cosine", "max_gradient_norm": 5.0,
    "select_by": "auc", "stretch": False, "shift": 0.06, "zoom": 0.15, "rotation": 8.0, "gamma": 0.2,
}  # fmt: skip
_TUNED_VGG = _TUNED | {"contrast": "local", "mirror": True, "batch_norm": True}
_SMALL: Changes = {"epochs": 8, "epoch_passes": 8.0, "max_validation_films": 500}
_SMALL_VGG = _SMALL | {
    "side": 224, "first_stride": 2, "poolings": 2, "widths": (8, 16, 24, 32, 32), "hidden": 64,
    "batch_size": 16, "max_epoch_steps": 150, "learning_rate": 3e-3,
}  # fmt: skip
# Two poolings leave six convolutions on the coarsest map, where VGG13 has two. They would smear and shift a heat map.
_SMALL_HEAT = _SMALL_VGG | {"spatial_blocks": 3, "centred": True, "widths": (8, 16, 32, 32, 32), "select_margin": 0.01}

_RAMAF = RamafRecipe(
    optimiser="adam", learning_rate=1e-4, batch_size=40, box_batches=1.0, boxed_share=(0.25, 1.0), pretrain_steps=2000
)
_TUNED_RAMAF = _TUNED | {
    "contrast": "local", "mirror": True, "stretch": True, "maps": 32, "location_deviation": 0.1,
    "relative_moves": True, "clock": True, "guidance": 1.0, "policy_weight": 0.05, "boxed_share": (0.5, 0.75),
}  # fmt: skip
_SMALL_RAMAF = _SMALL | {
    "side": 160, "maps": 16, "hidden": 128, "pretrain_steps": 50, "epoch_passes": 30.0, "max_epoch_steps": 200,
    "learning_rate": 2e-3,
}  # fmt: skip

MODELS = {
    "conaf": Model(
        Conaf,
        ConafRecipe(),
        _TUNED_VGG | {
            "localisation_loss": "positions", "box_batches": 1.0, "boxed_share": (0.4, 0.4),
            "classification_weight": 1.0, "localisation_weight": 0.5, "localiser_votes": True,
        },
        _SMALL_HEAT | {
            "spatial_blocks": 4, "max_epoch_steps": 375, "stretch": True, "zoom": 0.25, "rotation": 15.0,
            "transplant": 0.5, "mirrored_too": True,
        },
    ),
    "ramaf": Model(Ramaf, _RAMAF, _TUNED_RAMAF, _SMALL_RAMAF),
    "finegrained": Model(
        Finegrained,
        FinegrainedRecipe(optimiser="nadam", learning_rate=2e-6, batch_size=48, balanced=False, select_by="auc"),
        _TUNED | {"learning_rate": 5e-4, "backbone_rate": 0.1, "contrast": "film", "shortcut": True},
        {
            "backbones": ("convnext_atto.d2_in1k", "resnet18.a1_in1k"), "backbone_rate": 0.0, "side": 128,
            "pyramid": 64, "blocks": (16, 32, 64, 128), "dilations": (1, 2), "pooled": 32, "batch_size": 16,
            "learning_rate": 1e-3, "epochs": 8, "epoch_passes": 2.0, "max_epoch_steps": 60, "max_validation_films": 300,
        },
        LABEL_TASKS,
    ),
    "ram": Model(
        Ramaf,
        replace(_RAMAF, box_batches=0.0),
        # With no boxes to guide them, relative moves drift off the film.
        _TUNED_RAMAF | {"relative_moves": False, "location_deviation": _RAMAF.location_deviation},
        _SMALL_RAMAF,
    ),
    "oquab": Model(Oquab, OquabRecipe(), _TUNED_VGG | {"soft_maximum": True}, _SMALL_HEAT),
    "zhou": Model(Zhou, VggRecipe(hidden=1024), _TUNED_VGG, _SMALL_HEAT),
    "overfeat": Model(Overfeat, OverfeatRecipe(), _TUNED_VGG, _SMALL_VGG),
    "stewart": Model(Stewart, StewartRecipe(), _TUNED_VGG, _SMALL_VGG | {"boxes_per_cell": 2}),
}  # fmt: skip
