"""From a user's bytes to text: decompress, settle the encoding, split into lines, within limits."""

import codecs
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO, Any

from dragoman.errors import DragomanError, cannot_read
from dragoman.text.code_pages import likely_code_pages

MAX_LINE_LENGTH = 1_000_000
# Text shrinks about 4 times and a wordy TMX under 100 times; small files may do as they like.
MAX_EXPANSION = 500
FREE_EXPANSION = 8 << 20

_CHUNK = 1 << 18
_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32-le",  # Before UTF-16, whose mark it starts with.
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_CONTROLS = re.compile("[\x00-\x08\x0e-\x19]")


@dataclass(frozen=True)
class Decoded:
    """`bom + text.encode(encoding)` gives the bytes back."""

    text: str
    encoding: str
    bom: bytes


def decode(data: bytes, name: str, encoding: str | None = None, languages: Sequence[str] = ()) -> Decoded:
    """Decode a whole file. The `languages` that it may hold help to tell code pages apart."""
    decoder = _Decoder(name, encoding, languages)
    text = "".join(decoder.run([data]))
    return Decoded(text, decoder.encoding or "utf-8", decoder.bom)


def read_lines(path: Path, encoding: str | None = None, languages: Sequence[str] = ()) -> Iterator[str]:
    """Stream the lines of a file or pipe, compressed or not, without their line ends."""
    with open_input(path) as file:
        pieces = decode_stream(read_chunks(file, str(path)), str(path), encoding, languages)
        yield from split_lines(pieces, str(path))


def open_input(path: Path) -> IO[bytes]:
    try:
        return path.open("rb")
    except OSError as error:
        raise cannot_read(path, error) from error


def read_chunks(file: IO[bytes], name: str) -> Iterator[bytes]:
    """The content of a file, which is decompressed if it starts as gzip or xz does."""
    try:
        packed = _Metered(file)
        stream: Any = io.BufferedReader(packed)
        if packed.start.startswith(b"\x1f\x8b"):
            stream = gzip.GzipFile(fileobj=packed)
        elif packed.start.startswith(b"\xfd7zXZ\0"):
            stream = lzma.LZMAFile(stream)  # noqa: SIM115 (the caller closes the file beneath)
        size, held = 0, []
        while chunk := stream.read(_CHUNK):
            size += len(chunk)
            check_expansion(name, packed.count, size)
            held.append(chunk)
            # Run ahead of the reader while the growth looks suspect, so that a refusal comes at once.
            if size < 30 * packed.count or size > 2 * FREE_EXPANSION:
                yield from held
                held = []
        yield from held
    except (OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile) as error:
        raise DragomanError(f"Cannot read {name}: it is damaged or cut short ({error}).") from error


