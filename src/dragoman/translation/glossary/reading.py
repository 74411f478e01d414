"""Reading a glossary from a table, a typed list or TBX (docs/wording.md has the format)."""

import logging
from collections.abc import Iterator
from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.files import resolved
from dragoman.formats.bilingual import ReadingOptions
from dragoman.formats.inputs import Input
from dragoman.formats.pairs import OTHER_LANGUAGES, Pair
from dragoman.formats.tables.columns import SAMPLE_ROWS, labelled_layout, with_row_languages
from dragoman.formats.tables.labels import read_label
from dragoman.formats.tables.layout import ABOVE_HEADER, Layout
from dragoman.formats.tables.row_languages import places_of_languages
from dragoman.formats.tables.rows import Row
from dragoman.formats.tables.word_lists import read_word_list
from dragoman.models.config import Direction
from dragoman.translation.glossary.status import (
    Status,
    TermRow,
    listed_as_forbidden,
    overall,
    status_of,
    term_list,
)
from dragoman.translation.glossary.tbx import tbx_rows
from dragoman.translation.options import TermList

log = logging.getLogger(__name__)

_TERM_HEADERS = ("term", "terms", "word", "words", "phrase", "expression")


def read_terms(path: Path, direction: Direction) -> TermList:
    if not resolved(path).exists() or path.is_dir():
        raise DragomanError(f"There is no glossary file {path}.")
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".tmx", ".json"):
        raise DragomanError(
            f"The glossary {path} must be CSV, TSV or TBX.", "Save it in one of those formats."
        )
    if path.suffix.lower() in (".tbx", ".tbxm", ".xml"):
        rows = tbx_rows(path, direction)
    else:
        rows = list(_table_rows(path, ReadingOptions(direction.source, direction.target)))
    terms = term_list(rows, str(path))
    if not (terms.wanted or terms.forbidden or any(row.status == Status.UNKNOWN for row in rows)):
        raise DragomanError(
            f"The glossary {path} has no terms.", "Write a term and its translation on each line."
        )
    return terms


def _table_rows(path: Path, options: ReadingOptions) -> Iterator[TermRow]:
    name = str(path)
    rows = read_word_list(list(Input(path, languages=options.languages).lines()), name)
    layout, in_other_languages = _layout(name, rows, options), 0
    _check_widths(name, rows, layout)
    by_line, notes = {row.line: row for row in rows}, _note_columns(layout)
    for entry in layout.entries(rows, name):
        if isinstance(entry, Pair):
            yield from _with_status(entry, [(by_line[entry.line].cell(at), label) for at, label in notes])
        elif entry.reason == OTHER_LANGUAGES:
            in_other_languages += 1
        elif entry.reason == ABOVE_HEADER and entry.pair.target:  # More than a title.
            log.warning("%s, line %s: above the header, so the row is not used.", name, entry.pair.line)
    if in_other_languages:
        log.info("%s: skipped %s %s.", name, f"{in_other_languages:,}", OTHER_LANGUAGES)


def _note_columns(layout: Layout) -> list[tuple[int, str]]:
    """The place and header of each column that may give a status.

    Some tools repeat such columns after each language. Then the first after the target is the target's.
    """
    labels = [cell.strip() for cell in layout.header.cells] if layout.header else []
    places: dict[str, int] = {}
    for place in (*range(layout.target + 1, len(labels)), *range(layout.target)):
        is_language = read_label(labels[place], ReadingOptions()).language if labels else True
        if place != layout.source and not is_language:
            places.setdefault(labels[place], place)
    return [(place, label) for label, place in places.items()]


def _with_status(pair: Pair, notes: list[tuple[str, str]]) -> Iterator[TermRow]:
    status = overall(status_of(cell, header) for cell, header in notes)
    others = [word for cell, header in notes for word in listed_as_forbidden(cell, header)]
    if pair.target or not others:
        yield TermRow(pair.source, pair.target, status, pair.line)
    yield from (TermRow(pair.source, word, Status.FORBIDDEN, pair.line) for word in others)


def _layout(name: str, rows: list[Row], options: ReadingOptions) -> Layout:
    sample = rows[:SAMPLE_ROWS]
    try:
        if layout := labelled_layout(name, sample, options):
            return layout
    except DragomanError as error:  # Its remedy names an option that only corpora have.
        remedy = "A glossary needs one column for each of the two languages."
        raise DragomanError(error.parts[0], remedy) from None
    layout = _under_term_header(rows, options) or _without_header(name, rows, options)
    return with_row_languages(name, sample, layout, options)


def _under_term_header(rows: list[Row], options: ReadingOptions) -> Layout | None:
    """A header such as "Term, Translation", which names no language and only one role."""
    header = next((row for row in rows if row.filled > 1), Row(0, []))
    cells = [cell.strip().lower() for cell in header.cells]
    sources = [place for place, cell in enumerate(cells) if cell in _TERM_HEADERS]
    labels = [read_label(cell, options) for cell in cells]
    targets = [
        place
        for place, label in enumerate(labels)
        if label.role == "target" or (label.language and label.language == options.target)
    ]
    return Layout(sources[0], targets[0], header) if sources and targets else None


def _without_header(name: str, rows: list[Row], options: ReadingOptions) -> Layout:
    filled = {place for row in rows for place, cell in enumerate(row.cells) if cell.strip()}
    used = sorted(filled.difference(places_of_languages(rows[:SAMPLE_ROWS], options)))
    if len(used) > 2:
        line = next((row.line for row in rows if row.filled > 2), rows[0].line)
        raise DragomanError(
            f"{name}, line {line}: there are more than two columns, and no header that names the two to use.",
            "Add one, such as source,target,note, and put a term that has a comma in quotes.",
        )
    source = used[0] if used else 0
    return Layout(source, used[1] if len(used) == 2 else source + 1)  # A plain list of names has one column.


def _check_widths(name: str, rows: list[Row], layout: Layout) -> None:
    """A cell beyond the header's last is a note, or else a term has been cut at a comma of its own."""
    if not layout.header:
        return
    width, after_terms = len(layout.header.cells), max(layout.source, layout.target) + 1
    is_spaced = any(cell.startswith(" ") for cell in layout.header.cells)
    for row in rows:
        if row.line <= layout.header.line or not "".join(row.cells[width:]).strip():
            continue
        cause = f"{name}, line {row.line}: {len(row.cells)} cells where the header has {width}."
        remedy = "If a term holds a comma or a semicolon, put it in quotes."
        # Within text, a space follows a comma. Between cells, none does.
        if not is_spaced and any(cell.startswith(" ") for cell in row.cells[1 : after_terms + 1]):
            raise DragomanError(cause, remedy)
        log.warning(
            "%s It is read as “%s” for “%s”. %s",
            cause,
            row.cell(layout.target),
            row.cell(layout.source),
            remedy,
        )
