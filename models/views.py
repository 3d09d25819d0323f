"""From a shard's bytes to a network's input, on the network's device.

A view is a square with coordinates from -1 to 1. Its frame is the affine map from those to the shard's, so one
resampling stretches, shrinks and augments a film, and the same map carries boxes in and results back out.
"""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .recipe import Recipe
from .shard_format import SIDE

_BLUR_POINTS, _BLUR_SIGMA = 32, 0.12
_LOCAL_NOISE_FLOOR, _FILM_NOISE_FLOOR = 0.02, 0.001


def cell_centres(cells: int, device: torch.device | None = None) -> Tensor:
    return (torch.arange(cells, device=device) * 2 + 1) / cells - 1


def is_box(boxes: Tensor) -> Tensor:
    """False for padding."""
    return boxes[..., 2] > boxes[..., 0]


def centres_and_sizes(boxes: Tensor) -> tuple[Tensor, Tensor]:
    return (boxes[..., :2] + boxes[..., 2:]) / 2, boxes[..., 2:] - boxes[..., :2]


def corners(centres: Tensor, sizes: Tensor) -> Tensor:
    return torch.cat([centres - sizes / 2, centres + sizes / 2], -1)


def holds(boxes: Tensor, points: Tensor) -> Tensor:
    """Whether each of a film's boxes holds each of its points: (films, points, boxes)."""
    boxes, points = boxes[:, None], points[:, :, None]
    return ((boxes[..., :2] <= points) & (points <= boxes[..., 2:])).all(-1) & is_box(boxes)