def check_expansion(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(FREE_EXPANSION, MAX_EXPANSION * packed):
        raise DragomanError(
            f"{name} expands to over {MAX_EXPANSION} times its size, which is the limit. "
            "If you trust it, decompress it first."
        )


def decode_stream(
    chunks: Iterable[bytes],
    name: str,
    encoding: str | None = None,
    languages: Sequence[str] = (),
    declared: str | None = None,
) -> Iterator[str]:
    """Decode piece by piece. What a file `declared` counts only if it is not plainly Unicode."""
    return _Decoder(name, encoding, languages, declared).run(chunks)


def split_lines(pieces: Iterable[str], name: str) -> Iterator[str]:
    """Split on LF alone: str.splitlines also cuts at CR and U+2028, and so shifts one side of a corpus."""
    rest, count = "", 0
    for piece in pieces:
        lines = (rest + piece).replace("\r\n", "\n").split("\n")
        if max(map(len, lines)) > MAX_LINE_LENGTH:
            line = count + next(n for n, text in enumerate(lines, 1) if len(text) > MAX_LINE_LENGTH)
            raise DragomanError(
                f"{name}, line {line}: over the limit of {MAX_LINE_LENGTH:,} characters. Split the line."
            )
        rest = lines.pop()
        count += len(lines)
        yield from lines
    if rest:
        yield rest.removesuffix("\r")


class _Metered(io.RawIOBase):
    """Shows a stream's first bytes without seeking, which a pipe cannot do, and counts what is read."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.start = self._unread = file.read(6)
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._unread or self._file.read(min(len(buffer), 8192))
        data, self._unread = data[: len(buffer)], data[len(buffer) :]
        buffer[: len(data)] = data
        self.count += len(data)
        return len(data)


@dataclass
class _Decoder:
    """Leaves the encoding open for as long as the text is ASCII, on which all the candidates agree."""

    name: str
    encoding: str | None
    languages: Sequence[str]
    declared: str | None = None
    bom: bytes = b""
    line: int = 1

    def run(self, source: Iterable[bytes]) -> Iterator[str]:
        chunks = iter(source)
        chunks = chain([self._start(next(chunks, b""))], chunks)
        if self.encoding is None:
            for chunk in chunks:
                if not chunk.isascii():
                    chunk += next(chunks, b"")
                    self.encoding = self._settle(chunk)
                    chunks = chain([chunk], chunks)
                    break
                self.line += chunk.count(b"\n")
                yield chunk.decode("ascii")
        yield from self._decode(chunks, self.encoding or "utf-8")

    def _start(self, head: bytes) -> bytes:
        """Read what the first bytes settle, and return them without their byte order mark."""
        asked = self.encoding and _codec(self.encoding)
        if self.encoding and not asked:
            raise DragomanError(f"Unknown encoding {self.encoding!r}. Use a name such as utf-8 or cp1252.")
        self.bom = next((mark for mark in _BOMS if head.startswith(mark)), b"")
        self.encoding = _BOMS.get(self.bom) or asked
        if self.encoding in (None, "utf-16"):
            self.encoding = _unmarked_utf16(head[:8192]) or (self.encoding and "utf-16-le")
        head = head[len(self.bom) :]
        sample = head[:8192].decode(self.encoding or "latin-1", "replace")
        if "\0" in sample or len(_CONTROLS.findall(sample)) > 2 + len(sample) // 50:
            line = _CONTROLS.split(sample, maxsplit=1)[0].count("\n") + 1
            raise DragomanError(
                f"{self.name} is not text: it has binary data on line {line}. Save it as UTF-8 text."
            )
        return head

    def _settle(self, data: bytes) -> str:
        try:
            codecs.getincrementaldecoder("utf-8")().decode(data)
        except UnicodeDecodeError as error:
            sample = data[max(0, error.start - _CHUNK) : error.start + _CHUNK]
            if not _is_mostly_utf8(sample):
                return self._code_page(sample, self.line + data.count(b"\n", 0, error.start))
        return "utf-8"

    def _code_page(self, sample: bytes, line: int) -> str:
        declared = self.declared and _codec(self.declared)
        if declared and not declared.startswith(("utf", "ascii")):
            return "cp1252" if declared == "iso8859-1" else declared  # As browsers read that label.
        pages = likely_code_pages(sample, self.languages)
        if len(pages) == 1:
            return pages[0]
        doubt = f"could be {' or '.join(pages[:3])}" if pages else "fits no likely code page"
        raise DragomanError(
            f"{self.name}, line {line}: the text is not UTF-8, and {doubt}. "
            "Mend that line, or name the encoding with --encoding."
        )

    def _decode(self, chunks: Iterable[bytes], encoding: str) -> Iterator[str]:
        decoder = codecs.getincrementaldecoder(encoding)()
        try:
            for chunk in chunks:
                text = decoder.decode(chunk)
                self.line += text.count("\n")
                yield text
            yield decoder.decode(b"", final=True)
        except UnicodeDecodeError as error:
            line = self.line + error.object[: error.start].decode(encoding, "replace").count("\n")
            raise DragomanError(
                f"{self.name}, line {line}: byte 0x{error.object[error.start]:02X} is not valid {encoding}. "
                "Mend that line, or name the encoding with --encoding."
            ) from error


def _codec(name: str) -> str | None:
    """Python's name for a text encoding, in a form that neither expects nor writes a byte order mark."""
    try:
        b"a".decode(name, "replace")  # Unlike lookup, this refuses such codecs as zlib.
    except (LookupError, ValueError):
        return None
    codec = codecs.lookup(name).name
    return {"utf-8-sig": "utf-8", "utf-32": "utf-32-le"}.get(codec, codec)


def _unmarked_utf16(head: bytes) -> str | None:
    """In any script, spaces and line ends put a zero in the same half of each 16-bit unit."""
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) < max(2, 3 * min(even, odd), len(head) // 200):
        return None
    encoding = "utf-16-be" if even > odd else "utf-16-le"
    text = head.decode(encoding, "replace")[:-1]
    is_text = "\ufffd" not in text and (" " in text or "\n" in text or text.isascii())
    return encoding if is_text else None


def _is_mostly_utf8(sample: bytes) -> bool:
    text = sample.decode("utf-8", "replace")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return 2 * text.count("\ufffd") <= beyond_ascii
