"""The arrays that one thread's kernels read and write. Tapes hold their addresses, so they never move."""

from typing import NamedTuple

import numpy as np

from dragoman.engines.native.compiler.language import LANES
from dragoman.engines.native.kernels.attention import Lists, Shown
from dragoman.engines.native.kernels.inputs import Rounded
from dragoman.engines.native.kernels.vocabulary import Best
from dragoman.engines.native.packing import PackedWeights, heads_of, in_blocks
from dragoman.engines.native.rounding import BLOCK, padded
from dragoman.engines.native.rows import Rows
from dragoman.engines.native.store import aligned_zeros
from dragoman.models.config import MAX_BEAM


class Room(NamedTuple):
    rows: int
    """Of one pass through the layers."""
    predictions: int
    """The rows of one pass through the output layer."""
    longest: int
    """Of the lists that a row has."""


class Workspace:
    def __init__(
        self, weights: PackedWeights, room: Room, cache: np.ndarray, shown: dict[str, np.ndarray]
    ) -> None:
        """`shown` has, for each sublayer whose attention is wanted, the shares of its heads."""
        config, (rows, predictions, longest) = weights.config, room
        heads, vocabulary = heads_of(config), len(weights.arrays["output.bias"])
        self.room, self.cache = room, cache
        self._floats: dict[tuple[int, str], np.ndarray] = {}
        self._bytes: dict[int, Rounded] = {}

        self.tokens, self.positions = np.zeros((2, rows), np.int32)
        self.rows = Rows(np.zeros((3, rows, longest), np.int32), np.zeros((3, rows), np.int32))
        self.past, self.source, self.named = map(Lists, *self.rows)
        self.x, self.balanced = (self.floats_for(in_blocks(config.width), use) for use in ("x", "balanced"))
        self.mixed = self.floats_for(in_blocks(heads.count * heads.width), "mixed")
        self.scores = aligned_zeros((longest, heads.count + -heads.count % LANES), np.float32)
        self.shown = {
            name: Shown(padded(shares, 1, LANES), np.zeros((rows, len(shares), longest), np.float32))
            for name, shares in shown.items()
        }
        self.logits = spaced(predictions, vocabulary, np.float32)
        self.chosen = np.zeros(vocabulary + longest, np.int32)
        shape = (predictions, MAX_BEAM + 2)
        self.best = Best(
            np.zeros(shape, np.int32),
            np.zeros(shape, np.float32),
            np.zeros(predictions, np.float32),
            np.ones(1, np.int32),
        )

    def floats_for(self, width: int, use: str) -> np.ndarray:
        """Every layer gets the same array for the same use."""
        if (width, use) not in self._floats:
            self._floats[width, use] = spaced(self.room.rows, width, np.float32)
        return self._floats[width, use]

    def bytes_for(self, width: int) -> Rounded:
        if width not in self._bytes:
            steps = np.zeros(self.room.rows, np.float32)
            self._bytes[width] = Rounded(spaced(self.room.rows, width, np.int8), steps)
        return self._bytes[width]


def spaced(rows: int, width: int, dtype: type) -> np.ndarray:
    """Rows that lay a power of two apart would compete for the same few places in the processor's cache."""
    return aligned_zeros((rows, width + BLOCK // np.dtype(dtype).itemsize), dtype)[:, :width]
