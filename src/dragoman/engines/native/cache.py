"""The keys and values of every token that a thread is working on."""

import math

import numpy as np

from dragoman.engines.native.packing import heads_of, in_blocks
from dragoman.engines.native.rows import Rows
from dragoman.engines.native.workspace import spaced
from dragoman.networks.config import TransformerConfig

_RESERVED_HALVES = 2**26  # Only addresses: a slot takes memory when it is first written.
_FIRST_SLOTS = 512
_SPARE = 1.125  # With less, free slots would have to be looked for too often.


def slot_shape(config: TransformerConfig) -> tuple[int, int]:
    """The layers, and the halves that a token has in each."""
    heads = heads_of(config)
    return config.decoder_layers, 2 * in_blocks(heads.count * heads.width)


class Cache:
    """Nobody gives a slot back. When none is free, all are that no row lists any longer."""

    def __init__(self, config: TransformerConfig) -> None:
        self._shape = slot_shape(config)
        self.halves = self._reserved(_RESERVED_HALVES // math.prod(self._shape))
        """[layers, slots, keys and values]"""
        self._opened, self._free = 0, np.arange(0)

    def slots(self, count: int, *in_use: Rows) -> np.ndarray:
        if count > len(self._free):
            is_free = np.ones(self._opened, bool)
            for rows in in_use:
                is_free[rows.slots()] = False
            self._open(max(_FIRST_SLOTS, int(_SPARE * (count + self._opened - is_free.sum()))))
            self._free = np.append(is_free.nonzero()[0], np.arange(len(is_free), self._opened))
        slots, self._free = self._free[:count], self._free[count:]
        return slots

    def _open(self, count: int) -> None:
        """Takes the first `count` slots into use."""
        if count > self.halves.shape[1]:
            old, self.halves = self.halves, self._reserved(2 * count)
            self.halves[:, : self._opened] = old[:, : self._opened]
        self._opened = max(self._opened, count)

    def _reserved(self, slots: int) -> np.ndarray:
        """A slot's layers lie together, so that the slots in use are one stretch of memory."""
        return spaced(slots, math.prod(self._shape), np.float16).reshape(slots, *self._shape).swapaxes(0, 1)
