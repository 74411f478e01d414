"""Tables in which each row names its own languages, as the exports of online translators do."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from math import prod
from typing import NamedTuple

from dragoman.formats.bilingual import OtherLanguages, ReadingOptions, is_reversed
from dragoman.formats.tables.contents import column, is_prose
from dragoman.formats.tables.labels import MAX_LABELS, read_label, role_in
from dragoman.formats.tables.rows import Row
from dragoman.text.identification import chance_of, rank_languages
from dragoman.text.languages import is_well_formed, matches

_LEAST_SHARE = 0.8  # Of a column's cells. The others may be "auto", or a language that has no code.

Languages = tuple[str | None, str | None]


class LanguageColumns(NamedTuple):
    """The places of the cells that name the language of each side, and the direction that is wanted."""

    source: int | None
    target: int | None
    wanted: ReadingOptions
    held: tuple[Languages, ...] = ()
    """The languages that the table's first rows name."""

    def holding(self, rows: Sequence[Row]) -> "LanguageColumns":
        named = (self.languages(row) for row in rows if row.filled > 2)
        return self._replace(held=tuple(dict.fromkeys(filter(all, named))))

    def is_bare(self, row: Row) -> bool:
        """Whether it has just a source and a translation, where the other rows open with their languages."""
        is_short = bool(row.cell(0) and row.cell(1)) and not any(map(str.strip, row.cells[2:]))
        return is_short and {self.source, self.target} == {0, 1} and self.languages(row) not in self.held

    def languages(self, row: Row) -> Languages:
        return _language_at(row, self.source, self.wanted), _language_at(row, self.target, self.wanted)

    def is_backwards(self, row: Row) -> bool | None:
        """None for a row in other languages."""
        return _is_backwards(*self._of_bare(row) if self.is_bare(row) else self.languages(row), self.wanted)

    def _of_bare(self, row: Row) -> Languages:
        """The table's own languages, or the likeliest where it has several."""
        if len(self.held) < 2:
            return self.held[0] if self.held else (None, None)
        rankings = [rank_languages(cell) for cell in row.cells[:2]]
        return max(self.held, key=lambda codes: prod(map(chance_of, map(str, codes), rankings)))


def places_of_languages(rows: Sequence[Row], options: ReadingOptions) -> list[int]:
    """At most two columns that hold languages, where others are left to hold the text."""
    wide = [row for row in rows if row.filled > 2]
    below_header = wide[1:] or [row for row in wide if row is rows[-1]]  # Above empty notes, it is a header.
    width = min(max((len(row.cells) for row in wide), default=0), MAX_LABELS)
    columns = {place: cells for place in range(width) if (cells := column(below_header, place))}
    stated = {place: _languages_in(cells, options) for place, cells in columns.items()}
    named = [place for place, codes in stated.items() if codes]
    # "no" is a code too, so some column must name a language that was to be expected.
    expected = [place for place in named if _has_any(stated[place], options.languages or ("en",))]
    texts = sum(is_prose(cells) for place, cells in columns.items() if place not in named)
    # The names of languages may be the very text, as in a list of them with a note. Their codes never are.
    if not expected or texts < (1 if all(map(is_well_formed, columns[expected[0]])) else 2):
        return []
    # Its partner stands beside it, or beside the text that follows it.
    partners = [place for place in named if abs(place - expected[0]) <= 2 and place not in expected]
    return sorted((expected + partners)[:2])


def language_columns(
    name: str,
    rows: Sequence[Row],
    places: list[int],
    sides: tuple[int, int],
    header: Row | None,
    options: ReadingOptions,
) -> LanguageColumns:
    """Which of the `places` speaks of which of the two `sides`: by the header's roles, or else in order."""

    def role(place: int) -> str | None:
        return role_in(header.cell(place)) if header else None

    def source_first(place: int) -> tuple[bool, int]:
        return role(place) == "target", place

    described = sorted(sides, key=source_first)
    if len(places) == 1:
        codes = _languages_in(column(rows, places[0]), options)
        alone = role(places[0]) or ("source" if _has_any(codes, [options.source or "en"]) else "target")
        described = described[:1] if alone == "source" else described[1:]
    by_side = dict(zip(described, sorted(places, key=source_first), strict=True))
    found = LanguageColumns(by_side.get(sides[0]), by_side.get(sides[1]), options).holding(rows)
    counts = Counter(found.languages(row) for row in rows if not found.is_bare(row))
    return found._replace(wanted=_direction(name, counts, options))


def _direction(name: str, counts: Counter[Languages], options: ReadingOptions) -> ReadingOptions:
    """The languages asked for, completed by those of the commonest rows that fit them."""
    stated = [languages for languages, _ in counts.most_common() if any(languages)]
    fitting = [languages for languages in stated if _is_backwards(*languages, options) is not None]
    source, target = (fitting or stated or [(None, None)])[0]
    if is_reversed(name, source, target, options):  # It refuses a table in which no row fits.
        source, target = target, source
    return ReadingOptions(options.source or source, options.target or target)


def _languages_in(cells: list[str], options: ReadingOptions) -> set[str]:
    """Empty unless nearly every cell is a language, and most are well known or one is asked for."""
    codes: set[str] = set()
    others = 0
    for cell in cells:
        if code := _language(cell, options):
            codes.add(code)
        elif (others := others + 1) > (1 - _LEAST_SHARE) * len(cells):
            return set()
    # Nearly any three letters are some language's code: "yes", "oui", "adj".
    are_common = sum(len(code.partition("-")[0]) == 2 for code in codes) > len(codes) / 2
    return codes if are_common or _has_any(codes, options.languages) else set()


def _has_any(codes: set[str], wanted: Sequence[str]) -> bool:
    return any(matches(code, one) for code in codes for one in wanted)


def _language_at(row: Row, place: int | None, options: ReadingOptions) -> str | None:
    return None if place is None else _language(row.cell(place), options)


@lru_cache(maxsize=1024)
def _language(cell: str, options: ReadingOptions) -> str | None:
    return read_label(cell, options).language


@lru_cache(maxsize=1024)
def _is_backwards(source: str | None, target: str | None, wanted: ReadingOptions) -> bool | None:
    with suppress(OtherLanguages):
        return is_reversed("", source, target, wanted)
    return None