class Viewer(nn.Module):
    blur_down: Tensor
    blur_up: Tensor

    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        self.recipe = recipe
        # A wide blur has a low rank, so two thin matrices do it much faster than a convolution.
        distances = cell_centres(_BLUR_POINTS)[:, None] - cell_centres(recipe.side)
        closeness = -((distances / _BLUR_SIGMA) ** 2)
        weights = closeness.clamp(min=-30).exp()  # Smaller ones would be subnormal, and slow.
        self.register_buffer("blur_down", F.normalize(weights, p=1, dim=1), persistent=False)
        self.register_buffer("blur_up", F.normalize(weights.T, p=1, dim=1), persistent=False)

    def forward(self, pixels: Tensor, sided: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The views and their frames. Training augments them."""
        views, frames = self.resampled(pixels, sided)
        return self.normalised(views), frames

    def resampled(self, pixels: Tensor, sided: Tensor | None) -> tuple[Tensor, Tensor]:
        recipe = self.recipe
        frames = _content_frames(pixels) if recipe.stretch else torch.eye(2, 3, device=pixels.device)
        frames = frames.expand(len(pixels), 2, 3)
        jitter = self.training and (recipe.shift or recipe.zoom or recipe.rotation or recipe.mirror)
        if jitter and sided is not None:
            frames = self._jitter(frames, sided)
        if recipe.side == SIDE and pixels.is_cpu and not jitter and not torch.compiler.is_compiling():
            views = _binned(_stretched(pixels, frames), 1)
        else:
            views = resample(_binned(pixels, SIDE // recipe.side), frames, recipe.side)
        if self.training and recipe.gamma:
            gammas = (recipe.gamma * _uniform(len(views), 1, 1, 1, like=views)).exp()
            views = ((views + 1e-4).log() * gammas).exp()
        return views, frames

    def _jitter(self, frames: Tensor, sided: Tensor) -> Tensor:
        recipe = self.recipe
        zoom, turn, right, down, coin = _uniform(5, len(frames), like=frames)
        scale, angle = (recipe.zoom * zoom).exp(), math.radians(recipe.rotation) * turn
        cos, sin = scale * angle.cos(), scale * angle.sin()
        flip = torch.where((coin < 0) & ~sided, -1, 1) if recipe.mirror else 1
        move = torch.stack([cos * flip, -sin, 2 * recipe.shift * right, sin * flip, cos, 2 * recipe.shift * down], 1)
        return frames[..., :2] @ move.view(-1, 2, 3) + F.pad(frames[..., 2:], (2, 0))

    def normalised(self, views: Tensor) -> Tensor:
        if self.recipe.contrast == "local":
            detail = views - self._blur(views)
            return detail * (self._blur(detail * detail) + _LOCAL_NOISE_FLOOR**2).rsqrt()
        if self.recipe.contrast == "film":
            variance, mean = torch.var_mean(views, (2, 3), keepdim=True)
            return (views - mean) * (variance + _FILM_NOISE_FLOOR).rsqrt()
        return views

    def _blur(self, views: Tensor) -> Tensor:
        return self.blur_up @ (self.blur_down @ (views @ self.blur_down.T)) @ self.blur_up.T


def resample(maps: Tensor, frames: Tensor, side: int) -> Tensor:
    steps = cell_centres(side, maps.device)
    across, down = frames[..., :1] * steps, frames[..., 1:2] * steps + frames[..., 2:]
    grid = across[..., None, :] + down[..., None]
    return F.grid_sample(maps, grid.permute(0, 2, 3, 1), align_corners=False)


def inverse(frames: Tensor) -> Tensor:
    a, b, x, c, d, y = frames.flatten(1).unbind(1)
    return (torch.stack([d, -b, b * y - d * x, -c, a, c * x - a * y], 1) / (a * d - b * c)[:, None]).view(-1, 2, 3)


def boxes_to_view(boxes: Tensor, frames: Tensor) -> Tensor:
    """A box whose centre leaves the view becomes padding."""
    moved = _move_boxes(boxes * (2 / SIDE) - 1, inverse(frames))
    return moved * (is_box(boxes) & (centres_and_sizes(moved)[0].abs() < 1).all(-1))[..., None]


def boxes_to_shard(boxes: Tensor, frames: Tensor) -> Tensor:
    return (_move_boxes(boxes, frames) + 1) * (SIDE / 2)


def _move_boxes(boxes: Tensor, frames: Tensor) -> Tensor:
    """Bounds the ellipse inside each box: lesions are round, and the hull of a turned box would grow."""
    centres, sizes = centres_and_sizes(boxes)
    linear = frames[..., :2].mT
    return corners(centres @ linear + frames[:, None, :, 2], (sizes.square() @ linear.square()).sqrt())


def _uniform(*shape: int, like: Tensor) -> Tensor:
    return torch.rand(shape, device=like.device) * 2 - 1


def _content_frames(pixels: Tensor) -> Tensor:
    """Frames that leave out the black bars beside a film."""
    lit = torch.stack([pixels.amax(1), pixels.amax(2)], 1).clamp(max=1)
    start, end = lit.argmax(2), SIDE - lit.flip(2).argmax(2)
    return torch.cat([torch.diag_embed((end - start) / SIDE), ((start + end) / SIDE - 1)[..., None]], 2)


def _stretched(pixels: Tensor, frames: Tensor) -> Tensor:
    """What `resample` does with upright frames at full size, several times as fast on a CPU, as it stays in bytes."""
    whole = torch.tensor([[[-1.0, -1, 1, 1]]]).expand(len(frames), 1, 4)
    films = []
    for film, (left, top, right, bottom) in zip(
        pixels, boxes_to_shard(whole, frames)[:, 0].round().int().tolist(), strict=True
    ):
        films.append(F.interpolate(film[None, None, top:bottom, left:right], (SIDE, SIDE), mode="bilinear")[0])
    return torch.cat(films)


def _binned(pixels: Tensor, factor: int) -> Tensor:
    """From 0 to 1, halved while `factor` allows, so that resampling skips no pixel."""
    sums, count = pixels, 1
    while factor >= 2:
        rows = sums[:, 0::2].short() + sums[:, 1::2]
        sums, count, factor = rows[:, :, 0::2] + rows[:, :, 1::2], count * 4, factor // 2
    return sums[:, None].float().mul_(1 / (255 * count))
