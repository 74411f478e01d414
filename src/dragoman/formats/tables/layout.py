"""From the rows of a table to pairs, once it is known where its header and its two sides are."""

from collections.abc import Iterable
from typing import NamedTuple

from dragoman.formats.bilingual import Entries
from dragoman.formats.pairs import OTHER_LANGUAGES, Pair, Skipped
from dragoman.formats.tables.contents import without_blanks
from dragoman.formats.tables.row_languages import LanguageColumns
from dragoman.formats.tables.rows import Row

ABOVE_HEADER = "above the header"
REPEATED_HEADER = "repeating the header"


class Layout(NamedTuple):
    """The places of the source and the target in a row, from 0, and what the table says of them."""

    source: int
    target: int
    header: Row | None = None
    source_language: str | None = None
    target_language: str | None = None
    language_columns: LanguageColumns | None = None

    def entry(self, row: Row, origin: str) -> Pair | Skipped:
        is_bare = self.language_columns and self.language_columns.is_bare(row)
        places = (0, 1) if is_bare else (self.source, self.target)
        sides = (row.cell(place).replace("\n", " ") for place in places)
        pair = Pair(*without_blanks(*sides), origin, row.line)
        backwards = self.language_columns.is_backwards(row) if self.language_columns else False
        if backwards is None:
            return Skipped(OTHER_LANGUAGES, pair)
        return pair.swapped() if backwards else pair

    def cells(self, source: str, target: str, width: int) -> list[str]:
        """A new row of the table, for a pair in the direction that it is read in."""
        filled = {self.source: source, self.target: target}
        if columns := self.language_columns:
            codes = (columns.source, columns.wanted.source), (columns.target, columns.wanted.target)
            filled |= {place: code or "" for place, code in codes if place is not None}
        return [filled.get(place, "") for place in range(max(width, max(filled) + 1))]

    def entries(self, rows: Iterable[Row], origin: str) -> Entries:
        """Every row gives one, but for the header and the empty ones."""
        header = self.header or Row(0, [])
        for row in rows:
            if row.line == header.line or not "".join(row.cells).strip():
                continue
            if row.line < header.line:
                yield Skipped(ABOVE_HEADER, _as_written(row, origin))
            elif row.cells == header.cells:  # Files that were joined.
                yield Skipped(REPEATED_HEADER, _as_written(row, origin))
            else:
                yield self.entry(row, origin)


def _as_written(row: Row, origin: str) -> Pair:
    first, *rest = (cell.strip() for cell in row.cells if cell.strip())
    return Pair(first, " ".join(rest), origin, row.line)
