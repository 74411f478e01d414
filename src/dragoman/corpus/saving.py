"""Saving pairs to a file, which keeps the pairs that it holds already."""

import hashlib
import logging
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from dragoman.cache import Store, digest, stamp
from dragoman.errors import Advice, DragomanError
from dragoman.files import atomic_file, is_stream
from dragoman.formats.as_pairs import format_of_pairs, open_pairs
from dragoman.formats.bilingual import Entries, ReadingOptions
from dragoman.formats.inputs import Input
from dragoman.formats.pairs import Pair, one_line
from dragoman.formats.tables.delimited import find_table
from dragoman.formats.tables.rows import written_row
from dragoman.formats.tmx.writing import TMX_END, tmx_opening, tmx_unit
from dragoman.text.decoding import Decoder
from dragoman.text.xml import declared_encoding

log = logging.getLogger(__name__)

_UNTOUCHED = Store(
    "saved", most=1000
)  # For each file that holds just what one run gave, a key to know it by.
_TAIL = 1 << 16  # Bytes, within which a TMX file's body ends.


@dataclass
class _Frame:
    """What a file has before the new pairs and after them, and how it writes one."""

    before: Iterable[bytes]
    written: Callable[[Pair], bytes]
    after: bytes = b""
    entries: Entries | tuple[()] = ()


def write_pairs(
    path: Path,
    pairs: Iterable[Pair],
    source_language: str | None,
    target_language: str | None,
    made_from: object = None,
    sources: Iterable[Path] = (),
) -> None:
    """TMX or CSV where the name says so, and otherwise TSV.

    A file that is there gains the pairs whose sources it lacks. It is replaced only if it is untouched since
    it was `made_from` the same things. A new one is as private as its `sources`.
    """
    options, name = ReadingOptions(source_language, target_language), digest(path.resolve())

    def key() -> str:
        with path.open("rb") as file:
            return digest(hashlib.file_digest(file, "sha256").digest(), made_from, options)

    found = None if is_stream(path) else stamp([path])
    is_new = not found or not path.stat().st_size or _UNTOUCHED.read(name, key()) is not None
    try:
        frame = _new_frame(path, options) if is_new else _frame_of(path, options)
        held = _Held(frame.entries)
    except DragomanError as error:
        if is_new:
            raise
        cause = Advice("Cannot add to {}, which is left as it is: {}", path, error.parts[0])
        raise DragomanError(cause, "Name another file, or delete that one.") from None
    with atomic_file(path, sources) as file:
        file.writelines(frame.before)
        file.writelines(map(frame.written, pairs if is_new else held.others(pairs)))
        file.write(frame.after)
        if found and stamp([path]) != found:
            raise DragomanError(f"{path} was saved meanwhile, and is left as it is.", "Run again.")
    if not is_new:
        held.tell(path)
    elif made_from is not None and not is_stream(path):
        _UNTOUCHED.write(name, key(), {})


class _Held:
    """The pairs that a file holds, by their hashes, since it may hold millions."""

    def __init__(self, entries: Entries | tuple[()]) -> None:
        self._sources: set[int] = set()
        self._pairs: set[int] = set()
        self._added = self._overruled = 0
        for pair in entries:
            if isinstance(pair, Pair) and pair.target:
                self._sources.add(hash(source := one_line(pair.source)))
                self._pairs.add(hash((source, one_line(pair.target))))

    def others(self, pairs: Iterable[Pair]) -> Iterator[Pair]:
        """A later pair would outrank the file's own, which a person may have corrected."""
        for pair in pairs:
            if hash(source := one_line(pair.source)) not in self._sources:
                self._added += 1
                yield pair
            elif hash((source, one_line(pair.target))) not in self._pairs:
                self._overruled += 1

    def tell(self, path: Path) -> None:
        log.info("%s keeps the pairs that it had (%d), and gains %d.", path, len(self._pairs), self._added)
        if self._overruled:
            log.warning(
                "Pairs not added, since %s has another translation of their source: %d.",
                path,
                self._overruled,
            )


def _new_frame(path: Path, options: ReadingOptions) -> _Frame:
    languages, suffix = (options.source, options.target), path.suffix.lower()
    if suffix == ".tmx":
        opening = tmx_opening(*languages).encode()
        return _Frame([opening], lambda pair: tmx_unit(pair, *languages).encode(), TMX_END.encode())
    # Commas are in sentences too, so only a header makes sure that they are taken for the delimiter.
    delimiter, header = (",", [b"source,target\n"]) if suffix == ".csv" else ("\t", [])
    if header and all(languages):
        header = [f"{options.source},{options.target}\n".encode()]
    return _Frame(header, lambda pair: written_row(list(map(one_line, pair[:2])), delimiter).encode())


def _frame_of(path: Path, options: ReadingOptions) -> _Frame:
    """Every byte of the file stays."""
    input, is_tmx = Input(path), path.suffix.lower() == ".tmx"
    with path.open("rb") as file:
        is_compressed = not input.head().startswith(file.read(4))
        file.seek(max(0, input.size - _TAIL))
        tail = file.read()
    if is_compressed or format_of_pairs(input, options) not in (("tmx",) if is_tmx else ("delimited", None)):
        raise DragomanError(f"it is no plain {'TMX memory' if is_tmx else 'table'}.")
    decoder = input.decoder(declared=declared_encoding(input.head()))
    first_end = re.search(r"\r\n?|\n", next(decoder.stream(input.chunks()), ""))
    line_end = first_end[0] if first_end else "\n"
    return (_memory_frame if is_tmx else _table_frame)(input, options, decoder, tail, line_end)


def _memory_frame(
    input: Input, options: ReadingOptions, decoder: Decoder, tail: bytes, line_end: str
) -> _Frame:
    memory = open_pairs("tmx", input, options)
    languages = memory.source or options.source, memory.target or options.target
    tmx_opening(*languages)  # It refuses languages that are not known.
    if (end := tail.rfind("</body>".encode(decoder.encoding or "ascii"))) < 0:
        raise DragomanError("it has no </body>.")

    def written(pair: Pair) -> bytes:
        unit = tmx_unit(pair, *languages).replace("\n", line_end)
        # Any encoding can spell a letter by its number.
        is_unicode = (decoder.encoding or "").startswith("utf")
        return unit.encode(str(decoder.encoding) if is_unicode else "ascii", "xmlcharrefreplace")

    return _Frame(_first_bytes(input, input.size - len(tail) + end), written, tail[end:], memory.read())


def _table_frame(
    input: Input, options: ReadingOptions, decoder: Decoder, tail: bytes, line_end: str
) -> _Frame:
    if (table := find_table(input, options)) is None:
        return _new_frame(input.path, options)

    def encoded(text: str) -> bytes:
        try:
            return text.encode(decoder.encoding or "utf-8")
        except UnicodeEncodeError as error:
            raise DragomanError(
                f"Cannot add to {input.name}: its encoding, {decoder.encoding}, lacks {text[error.start]!r}.",
                "Save it as UTF-8.",
            ) from None

    def before() -> Iterator[bytes]:
        yield from input.chunks()
        if not tail.endswith(encoded(line_end[-1])):
            yield encoded(line_end)

    def written(pair: Pair) -> bytes:
        return encoded(table.row(one_line(pair.source), one_line(pair.target), line_end))

    return _Frame(before(), written, entries=table.entries(input.lines()))


def _first_bytes(input: Input, count: int) -> Iterator[bytes]:
    for chunk in input.chunks():
        yield chunk[: max(0, count)]
        count -= len(chunk)
