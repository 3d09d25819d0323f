"""The one training loop, for every model, on any number of processes."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel
from torch.utils.data import DataLoader

from .errors import TrainingError
from .hardware import Hardware, compiler_errors_explained, gathered, memory_errors_explained, processes, rank
from .inference import pixel_batches, predict
from .loader import Batch, ShardDataset
from .metrics import Metrics, selection_scores
from .networks.base import Losses, Network
from .recipe import Recipe
from .sampling import TrainingBatches
from .sufficiency import scored_labels
from .transplants import transplanted
from .views import Viewer, boxes_to_view

OPTIMISERS: dict[str, Callable[..., torch.optim.Optimizer]] = {
    "adadelta": torch.optim.Adadelta,
    "adam": torch.optim.Adam,
    "adamw": torch.optim.AdamW,
    "nadam": torch.optim.NAdam,
}
_WARM_UP_SHARE = 0.05
_PRETRAINING_RATE = 3e-3
_STEPS_BETWEEN_CHECKS = 20
"""Reading a loss makes the CPU wait for the GPU."""


class Observer:
    """Is told of progress. This one does nothing with it."""

    def stepped(self, step: int, steps: int) -> None: ...
    def validated(self, epoch: int, metrics: Metrics) -> None: ...


@dataclass
class Progress:
    step: int = 0
    best_epoch: int = 0
    best_score: float = -math.inf
    best_weights: dict[str, Tensor] = field(default_factory=dict)
    loss_sums: dict[str, Tensor] = field(default_factory=dict)
    """Since the epoch began."""


class Objective(nn.Module):
    """From a batch of bytes to its losses, in one module, so that all of it is compiled and distributed."""

    def __init__(self, network: Network, viewer: Viewer, hardware: Hardware) -> None:
        super().__init__()
        self.network, self.viewer, self.hardware = network, viewer, hardware

    def forward(self, batch: Batch) -> Losses:
        views, frames = self.viewer.resampled(batch["pixels"], batch["sided"])
        boxes = boxes_to_view(batch["boxes"], frames)
        if share := self.viewer.recipe.transplant:
            views = transplanted(views, boxes, share)
        views = self.viewer.normalised(views)
        with self.hardware.autocast():
            return self.network.losses(views, batch["labels"], boxes)


class Trainer:
    def __init__(self, network: Network, recipe: Recipe, films: ShardDataset, checkpoint: Path | None = None) -> None:
        """Goes on from `checkpoint` if it exists."""
        self.recipe, self.checkpoint, self.films = recipe, checkpoint, films
        self.hardware = hardware = Hardware.of(recipe)
        if hardware.is_gpu:
            torch.cuda.set_device(hardware.device)
            torch.backends.cudnn.benchmark = True
        self.network = hardware.placed(network)
        self.viewer = Viewer(recipe).to(hardware.device)
        self.batches = TrainingBatches(films, recipe, rank(), processes())
        self.epoch_steps = recipe.epoch_steps(len(films), processes())
        self.steps = recipe.epochs * self.epoch_steps
        self.optimiser = _optimiser(network, recipe)
        self.scaler = torch.GradScaler(hardware.device.type, enabled=hardware.dtype == torch.float16)
        self.progress = Progress()
        if checkpoint and checkpoint.exists():
            self._restore(checkpoint)

    def fit(self, validation: ShardDataset, observer: Observer) -> Progress:
        """Leaves the best epoch's weights in the network."""
        progress, saved_at = self.progress, time.monotonic()
        with compiler_errors_explained(), memory_errors_explained(self.recipe):
            if not progress.step:
                self.pretrain()
            for step in self.run_steps(self.steps):
                epoch, into_epoch = divmod(step, self.epoch_steps)
                if not into_epoch:
                    observer.validated(epoch, self._end_epoch(epoch, validation))
                if time.monotonic() - saved_at >= self.recipe.checkpoint_seconds or not into_epoch:
                    self._save()
                    saved_at = time.monotonic()
                observer.stepped(step, self.steps)
        self.network.load_state_dict(progress.best_weights)
        return progress

    def pretrain(self) -> None:
        optimiser = torch.optim.Adam(self.network.parameters(), _PRETRAINING_RATE)
        self.viewer.train()
        for step, batch in enumerate(self._load(range(self.recipe.pretrain_steps))):
            self._seed(step)
            views, _ = self.viewer(batch["pixels"], batch["sided"])
            _total(self.network.pretraining_losses(views)).backward()
            optimiser.step()
            optimiser.zero_grad()

    def run_steps(self, until: int) -> Iterator[int]:
        """Yields the number of steps done, after each."""
        objective, progress = self._objective(), self.progress
        for batch in self._load(range(progress.step, until)):
            self._seed(progress.step)
            if not self.network.training or not self.viewer.training:
                objective.train()
            losses = objective(batch)
            self._descend(_total(losses))
            for name, loss in losses.items():
                progress.loss_sums[name] = progress.loss_sums.get(name, 0) + loss.detach()
            progress.step += 1
            if progress.step % _STEPS_BETWEEN_CHECKS == 0:
                self._refuse_nan()
            yield progress.step

    def _objective(self) -> Any:
        objective: Any = Objective(self.network, self.viewer, self.hardware).train()
        if processes() > 1:
            objective = DistributedDataParallel(objective, gradient_as_bucket_view=True)
        if self.hardware.compile:
            # All networks share `Objective.forward`, and PyTorch stops compiling a function after eight versions.
            torch.compiler.reset()
            # CUDA graphs matter most to RAMAF, whose many small kernels cost more to launch than to run.
            graphs = self.hardware.is_gpu and processes() == 1
            objective = torch.compile(objective, mode="reduce-overhead" if graphs else None, dynamic=False)
        return objective

    def _load(self, steps: range) -> Iterator[Any]:
        hardware = self.hardware
        workers = hardware.workers if steps else 0
        for batch in DataLoader(self.batches, None, sampler=steps, num_workers=workers, pin_memory=hardware.is_gpu):
            yield {name: values.to(hardware.device, non_blocking=True) for name, values in batch.items()}

    def _seed(self, step: int) -> None:
        """Each step has its own seed, so a checkpoint needs no generator's state."""
        seed = int(np.random.SeedSequence([self.recipe.seed, step, rank()]).generate_state(1)[0])
        torch.default_generator.manual_seed(seed)
        if self.hardware.is_gpu:
            torch.cuda.manual_seed(seed)

    def _descend(self, loss: Tensor) -> None:
        rate = self.recipe.learning_rate * rate_factor(self.recipe.schedule, self.progress.step, self.steps)
        for group in self.optimiser.param_groups:
            group["lr"] = rate * group["share"]
        self.scaler.scale(loss).backward()
        if self.recipe.max_gradient_norm:
            self.scaler.unscale_(self.optimiser)
            nn.utils.clip_grad_norm_(self.network.parameters(), self.recipe.max_gradient_norm)
        self.scaler.step(self.optimiser)
        self.scaler.update()
        self.optimiser.zero_grad()

    def _refuse_nan(self, *others: np.ndarray) -> None:
        sums = [float(loss) for loss in self.progress.loss_sums.values()]
        if not all(np.isfinite(values).all() for values in (sums, *others)):
            raise TrainingError(
                f"The loss or the scores became NaN or infinite by step {self.progress.step}. "
                f"Try --set learning_rate={self.recipe.learning_rate / 10:g}, or --set precision=float32."
            )

    def _end_epoch(self, epoch: int, validation: ShardDataset) -> Metrics:
        progress, recipe = self.progress, self.recipe
        films = np.sort(np.random.default_rng(0).permutation(len(validation))[: recipe.max_validation_films])
        batches = pixel_batches(
            validation, recipe.batch_size, self.hardware, np.array_split(films, processes())[rank()]
        )
        own = predict(self.network, self.viewer, batches, self.hardware, exact=False).logits
        logits = np.concatenate([part for part in gathered(own) if len(part)])
        self._refuse_nan(logits)
        truth = validation.films.labels(films)
        scored = scored_labels(truth, self.films.films.label_counts(), recipe.min_label_films)
        scores = selection_scores(truth, logits, scored)
        # The later epoch wins a tie, and so the last one wins if the validation films cannot be scored.
        if (score := scores.get(recipe.select_by, 0.0)) >= progress.best_score - recipe.select_margin:
            progress.best_score, progress.best_epoch = max(score, progress.best_score), epoch
            progress.best_weights = {
                name: value.to("cpu", copy=True) for name, value in self.network.state_dict().items()
            }
        losses = {f"train_{name}_loss": float(total) / self.epoch_steps for name, total in progress.loss_sums.items()}
        progress.loss_sums = {}
        return {"train_loss": sum(losses.values())} | losses | {f"epoch_validation_{k}": v for k, v in scores.items()}

    def _stateful(self) -> dict[str, Any]:
        return {"network": self.network, "optimiser": self.optimiser, "scaler": self.scaler}

    def _save(self) -> None:
        if self.checkpoint and rank() == 0:
            self._refuse_nan()
            state = {name: part.state_dict() for name, part in self._stateful().items()}
            partial = self.checkpoint.with_suffix(".partial")
            torch.save(state | {"progress": vars(self.progress)}, partial)
            partial.replace(self.checkpoint)

    def _restore(self, checkpoint: Path) -> None:
        state = torch.load(checkpoint, "cpu", weights_only=True)
        for name, part in self._stateful().items():
            part.load_state_dict(state[name])
        self.progress = Progress(**state["progress"])


def rate_factor(schedule: str, step: int, steps: int) -> float:
    if schedule == "constant":
        return 1.0
    return min((step + 1) / math.ceil(_WARM_UP_SHARE * steps), 1) * (1 + math.cos(math.pi * step / steps)) / 2


def _total(losses: Losses) -> Tensor:
    return torch.stack(list(losses.values())).sum()


def _optimiser(network: Network, recipe: Recipe) -> torch.optim.Optimizer:
    """Biases and normalisation do not decay, and pretrained backbones have their own share of the rate."""
    groups: dict[tuple[float, float], list[nn.Parameter]] = {}
    for name, weights in network.named_parameters():
        share = getattr(recipe, "backbone_rate", 1.0) if name.startswith("backbones.") else 1.0
        if weights.requires_grad:
            groups.setdefault((share, recipe.weight_decay * (weights.ndim > 1)), []).append(weights)
    options = {"fused": True} if recipe.optimiser in ("adam", "adamw") else {}
    return OPTIMISERS[recipe.optimiser](
        [{"params": members, "share": share, "weight_decay": decay} for (share, decay), members in groups.items()],
        recipe.learning_rate,
        **options,
    )
