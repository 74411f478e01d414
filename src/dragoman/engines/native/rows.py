"""The rows of a batch, each a token of some sentence, and the slots of the cache that they read."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from dragoman.engines.native.kernels.attention import Lists


class Rows(NamedTuple):
    past: Lists
    """The slots of the target so far."""
    source: Lists
    named: Lists
    """The tokens that are never left off the shortlist."""

    @classmethod
    def none(cls) -> "Rows":
        return cls(*[lists_of([])] * 3)

    @property
    def size(self) -> int:
        return len(self.past.lengths)

    @property
    def longest(self) -> int:
        return max(lists.items.shape[1] for lists in self)

    def taken(self, rows: np.ndarray | slice) -> "Rows":
        return Rows(*(taken(lists, rows) for lists in self))

    def followed_by(self, others: "Rows") -> "Rows":
        return Rows(*map(_joined, self, others))

    def extended(self, slots: np.ndarray) -> "Rows":
        """With one more slot in each row's past."""
        items, lengths = _widened(self.past.items, self.past.items.shape[1] + 1), self.past.lengths
        items[np.arange(self.size), lengths] = slots
        return self._replace(past=Lists(items, lengths + 1))


def lists_of(lists: Sequence[Sequence[int]]) -> Lists:
    return laid_out(np.fromiter(chain(*lists), np.int32), list(map(len, lists)))


def laid_out(numbers: np.ndarray, lengths: Sequence[int]) -> Lists:
    """Cuts `numbers` into lists of these lengths."""
    lists = Lists(np.zeros((len(lengths), max(lengths, default=0)), np.int32), np.array(lengths, np.int32))
    lists.items[is_item(lists)] = numbers
    return lists


def taken(lists: Lists, rows: np.ndarray | slice) -> Lists:
    lengths = lists.lengths[rows]
    return Lists(lists.items[rows, : lengths.max(initial=0)], lengths)


def is_item(lists: Lists) -> np.ndarray:
    return np.arange(lists.items.shape[1]) < lists.lengths[:, None]


def _joined(first: Lists, second: Lists) -> Lists:
    width = max(first.items.shape[1], second.items.shape[1])
    items = np.concatenate([_widened(first.items, width), _widened(second.items, width)])
    return Lists(items, np.concatenate([first.lengths, second.lengths]))


def _widened(items: np.ndarray, width: int) -> np.ndarray:
    wider = np.zeros((len(items), width), np.int32)
    wider[:, : items.shape[1]] = items
    return wider
