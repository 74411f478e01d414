"""The interface that every family offers, so that no caller asks which one it holds.

Shapes in this package:  B sentences   R hypotheses (a multiple of B)   S source tokens
                         T target tokens   D width   H heads   L layers   V vocabulary
"""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Literal

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from dragoman.networks.cache import AllocatedCache

Attention = dict[str, Tensor]
"""Those of "encoder" [B, L, H, S, S], "decoder" [R, L, H, T, T] and "cross" [R, L, H, T, S] that exist."""


class Network(nn.Module, ABC):
    """Holds weights only. Caches and attention are passed in and returned, so threads can share it."""

    aligning_step: ClassVar[Literal["input", "output"]]
    """When attention is best on a target token's source: at the step that takes it in, or that writes it."""

    @abstractmethod
    def encode(self, source: Tensor, mask: Tensor, attention: bool = False) -> tuple[Any, Any]:
        """Read source ids [B, S], real where `mask`, into (memory, first state), each with B rows."""

    @abstractmethod
    def decode(
        self, tokens: Tensor, memory: Any, state: Any, attention: bool = False
    ) -> tuple[Tensor, Any, Attention]:
        """Continue from `state` through tokens [R, T], giving (features [R, T, D], state, attention).

        A whole target is training or forced decoding; one token is a step of the search. The
        hypotheses of one sentence are neighbouring rows, and share that sentence's row of `memory`.
        """

    @abstractmethod
    def output_layer(self) -> tuple[Tensor, Tensor | None]:
        """The weight [V, D] and bias [V] that turn features into logits."""

    def logits(self, features: Tensor) -> Tensor:
        return F.linear(features, *self.output_layer())

    def with_room(self, memory: Any, state: Any, rows: int, tokens: int) -> Any:
        """A first state, made ready for a search of at most so many hypotheses and target tokens."""
        return state


def select_rows(tree: Any, rows: Tensor) -> Any:
    """Tile, reorder or drop the rows of every tensor in a memory or a state."""
    if isinstance(tree, Tensor):
        return tree.index_select(0, rows)
    if isinstance(tree, AllocatedCache):
        return tree.selected(rows)
    if isinstance(tree, tuple):
        parts = [select_rows(part, rows) for part in tree]
        return tree._make(parts) if hasattr(tree, "_make") else tuple(parts)
    return tree


def pad(sequences: list[list[int]], device: torch.device | str = "cpu") -> tuple[Tensor, Tensor]:
    """Ids [B, S] filled up with zeros, and the mask that tells real tokens from filling."""
    longest = max(map(len, sequences))
    ids = torch.tensor([row + [0] * (longest - len(row)) for row in sequences], dtype=torch.long)
    mask = torch.arange(longest) < torch.tensor([len(row) for row in sequences])[:, None]
    return ids.to(device), mask.to(device)
