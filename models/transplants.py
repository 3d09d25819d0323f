"""An augmentation that moves boxed lesions onto films without one.

Few films have boxes, and few of those are hard. On another chest, and fainter, an easy lesion often is.
"""

import torch
from torch import Tensor

from .views import cell_centres, centres_and_sizes, is_box

_FAINTEST, _STRONGEST = 0.7, 1.1
# Distances from a box's centre, with its edge at 1.
_PATCH_FADES, _PATCH_ENDS, _SURROUND_ENDS = 1.05, 1.35, 1.5
_LEAST_HEADROOM, _LEAST_OPACITY = 0.1, -0.1


def transplanted(views: Tensor, boxes: Tensor, share: float) -> Tensor:
    """`views` run from 0 to 1, and are a balanced batch: lesions first. Each film keeps its label and its boxes.

    Negative films give up the same patches to each other, so that a seam says nothing about the label.
    """
    films, lesions = torch.arange(len(views), device=views.device), len(views) // 2
    places = boxes[films % lesions]
    patches, surrounds = _patches_and_surrounds(places, views.shape[-1])
    greys = (views * surrounds).sum((2, 3), keepdim=True) / surrounds.sum((2, 3), keepdim=True).clamp(min=1)
    # How far each pixel lies from the grey around its box towards white. The host is brightened by as much.
    opacities = ((views - greys) / (1 - greys).clamp(min=_LEAST_HEADROOM)).clamp(min=_LEAST_OPACITY)
    cover = patches.sum(1, keepdim=True)
    opacity = (patches * opacities).sum(1, keepdim=True) / cover.clamp(min=1)
    # Of two hosts, the darker there is likelier to have lung where the lesion lands.
    first, second = (views[lesions + (films - lesions + step) % (len(views) - lesions)] for step in (1, 2))
    hosts = torch.where(((first - second) * cover).sum((2, 3), keepdim=True) < 0, first, second)
    coin, strength = torch.rand(2, len(views), 1, 1, 1, device=views.device)
    moved = hosts + (_FAINTEST + (_STRONGEST - _FAINTEST) * strength) * opacity * (1 - hosts)
    return torch.where((coin < share) & is_box(places).any(1)[:, None, None, None], moved.clamp(0, 1), views)


def _patches_and_surrounds(boxes: Tensor, side: int) -> tuple[Tensor, Tensor]:
    """(films, boxes, side, side): the ellipse in each box with a soft edge, and a ring around it."""
    centres, sizes = centres_and_sizes(boxes)
    offsets = (cell_centres(side, boxes.device) - centres[..., None]) * 2 / sizes[..., None].clamp(min=1e-6)
    across, down = offsets.square().unbind(2)
    distances = (down[..., :, None] + across[..., None, :]).sqrt()
    patches = ((_PATCH_ENDS - distances) / (_PATCH_ENDS - _PATCH_FADES)).clamp(0, 1) * is_box(boxes)[..., None, None]
    return patches, (distances > _PATCH_FADES) & (distances < _SURROUND_ENDS)
