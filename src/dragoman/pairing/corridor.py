"""The part of the table of all sentences against all that is searched, so that cost grows linearly.

Cell (i, j) stands for having used up i source sentences and j target sentences.
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

import numpy as np

Cell = tuple[int, int]

_REACH = 3  # Anchors. So many in a row may be wrong, and the true path still lies inside.
_MARGIN = 4  # Sentences, on top of that.
# Where no anchor helps, a stretch gets this many cells in all, or if it is very long, this many a row.
_OPEN_CELLS, _OPEN_WIDTH = 1_500_000, 300
_NEAR, _DRIFT = 12, 3  # Sentences. A true anchor has another this near, and this close to its diagonal.


class Corridor:
    """Row i has the columns from `first[i]` to `last[i]`. Cells are numbered row by row."""

    def __init__(self, first: np.ndarray, last: np.ndarray) -> None:
        self.first, self.last = first, last
        self.starts = np.cumsum([0, *(last - first + 1)])
        self.size = int(self.starts[-1])

    def columns(self, row: int) -> np.ndarray:
        return np.arange(self.first[row], self.last[row] + 1)

    def cells(self, row: int) -> slice:
        return slice(self.starts[row], self.starts[row + 1])

    def number(self, rows: np.ndarray | int, columns: np.ndarray | int) -> np.ndarray:
        """-1 for a cell outside."""
        first = self.first[rows]
        is_inside = (np.asarray(rows) >= 0) & (first <= columns) & (columns <= self.last[rows])
        return np.where(is_inside, self.starts[rows] + columns - first, -1)

    @cached_property
    def coordinates(self) -> tuple[np.ndarray, np.ndarray]:
        """The row and the column of each cell."""
        rows = np.repeat(np.arange(len(self.first)), np.diff(self.starts))
        return rows, np.arange(self.size) - self.starts[rows] + self.first[rows]

    def transposed(self) -> "Corridor":
        columns = np.arange(self.last[-1] + 1)
        return Corridor(
            np.searchsorted(self.last, columns), np.searchsorted(self.first, columns, "right") - 1
        )

    def reversed(self) -> "Corridor":
        """From the documents' ends to their beginnings, which numbers the cells backwards."""
        return Corridor(self.last[-1] - self.last[::-1], self.last[-1] - self.first[::-1])


def corridor_along(anchors: Sequence[Cell], corners: Sequence[Cell]) -> Corridor:
    """`anchors` are likely pairs. `corners` are certain: (0, 0), and where each pair of documents ends."""
    rows, columns = corners[-1]
    points = np.array([corners[0], *_longest_rising(_supported(anchors)), corners[-1]])
    every = np.arange(rows + 1)
    before = np.maximum(np.searchsorted(points[:, 0], every - _MARGIN) - _REACH, 0)
    after = np.minimum(np.searchsorted(points[:, 0], every + _MARGIN) + _REACH - 1, len(points) - 1)
    first, last = points[before, 1] - _MARGIN, points[after, 1] + _MARGIN

    heights = np.maximum(points[after, 0] - points[before, 0], 1)
    half_width = np.maximum(_OPEN_CELLS // heights, _OPEN_WIDTH) // 2
    middle = np.interp(every, *np.array(_longest_rising([*map(tuple, points), *corners])).T).astype(int)
    first, last = np.maximum(first, middle - half_width), np.minimum(last, middle + half_width)

    ends, end_columns = np.array(corners).T
    earliest = end_columns[np.maximum(np.searchsorted(ends, every) - 1, 0)]
    latest = end_columns[np.minimum(np.searchsorted(ends, every, "right"), len(ends) - 1)]
    first, last = np.clip(first, earliest, latest), np.clip(last, earliest, latest)
    first[ends], last[ends] = np.minimum(first[ends], end_columns), np.maximum(last[ends], end_columns)
    first, last = np.minimum.accumulate(first[::-1])[::-1], np.maximum.accumulate(last)
    return Corridor(first, np.maximum(last, [*first[1:], columns]))  # Each row must reach the next.


def _supported(anchors: Sequence[Cell]) -> list[Cell]:
    """Chance likenesses are scattered, while true pairs come in runs."""
    anchors = sorted(set(anchors))
    return [
        (i, j)
        for place, (i, j) in enumerate(anchors)
        if any(
            0 < abs(k - i) <= _NEAR and abs((k - i) - (m - j)) <= _DRIFT
            for k, m in anchors[max(0, place - _NEAR) : place + _NEAR]
        )
    ]


def _longest_rising(cells: Sequence[Cell]) -> list[Cell]:
    """The longest chain that goes forward in both documents, by patience sorting."""
    tops: list[int] = []
    chains: list[tuple] = []  # For each length, the chain that ends lowest, as (cell, the rest).
    for cell in sorted(set(cells), key=lambda cell: (cell[0], -cell[1])):
        length = bisect_left(tops, cell[1])
        tops[length : length + 1] = [cell[1]]
        chains[length : length + 1] = [(cell, chains[length - 1] if length else ())]
    chain, link = [], chains[-1] if chains else ()
    while link:
        cell, link = link
        chain.append(cell)
    return chain[::-1]
