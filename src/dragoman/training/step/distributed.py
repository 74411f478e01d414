"""Training as one of several processes, which `torchrun` starts. One process is the plain case of it."""

import gc
import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from importlib import import_module
from typing import Any, TypeVar

import torch
from torch import Tensor, distributed, nn

from dragoman.errors import DragomanError

Result = TypeVar("Result")
_LONGEST_WAIT = timedelta(hours=12)  # The others wait while the first rank prepares a corpus of any size.


@dataclass(frozen=True)
class Ranks:
    device: torch.device
    rank: int = 0
    count: int = 1

    @property
    def is_first(self) -> bool:
        """The first rank alone writes and prints."""
        return self.rank == 0

    def from_first(self, work: Callable[[], Result]) -> Result:
        """Do `work` on the first rank, and give every rank its result or its refusal."""
        if self.count == 1:
            return work()
        outcome: list[Any] = [None]
        if self.is_first:
            try:
                outcome = [work()]
            except DragomanError as refusal:
                outcome = [refusal]
        distributed.broadcast_object_list(outcome)
        if isinstance(outcome[0], DragomanError):
            raise outcome[0]
        return outcome[0]

    def gathered(self, part: Result) -> list[Result]:
        """Every rank's part, on every rank."""
        parts = [part] * self.count
        if self.count > 1:
            distributed.all_gather_object(parts, part)
        return parts

    def total(self, value: Tensor) -> Tensor:
        if self.count > 1:
            distributed.all_reduce(value)
        return value

    def greatest(self, *values: float) -> list[float]:
        """The hosts agree on these by themselves, with no wait for their GPUs."""
        if self.count == 1:
            return list(values)
        tensor = torch.tensor(values, dtype=torch.float64)
        distributed.all_reduce(tensor, distributed.ReduceOp.MAX)
        return tensor.tolist()

    def together(self, module: nn.Module) -> nn.Module:
        """The module, with its gradients averaged over the ranks in each backward pass."""
        if self.count == 1:
            return module
        with warnings.catch_warnings():  # Older releases of PyTorch lack the option's new name.
            warnings.filterwarnings("ignore", "`broadcast_buffers` is deprecated")
            return nn.parallel.DistributedDataParallel(
                module, broadcast_buffers=False, gradient_as_bucket_view=True
            )


def ranks_on_this_host() -> int:
    return int(os.environ.get("LOCAL_WORLD_SIZE", 1))


@contextmanager
def joined(device: torch.device) -> Iterator[Ranks]:
    """Nothing may hold the ranks' group afterwards: its threads abort a process that exits under them."""
    if int(os.environ.get("WORLD_SIZE", 1)) == 1 or "RANK" not in os.environ:
        yield Ranks(device)
        return
    if device.type == "cuda":
        device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
        torch.cuda.set_device(device)
    else:
        device = torch.device("cpu")  # Ranks cannot share MPS.
    import_module("torch.distributed.nn")  # Imported later, it would keep the group as a default argument.
    distributed.init_process_group(
        "cpu:gloo,cuda:nccl" if device.type == "cuda" else "gloo", timeout=_LONGEST_WAIT
    )
    try:
        yield Ranks(device, distributed.get_rank(), distributed.get_world_size())
    finally:
        gc.collect()  # The network's wrapper holds the group too, from a cycle of references.
        distributed.destroy_process_group()
