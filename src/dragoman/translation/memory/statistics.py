"""What a memory teaches by mere counting: which words follow each other, and which translate each other."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from dragoman.alignment.cooccurrence import Lexicon, Padded, padded
from dragoman.translation.memory.words import ID_BITS, Word, stem_id

ORDER = 4  # The longest run of words that is counted.
_MIXER = 1_000_003
_SLOTS_PER_WORD, _MOST_SLOTS = 24, 1 << 26  # So that nine slots in ten stay empty.
_STEPS = 12  # A count is kept in one byte, as this many times its logarithm.

FEWEST_PAIRS = 3000  # With fewer, the model's attention gives better links than counting does.
_MOST_CELLS = 40_000_000  # Pairs of words to learn from. It bounds the time of a first opening.
_BATCH, _LONGEST_LEARNT = 256, 60
_SURE = 0.3  # The probability at which a link is taken.
_SAME_SPELLING = 5.0  # A word is linked to its own spelling, the more strongly the less often it was seen.


class Sides(NamedTuple):
    """The ids of all the words, with a 0 after each sentence, and where each sentence starts."""

    source: np.ndarray
    source_starts: np.ndarray
    target: np.ndarray
    target_starts: np.ndarray


class Phrasing:
    """How often each run of up to four words stands in the translations. Runs share slots by a hash."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._table, self._size = arrays["phrasing"].data, len(arrays["phrasing"])
        self._pairs = arrays["word-pairs"].data

    @staticmethod
    def counted(ids: np.ndarray) -> dict[str, np.ndarray]:
        size = min(_MOST_SLOTS, _SLOTS_PER_WORD * len(ids) + 1000) | 1
        counts, slots = np.zeros(size, np.uint32), np.zeros(len(ids), np.int64)
        for back in range(ORDER):
            slots = (slots * _MIXER + np.roll(ids, back) + 1) % size
            np.add.at(counts, slots, np.uint32(1))
        table, used = np.zeros(size, np.uint8), np.flatnonzero(counts)
        table[used] = 1 + np.round(_STEPS * np.log(counts[used]))
        return {"phrasing": table, "word-pairs": np.unique(ids[:-1].astype(np.int64) << ID_BITS | ids[1:])}

    def has_pair(self, first: int, second: int) -> bool:
        """Without the chance that the hash has of saying so wrongly."""
        place = bisect_left(self._pairs, pair := first << ID_BITS | second)
        return place < len(self._pairs) and self._pairs[place] == pair

    def log_counts(self, ids: Sequence[int]) -> list[float]:
        """Of the last word, the last two, and so on, as far as they have been seen."""
        counts, slot, most = [], 0, 255
        for one in reversed(ids):
            slot = (slot * _MIXER + one + 1) % self._size
            if not (most := min(most, self._table[slot])):
                break
            counts.append((most - 1) / _STEPS)
        return counts


class WordLinker(Lexicon):
    """A lexicon that was learnt when the memory was first opened."""

    _NAMES = ("_counts", "_source_counts", "_target_counts")

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._counts, self._source_counts, self._target_counts = (
            arrays[f"links{one}"] for one in self._NAMES
        )
        self._slots = len(self._counts)

    @staticmethod
    def is_among(arrays: Mapping[str, np.ndarray]) -> bool:
        return "links_counts" in arrays

    @classmethod
    def learnt(cls, stems: Sides) -> dict[str, np.ndarray]:
        if len(chosen := _sample(stems)) < FEWEST_PAIRS:
            return {}
        batches = [_batch(stems, chosen[start : start + _BATCH]) for start in range(0, len(chosen), _BATCH)]
        lexicon = Lexicon(batches, 1 << ID_BITS)
        return {f"links{name}": getattr(lexicon, name) for name in cls._NAMES}

    def word_links(self, pairs: Sequence[tuple[list[Word], list[Word]]]) -> list[list[tuple[int, int]]]:
        """The numbers of the linked words of each pair, the source's first."""
        links: list[list[tuple[int, int]]] = [[] for _ in pairs]
        by_size = sorted(range(len(pairs)), key=lambda number: len(pairs[number][0]))
        for group in (by_size[start : start + 6] for start in range(0, len(pairs), 6)):  # Little padding.
            batch = padded([[[stem_id(word.form) for word in side] for side in pairs[one]] for one in group])
            for row, target, source in np.argwhere(self.links(batch) > _SURE).tolist():
                links[group[row]].append((source, target))
        return links

    def _scores(self, pairs: Padded, slots: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        forward, backward = super()._scores(pairs, slots)
        is_same = (pairs.source[:, None, :] == pairs.target[:, :, None]) & pairs.source_mask[:, None, :]
        counts = self._source_counts[pairs.source][:, None, :] + self._target_counts[pairs.target][:, :, None]
        bonus = is_same / (_SAME_SPELLING + counts)
        return forward + bonus, backward + bonus


def _sample(stems: Sides) -> np.ndarray:
    """Entries in order of length. Those that are short or have a rare word are likeliest to be drawn."""
    sources, targets = np.diff(stems.source_starts) - 1, np.diff(stems.target_starts) - 1
    is_fit = (sources > 0) & (np.maximum(sources, targets) <= _LONGEST_LEARNT)
    frequency = np.bincount(stems.source, minlength=1)
    frequency[0] = len(stems.source)
    rarest = (
        np.minimum.reduceat(frequency[stems.source], stems.source_starts[:-1]) if len(sources) else sources
    )
    luck = np.random.default_rng(0).random(len(sources))
    order = np.flatnonzero(is_fit)[np.argsort((luck * rarest * sources)[is_fit])]
    chosen = order[np.cumsum((sources * targets)[order]) <= _MOST_CELLS]
    return chosen[np.lexsort((targets[chosen], sources[chosen]))]


def _batch(stems: Sides, numbers: np.ndarray) -> Padded:
    arrays = []
    for ids, starts in (stems[:2], stems[2:]):
        lengths = starts[numbers + 1] - starts[numbers] - 1
        mask = np.arange(lengths.max()) < lengths[:, None]
        arrays += [
            ids[(starts[numbers][:, None] + np.arange(lengths.max())) * mask].astype(np.int64) * mask,
            mask,
        ]
    return Padded(*arrays)
