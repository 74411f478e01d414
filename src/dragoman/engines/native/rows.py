"""The rows of a batch, each a token of some sentence, and the slots of the cache that they read."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dragoman.engines.request import Ids

PAST, SOURCE, NAMED = range(3)
"""A row's three lists: the slots of its target so far, those of its source, and the tokens that are never
left off the shortlist."""


class Rows(NamedTuple):
    """The lists lie in one array, so that a step of the search reorders them all with one call."""

    items: np.ndarray  # [3, rows, at least the longest]
    lengths: np.ndarray  # [3, rows]

    @classmethod
    def of(cls, rows: Sequence[tuple[Ids, Ids, Ids]]) -> "Rows":
        lengths = np.array([list(map(len, row)) for row in rows], np.int32).reshape(-1, 3).T
        items = np.zeros((3, len(rows), lengths.max(initial=0)), np.int32)
        for number, row in enumerate(rows):
            for kind, numbers in enumerate(row):
                items[kind, number, : len(numbers)] = numbers
        return cls(items, lengths)

    @property
    def size(self) -> int:
        return self.items.shape[1]

    @property
    def width(self) -> int:
        return self.items.shape[2]

    def taken(self, rows: np.ndarray | Ids | slice) -> "Rows":
        return Rows(self.items[:, rows], self.lengths[:, rows])

    def followed_by(self, others: "Rows") -> "Rows":
        lengths = np.concatenate([self.lengths, others.lengths], axis=1)
        return Rows(np.concatenate([one._at_width(lengths.max()) for one in (self, others)], axis=1), lengths)

    def with_pasts(self, pasts: Sequence[Ids]) -> "Rows":
        """For rows that have none yet."""
        new = Rows.of([(past, [], []) for past in pasts])
        width = max(self.width, new.width)
        return Rows(self._at_width(width) + new._at_width(width), self.lengths + new.lengths)

    def extended(self, kind: int, numbers: np.ndarray) -> "Rows":
        """With one more number in each row's list of this kind."""
        lengths = self.lengths.copy()
        lengths[kind] += 1
        items = self._at_width(lengths.max())
        items[kind, np.arange(self.size), self.lengths[kind]] = numbers
        return Rows(items, lengths)

    def slots(self) -> np.ndarray:
        """All that the rows read."""
        return self.items[:NAMED][np.arange(self.width) < self.lengths[:NAMED, :, None]]

    def _at_width(self, width: int) -> np.ndarray:
        items = np.zeros((3, self.size, width), np.int32)
        items[:, :, : self.width] = self.items[:, :, :width]
        return items
