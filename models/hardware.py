"""The device, its precision, and the processes that `torchrun` started."""

import gc
import importlib
import os
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, TypeVar

import torch
from torch import distributed

from .errors import TrainingError
from .networks.base import Network
from .recipe import Recipe

T = TypeVar("T")

_MOST_WORKERS = 4
_PATIENCE = timedelta(hours=1)


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype
    compile: bool
    workers: int

    @classmethod
    def of(cls, recipe: Recipe) -> "Hardware":
        if recipe.device == "cuda" and not torch.cuda.is_available():
            raise TrainingError("PyTorch finds no CUDA device. Check the driver, or leave `device` at auto.")
        gpu = recipe.device != "cpu" and torch.cuda.is_available()
        return cls(
            device=torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0))) if gpu else torch.device("cpu"),
            dtype=_fastest_dtype(gpu) if recipe.precision == "auto" else getattr(torch, recipe.precision),
            compile=gpu if recipe.compile is None else recipe.compile,
            workers=gpu * min(_MOST_WORKERS, os.cpu_count() or 1) if recipe.workers is None else recipe.workers,
        )

    @property
    def is_gpu(self) -> bool:
        return self.device.type == "cuda"

    def placed(self, network: Network) -> Network:
        """Channels last, in prediction too: it is faster, and another layout would round differently."""
        return network.to(self.device, memory_format=torch.channels_last)  # pyright: ignore[reportCallIssue]

    def autocast(self) -> AbstractContextManager:
        return torch.autocast(self.device.type, self.dtype, enabled=self.dtype != torch.float32)

    @staticmethod
    def full_precision() -> AbstractContextManager:
        """By default, cuDNN rounds the inputs of a float32 convolution to 11 bits."""
        return torch.backends.cudnn.flags(enabled=True, allow_tf32=False)

    def __str__(self) -> str:
        name = torch.cuda.get_device_name(self.device) if self.is_gpu else "the CPU"
        return f"{name} in {str(self.dtype).removeprefix('torch.')}"


def default_preset() -> str:
    return "tuned" if torch.cuda.is_available() else "small"


def _fastest_dtype(gpu: bool) -> torch.dtype:
    """Emulated bfloat16 is many times slower than float32, so the hardware is asked."""
    if gpu:
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    native = torch.cpu._is_avx512_bf16_supported() and torch.backends.mkldnn.is_available()
    return torch.bfloat16 if native else torch.float32


@contextmanager
def memory_errors_explained(recipe: Recipe) -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        # The compiler and CUDA's libraries report it under types of their own.
        if not isinstance(error, MemoryError) and not re.search("allocate memory|out of memory", str(error)):
            raise
        raise TrainingError(
            f"Out of memory with batches of {recipe.batch_size} films. "
            f"Try --set batch_size={max(recipe.batch_size // 2, 2)}, or --preset small."
        ) from None


@contextmanager
def compiler_errors_explained() -> Iterator[None]:
    try:
        yield
    except torch._dynamo.exc.TorchDynamoException as error:  # pyright: ignore[reportAttributeAccessIssue]
        raise TrainingError(
            f"PyTorch could not compile the network: {str(error).strip().splitlines()[0]}\n"
            "It needs C and C++ compilers, and a GPU that Triton supports. --set compile=false trains without it."
        ) from None


@contextmanager
def process_group() -> Iterator[None]:
    """Joins the other processes of a `torchrun`, if there are any.

    Nothing may refer to the group afterwards: its threads would run on, and can abort the process as Python exits.
    """
    if int(os.environ.get("WORLD_SIZE", 1)) == 1 or distributed.is_initialized():
        yield
        return
    # DDP imports this later, when its default arguments would keep hold of the group.
    importlib.import_module("torch.distributed.nn.functional")
    distributed.init_process_group("cpu:gloo,cuda:nccl" if torch.cuda.is_available() else "gloo", timeout=_PATIENCE)
    try:
        yield
    finally:
        gc.collect()
        distributed.destroy_process_group()


def rank() -> int:
    return distributed.get_rank() if distributed.is_initialized() else 0


def processes() -> int:
    return distributed.get_world_size() if distributed.is_initialized() else 1


def gathered(value: T) -> list[T]:
    """Every process's value, by rank."""
    values: list[Any] = [value] * processes()
    if processes() > 1:
        distributed.all_gather_object(values, value)
    return values
