"""Which row of a table is its header, if any is."""

from collections.abc import Sequence

from dragoman.formats.bilingual import ReadingOptions
from dragoman.formats.tables.contents import column, is_prose
from dragoman.formats.tables.labels import MAX_LABELS, Label, read_label
from dragoman.formats.tables.row_languages import places_of_languages
from dragoman.formats.tables.rows import Row
from dragoman.text.languages import matches

HEADER_WITHIN = 20  # Rows that are not empty. People put a title and a few notes above a header.
# Labels of a side that are as likely to be a term.
_EVERYDAY_WORDS = (
    "reference",
    "input",
    "output",
    "original",
    "origen",
    "origem",
    "destino",
    "quelle",
    "ziel",
)


def find_header(rows: Sequence[Row], options: ReadingOptions) -> tuple[Row, list[Label]] | None:
    naming_languages = places_of_languages(rows, options)
    for place, row in enumerate(rows[:HEADER_WITHIN]):
        if row.filled > MAX_LABELS:
            continue
        labels = _labels(row, rows[place + 1 :], options)
        labels = [Label() if at in naming_languages else label for at, label in enumerate(labels)]
        if _follows_a_pair(rows, place) and _could_be_a_pair(row, labels):
            continue
        is_first = all(above.filled < row.filled for above in rows[:place])
        if _is_header(row, labels, is_first, options):
            return row, labels
    return None


def _follows_a_pair(rows: Sequence[Row], place: int) -> bool:
    """Whether the row above is as full as this one, with no wider gap under it to set it apart as a note."""
    if place == 0:
        return False
    above, row = rows[place - 1], rows[place]
    usual_gap = rows[place + 1].line - row.line if place + 1 < len(rows) else 1
    return above.filled >= row.filled and row.line - above.line <= usual_gap


def _could_be_a_pair(row: Row, labels: list[Label]) -> bool:
    """A language menu has "English, Français", and a glossary "reference, source". None has "en, fr"."""
    cells = [(cell.strip().casefold(), label) for cell, label in zip(row.cells, labels, strict=True)]
    languages = [(cell, label.language) for cell, label in cells if label.language]
    if len(languages) >= 2:
        return all(cell == _own_name(code) for cell, code in languages)
    return any(cell in _EVERYDAY_WORDS for cell, _ in cells)


def _own_name(code: str) -> str:
    from babel import Locale, localedata

    language = code.partition("-")[0]
    return (Locale(language).language_name or "").casefold() if localedata.exists(language) else ""


def _labels(row: Row, below: Sequence[Row], options: ReadingOptions) -> list[Label]:
    """A column "id" is not Indonesian, nor "No" Norwegian, unless there are sentences under it."""
    labels = [read_label(cell, options) for cell in row.cells]
    has_spare = sum(any(label) for label in labels) > 2
    has_prose = any(is_prose(column(below, place)) for place in range(min(len(labels), MAX_LABELS)))
    for place, label in enumerate(labels):
        if label.language and not _is_requested(label.language, options):
            is_id = has_spare and row.cells[place].strip().lower() == "id"
            if is_id or (has_prose and not is_prose(column(below, place))):
                labels[place] = Label()
    return labels


def _is_header(row: Row, labels: list[Label], is_first: bool, options: ReadingOptions) -> bool:
    """Data can look like a header: "No" and "Non" are both codes, and "French" translates to "Français"."""
    languages = {label.language for label in labels if label.language}
    roles = {label.role for label in labels if label.role}
    expected = {code for code in languages if _is_requested(code, options) or matches(code, "en")}
    if len(roles) == 2 or len(expected) >= 2:
        return True
    # The less the labels were to be expected, the more it matters that the row stands first.
    if expected:
        return len(languages) + len(roles) >= 2 and (is_first or not options.names_both_languages)
    # Languages with a two-letter code are the widely used ones.
    common = {code for code in languages if len(code.partition("-")[0]) == 2}
    return is_first and len(common) + len(roles) >= 2


def _is_requested(code: str, options: ReadingOptions) -> bool:
    return any(matches(code, wanted) for wanted in options.languages)


def other_header(rows: Sequence[Row], places: Sequence[int], options: ReadingOptions) -> Row | None:
    """A first row with a word above a column of numbers, or with just one side's language."""
    if len(rows) < 2 or len(rows[0].cells) <= max(places):
        return None
    first, below = rows[0], rows[1:]
    for place, cell in enumerate(first.cells):
        if place not in places and cell.strip() and not any(map(str.isdigit, cell)):
            cells = column(below, place)
            if cells and all(any(map(str.isdigit, entry)) for entry in cells):
                return first
    labels = [read_label(first.cells[place], options) for place in places]
    known = [label for label in labels if label.language and _is_requested(label.language, options)]
    return first if len(known) == 1 and all(len(first.cells[place].split()) < 3 for place in places) else None
