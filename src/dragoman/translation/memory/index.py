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
from dragoman.translation.memory.statistics import Phrasing, Sides, WordLinker
from dragoman.translation.memory.words import ID_BITS, cut, similarity, stem_id, word_id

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
        self.phrasing = Phrasing(arrays)
        self.linker = WordLinker(arrays) if WordLinker.is_among(arrays) else None

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> "Index":
        text, offsets = bytearray(), array("q", [0])
        digests = {"exact": array("q"), "skeleton": array("q")}
        numbering = _Numbering()
        for entry in entries:
            text += json.dumps(entry, ensure_ascii=False, separators=(",", ":")).encode()
            offsets.append(len(text))
            digests["exact"].append(digest(exact_key(entry.source)))
            digests["skeleton"].append(digest(skeleton(entry.source)))
            numbering.add(entry)
        keys, stems = numbering.sides()
        arrays = {"text": np.frombuffer(text, np.uint8), "offsets": np.array(offsets)}
        for name, values in digests.items():
            order = np.argsort(values, kind="stable")
            arrays |= {name: np.array(values)[order], f"{name}-entries": order.astype(np.int32)}
        arrays |= _phrase_list(keys.source, keys.source_starts)
        return cls(arrays | Phrasing.counted(keys.target) | WordLinker.learnt(stems))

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

    def holders(self, key: str) -> list[int]:
        """The entries that have a word in their source, in order."""
        (first,), (last,) = self._slices([word_id(key)])[0]
        return np.unique(self.arrays["phrase-entries"][first:last]).tolist()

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
    """Gives each distinct word a number, chunk by chunk, so that the work on words is done once for each."""

    def __init__(self) -> None:
        self._words: dict[tuple[str, str], int] = {("", ""): 0}
        self._sides = [(array("i"), array("q", [0])) for _ in range(2)]

    def __missing__(self, chunk: str) -> tuple[int, ...]:
        self[chunk] = tuple(self._words.setdefault(word[1:], len(self._words)) for word in cut(chunk))
        return self[chunk]

    def add(self, entry: Entry) -> None:
        sides = [list(chain.from_iterable(map(self.__getitem__, text.split()))) for text in entry[:2]]
        is_listed = not entry.has_parts and max(map(len, sides)) <= LONGEST
        for words, (numbers, starts) in zip(sides, self._sides, strict=True):
            numbers.extend([*words, 0] if is_listed else [0])
            starts.append(len(numbers))

    def sides(self) -> tuple[Sides, Sides]:
        """As the ids of keys, and of stems."""
        keys = np.array([word_id(key) if key else 0 for _, key in self._words], np.int32)
        stems = np.array([stem_id(form) if form else 0 for form, _ in self._words], np.int32)
        (source, source_starts), (target, target_starts) = (map(np.asarray, side) for side in self._sides)
        return (
            Sides(keys[source], source_starts, keys[target], target_starts),
            Sides(stems[source], source_starts, stems[target], target_starts),
        )


def _triples(ids: np.ndarray) -> np.ndarray:
    padded = np.pad(ids.astype(np.int64), (0, _DEPTH - 1))
    return padded[:-2] << 2 * ID_BITS | padded[1:-1] << ID_BITS | padded[2:]


def _phrase_list(ids: np.ndarray, starts: np.ndarray) -> dict[str, np.ndarray]:
    triples = _triples(ids)
    order = np.argsort(triples, kind="stable")
    entries = np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))
    return {"ids": ids, "starts": starts, "phrases": triples[order], "phrase-entries": entries[order]}
