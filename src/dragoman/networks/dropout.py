"""Dropout, made cheap on a CPU."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import torch
from torch import Tensor, nn
from torch.nn import functional as F

_generator: ContextVar[torch.Generator | None] = ContextVar("generator", default=None)


class Dropout(nn.Module):
    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or self.rate == 0:
            return x
        return byte_dropout(x, self.rate) if x.is_cpu else F.dropout(x, self.rate)


def byte_dropout(x: Tensor, rate: float) -> Tensor:
    """One random byte decides each element, where PyTorch draws a whole number for it.

    The rate is therefore rounded to a multiple of 1/256.
    """
    threshold = round(256 * rate)
    words = torch.empty((x.numel() + 7) // 8, dtype=torch.int64).random_(
        -(2**63), None, generator=_generator.get()
    )
    kept = words.view(torch.uint8)[: x.numel()].view(x.shape).ge_(threshold)
    return x * kept.to(x.dtype).mul_(256 / (256 - threshold))


@contextmanager
def seeded_dropout(seed: int) -> Iterator[None]:
    """This thread draws its own numbers, so that they do not depend on when other threads draw theirs."""
    token = _generator.set(torch.Generator().manual_seed(seed))
    try:
        yield
    finally:
        _generator.reset(token)
