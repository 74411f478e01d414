"""Giving each core a part of a batch, where PyTorch would share every operation among them all.

A small network's operations are too short to share well: the cores wait for each other hundreds of times in
a step. In lanes they wait twice, for the gradients and for the update.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import torch

from dragoman.networks.network import Network
from dragoman.networks.transformer import Transformer

Part = TypeVar("Part")
Result = TypeVar("Result")

_LEAST_LANE_TOKENS = 1000
# Each lane has gradients of its own. In a large network they cost more than the waiting does.
_MOST_PARAMETERS_PER_TOKEN = 10_000


def lane_count(network: Network, batch_tokens: int, threads: int) -> int:
    """A recurrent network spends too much of its time in Python, which runs in one thread at a time."""
    if not isinstance(network, Transformer):
        return 1
    parameters = sum(weight.numel() for weight in network.parameters())
    most = batch_tokens / max(_LEAST_LANE_TOKENS, parameters / _MOST_PARAMETERS_PER_TOKEN)
    return max(count for count in range(1, threads + 1) if threads % count == 0 and count <= max(1, most))


class Lanes:
    def __init__(self, count: int = 1) -> None:
        self.count = count
        self._pool: ThreadPoolExecutor | None = None

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Meanwhile the lanes have PyTorch's threads. Outside, their work is done in turn."""
        if self.count == 1:
            yield
            return
        threads = torch.get_num_threads()
        self._pool = ThreadPoolExecutor(self.count, "lane", _set_up, (max(1, threads // self.count),))
        torch.set_num_threads(max(1, threads // self.count))  # Idle threads would spin on the lanes' cores.
        try:
            yield
        finally:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None
            torch.set_num_threads(threads)

    def map(self, work: Callable[[Part], Result], parts: Iterable[Part]) -> Iterator[Result]:
        """The results in the order of the parts, so that sums over them do not depend on timing."""
        return self._pool.map(work, parts) if self._pool else map(work, parts)


def _set_up(threads: int) -> None:
    """Both settings belong to a thread."""
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
