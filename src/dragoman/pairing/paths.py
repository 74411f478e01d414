"""The chance of each possible pair, over all the ways through two documents.

This is a hidden Markov model, solved by the forward-backward algorithm. A path is a row of beads (Gale and
Church 1993), each of which pairs a few sentences with a few. Between two beads it may skip single sentences,
or a whole passage, which is dear to begin and cheap to go on with.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dragoman.pairing.corridor import Corridor

SHAPES = ((1, 1), (2, 1), (1, 2), (2, 2), (3, 1), (1, 3))  # Source sentences, and target sentences.
LONGEST = 3
_SOURCES, _TARGETS = np.array(SHAPES).T[:, :, None]
_EACH_SHAPE = np.arange(len(SHAPES))[:, None]
# How often each shape is expected, and then a skipped source and target, before the documents have shown.
_USUAL_COUNTS = np.array([16, 1, 1, 0.05, 0.1, 0.1, 1, 1])
_PASSAGE_OPENS, _PASSAGE_GOES_ON = np.log(1e-3), np.log(0.48)  # It goes on in either document.
_LONGEST_SKIP = 4  # Sentences. More are a passage.
_LEAST_CHANCE = 0.2


class Bead(NamedTuple):
    sources: range
    targets: range
    chance: float


@dataclass(frozen=True)
class Habits:
    """How freely the translator worked: the log-probability of each shape, and of skipping on each side."""

    shapes: np.ndarray
    skips: np.ndarray

    @classmethod
    def seen_in(cls, beads: Sequence[Bead]) -> "Habits":
        counts = _USUAL_COUNTS.copy()
        for before, bead in pairwise(beads):
            skipped = bead.sources.start - before.sources.stop, bead.targets.start - before.targets.stop
            counts[SHAPES.index((len(bead.sources), len(bead.targets)))] += 1
            if max(skipped) <= _LONGEST_SKIP:
                counts[-2:] += skipped
        chances = np.log(counts / counts.sum())
        return cls(chances[:-2], chances[-2:])


def likely_beads(corridor: Corridor, evidence: np.ndarray, habits: Habits) -> list[Bead]:
    """In order, and with no sentence twice. `evidence` is [shapes, cells], by the cell where a bead ends."""
    scores = evidence + habits.shapes[:, None].astype(np.float32)
    forward = _sweep(corridor, scores, habits, backwards=False)
    backward = _sweep(corridor.reversed(), scores[:, ::-1], habits, backwards=True)[-2::-1]
    rows, columns = corridor.coordinates
    found = []
    for (sources, targets), score in zip(SHAPES, scores, strict=True):
        origins = corridor.number(np.maximum(rows - sources, -1), columns - targets)
        chances = np.exp(forward[origins] + score + backward - forward[-2])
        for cell in np.flatnonzero(chances > _LEAST_CHANCE):
            i, j = rows[cell], columns[cell]
            found.append(Bead(range(i - sources, i), range(j - targets, j), min(1.0, float(chances[cell]))))
    return _consistent(found)


def _sweep(corridor: Corridor, scores: np.ndarray, habits: Habits, backwards: bool) -> np.ndarray:
    """For each cell, the log of the summed weight of all paths to it. One more entry stands for "outside"."""
    total = np.full(corridor.size + 1, -np.inf)
    # The first row of these is for single sentences, and the second for passages.
    opens = np.array([[0], [_PASSAGE_OPENS]])
    down, across = (np.array([[skip], [_PASSAGE_GOES_ON]]) for skip in habits.skips)
    skipping = opens
    for row in range(len(corridor.first)):
        cells, columns = corridor.cells(row), corridor.columns(row)
        origins = corridor.number(np.maximum(row - _SOURCES, -1), columns - _TARGETS)
        beads = scores[_EACH_SHAPE, origins] if backwards else scores[:, cells]
        here = np.logaddexp.reduce(total[origins] + beads) + opens
        above = skipping[:, columns[0] - corridor.first[row - 1] :] + down if row else opens
        here[:, : above.shape[1]] = np.logaddexp(here[:, : above.shape[1]], above)
        # Each cell adds the one on its left, at a fixed cost. Without that cost, it is a running sum.
        slope = across * np.arange(len(columns))
        skipping = np.logaddexp.accumulate(here - slope, axis=1) + slope
        total[cells] = np.logaddexp(*skipping)
    return total


def _consistent(beads: list[Bead]) -> list[Bead]:
    """Of two beads that overlap or cross, the likelier. Two with a chance above a half never do."""
    kept: list[Bead] = []
    for bead in sorted(beads, key=lambda bead: (bead.sources.start, bead.targets.start)):
        while kept and _clash(kept[-1], bead) and kept[-1].chance < bead.chance:
            kept.pop()
        if not kept or not _clash(kept[-1], bead):
            kept.append(bead)
    return kept


def _clash(before: Bead, after: Bead) -> bool:
    return after.sources.start < before.sources.stop or after.targets.start < before.targets.stop
