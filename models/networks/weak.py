"""The two comparison networks that localise from film labels alone."""

from dataclasses import dataclass

from torch import Tensor, nn

from .base import Network, Output, log_mean_odds, log_odds, to_peak
from .vgg import VggRecipe, convolution, vgg13


@dataclass(frozen=True, kw_only=True)
class OquabRecipe(VggRecipe):
    soft_maximum: bool = False
    """A hard maximum teaches one cell of each film, so a short run may never hit on a lesion."""


class Oquab(Network):
    """Adaptation layers give a score map for each class, whose maximum scores the film (Oquab et al. 2015)."""

    def __init__(self, recipe: OquabRecipe) -> None:
        super().__init__()
        self.recipe = recipe
        self.features = vgg13(recipe)
        self.adaptation = nn.Sequential(
            *convolution(recipe.widths[-1], recipe.hidden, recipe), nn.Conv2d(recipe.hidden, 1, 1)
        )

    def forward(self, views: Tensor) -> Output:
        scores = self.adaptation(self.features(views)).float()
        logits = log_mean_odds(scores) if self.recipe.soft_maximum else scores.amax((2, 3))
        return Output(logits, heat=to_peak(scores[:, 0].sigmoid()))


class Zhou(Network):
    """Global average pooling, with the classifier's weights projected back as the map (Zhou et al. 2016)."""

    def __init__(self, recipe: VggRecipe) -> None:
        super().__init__()
        self.features = nn.Sequential(*vgg13(recipe), *convolution(recipe.widths[-1], recipe.hidden, recipe))
        self.classifier = nn.Linear(recipe.hidden, 2)

    def forward(self, views: Tensor) -> Output:
        features = self.features(views)
        weights = self.classifier.weight[1] - self.classifier.weight[0]
        activation = (features.permute(0, 2, 3, 1) @ weights).float()
        return Output(log_odds(self.classifier(features.mean((2, 3)))), heat=to_peak(activation.relu()))
