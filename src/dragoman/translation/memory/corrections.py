"""A file of corrected sentences: a corpus that grows by one row at a time."""

import errno
import os
import time
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from threading import Lock

from dragoman.errors import DragomanError, cannot_read
from dragoman.files import StrPath, check_output_file
from dragoman.formats.as_pairs import format_of_pairs
from dragoman.formats.bilingual import OtherLanguages, ReadingOptions, is_reversed
from dragoman.formats.inputs import Input
from dragoman.formats.tables.columns import SAMPLE_ROWS, find_layout
from dragoman.formats.tables.delimited import Table
from dragoman.formats.tables.layout import Layout
from dragoman.formats.tables.row_languages import LanguageColumns
from dragoman.formats.tables.rows import MAX_ROW_LINES, Dialect, read_rows, sniff, take_sample, written_row
from dragoman.text.decoding import is_utf8, line_groups

MAX_LENGTH = 20_000  # Characters on either side: several pages, where a correction is a sentence.

_HEADER = ["source_language", "target_language", "source", "target"]
_DELIMITERS = {".tsv": "\t", ".tab": "\t", ".txt": "\t", "": "\t", ".csv": ","}
_SEPARATORS = ("\t", ";", ",")
_OPENING_BYTES = 1 << 15  # Enough rows to show the table's columns.


class Corrections:
    """Pass it among the memories of a translation. What was added counts from the next call on.

    A new file names the languages of each row, so it serves any number of them. A table that the user began
    keeps its own columns, and if it names no languages, it is taken to hold those given here.
    """

    def __init__(
        self, path: StrPath, source_language: str | None = None, target_language: str | None = None
    ) -> None:
        self.path = Path(path)
        self.languages = source_language, target_language
        self._lock = Lock()
        if self.path.suffix.lower() not in _DELIMITERS:
            raise self._refusal()
        check_output_file(self.path)
        if not self.is_empty:
            if format_of_pairs(Input(self.path), ReadingOptions()) not in ("delimited", None):
                raise self._refusal()
            self._dialect(self._opening())

    def __fspath__(self) -> str:
        return str(self.path)

    @property
    def is_empty(self) -> bool:
        return not any(map(str.strip, self._opening()))

    def add(
        self, source: str, target: str, source_language: str | None = None, target_language: str | None = None
    ) -> None:
        """Returns once the pair is on the disk."""
        pair = [_cell(source), _cell(target)]
        languages = [source_language or self.languages[0] or "", target_language or self.languages[1] or ""]
        with self._lock:
            if self.is_empty:
                rows = [_HEADER, languages + pair] if all(languages) else [_HEADER[2:], pair]
                text = "".join(written_row(row, _DELIMITERS[self.path.suffix.lower()]) for row in rows)
            else:
                try:
                    text = self.table(ReadingOptions(languages[0], languages[1])).row(pair[0], pair[1])
                except OtherLanguages as error:
                    raise DragomanError(
                        error.cause, "Name a new file, which can hold any languages."
                    ) from None
            try:
                _append(self.path, text.encode())
            except OSError as error:
                raise DragomanError(f"Cannot write {self.path}: {(error.strerror or '').lower()}.") from error

    def table(self, wanted: ReadingOptions) -> Table:
        """The file as it is read and written for two languages. It may raise `OtherLanguages`."""
        name, lines = str(self.path), self._opening()
        dialect = self._dialect(lines)
        rows = list(islice((row for row in read_rows(lines, name, dialect) if row.filled), SAMPLE_ROWS))
        if rows and rows[0].cells[: len(_HEADER)] == _HEADER:
            columns = LanguageColumns(0, 1, wanted).holding(rows[1:])
            return Table(name, dialect, Layout(2, 3, rows[0], language_columns=columns))
        layout = find_layout(name, rows, wanted)
        names_languages = layout.language_columns or layout.source_language or layout.target_language
        if not names_languages and is_reversed(name, *self.languages, wanted):
            layout = layout._replace(source=layout.target, target=layout.source)
        return Table(name, dialect, layout)

    def _opening(self) -> list[str]:
        """The first lines."""
        try:
            with self.path.open("rb") as file:
                opening = file.read(_OPENING_BYTES) + file.readline(8 * MAX_LENGTH)
        except FileNotFoundError:
            return []
        except OSError as error:
            raise cannot_read(self.path, error) from error
        if not is_utf8(opening) or b"\0" in opening:
            raise self._refusal()
        return list(
            chain.from_iterable(line_groups([opening.decode("utf-8-sig", "replace")], str(self.path)))
        )

    def _dialect(self, lines: list[str]) -> Dialect:
        """Dragoman's own header settles it, however many rows of two columns follow."""
        sample = take_sample(filter(None, lines))
        is_own = bool(sample) and sample[0].startswith(_HEADER[0])
        if (dialect := sniff(sample[:1] if is_own else sample, _SEPARATORS)) is None:
            raise self._refusal()
        return dialect

    def _refusal(self) -> DragomanError:
        return DragomanError(
            f"Cannot add corrections to {self.path}: it is not a TSV or CSV table in UTF-8.",
            "Name a new file, such as corrections.tsv.",
        )


def _append(path: Path, rows: bytes) -> None:
    """Adds all of the rows or nothing. A new file is private.

    Their room is first taken as blank lines, in one write. So the rows of two processes cannot run into each
    other, and a disk that fills never holds half a row, even for a moment.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "ab+", 0, opener=lambda name, flags: os.open(name, flags, 0o600)) as end:
        end.seek(max(0, end.tell() - 1))
        rows = (b"" if end.read(1) in b"\n" else b"\n") + rows
        taken = end.write(b"\n" * len(rows))
        start = end.tell() - taken
        try:
            if taken < len(rows):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            with path.open("rb+") as file:
                file.seek(start)
                file.write(rows)
                file.flush()
                os.fsync(file.fileno())
        except OSError:
            with suppress(OSError):
                if end.seek(0, os.SEEK_END) == start + taken:  # Or another process has added a row since.
                    end.truncate(start)
            raise
    with suppress(OSError):  # The system's own times are too coarse to tell the rows from their room.
        os.utime(path, ns=(time.time_ns(),) * 2)


def _cell(text: str) -> str:
    lines = text.encode(errors="replace").decode().replace("\0", " ").strip().splitlines()
    if not lines:
        raise DragomanError("A correction needs both a source and a translation.")
    if len(text) > MAX_LENGTH or len(lines) >= MAX_ROW_LINES // 2:
        raise DragomanError(
            f"A correction is past the limit of {MAX_LENGTH:,} characters or {MAX_ROW_LINES // 2 - 1} lines.",
            "Send it sentence by sentence.",
        )
    return "\n".join(lines)
