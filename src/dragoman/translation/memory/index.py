"""A memory's entries as a few flat arrays, which can be mapped from a file and searched at once.

Every source word is listed with the two that follow it, in sorted order. So the entries that hold a word, a
pair of words or a triple are one slice of that list, as in a suffix array that is three words deep.
"""

import json
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from dragoman.translation.memory.entries import Entry, digest, exact_key, skeleton
from dragoman.translation.memory.words import ID_BITS, cut, similarity, word_id

LONGEST = 250  # Words. A longer entry is found only by an exact match.
_DEPTH = 3
_MOST_HOLDERS = 1500  # Of a phrase. One in more entries says little about any of them, and takes long.
_COMPARED, _NEAREST = 24, 6  # The entries whose edit distance is worked out, and those that are kept.

Arrays = Mapping[str, np.ndarray]


class Found(NamedTuple):
    similarity: float
    number: int


class Index:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self._ids, self._starts = arrays["ids"], arrays["starts"]

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> "Index":
        text, offsets = bytearray(), array("q", [0])
        digests = {"exact": array("q"), "skeleton": array("q")}
        numbering, ids, starts = _Numbering(), array("i"), array("q", [0])
        for entry in entries:
            text += json.dumps(entry, ensure_ascii=False, separators=(",", ":")).encode()
            offsets.append(len(text))
            digests["exact"].append(digest(exact_key(entry.source)))
            digests["skeleton"].append(digest(skeleton(entry.source)))
            words = (
                []
                if entry.has_parts
                else list(chain.from_iterable(map(numbering.__getitem__, entry.source.split())))
            )
            ids.extend([*words, 0] if len(words) <= LONGEST else [0])
            starts.append(len(ids))
        arrays = {"text": np.frombuffer(text, np.uint8), "offsets": np.array(offsets)}
        for name, values in digests.items():
            order = np.argsort(values, kind="stable")
            arrays |= {name: np.array(values)[order], f"{name}-entries": order.astype(np.int32)}
        return cls(arrays | _phrase_list(np.asarray(ids), np.asarray(starts)))

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, number: int) -> Entry:
        start, end = self.arrays["offsets"][number : number + 2]
        entry = Entry(*json.loads(self.arrays["text"][start:end].tobytes()))
        return entry._replace(codes=tuple((tuple(left), tuple(right)) for left, right in entry.codes))  # type: ignore[misc]

    def with_key(self, kind: str, key: str) -> Iterator[Entry]:
        """The entries whose exact key or skeleton may be this one, the last first."""
        first, last = self.arrays[kind].searchsorted([digest(key), digest(key) + 1])
        return (self[number] for number in self.arrays[f"{kind}-entries"][first:last][::-1])

    def nearest(self, keys: Sequence[str], least: float) -> list[Found]:
        """The nearest entries, and the best holder of each phrase that these lack. None if all are far."""
        ids = list(map(word_id, keys))
        slices, entries = self._slices(ids), self.arrays["phrase-entries"]
        overlap = self._overlap(slices)
        shared = np.flatnonzero(overlap)
        # Divided by a length, since a long entry shares much with any sentence.
        closeness = overlap[shared] / (np.maximum(self._lengths[shared], len(ids)) + len(ids))
        likely = shared[np.argsort(closeness, kind="stable")[-_COMPARED:]].tolist()
        found = sorted((self._found(ids, number) for number in likely), reverse=True)[:_NEAREST]
        if not found or found[0].similarity < least:
            return []
        overlap[shared] = closeness
        chosen = {one.number for one in found}
        for place in range(len(ids)):
            ranges = (
                (firsts[place], lasts[place]) for firsts, lasts in reversed(slices) if place < len(firsts)
            )
            first, last = next((one for one in ranges if one[0] < one[1]), (0, 0))
            if first < last:
                holders = entries[first : last : 1 + (last - first) // _MOST_HOLDERS]
                if (best := int(holders[overlap[holders].argmax()])) not in chosen:
                    chosen.add(best)
                    found.append(self._found(ids, best))
        return found

    @cached_property
    def _lengths(self) -> np.ndarray:
        return np.diff(self._starts) - 1

    def _found(self, ids: list[int], number: int) -> Found:
        return Found(
            similarity(ids, self._ids[self._starts[number] : self._starts[number + 1] - 1].tolist()), number
        )

    def _slices(self, ids: list[int]) -> list[tuple[list[int], list[int]]]:
        """For phrases of one, two and three words, where the list's slice for each begins and ends."""
        triples, phrases = _triples(np.array(ids)), self.arrays["phrases"]
        slices = []
        for size in range(1, _DEPTH + 1):
            spare = ID_BITS * (_DEPTH - size)
            lowest = triples[: max(0, len(ids) - size + 1)] >> spare << spare
            highest = lowest | (1 << spare) - 1
            slices.append(
                (phrases.searchsorted(lowest).tolist(), phrases.searchsorted(highest, "right").tolist())
            )
        return slices

    def _overlap(self, slices: list[tuple[list[int], list[int]]]) -> np.ndarray:
        """For each entry, the sum over the phrases that it shares, in which rare ones count for more."""
        ranges = {
            one for firsts, lasts in slices for one in zip(firsts, lasts, strict=True) if one[0] < one[1]
        }
        by_size = sorted(ranges, key=lambda one: (one[1] - one[0], one))
        overlap = np.zeros(len(self), np.float32)
        for rank, (first, last) in enumerate(by_size):
            if last - first > _MOST_HOLDERS and rank >= _DEPTH:  # Some sentences have only common phrases.
                break
            overlap[self.arrays["phrase-entries"][first:last]] += np.log(2 + len(self) / (last - first))
        return overlap


class _Numbering(dict[str, tuple[int, ...]]):
    """The ids of the words between two spaces. Such chunks recur, so the work is done once for each."""

    def __missing__(self, chunk: str) -> tuple[int, ...]:
        self[chunk] = tuple(word_id(key) for _, _, key in cut(chunk))
        return self[chunk]


def _triples(ids: np.ndarray) -> np.ndarray:
    padded = np.pad(ids.astype(np.int64), (0, _DEPTH - 1))
    return padded[:-2] << 2 * ID_BITS | padded[1:-1] << ID_BITS | padded[2:]


def _phrase_list(ids: np.ndarray, starts: np.ndarray) -> dict[str, np.ndarray]:
    triples = _triples(ids)
    order = np.argsort(triples, kind="stable")
    entries = np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))
    return {"ids": ids, "starts": starts, "phrases": triples[order], "phrase-entries": entries[order]}
