"""Indexing a file of corrections in stretches, so that a new row costs the same however many came before it.

The cache keeps up to three stretches, each far shorter than the one before. Only the rows after the last are
indexed afresh. When those grow too many, they join a stretch, as in a log-structured merge tree.
"""

import logging
import zlib
from collections.abc import Iterator
from itertools import chain

import numpy as np

from dragoman.cache import digest
from dragoman.errors import cannot_read
from dragoman.formats.bilingual import OtherLanguages, ReadingOptions
from dragoman.formats.pairs import Pair
from dragoman.formats.tables.delimited import Table
from dragoman.models.config import Direction
from dragoman.text.decoding import Decoder, line_groups
from dragoman.translation.memory.corrections import Corrections
from dragoman.translation.memory.entries import Entry, entries_of
from dragoman.translation.memory.index import Index
from dragoman.translation.memory.index_cache import INDEXES, LAYOUT

log = logging.getLogger(__name__)

_MOST_AFTER = (1 << 21, 1 << 17, 1 << 13)  # The bytes that may follow each stretch before it takes them in.


def corrections_indexes(corrections: Corrections, direction: Direction) -> list[Index]:
    """In the order of the file. There are none if it holds only other languages."""
    try:
        table = corrections.table(ReadingOptions(direction.source, direction.target))
        data = corrections.path.read_bytes()
    except OtherLanguages:
        return []
    except OSError as error:
        raise cannot_read(corrections.path, error) from error
    key = digest(table.name, table.dialect.delimiter, table.layout, LAYOUT)
    indexes, start, line = [], 0, 1
    for most in _MOST_AFTER:
        name = digest(corrections.path.resolve(), direction, most)
        arrays = INDEXES.read(name, key)
        if not (arrays and _is_current(arrays["stretch"].tolist(), data, start, most)):
            if len(data) - start <= most:
                continue
            stretch = np.array([start, len(data), line + data.count(b"\n", start), _checksum(data, start)])
            index = Index.of(_entries(table, data[start:], line, direction))
            arrays = INDEXES.write(name, key, {**index.arrays, "stretch": stretch})
        indexes.append(Index(arrays))
        _, start, line, _ = arrays["stretch"].tolist()
    indexes.append(Index.of(_entries(table, data[start:], line, direction)))
    return [index for index in indexes if len(index)]


def _is_current(stretch: list[int], data: bytes, start: int, most: int) -> bool:
    """A stretch ends where the file once did. If its last row had no line end, the row may have grown."""
    first, end, _, checksum = stretch
    ends_row = end == len(data) or data.startswith((b"\n", b"\r\n"), end) or data[end - 1 : end] == b"\n"
    return first == start and len(data) - end <= most and ends_row and checksum == _checksum(data, start, end)


def _checksum(data: bytes, start: int, end: int | None = None) -> int:
    return zlib.crc32(memoryview(data)[start:end])


def _entries(table: Table, data: bytes, line: int, direction: Direction) -> Iterator[Entry]:
    texts = Decoder(table.name, "utf-8").stream([data], line)
    for pair in table.entries(chain.from_iterable(line_groups(texts, table.name)), line):
        if not isinstance(pair, Pair):
            continue
        if not (pair.source and pair.target):
            log.warning("%s, line %s is not used: it lacks a source or a translation.", table.name, pair.line)
        yield from entries_of(pair, direction)
