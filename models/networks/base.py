"""What the trainer asks of a network. Boxes and points are in view coordinates, from -1 to 1."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..views import cell_centres

Losses = dict[str, Tensor]
"""Weighted terms, which are logged apart and minimised as their sum."""


@dataclass
class Output:
    logits: Tensor
    """(films, labels)"""
    heat: Tensor | None = None
    """(films, rows, columns), scaled to a peak of 1."""
    detections: Tensor | None = None
    """(films, candidates, 5): a box and its confidence."""
    glimpses: Tensor | None = None
    """(films, steps, 4): the sharp window at each step."""


class Network(nn.Module):
    """`forward` takes views, (films, 1, side, side), and gives an `Output`.

    `losses` uses every weight at every step and never branches on the data, as DDP and compilation need.
    """

    def losses(self, views: Tensor, labels: Tensor, boxes: Tensor) -> Losses:
        return {"classification": classification_loss(self(views).logits, labels)}

    def pretraining_losses(self, views: Tensor) -> Losses:
        raise NotImplementedError


def classification_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Binary cross-entropy over the labels that are not ignored."""
    return mean_where(F.binary_cross_entropy_with_logits(logits, labels.clamp(min=0), reduction="none"), labels >= 0)


def log_odds(pair: Tensor) -> Tensor:
    """The one logit whose sigmoid is the softmax of a negative and a positive unit, along dimension 1."""
    return pair[:, 1:].float() - pair[:, :1].float()


def log_mean_odds(maps: Tensor) -> Tensor:
    """A soft maximum of each map of logits."""
    return maps.logsumexp((-2, -1)) - math.log(maps.shape[-2] * maps.shape[-1])


def mean_where(values: Tensor, mask: Tensor) -> Tensor:
    """0 where the mask is empty."""
    return (values * mask).sum() / mask.expand_as(values).sum().clamp(min=1)


def to_peak(maps: Tensor) -> Tensor:
    return maps / maps.amax((-2, -1), keepdim=True).clamp(min=1e-12)


def cell_points(cells: int, device: torch.device) -> Tensor:
    """The (x, y) centre of each cell of a square map, row by row."""
    steps = cell_centres(cells, device)
    return torch.stack(torch.meshgrid(steps, steps, indexing="xy"), -1).flatten(0, 1)
