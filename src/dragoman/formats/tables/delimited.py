"""TSV, CSV and `source ||| target` lines."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from dragoman.errors import Advice, DragomanError
from dragoman.formats.bilingual import Entries, OpenedCorpus, ReadingOptions
from dragoman.formats.inputs import Input
from dragoman.formats.tables.columns import SAMPLE_ROWS, find_layout
from dragoman.formats.tables.layout import Layout
from dragoman.formats.tables.rows import BARS, Dialect, Row, read_rows, sniff, take_sample, written_row


class Table(NamedTuple):
    name: str
    dialect: Dialect
    layout: Layout

    def entries(self, lines: Iterable[str], first_line: int = 1, checks_width: bool = True) -> Entries:
        rows = read_rows(lines, self.name, self.dialect, first_line=first_line)
        checked = _checked(rows, self.name, self.dialect, self.layout) if checks_width else rows
        if (
            self.dialect.delimiter == BARS and not self.layout.header
        ):  # As in parallel files, all lines count.
            return (self.layout.entry(row, self.name) for row in checked)
        return self.layout.entries(checked, self.name)

    def row(self, source: str, target: str, line_end: str = "\n") -> str:
        """The text that adds a pair, in the table's own columns."""
        cells = self.layout.cells(source, target, self.dialect.width)
        return written_row(cells, self.dialect.delimiter, line_end)


def open_delimited(input: Input, options: ReadingOptions) -> OpenedCorpus:
    if (table := find_table(input, options)) is None:
        return OpenedCorpus(None, None, lambda: iter(()))
    return OpenedCorpus(
        table.layout.source_language,
        table.layout.target_language,
        lambda: table.entries(input.lines(options.encoding), checks_width=not options.columns),
    )


def find_table(input: Input, options: ReadingOptions) -> Table | None:
    """None for a file with no rows."""
    sample = take_sample(input.lines(options.encoding))
    if not any(line.strip() for line in sample):
        return None
    dialect = sniff(sample)
    if dialect is None:
        raise _one_column(input)
    rows = read_rows(input.lines(options.encoding), input.name, dialect)
    layout = find_layout(input.name, list(islice((row for row in rows if row.filled), SAMPLE_ROWS)), options)
    if not layout.header and dialect.share < 0.5 and dialect.may_be_prose:
        raise _one_column(input)
    if not (
        layout.header
        or layout.language_columns
        or options.columns
        or input.has_suffix_of_pairs
        or _is_plain_to_see(dialect)
    ):
        raise DragomanError(
            f"{input.name} may be one side of a corpus, or a table cut at {dialect.delimiter!r}.",
            Advice("Name the other side too, or read it as a table with {columns:1,2}."),
        )
    return Table(input.name, dialect, layout)


def _one_column(input: Input) -> DragomanError:
    return DragomanError(
        f"{input.name} has one column.",
        "Separate the sides with a tab, comma, semicolon or |||, or name a second, parallel file.",
    )


def _is_plain_to_see(dialect: Dialect) -> bool:
    """Sentences of one language have commas too, but seldom a semicolon in nearly every line."""
    if dialect.may_be_prose:
        return dialect.delimiter != "," and dialect.share > 0.9
    return dialect.share > 0.5


def _checked(rows: Iterator[Row], name: str, dialect: Dialect, layout: Layout) -> Iterator[Row]:
    """A cell too many means that a sentence holds the delimiter, and would be cut there."""
    header = layout.header or Row(0, [])
    width = len(header.cells) or dialect.width
    if not dialect.may_be_prose and dialect.width > width:
        width = dialect.width  # A last column that has no label.
    for row in rows:
        if len(row.cells) > width and row.line > header.line and "".join(row.cells[width:]).strip():
            raise DragomanError(
                f"{name}, line {row.line}: {len(row.cells)} cells where {width} are expected.",
                Advice(
                    "Quote a cell that holds {!r}, or pass over extra cells with {columns}.",
                    dialect.delimiter,
                ),
            )
        yield row
