"""Runs a network over films, and gives its results in the shard's pixels."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader, Dataset

from .boxes import merged_boxes, region_boxes
from .hardware import Hardware
from .loader import ShardDataset
from .networks.base import Network, Output
from .shard_format import SIDE
from .views import Viewer, boxes_to_shard, inverse, resample

_HEAT_SIDE = SIDE // 4


@dataclass
class Predictions:
    logits: np.ndarray
    boxes: dict[float, list[np.ndarray]] = field(default_factory=dict)
    """At each threshold, each film's boxes with their scores. Empty if the network draws none."""
    glimpses: np.ndarray | None = None
    heat: np.ndarray | None = None


def predict(
    network: Network,
    viewer: Viewer,
    batches: Iterable[Tensor],
    hardware: Hardware,
    *,
    box_thresholds: Sequence[float] = (),
    keep_heat: bool = False,
    exact: bool = True,
) -> Predictions:
    """`exact` computes in float32, so that a film's score does not depend on the hardware's precision."""
    network.eval()
    viewer.eval()
    # A bytearray grows in place, where joining a list of arrays would hold an archive's logits twice.
    logits, shape, glimpses, heats = bytearray(), (0, 0), [], []
    boxes: dict[float, list[np.ndarray]] = {}
    for pixels in batches:
        with torch.no_grad():
            views, frames = viewer(pixels.to(hardware.device, non_blocking=True))
            with hardware.full_precision() if exact else hardware.autocast():
                output: Output = network(views)
        logits += _array(output.logits).tobytes()
        shape = (-1, output.logits.shape[1])
        if output.glimpses is not None:
            glimpses.append(_array(boxes_to_shard(output.glimpses, frames)))
        if output.heat is not None and (box_thresholds or keep_heat):
            heat = _array(resample(output.heat[:, None], inverse(frames), _HEAT_SIDE)[:, 0])
            heat /= heat.max((1, 2), keepdims=True).clip(1e-12)
            heats += [heat] * keep_heat
            for threshold in box_thresholds:
                boxes.setdefault(threshold, []).extend(region_boxes(film, threshold) for film in heat)
        if output.detections is not None:
            found = _array(
                torch.cat(
                    [boxes_to_shard(output.detections[..., :4], frames).clamp(0, SIDE), output.detections[..., 4:]], 2
                )
            )
            for threshold in box_thresholds:
                boxes.setdefault(threshold, []).extend(merged_boxes(film, threshold) for film in found)
    return Predictions(
        logits=np.frombuffer(logits, np.float32).reshape(shape),
        boxes=boxes,
        glimpses=np.concatenate(glimpses) if glimpses else None,
        heat=np.concatenate(heats) if heats else None,
    )


def _array(tensor: Tensor) -> np.ndarray:
    return tensor.float().cpu().numpy()


class _Pixels(Dataset[Tensor]):
    def __init__(self, dataset: ShardDataset) -> None:
        self.dataset = dataset

    def __getitem__(self, index: np.ndarray) -> Tensor:
        return self.dataset.batch(index)["pixels"]


def pixel_batches(
    dataset: ShardDataset, batch_size: int, hardware: Hardware, films: np.ndarray | None = None
) -> Iterator[Tensor]:
    films = np.arange(len(dataset)) if films is None else films
    parts = [films[start : start + batch_size] for start in range(0, len(films), batch_size)]
    yield from DataLoader(
        _Pixels(dataset), None, sampler=parts, num_workers=hardware.workers, pin_memory=hardware.is_gpu
    )
