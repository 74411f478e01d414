"""Which units of a corpus (words or subwords) translate each other, judged by co-occurrence alone.

This is IBM Model 1 with a pull toward the diagonal, in both directions at once and trained to agree
(Liang et al. 2006). It needs no network and no gold links, so it can judge a network's heads, or teach one.
Shapes: B pairs, S source units, T target units.
"""

from collections.abc import Callable, Sequence
from copy import copy
from typing import Any, NamedTuple

import numpy as np

# These were tuned on the gold links of the Hansards trial set.
_ITERATIONS = 4
_DIAGONAL_PULL = 3.0  # A link between opposite ends of a pair starts e³ times less likely than a level one.
_UNLINKED = 1e-3  # What a unit's candidates must outweigh for it to be linked at all.
_RUN_PULL = 20.0  # How much likelier a link is for a sure one diagonally beside it.
_MOST_SLOTS = 1 << 24  # 64 MB of counts.


class Padded(NamedTuple):
    """Pairs as numbered units, with masks that are true where a unit is real."""

    source: np.ndarray  # [B, S]
    source_mask: np.ndarray
    target: np.ndarray  # [B, T]
    target_mask: np.ndarray


class Lexicon:
    _xp: Any = np

    def __init__(self, corpus: Sequence[Padded], units: int) -> None:
        """Expectation-maximisation: links from the counts, then counts from the links."""
        # Pairs of units share slots by a hash, which bounds memory. Few pairs carry any weight, so few clash.
        self._slots = (
            min(_MOST_SLOTS, 2 * sum(part.source.size * part.target.shape[1] for part in corpus)) | 1
        )
        self._counts = np.ones(self._slots, np.float32)
        self._source_counts = self._target_counts = np.ones(units, np.float32)
        for _ in range(_ITERATIONS):
            counts = np.zeros(self._slots, np.float32)
            source_counts, target_counts = np.ones(units, np.float32), np.ones(units, np.float32)
            for part in corpus:
                slots = self._slots_of(part)
                links = _agreed(*self._scores(part, slots))
                np.add.at(counts, slots.ravel(), links.ravel())
                np.add.at(source_counts, part.source, links.sum(1))
                np.add.at(target_counts, part.target, links.sum(2))
            self._counts, self._source_counts, self._target_counts = counts, source_counts, target_counts

    def moved(self, library: Any, convert: Callable[[np.ndarray], Any]) -> "Lexicon":
        """The same for the arrays of another library, such as PyTorch's on a GPU."""
        other = copy(self)
        other._xp = library
        other._counts, other._source_counts, other._target_counts = map(
            convert, (self._counts, self._source_counts, self._target_counts)
        )
        return other

    def links(self, pairs: Padded) -> Any:
        """The probability of each link, [B, T, S]."""
        forward, backward = self._scores(pairs, self._slots_of(pairs))
        first, beside = _agreed(forward, backward), self._xp.zeros_like(forward)
        beside[:, 1:, 1:] += first[:, :-1, :-1]
        beside[:, :-1, :-1] += first[:, 1:, 1:]
        in_run = 1 + _RUN_PULL * beside  # Settles which "the" is meant.
        return _agreed(forward * in_run, backward * in_run)

    def _slots_of(self, pairs: Padded) -> np.ndarray:
        return (pairs.source[:, None, :] * 2654435761 + pairs.target[:, :, None]) % self._slots

    def _scores(self, pairs: Padded, slots: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """t(target | source) and t(source | target), each times the prior of the link's place."""
        across, down = (
            self._xp.asarray((mask.cumsum(1) - 0.5) / mask.sum(1, keepdims=True), dtype=self._xp.float32)
            for mask in (pairs.source_mask, pairs.target_mask)
        )
        together = self._counts[slots] * self._xp.exp(
            -_DIAGONAL_PULL * abs(across[:, None, :] - down[:, :, None])
        )
        together *= pairs.source_mask[:, None, :] & pairs.target_mask[:, :, None]
        sources, targets = self._source_counts[pairs.source], self._target_counts[pairs.target]
        return together / sources[:, None, :], together / targets[:, :, None]


def _agreed(forward: np.ndarray, backward: np.ndarray) -> np.ndarray:
    """The chance that the target unit picks the source unit, and the source unit picks it back."""
    return (
        forward
        / (forward.sum(2, keepdims=True) + _UNLINKED)
        * backward
        / (backward.sum(1, keepdims=True) + _UNLINKED)
    )


def padded(pairs: Sequence[Sequence[Sequence[int]]]) -> Padded:
    arrays = []
    for side in (0, 1):
        lengths = np.array([len(pair[side]) for pair in pairs])
        mask = np.arange(lengths.max()) < lengths[:, None]
        units = np.zeros(mask.shape, np.int64)
        units[mask] = [unit for pair in pairs for unit in pair[side]]
        arrays += [units, mask]
    return Padded(*arrays)
