"""CONAF, the convolutional network with attention feedback (Pesce et al. 2019, section 3.1)."""

from dataclasses import dataclass
from typing import Literal

from torch import Tensor
from torch.nn import functional as F

from ..recipe import require
from ..views import cell_centres, centres_and_sizes, is_box
from .base import Losses, Network, Output, classification_loss, log_mean_odds, log_odds, mean_where, to_peak
from .vgg import VggRecipe, pointwise_head, vgg13


@dataclass(frozen=True, kw_only=True)
class ConafRecipe(VggRecipe):
    box_batches: float = 0.2
    classification_weight: float = 10.0
    localisation_weight: float = 0.1
    localisation_loss: Literal["squared", "positions"] = "squared"
    localiser_votes: bool = False
    """The film's logit adds the log of the positions' mean odds, so that unboxed films teach the localiser too."""
    mirrored_too: bool = False
    """Prediction averages the film and its mirror image."""
    sigma: float = 0.25
    alpha: float = 1.1

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.box_batches > 0, "box_batches must be above 0; without boxes, train oquab or zhou")
        require(self.sigma > 0 and self.alpha > 1, "sigma must be above 0, and alpha above 1")


class Conaf(Network):
    def __init__(self, recipe: ConafRecipe) -> None:
        super().__init__()
        self.recipe = recipe
        self.features = vgg13(recipe)
        self.classifier = pointwise_head(recipe, 2)
        self.localiser = pointwise_head(recipe, 1)

    def branches(self, views: Tensor) -> tuple[Tensor, Tensor]:
        """The film's logit, and a logit for each position."""
        features = self.features(views)
        logits = log_odds(self.classifier(F.adaptive_max_pool2d(features, 1)).flatten(1))
        positions = self.localiser(features)[:, 0].float()
        if self.recipe.localiser_votes:
            logits = logits + log_mean_odds(positions)[:, None]
        return logits, positions

    def forward(self, views: Tensor) -> Output:
        logits, positions = self.branches(views)
        if self.recipe.mirrored_too:
            other_logits, other_positions = self.branches(views.flip(3))
            logits, positions = (logits + other_logits) / 2, (positions + other_positions.flip(2)) / 2
        log_scores = F.logsigmoid(positions) if self.recipe.localisation_loss == "squared" else positions
        return Output(logits, heat=(log_scores - log_scores.amax((1, 2), keepdim=True)).exp())

    def losses(self, views: Tensor, labels: Tensor, boxes: Tensor) -> Losses:
        recipe = self.recipe
        logits, positions = self.branches(views)
        targets = gaussian_targets(boxes, positions.shape[-1], recipe.sigma)
        if recipe.localisation_loss == "squared":
            errors = squared_error(positions.sigmoid(), targets, recipe.alpha)
        else:
            errors = position_cross_entropy(positions, targets)
        return {
            "classification": recipe.classification_weight * classification_loss(logits, labels),
            "localisation": recipe.localisation_weight * mean_where(errors, is_box(boxes).any(1)),
        }


def gaussian_targets(boxes: Tensor, cells: int, sigma: float) -> Tensor:
    """Equation 1, with each box's side as the unit. Its nearest cell is 1, however small the box."""
    centres, sizes = centres_and_sizes(boxes)
    squares = ((cell_centres(cells, boxes.device) - centres[..., None]) / sizes[..., None].clamp(min=1e-6)).square()
    across, down = ((squares.amin(-1, keepdim=True) - squares) / (2 * sigma**2)).exp().unbind(2)
    return (down[..., :, None] * across[..., None, :] * is_box(boxes)[..., None, None]).amax(1)


def squared_error(scores: Tensor, targets: Tensor, alpha: float) -> Tensor:
    """The paper's loss for each film, which weighs a lesion's centre 121 times as much as the background."""
    return ((to_peak(scores) - targets) / (alpha - targets)).square().sum((1, 2))


def position_cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
    """Positions compete in one softmax, so a small lesion gives a full gradient from the first step."""
    return F.cross_entropy(logits.flatten(1), F.normalize(targets.flatten(1), p=1), reduction="none")
