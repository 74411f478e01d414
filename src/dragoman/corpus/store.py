"""Pairs of token ids on disk. They are mapped, not loaded, so a corpus may be larger than memory."""

from array import array
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from dragoman.files import atomic_file

SOURCE, TARGET = 0, 1


class TokenStore:
    """Every sentence end to end (source, target, source, ...) in one file, and their lengths in another."""

    def __init__(self, stem: Path) -> None:
        self.lengths = np.fromfile(stem.with_suffix(".lengths"), "<u2").reshape(-1, 2).astype(np.int32)
        self._starts = self.lengths.cumsum(dtype=np.int64).reshape(-1, 2) - self.lengths
        self._tokens = np.memmap(stem.with_suffix(".tokens"), "<u4", "r", shape=int(self.lengths.sum()))

    def __len__(self) -> int:
        return len(self.lengths)

    def padded(
        self, rows: np.ndarray, side: int, lead: Sequence[int], end: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Ids [rows, longest], each row as `lead`, the sentence and `end`, and the mask of those."""
        lengths = self.lengths[rows, side, None]
        places = np.arange(-len(lead), lengths.max() + 1)
        inside = (places >= 0) & (places < lengths)
        ids = np.where(
            inside, self._tokens[np.where(inside, self._starts[rows, side, None] + places, 0)], end
        )
        ids[:, : len(lead)] = lead
        return ids.astype(np.int64), places <= lengths


def write_store(stem: Path, pairs: Iterable[tuple[list[int], list[int]]]) -> int:
    """Write the pairs, and count them."""
    lengths, waiting = array("H"), array("I")
    with atomic_file(stem.with_suffix(".tokens")) as file:
        for source, target in pairs:
            lengths.extend((len(source), len(target)))
            waiting.extend(source)
            waiting.extend(target)
            if len(waiting) > 1 << 20:
                file.write(np.asarray(waiting, "<u4").tobytes())
                waiting = array("I")
        file.write(np.asarray(waiting, "<u4").tobytes())
    with atomic_file(stem.with_suffix(".lengths")) as file:
        file.write(np.asarray(lengths, "<u2").tobytes())
    return len(lengths) // 2
