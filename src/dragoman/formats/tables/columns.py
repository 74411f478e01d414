"""Which two columns of a table hold the sentences."""

from collections.abc import Sequence

from dragoman.errors import Advice, DragomanError, suggestion
from dragoman.formats.bilingual import OtherLanguages, ReadingOptions, UnsettledLanguages
from dragoman.formats.tables.contents import column, holds_sentences
from dragoman.formats.tables.header import HEADER_WITHIN, find_header, other_header
from dragoman.formats.tables.labels import Label, choose_labelled, read_label
from dragoman.formats.tables.layout import Layout
from dragoman.formats.tables.row_languages import language_columns, places_of_languages
from dragoman.formats.tables.rows import MAX_COLUMNS, Row
from dragoman.text.languages import matches

SAMPLE_ROWS = 200  # Enough to tell a column of sentences from one of ids or tags.


def find_layout(name: str, sample: Sequence[Row], options: ReadingOptions) -> Layout:
    rows = [row for row in sample if row.filled]
    if options.columns:
        return with_row_languages(name, rows, _named_layout(name, rows, options), options)
    labelled = labelled_layout(name, rows, options)
    return labelled or with_row_languages(name, rows, _unlabelled_layout(name, rows, options), options)


def labelled_layout(name: str, rows: Sequence[Row], options: ReadingOptions) -> Layout | None:
    """The layout that a header of languages or roles gives, if there is one."""
    if found := find_header(rows, options):
        header, labels = found
        try:
            chosen = choose_labelled(name, labels, options)
        except (UnsettledLanguages, OtherLanguages) as error:
            cause, remedy = error.parts
            raise type(error)(cause, Advice("{} Or choose with {columns}.", remedy)) from None
        if chosen:
            languages = [labels[place].language for place in chosen]
            return with_row_languages(
                name, rows, Layout(*chosen, header, languages[0], languages[1]), options
            )
    return None


def with_row_languages(name: str, rows: Sequence[Row], layout: Layout, options: ReadingOptions) -> Layout:
    """Adds the columns in which rows name their own languages, unless the header has named both."""
    sides = layout.source, layout.target
    places = [place for place in places_of_languages(rows, options) if place not in sides]
    if not places or (layout.source_language and layout.target_language):
        return layout
    below = [row for row in rows if not layout.header or row.line > layout.header.line]
    found = language_columns(name, below, places, sides, layout.header, options)
    source, target = found.wanted.source, found.wanted.target
    return Layout(
        *sides, layout.header, source or layout.source_language, target or layout.target_language, found
    )


def _unlabelled_layout(name: str, rows: Sequence[Row], options: ReadingOptions) -> Layout:
    """With no header to go by, the two columns that hold sentences."""
    wide = [row for row in rows if row.filled > 1] or rows  # Without a title, which fills one cell.
    used = sorted({place for row in wide for place, cell in enumerate(row.cells) if cell.strip()})
    columns = {place: column(wide[1:] or wide, place) for place in used}
    naming_languages = places_of_languages(rows, options)
    places = [place for place in used if holds_sentences(columns[place]) and place not in naming_languages]
    if len(used) == 2 and len(places) == 1:
        raise DragomanError(
            f"{name} has text in one language only: column {places[0] + 1} holds sentences, "
            "and the other holds numbers, ids or labels.",
            Advice("Add the translations. If the two columns are pairs all the same, give {columns:1,2}."),
        )
    if len(used) <= 2:
        places = used if len(used) == 2 else [0, 1]
    if len(places) != 2:
        numbers = ", ".join(str(place + 1) for place in places or used)
        noun = "column" if len(places) == 1 else "columns"
        raise DragomanError(
            f"{name} has text in {noun} {numbers}, and no header that names two languages.",
            Advice("Say which are the source and the target, as in {columns:1,2}."),
        )
    header = other_header(wide, places, options)
    source, target = places
    if header:  # One known label is enough to give the order.
        first, second = (read_label(header.cells[place], options) for place in places)
        if _means(first, "target", options.target) or _means(second, "source", options.source):
            source, target = target, source
    return Layout(source, target, header)


def _means(label: Label, role: str, language: str | None) -> bool:
    return label.role == role or bool(label.language and language and matches(label.language, language))


def _named_layout(name: str, rows: Sequence[Row], options: ReadingOptions) -> Layout:
    wanted = split_columns(options)
    if all(word.isdecimal() for word in wanted):
        found = find_header(rows, options)
        places = [_numbered(name, word, rows) for word in wanted]
        header = found[0] if found else other_header([row for row in rows if row.filled > 1], places, options)
    else:
        header = _row_naming(name, [word for word in wanted if not word.isdecimal()], rows)
        cells = [cell.strip().casefold() for cell in header.cells]
        places = [
            _numbered(name, word, rows) if word.isdecimal() else cells.index(word.casefold())
            for word in wanted
        ]
    if places[0] == places[1]:
        raise DragomanError(
            Advice("{columns:{}} names one column twice.", options.columns), "Name two different ones."
        )
    named = [header.cell(place) if header else "" for place in places]
    languages = [read_label(cell, options).language for cell in named]
    return Layout(places[0], places[1], header, languages[0], languages[1])


def split_columns(options: ReadingOptions) -> list[str]:
    words = [word.strip() for word in (options.columns or "").split(",")]
    if len(words) != 2 or not all(words):
        raise DragomanError(
            Advice("{columns} takes the source and the target, as in {columns:2,3} or {columns:en,fr}.")
        )
    return words


def _numbered(name: str, word: str, rows: Sequence[Row]) -> int:
    width = max((len(row.cells) for row in rows), default=2)
    if len(word) > len(str(MAX_COLUMNS)) or not 1 <= int(word) <= width:
        raise DragomanError(
            f"{name} has no column {word}.", Advice("Give {columns} two numbers from 1 to {}.", width)
        )
    return int(word) - 1


def _row_naming(name: str, words: list[str], rows: Sequence[Row]) -> Row:
    def missing(row: Row) -> list[str]:
        cells = {cell.strip().casefold() for cell in row.cells}
        return [word for word in words if word.casefold() not in cells]

    best = min(rows[:HEADER_WITHIN], key=lambda row: (len(missing(row)), row.filled < 2), default=Row(0, []))
    if absent := missing(best):
        choices = [cell.strip()[:30] for cell in best.cells[:20] if cell.strip()]
        raise DragomanError(f"{name} has no column {absent[0]!r}.", suggestion(absent[0], choices))
    return best
