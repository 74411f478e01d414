"""A file of corrected sentences: a corpus that grows by one row at a time."""

import csv
import io
import os
from itertools import islice
from pathlib import Path
from threading import Lock

from dragoman.corpus.formats.recognition import recognise
from dragoman.corpus.inputs import Input
from dragoman.corpus.parts import OtherLanguages, ReadingOptions, is_reversed
from dragoman.corpus.tables.columns import SAMPLE_ROWS, find_layout
from dragoman.corpus.tables.rows import MAX_ROW_LINES, Dialect, read_rows, sniff, take_sample
from dragoman.corpus.writing import as_text_cell
from dragoman.errors import DragomanError
from dragoman.files import StrPath, check_output_file
from dragoman.text.decoding import is_utf8

MAX_LENGTH = 20_000  # Characters on either side: several pages, where a correction is a sentence.

_HEADER = ["source_language", "target_language", "source", "target"]
_DELIMITERS = {".tsv": "\t", ".tab": "\t", ".txt": "\t", "": "\t", ".csv": ","}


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
            self._dialect()

    def __fspath__(self) -> str:
        return str(self.path)

    @property
    def is_empty(self) -> bool:
        return not self.path.exists() or not Input(self.path).head().strip(b"\xef\xbb\xbf \t\r\n")

    def add(
        self, source: str, target: str, source_language: str | None = None, target_language: str | None = None
    ) -> None:
        """Returns once the pair is on the disk."""
        pair = [_cell(source), _cell(target)]
        languages = [source_language or self.languages[0] or "", target_language or self.languages[1] or ""]
        with self._lock:
            if self.is_empty:
                rows = [_HEADER, languages + pair] if all(languages) else [_HEADER[2:], pair]
                self._append(rows, _DELIMITERS[self.path.suffix.lower()])
            else:
                dialect = self._dialect()
                self._append([self._row(dialect, pair, languages)], dialect.delimiter)

    def _dialect(self) -> Dialect:
        file = Input(self.path)
        is_table = is_utf8(file.head()) and recognise(file, ReadingOptions()) in ("delimited", None)
        dialect = sniff(take_sample(file.lines()), ("\t", ";", ",")) if is_table else None
        if dialect is None:
            raise self._refusal()
        return dialect

    def _row(self, dialect: Dialect, pair: list[str], languages: list[str]) -> list[str]:
        """The cells in the order of the file's own columns."""
        rows = list(islice(read_rows(Input(self.path).lines(), str(self.path), dialect), SAMPLE_ROWS))
        if rows[0].cells[: len(_HEADER)] == _HEADER:
            return languages + pair
        wanted = ReadingOptions(languages[0], languages[1])
        layout = find_layout(str(self.path), rows, wanted)
        cells = {layout.source: pair[0], layout.target: pair[1]}
        if columns := layout.language_columns:
            cells |= {at: code for at, code in zip(columns[:2], languages, strict=True) if at is not None}
        elif not (layout.source_language or layout.target_language) and self._is_reversed(wanted):
            cells = {layout.source: pair[1], layout.target: pair[0]}
        return [cells.get(place, "") for place in range(max(dialect.width, max(cells) + 1))]

    def _is_reversed(self, wanted: ReadingOptions) -> bool:
        try:
            return is_reversed(str(self.path), *self.languages, wanted)
        except OtherLanguages as error:
            raise DragomanError(error.cause, "Name a new file, which can hold any languages.") from None

    def _append(self, rows: list[list[str]], delimiter: str) -> None:
        """One write, so that the rows of two processes cannot run into each other."""
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab+") as file:
                file.seek(max(0, file.tell() - 1))
                file.write((b"" if file.read(1) in b"\n" else b"\n") + text.getvalue().encode())
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise DragomanError(f"Cannot write {self.path}: {(error.strerror or '').lower()}.") from error

    def _refusal(self) -> DragomanError:
        return DragomanError(
            f"Cannot add corrections to {self.path}: it is not a TSV or CSV table in UTF-8.",
            "Name a new file, such as corrections.tsv.",
        )


def _cell(text: str) -> str:
    lines = text.encode(errors="replace").decode().replace("\0", " ").strip().splitlines()
    if not lines:
        raise DragomanError("A correction needs both a source and a translation.")
    if len(text) > MAX_LENGTH or len(lines) >= MAX_ROW_LINES // 2:
        raise DragomanError(
            f"A correction is past the limit of {MAX_LENGTH:,} characters or {MAX_ROW_LINES // 2 - 1} lines.",
            "Send it sentence by sentence.",
        )
    return as_text_cell("\n".join(lines))
