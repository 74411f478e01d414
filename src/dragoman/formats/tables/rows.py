"""Rows of cells from delimited text, as spreadsheets and scripts write it. Nothing here knows of pairs."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from dragoman.errors import DragomanError
from dragoman.text.decoding import MAX_LINE_LENGTH

BARS = "|||"
DELIMITERS = ("\t", BARS, ";", "|", ",")  # The rarer in running text, the better as evidence.
MAX_ROW_LINES = 200  # Bounds how far a quote that is never closed can make the reader look ahead.
MAX_COLUMNS = 16_384  # Excel's own.

_SELDOM_QUOTED = ("\t", "|")  # Scripts write these, and seldom quote a cell.
_NEVER_IN_PROSE = ("\t", BARS)
# Enough rows to outvote a title and some odd ones, and a bound on the memory that long ones take.
_SAMPLE_LINES, _SAMPLE_LENGTH = 500, 2_000_000
# A title or a short row costs the true delimiter some rows, while a comma may be in every sentence. So a
# delimiter wins over those after it if it fits this share as many rows as the best does.
_ENOUGH_IF_NEVER_IN_PROSE, _ENOUGH_OTHERWISE = 0.6, 0.85
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[;,\t]*', re.IGNORECASE)
_QUOTED = re.compile(r'"[^"]*(?:""[^"]*)*"')
_TO_QUOTE = re.compile(r'["\t\n,;|]')  # A spreadsheet may cut at any of these.
_FORMULA_SIGNS = tuple("=+-@＝＋－＠")
# LibreOffice takes a quotation mark for the cell's own even after a space, and then finds the formula.
_TO_QUOTE_IN_TSV = re.compile(rf'[\t\n]|^"[" ]*[{re.escape("".join(_FORMULA_SIGNS))}]')


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)

    def cell(self, place: int) -> str:
        """Trimmed, and empty where the row is too short to have it."""
        return self.cells[place].strip() if place < len(self.cells) else ""


class Dialect(NamedTuple):
    delimiter: str
    width: int  # The usual number of cells in a row.
    share: float  # Of the rows that have it.

    @property
    def may_be_prose(self) -> bool:
        """Whether the delimiter could be the punctuation of plain sentences."""
        return self.delimiter not in _NEVER_IN_PROSE


def take_sample(lines: Iterator[str]) -> list[str]:
    sample, length = [], 0
    for line in lines:
        sample.append(line)
        length += len(line)
        if len(sample) == _SAMPLE_LINES or length > _SAMPLE_LENGTH:
            break
    return sample


def sniff(sample: Sequence[str], delimiters: Sequence[str] = DELIMITERS) -> Dialect | None:
    """The delimiter that cuts the most rows into one number of cells. csv.Sniffer is lost on prose."""
    if sample and (hint := _EXCEL_HINT.fullmatch(sample[0])):
        return _measure(sample[1:], hint[1])
    found = [dialect for delimiter in delimiters if (dialect := _measure(sample, delimiter))]
    best = max((dialect.share for dialect in found), default=0)
    for dialect in found:
        if best == 1 and dialect.may_be_prose and dialect.share < 1:
            continue  # Such as a semicolon in each sentence, but not in the header.
        if dialect.share >= best * (_ENOUGH_OTHERWISE if dialect.may_be_prose else _ENOUGH_IF_NEVER_IN_PROSE):
            return dialect
    return None


def read_rows(
    lines: Iterable[str], name: str, dialect: Dialect, quoting: bool = False, first_line: int = 1
) -> Iterator[Row]:
    """Streams the rows, empty ones included. `quoting` says that quotes around a cell are never its text."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))
    return _Parser(iter(lines), name, dialect, quoting).rows(first_line)


def written_row(cells: Sequence[str], delimiter: str, line_end: str = "\n") -> str:
    """A row in which no cell is a formula to a spreadsheet, and which `read_rows` gives back.

    A space keeps a cell text, and is taken off when it is read. TSV is quoted only where it has to be, since
    scripts cut it at its tabs.
    """
    is_plain = delimiter in ("\t", BARS) and not any(map(_TO_QUOTE_IN_TSV.search, cells))
    openings = (*_FORMULA_SIGNS, '"') if is_plain else _FORMULA_SIGNS
    cells = [" " + cell if cell.startswith(openings) else cell for cell in cells]
    if not is_plain:
        cells = ['"' + cell.replace('"', '""') + '"' if _TO_QUOTE.search(cell) else cell for cell in cells]
    return delimiter.join(cells) + line_end


