"""The keys and values of every token that a thread is working on."""

import numpy as np

from dragoman.engines.native.kernels.attention import Lists
from dragoman.engines.native.packing import heads_of, in_blocks
from dragoman.engines.native.rows import is_item
from dragoman.engines.native.store import aligned_zeros
from dragoman.networks.config import TransformerConfig

_FIRST_SLOTS = 512
_SPARE = 1.25  # With less, free slots would have to be looked for too often.


class Cache:
    """Nobody gives a slot back. When none is free, all are that no row lists any longer."""

    def __init__(self, config: TransformerConfig) -> None:
        heads = heads_of(config)
        shape = config.decoder_layers, _FIRST_SLOTS, 2 * in_blocks(heads.count * heads.width)
        self.halves = aligned_zeros(shape, np.float16)
        """[layers, slots, keys and values]"""
        self._free = np.arange(_FIRST_SLOTS)

    def slots(self, count: int, in_use: list[Lists]) -> np.ndarray:
        if count > len(self._free):
            used = np.concatenate([lists.items[is_item(lists)] for lists in in_use])
            is_free = np.ones(self.halves.shape[1], bool)
            is_free[used] = False
            if (needed := int(_SPARE * (count + (~is_free).sum()))) > len(is_free):
                is_free = np.concatenate([is_free, np.ones(self._grow(needed) - len(is_free), bool)])
            self._free = is_free.nonzero()[0]
        slots, self._free = self._free[:count], self._free[count:]
        return slots

    def _grow(self, needed: int) -> int:
        old, (layers, slots, width) = self.halves, self.halves.shape
        self.halves = aligned_zeros((layers, max(needed, slots * 3 // 2), width), np.float16)
        self.halves[:, :slots] = old
        return self.halves.shape[1]
