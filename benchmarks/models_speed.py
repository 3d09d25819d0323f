"""Training speed of the `paper` networks beside plain PyTorch versions, in one run. Needs only models/.

    python benchmarks/models_speed.py [conaf ramaf finegrained] [--seconds 5] [--rounds 3]

Plain is eager, in float32, with an ordinary DataLoader that stretches each film, and glimpses cropped in a loop. Both
sides have the same layers, losses, optimiser, batches and workers. A GPU is timed by the clock (and needs nvidia-ml-py
to say how busy it was), the CPU by its own time.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from pathlib import Path
from threading import Event

import torch
from loader_speed import PlainReader, write_store
from torch import Tensor
from torch.nn import functional as F
from torch.utils.data import DataLoader, Dataset

from cxrflow.models.hardware import Hardware
from cxrflow.models.loader import ShardDataset
from cxrflow.models.manifest import Films
from cxrflow.models.networks.ramaf import Ramaf, RamafRecipe
from cxrflow.models.presets import MODELS
from cxrflow.models.recipe import Recipe
from cxrflow.models.sampling import TrainingBatches
from cxrflow.models.shard_format import SIDE
from cxrflow.models.trainer import OPTIMISERS, Trainer

WARM_UP_STEPS, MOST_STEPS = 5, 10**9
STALE_SECONDS = 1.0
"""The driver reports how busy the GPU was over up to this long before it is asked."""


class PlainFilms(Dataset):
    def __init__(self, folder: Path, films: Films) -> None:
        self.films, self.read = films, PlainReader(folder, films.table)

    def __getitem__(self, index: int) -> tuple[Tensor, Tensor, Tensor]:
        pixels = self.read(index)
        rows, columns = pixels.any(1).nonzero(), pixels.any(0).nonzero()
        film = pixels[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1] / 255
        boxes = torch.zeros(1, 4)
        boxes[: self.films.box_counts[index]] = torch.from_numpy(self.films.boxes(index)) * (2 / SIDE) - 1
        labels = torch.from_numpy(self.films.labels(torch.tensor([index]).numpy())[0]).float()
        return F.interpolate(film[None, None], SIDE, mode="bilinear")[0], labels, boxes


class LoopRetina:
    def __init__(self, views: Tensor, patch: int) -> None:
        self.padded, self.patch = F.pad(views, (patch,) * 4), patch

    def __call__(self, locations: Tensor) -> Tensor:
        patch, half, glimpses = self.patch, self.patch // 2, []
        corners = ((locations.clamp(-1, 1) + 1) * SIDE / 2).round().int().tolist()
        for film, (x, y) in zip(self.padded, corners, strict=True):
            wide = film[:, y : y + 2 * patch, x : x + 2 * patch]
            glimpses.append(torch.cat([wide[:, half:-half, half:-half], F.avg_pool2d(wide, 2)]))
        return torch.stack(glimpses)


class PlainRamaf(Ramaf):
    retina = LoopRetina

    def encode(self, glimpses: Tensor) -> Tensor:
        for layer in (self.first, self.second):
            glimpses = F.max_pool2d(layer(glimpses).relu(), 2)
        return glimpses.flatten(1)


def plain_steps(name: str, recipe: Recipe, dataset: ShardDataset, hardware: Hardware) -> Iterator[None]:
    labels = len(dataset.films.label_names)
    network = PlainRamaf(recipe) if isinstance(recipe, RamafRecipe) else MODELS[name].build(recipe, labels)
    optimiser = OPTIMISERS[recipe.optimiser](network.to(hardware.device).parameters(), recipe.learning_rate)
    batches = TrainingBatches(dataset, recipe)
    loader = DataLoader(
        PlainFilms(dataset.store, dataset.films),
        batch_sampler=(batches.draw(step)[0] for step in count()),
        num_workers=hardware.workers,
        pin_memory=hardware.is_gpu,
    )
    for batch in loader:
        torch.stack(list(network.losses(*(part.to(hardware.device) for part in batch)).values())).sum().backward()
        optimiser.step()
        optimiser.zero_grad()
        yield


def steps_within(seconds: float, steps: Iterator, clock: Callable[[], float]) -> int:
    end = clock() + seconds
    return next(done for done, _ in enumerate(steps, 1) if clock() >= end)


def cpu_rate(steps: Iterator, seconds: float) -> tuple[float, None]:
    started = time.process_time()
    return steps_within(seconds, steps, time.process_time) / (time.process_time() - started), None


def gpu_rate_and_busy(steps: Iterator, seconds: float) -> tuple[float, float]:
    finished = Event()

    def watch() -> float:
        finished.wait(STALE_SECONDS)
        samples = [torch.cuda.utilization()]
        while not finished.wait(0.1):
            samples.append(torch.cuda.utilization())
        return statistics.mean(samples)

    torch.cuda.synchronize()
    with ThreadPoolExecutor(1) as pool:
        busy, started = pool.submit(watch), time.perf_counter()
        try:
            done = steps_within(seconds, steps, time.perf_counter)
            torch.cuda.synchronize()
            rate = done / (time.perf_counter() - started)
        finally:
            finished.set()
        return rate, busy.result()


def compare(name: str, dataset: ShardDataset, seconds: float, rounds: int) -> None:
    recipe = MODELS[name].recipe("paper")
    trainer = Trainer(MODELS[name].build(recipe, len(dataset.films.label_names)), recipe, dataset)
    hardware = trainer.hardware
    sides = {"cxrflow": trainer.run_steps(MOST_STEPS), "plain": plain_steps(name, recipe, dataset, hardware)}
    timed = gpu_rate_and_busy if hardware.is_gpu else cpu_rate
    for side in sides.values():
        list(islice(side, WARM_UP_STEPS))
    # In turns, so that whatever else the machine is doing slows both alike.
    turns = [[timed(side, seconds) for side in sides.values()] for _ in range(rounds)]
    rates = []
    for label, own in zip(sides, zip(*turns, strict=True), strict=True):
        rate, busy = sorted(own)[rounds // 2]
        rates.append(rate * recipe.batch_size)
        print(f"{name}, {label}: {rates[-1]:,.1f} films a second" + ("" if busy is None else f", GPU {busy:.0f}% busy"))
    print(f"{name}: {rates[0] / rates[1]:.2f} times as fast, on {hardware}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    gpu = torch.cuda.is_available()
    parser.add_argument("models", nargs="*", default=["conaf", "ramaf", "finegrained"] if gpu else ["ramaf"])
    parser.add_argument("--seconds", type=float, default=5, help="of each turn")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        table = write_store(Path(scratch), 1024)
        for name in options.models:
            dataset = ShardDataset(Path(scratch), Films(table, MODELS[name].tasks[0]))
            compare(name, dataset, options.seconds, options.rounds)


if __name__ == "__main__":
    main()
