"""A decoder's keys and values in memory that is allocated once for a whole search.

Plain `KeysValues` are copied into a longer tensor at every step, and again when the beam is reordered.
A CPU does that as fast, so this is for GPUs.
"""

from typing import Self

import torch
from torch import Tensor

from dragoman.networks.attention import KeysValues

GAINS_NOTHING_ON = {"cpu"}


class AllocatedCache(KeysValues):
    """A view of the part of a block that is in use. Extending or selecting it spoils the earlier views."""

    block: Tensor  # [2, most rows, H, most tokens, head width]
    spare: Tensor

    @classmethod
    def empty(cls, like: KeysValues, most_rows: int, most_tokens: int) -> Self:
        rows, heads, _, width = like.keys.shape
        block, spare = like.keys.new_empty(2, 2, most_rows, heads, most_tokens, width)
        return cls._viewing(block, spare, rows, 0)

    def extended(self, new: KeysValues) -> Self:
        rows, _, past, _ = self.keys.shape
        longer = self._viewing(self.block, self.spare, rows, past + new.keys.size(2))
        longer.keys[:, :, past:], longer.values[:, :, past:] = new
        return longer

    def selected(self, rows: Tensor) -> Self:
        chosen = self._viewing(self.spare, self.block, len(rows), self.keys.size(2))
        for old, new in zip(self, chosen, strict=True):
            torch.index_select(old, 0, rows, out=new)
        return chosen

    @classmethod
    def _viewing(cls, block: Tensor, spare: Tensor, rows: int, tokens: int) -> Self:
        cache = cls(*block[:, :rows, :, :tokens])
        cache.block, cache.spare = block, spare
        return cache
