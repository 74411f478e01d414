"""Examples as token ids. A store on disk is mapped, not loaded, so a corpus may be larger than memory."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from dragoman.files import atomic_file, write_atomically

SOURCE, TARGET = 0, 1
_BUFFERED_TOKENS = 1 << 20

Encoded = tuple[Sequence[int], Sequence[int], int]
"""A source, a target and their section."""


class TokenStore:
    """Every sentence end to end (source, target, source, ...), with their lengths and sections."""

    def __init__(self, tokens: np.ndarray, lengths: np.ndarray, sections: np.ndarray) -> None:
        self.tokens, self.sections = tokens, sections
        self.lengths = lengths.reshape(-1, 2).astype(np.int32)
        self._starts = self.lengths.cumsum(dtype=np.int64).reshape(-1, 2) - self.lengths

    @classmethod
    def open(cls, stem: Path) -> "TokenStore":
        lengths = np.fromfile(stem.with_suffix(".lengths"), "<u2")
        tokens = np.memmap(stem.with_suffix(".tokens"), "<u4", "r", shape=int(lengths.sum()))
        path = stem.with_suffix(".sections")  # A checkpoint of format version 1 has only one.
        sections = np.fromfile(path, "<u4") if path.exists() else np.zeros(len(lengths) // 2, "<u4")
        return cls(tokens, lengths, sections)

    @classmethod
    def of(cls, examples: Sequence[Encoded]) -> "TokenStore":
        sentences = [sentence for one in examples for sentence in one[:2]]
        return cls(
            np.fromiter(chain.from_iterable(sentences), np.uint32),
            np.fromiter(map(len, sentences), np.int32),
            np.array([one[2] for one in examples], np.uint32),
        )

    def __len__(self) -> int:
        return len(self.lengths)

    def __add__(self, other: "TokenStore") -> "TokenStore":
        return TokenStore(*map(np.concatenate, zip(self.arrays(), other.arrays(), strict=True)))

    def arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return self.tokens, self.lengths, self.sections

    def section_tokens(self, sections: int) -> np.ndarray:
        """The target tokens of each section, end tokens included."""
        return np.bincount(self.sections, self.lengths[:, TARGET] + 1, sections)

    def sentence(self, row: int, side: int) -> list[int]:
        start = self._starts[row, side]
        return self.tokens[start : start + self.lengths[row, side]].tolist()

    def taken(self, rows: np.ndarray) -> "TokenStore":
        """These rows, in memory."""
        sizes = self.lengths[rows].sum(1)
        shifts = np.repeat(self._starts[rows, SOURCE] - (sizes.cumsum() - sizes), sizes)
        return TokenStore(
            self.tokens[np.arange(len(shifts)) + shifts], self.lengths[rows], self.sections[rows]
        )

    def padded(
        self, rows: np.ndarray, side: int, end: int, margins: np.ndarray | int = 0
    ) -> tuple[np.ndarray, np.ndarray]:
        """Ids [rows, longest] and their mask. A row is a margin left to the caller, a sentence and `end`."""
        lengths, margins = self.lengths[rows, side, None], np.reshape(margins, (-1, 1))
        places = np.arange((margins + lengths).max() + 1) - margins
        inside = (places >= 0) & (places < lengths)
        ids = np.where(inside, self.tokens[np.where(inside, self._starts[rows, side, None] + places, 0)], end)
        return ids.astype(np.int64), places <= lengths


def write_store(stem: Path, examples: Iterable[Encoded]) -> int:
    """Write the examples, and count them."""
    lengths, sections, waiting = array("H"), array("I"), array("I")
    with atomic_file(stem.with_suffix(".tokens")) as file:
        for source, target, section in examples:
            lengths.extend((len(source), len(target)))
            sections.append(section)
            waiting.extend(source)
            waiting.extend(target)
            if len(waiting) > _BUFFERED_TOKENS:
                file.write(np.asarray(waiting, "<u4").tobytes())
                waiting = array("I")
        file.write(np.asarray(waiting, "<u4").tobytes())
    write_atomically(stem.with_suffix(".sections"), np.asarray(sections, "<u4").tobytes())
    write_atomically(stem.with_suffix(".lengths"), np.asarray(lengths, "<u2").tobytes())
    return len(sections)
