"""VGG13's ten convolutions: the feature extractor of CONAF and of the four networks that it is compared with."""

from dataclasses import dataclass

from torch import nn
from torch.nn import functional as F

from ..recipe import Recipe, require


@dataclass(frozen=True, kw_only=True)
class VggRecipe(Recipe):
    widths: tuple[int, int, int, int, int] = (64, 128, 256, 512, 512)
    poolings: int = 4
    first_stride: int = 1
    batch_norm: bool = False
    spatial_blocks: int = 5
    """The blocks after this many have 1 by 1 kernels."""
    centred: bool = False
    """Kernels after the last pooling start with only their middle weight. Under film labels alone, random ones shift
    the whole map by a cell or two, which is more than a nodule's width."""
    hidden: int = 256
    """The width of the heads."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require(min(*self.widths, self.hidden) > 0, "widths and hidden must be above 0")
        require(0 <= self.poolings <= 4, "poolings must be from 0 to 4")
        require(1 <= self.spatial_blocks <= 5, "spatial_blocks must be from 1 to 5")
        require(self.first_stride in (1, 2), "first_stride must be 1 or 2")
        require(not self.pretrain_steps, "pretrain_steps is for ramaf and ram")


def vgg13(recipe: VggRecipe) -> nn.Sequential:
    layers: list[nn.Module] = []
    channels = 1
    for block, width in enumerate(recipe.widths):
        size, coarsest = 3 if block < recipe.spatial_blocks else 1, block >= recipe.poolings
        layers += convolution(channels, width, recipe, size, 1 if block else recipe.first_stride, coarsest)
        layers += convolution(width, width, recipe, size, 1, coarsest)
        if not coarsest:
            layers.append(nn.MaxPool2d(2))
        channels = width
    return nn.Sequential(*layers)


def convolution(
    channels: int, width: int, recipe: VggRecipe, size: int = 3, stride: int = 1, coarsest: bool = True
) -> list[nn.Module]:
    # A strided kernel is 4 wide, so that its output stays centred on the cell that it stands for.
    layer = nn.Conv2d(channels, width, size + stride - 1, stride, padding=size // 2, bias=not recipe.batch_norm)
    nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")
    if recipe.centred and coarsest and layer.kernel_size == (3, 3):
        layer.weight.data = F.pad(3 * layer.weight.data[..., 1:2, 1:2], (1, 1, 1, 1))
    return [layer, *([nn.BatchNorm2d(width)] if recipe.batch_norm else []), nn.ReLU(inplace=True)]


def pointwise_head(recipe: VggRecipe, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(recipe.widths[-1], recipe.hidden, 1), nn.ReLU(), nn.Conv2d(recipe.hidden, outputs, 1)
    )
