"""Excel workbooks."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from dragoman.errors import DragomanError
from dragoman.formats.bilingual import Entries, OpenedCorpus, ReadingOptions
from dragoman.formats.inputs import Input
from dragoman.formats.pairs import Pair, Skipped
from dragoman.formats.tables.columns import SAMPLE_ROWS, find_layout
from dragoman.formats.tables.layout import Layout
from dragoman.formats.tables.rows import Row

log = logging.getLogger(__name__)

MAX_ROWS = 1 << 20  # Excel's own.
UNCOMPUTED = "with formulas that have no stored result"


def open_workbook(input: Input, options: ReadingOptions) -> OpenedCorpus:
    input.members()  # Refuses a zip that expands too far.
    layouts = _layouts(input, options)

    def read() -> Entries:
        with _workbook(input) as book:
            for title, layout in layouts.items():
                origin = input.name if len(layouts) == 1 else f"{input.name} ({title})"
                blank: set[int] = set()
                yield from layout.entries(_rows(book[title], blank), origin)
                if blank:
                    yield from _uncomputed(input, title, layout, blank, origin)

    stated = next((layout for layout in layouts.values() if layout.source_language), Layout(0, 1))
    return OpenedCorpus(stated.source_language, stated.target_language, read)


def _layouts(input: Input, options: ReadingOptions) -> dict[str, Layout]:
    """The sheets with a header or, if none has one, all that hold two columns of text."""
    with _workbook(input) as book:
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        samples = {sheet.title: list(islice(_rows(sheet), SAMPLE_ROWS)) for sheet in visible}
    layouts, errors = {}, []
    for title, sample in samples.items():
        if not any(row.filled > 1 for row in sample):
            continue
        try:
            layout = layouts[title] = find_layout(f"{input.name} (sheet {title})", sample, options)
        except DragomanError as error:
            errors.append(error)
            continue
        source, target = options.source or layout.source_language, options.target or layout.target_language
        options = replace(options, source=source, target=target)
    layouts = {title: layout for title, layout in layouts.items() if layout.header} or layouts
    if errors and not any(layout.header for layout in layouts.values()):
        raise errors[0]
    if not layouts and any(samples.values()):
        raise DragomanError(
            f"{input.name} has no sheet with two columns.", "Put each translation beside its source."
        )
    if left := [title for title, sample in samples.items() if sample and title not in layouts]:
        log.warning(
            "%s: passed over these sheets, which lack the two columns: %s.", input.name, ", ".join(left)
        )
    return layouts


def _uncomputed(input: Input, title: str, layout: Layout, blank: set[int], origin: str) -> Iterator[Skipped]:
    """A script stores no results, so its rows of formulas look blank until the formulas are read."""
    with _workbook(input, formulas=True) as book:
        for row in _rows(book[title]):
            sides = row.cell(layout.source), row.cell(layout.target)
            if row.line in blank and any(sides):
                yield Skipped(UNCOMPUTED, Pair(*sides, origin, row.line))


@contextmanager
def _workbook(input: Input, formulas: bool = False) -> Iterator[Any]:
    try:
        with input.open() as file:
            with warnings.catch_warnings(action="ignore"):  # About styles, which are not read.
                book = load_workbook(file, read_only=True, data_only=not formulas, keep_links=False)
            yield book
    except DragomanError:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged part happens to raise.
        cause = str(error).partition("\n")[0][:100]
        raise DragomanError(
            f"Cannot read {input.name} as a workbook ({cause}).", "Save it again as .xlsx."
        ) from error


def _rows(sheet: Any, blank: set[int] | None = None) -> Iterator[Row]:
    """The rows that are not empty. `blank` gets the numbers of those that have cells, but no values."""
    sheet.reset_dimensions()  # Some tools write a wrong size, which would hide rows.
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > MAX_ROWS:
            raise ValueError(f"a sheet is past the limit of {MAX_ROWS:,} rows")
        if any(value is not None for value in values):
            yield Row(number, [_text(value) for value in values])
        elif values and blank is not None:
            blank.add(number)


def _text(value: object) -> str:
    return "" if value is None else unescape(str(value))
