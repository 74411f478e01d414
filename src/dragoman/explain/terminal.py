"""The heat map in a terminal.

Each line ends with its one word. Terminals disagree on the width and the direction of Devanagari or
Hebrew, and at the end of a line neither can bend the grid.
"""

from collections.abc import Iterator

from rich.text import Text

from dragoman.explain.alignment_view import AlignmentView
from dragoman.explain.tokenized import printable
from dragoman.pages.palette import LINK, TERMINAL_WEIGHT

_SHADES = "·░▒▓█"
_BESIDE_GRID = 24  # Columns for the probability and the word.
_PROBABILITY_WIDTH = 7


def heat_map(view: AlignmentView, engine: str, width: int) -> Iterator[Text]:
    """Source words stand over their columns. A sentence too wide for the screen goes on in a second grid."""
    yield Text(printable(view.source.text))
    yield Text(printable(view.target.text), "bold")
    count, room = view.words.shape[1], max(10, width - _BESIDE_GRID)
    cell = 2 if 2 * count <= room else 1  # Two characters side by side are about square.
    for start in range(0, count, room // cell):
        columns = list(range(start, min(count, start + room // cell)))
        columns = columns[::-1] if view.source.right_to_left else columns
        yield Text()
        yield from _stairs(view, columns, cell)
        yield from _rows(view, columns, cell)
    yield Text()
    yield Text(f"Attention from 0 {_SHADES} to {view.peak:.2f}.", "dim")
    yield Text(f"% is the word's probability, by the {engine} engine.", "dim")


def _stairs(view: AlignmentView, columns: list[int], cell: int) -> Iterator[Text]:
    labels = view.source.labels(_BESIDE_GRID - 1)
    for place, column in enumerate(columns):
        yield Text.assemble(("│".ljust(cell) * place + "╭ ", "dim"), labels[column])


def _rows(view: AlignmentView, columns: list[int], cell: int) -> Iterator[Text]:
    links, peak = set(view.links), view.peak
    words = zip(view.target.labels(_BESIDE_GRID - _PROBABILITY_WIDTH), view.word_probabilities(), strict=True)
    for row, (label, probability) in enumerate(words):
        cells = [_cell(view.words[row, column] / peak, (column, row) in links, cell) for column in columns]
        yield Text.assemble(*cells, (f" {probability:4.0%} ", "dim"), label)


def _cell(strength: float, linked: bool, cell: int) -> tuple[str, str]:
    level = round(strength * (len(_SHADES) - 1))
    if linked:
        level = max(level, 1)  # A link must show, however weak.
    if level == 0:
        return _SHADES[0].ljust(cell), "dim"
    return _SHADES[level] * cell, LINK if linked else TERMINAL_WEIGHT
