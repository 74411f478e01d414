"""Lines from a pipe or a terminal, handed on as soon as they arrive."""

import codecs
import io
import select
from collections.abc import Iterator
from typing import BinaryIO

from dragoman.errors import DragomanError

MAX_LINE_CHARACTERS = 1_000_000
_BLOCK = 1 << 16
_MOST_AT_ONCE = 1 << 18


def arriving_lines(stream: BinaryIO, name: str, encoding: str | None = None) -> Iterator[list[str]]:
    """Groups of whole lines, split on LF alone. It never waits for more input while it holds a line."""
    block = _arrived(stream)
    marked_utf16 = block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    decoder = _decoder(encoding or ("utf-16" if marked_utf16 else "utf-8-sig"))
    rest, count = "", 0
    while True:
        text, fault = _decoded(decoder, block)
        *lines, rest = (rest + text).split("\n")
        if rest and not block and not fault:
            lines.append(rest)
        if lines:
            yield [line.removesuffix("\r") for line in lines]
        count += len(lines)
        if fault:
            raise DragomanError(f"{name}, line {count + 1}: {fault}")
        if len(rest) > MAX_LINE_CHARACTERS:
            raise DragomanError(
                f"{name}, line {count + 1}: longer than {MAX_LINE_CHARACTERS:,} characters. Split it."
            )
        if not block:
            return
        block = _arrived(stream)


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)  # Refuses codecs that are not text encodings, too.
        return codecs.getincrementaldecoder(encoding)()
    except LookupError:
        raise DragomanError(f"There is no encoding {encoding}. Try utf-8, utf-16 or cp1252.") from None


def _decoded(decoder: codecs.IncrementalDecoder, block: bytes) -> tuple[str, str | None]:
    """The text up to the first fault, and that fault."""
    state, fault = decoder.getstate(), None
    try:
        text = decoder.decode(block, final=not block)
    except UnicodeDecodeError as error:
        decoder.setstate(state)
        text = decoder.decode(block[: max(0, len(block) - len(error.object) + error.start)])
        fault = f"not valid {error.encoding.upper()}. Name the encoding with --encoding."
    if "\0" in text:
        text = text.partition("\0")[0]
        fault = "this is binary data, not text. If it is UTF-16, say so with --encoding."
    return text, fault


def _arrived(stream: BinaryIO) -> bytes:
    """Wait for something, then take whatever else is ready, so that batches are full when they can be."""
    read = getattr(stream, "read1", stream.read)
    data = read(_BLOCK)
    while data and len(data) < _MOST_AT_ONCE and _is_ready(stream) and (more := read(_BLOCK)):
        data += more
    return data


def _is_ready(stream: BinaryIO) -> bool:
    try:
        return not stream.isatty() and bool(select.select([stream], [], [], 0)[0])
    except (OSError, io.UnsupportedOperation):  # Windows cannot select on a pipe.
        return False