def _measure(sample: Sequence[str], delimiter: str) -> Dialect | None:
    text = "\n".join(line for line in sample if line.strip())
    if delimiter != BARS:  # A delimiter inside a quoted cell must not be counted.
        edge, space = re.escape(delimiter), "" if delimiter == "\t" else " ?"
        text = re.sub(f"(?m)(?:^|(?<={edge})){space}{_QUOTED.pattern}(?={edge}|$)", "x", text)
    widths = Counter(line.count(delimiter) + 1 for line in text.split("\n"))
    total = widths.total()
    del widths[1]
    if not widths:
        return None
    width, count = widths.most_common(1)[0]
    return Dialect(delimiter, width, count / total)


class _Parser:
    """Leaves quoted rows to the csv module, once it is clear that the quotes are not the text's own.

    A script's TSV has no quoting, so a sentence may open a quote and never close it. A spreadsheet's has.
    """

    def __init__(self, lines: Iterator[str], name: str, dialect: Dialect, quoting: bool) -> None:
        self._lines = lines
        self._name = name
        self._delimiter = dialect.delimiter
        self._width = dialect.width
        self._ahead = deque(take_sample(lines))
        self._quoting = quoting or self._looks_quoted()

    def rows(self, number: int) -> Iterator[Row]:
        if self._ahead and _EXCEL_HINT.fullmatch(self._ahead[0]):
            self._ahead.popleft()
            number += 1
        while self._peek(0) is not None:
            line = self._ahead[0]
            plain = line.split(self._delimiter)
            quoted = self._quoted_row(number) if '"' in line and self._may_be_quoted(plain) else None
            cells, used = quoted or (plain, 1)
            if len(cells) > MAX_COLUMNS:
                raise DragomanError(
                    f"{self._name}, line {number}: past the limit of {MAX_COLUMNS:,} columns."
                )
            yield Row(number, cells)
            number += used
            for _ in range(used):
                self._ahead.popleft()

    def _may_be_quoted(self, cells: list[str]) -> bool:
        """People type a space after a comma. After a tab, one keeps a quotation mark the text's own."""
        spaces = "" if self._delimiter == "\t" else " "
        return self._delimiter != BARS and any(cell.lstrip(spaces).startswith('"') for cell in cells)

    def _quoted_row(self, number: int) -> tuple[list[str], int] | None:
        """The next row's cells and its number of lines, or None if its quotes are part of the text."""
        lines = self._coming_lines()
        reader = csv.reader(lines, delimiter=self._delimiter, strict=True, skipinitialspace=True)
        with suppress(csv.Error):
            cells = next(reader)
            if self._is_believable(cells, reader.line_num):
                return cells, reader.line_num
        if self._delimiter in _SELDOM_QUOTED or self._is_whole_row(self._ahead[0]):
            return None
        raise DragomanError(
            f"{self._name}, line {number}: a quoted cell is not closed within {MAX_ROW_LINES} lines.",
            'Close it, and write a quote inside it as "".',
        )

    def _coming_lines(self) -> Iterator[str]:
        for place in range(MAX_ROW_LINES):
            if (line := self._peek(place)) is None:
                return
            yield line.replace("\r", " ") + "\n"

    def _is_believable(self, cells: list[str], used: int) -> bool:
        """Whether the csv module's reading of the next `used` lines is what the file's writer meant."""
        if self._delimiter not in _SELDOM_QUOTED:
            return True
        if used > 1:  # Two stray quotes would swallow the whole rows between them.
            are_rows = all(self._is_whole_row(line) for line in islice(self._ahead, used) if line)
            return not are_rows and (self._quoting or len(cells) == self._width)
        if any(self._delimiter in cell for cell in cells):
            return len(cells) == self._width
        return self._quoting or any('""' in cell[1:-1] for cell in self._ahead[0].split(self._delimiter))

    def _is_whole_row(self, line: str) -> bool:
        return line.count(self._delimiter) + 1 == self._width

    def _looks_quoted(self) -> bool:
        """Whether a quote within a cell is mostly doubled, or every cell of some kind is in quotes."""
        cells = [cell for line in self._ahead for cell in line.split(self._delimiter)]
        quoted = [cell for cell in cells if _QUOTED.fullmatch(cell)]
        bare = [cell for cell in cells if not cell.startswith('"') and not cell.endswith('"')]
        if doubled := sum('""' in cell[1:-1] for cell in quoted):
            return doubled > sum('"' in cell for cell in bare)
        if 2 * len(quoted) > sum(any(map(str.isalpha, cell)) for cell in cells):
            return True
        # Some writers quote just the cells that hold a comma.
        return bool(quoted) and all("," in cell for cell in quoted) and not any("," in cell for cell in bare)

    def _peek(self, place: int) -> str | None:
        """The line so many after the current one, which stays to be read."""
        if place == len(self._ahead):
            self._ahead.extend(islice(self._lines, 1))
        return self._ahead[place] if place < len(self._ahead) else None
