"""From a user's bytes to text and lines. Corpora, glossaries, documents and standard input all come here.

The encoding is the first of these that applies: a byte order mark, the one that the user named, UTF-8,
the one that the file declares, and chardet's guess.
"""

import codecs
import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from dragoman.errors import Advice, DragomanError
from dragoman.text.compression import CHUNK_BYTES, open_input, read_chunks

log = logging.getLogger(__name__)

MAX_LINE_LENGTH = 1_000_000  # A book on one line fits, and a file with no line ends cannot fill the memory.

_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32-le",  # Before UTF-16, whose mark it starts with.
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
# Binary files have a zero byte this early. One that comes later is a blemish in a crawled corpus.
OPENING_BYTES = 8192


@dataclass
class Decoder:
    """Decodes one file, any number of times. `encoding` is first the user's choice, then the one used."""

    name: str
    encoding: str | None = None
    declared: str | None = None
    """What the file says of itself, in an XML declaration, a PO header or an HTML meta element."""
    languages: tuple[str, ...] = ()
    """Those that the file is known to hold. A few words are too little to choose among all code pages."""
    bom: bytes = b""
    is_guess: bool = False

    def decode(self, data: bytes) -> str:
        """A whole file. Afterwards `bom + text.encode(encoding)` gives its bytes back."""
        starts = range(0, len(data), CHUNK_BYTES)
        return "".join(self.stream(data[start : start + CHUNK_BYTES] for start in starts))

    def stream(self, source: Iterable[bytes], line: int = 1) -> Iterator[str]:
        chunks = iter(source)
        chunks = chain([self._open(next(chunks, b""))], chunks)
        # Every candidate reads ASCII alike, so the choice can wait for the first byte that tells them apart.
        while self.encoding is None:
            chunk = next(chunks, None)
            if chunk is None:
                self.encoding = self._declared_code_page() or "utf-8"
            elif chunk.isascii():
                line += chunk.count(b"\n")
                yield chunk.decode("ascii")
            else:
                chunk = _to_end_of_line(chunk, chunks)
                self.encoding = self._choose(chunk)
                chunks = chain([chunk], chunks)
        yield from _decode(chunks, self.encoding, self.name, line)

    def _open(self, head: bytes) -> bytes:
        """Settle what the first bytes can, and return them without their byte order mark."""
        named = self.encoding and codec_name(self.encoding)
        if self.encoding and not named:
            raise DragomanError(f"Unknown encoding {self.encoding!r}.", "Use a name such as utf-8 or cp1252.")
        self.bom = next((mark for mark in _BOMS if head.startswith(mark)), b"")
        self.encoding = _BOMS.get(self.bom) or named
        if self.encoding in (None, "utf-16") and b"\0" in head[:OPENING_BYTES]:
            # With no mark, only UTF-16 and UTF-32 have zero bytes, and their byte order is still unknown.
            guess = _guess(head) or ""
            self.encoding = guess if guess.startswith(("utf-16", "utf-32")) else self.encoding
        if self.encoding == "utf-16":
            self.encoding = "utf-16-le"
        head = head[len(self.bom) :]
        if "\0" in (opening := head[:OPENING_BYTES].decode(self.encoding or "ascii", "replace")):
            raise _not_text(self.name, opening.partition("\0")[0].count("\n") + 1)
        return head

    def _choose(self, sample: bytes) -> str:
        # UTF-8 comes first, since an editor that converts a file leaves its declaration as it was.
        if is_utf8(sample):
            return "utf-8"
        if declared := self._declared_code_page():
            return declared
        evidence = b"\n".join(line for line in sample.split(b"\n") if not line.isascii())
        if not (guess := _guess(evidence, self.languages)):
            raise _not_text(self.name, 1)
        self.is_guess = True
        log.info("Reading %s as %s. If its letters come out wrong, save it as UTF-8.", self.name, guess)
        return guess

    def _declared_code_page(self) -> str | None:
        codec = codec_name(self.declared) if self.declared else None
        return codec if codec and not codec.startswith("utf") else None


def read_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """Stream the lines of a file or pipe, compressed or not, without their line ends."""
    with open_input(path) as file:
        texts = Decoder(str(path), encoding).stream(read_chunks(file, str(path)))
        yield from chain.from_iterable(line_groups(texts, str(path)))


def line_groups(texts: Iterable[str], name: str) -> Iterator[list[str]]:
    """The lines that each stretch of text completes.

    Only LF ends a line: str.splitlines also cuts at CR and U+2028, and so shifts one side of a corpus.
    """
    rest, count = "", 0
    for text in texts:
        lines = (rest + text).replace("\r\n", "\n").split("\n")
        if max(map(len, lines)) > MAX_LINE_LENGTH:
            line = count + next(n for n, one in enumerate(lines, 1) if len(one) > MAX_LINE_LENGTH)
            raise DragomanError(
                f"{name}, line {line}: over the limit of {MAX_LINE_LENGTH:,} characters.", "Split the line."
            )
        rest = lines.pop()
        count += len(lines)
        if lines:
            yield lines
    if rest:
        yield [rest.removesuffix("\r")]


def is_utf8(sample: bytes) -> bool:
    """Also true of UTF-8 with a few damaged bytes, which a guess would turn into "Ã©" from end to end."""
    text = sample.decode("utf-8", "replace")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return text.count("\ufffd") <= beyond_ascii / 2


def codec_name(label: str) -> str | None:
    """Python's name for a text encoding, in a form that neither expects nor writes a byte order mark."""
    try:
        b"a".decode(label, "replace")  # Unlike lookup, this refuses such codecs as zlib.
    except (LookupError, ValueError):
        return None
    codec = codecs.lookup(label).name
    return {"utf-8-sig": "utf-8", "utf-32": "utf-32-le"}.get(codec, codec)


def _not_text(name: str, line: int) -> DragomanError:
    return DragomanError(f"{name} is not text: it has binary data on line {line}.", "Save it as UTF-8 text.")


def _guess(sample: bytes, languages: Iterable[str] = ()) -> str | None:
    """None for binary data. A superset is preferred, since the rest of the file may need it."""
    import chardet
    from chardet.registry import REGISTRY

    wanted = {code.partition("-")[0] for code in languages} - {"en"}  # Every code page can write English.
    pages = [page for page, facts in REGISTRY.items() if wanted.intersection(facts.languages)]
    return chardet.detect(
        sample,
        max_bytes=len(sample),
        prefer_superset=True,
        compat_names=False,
        include_encodings=pages or None,
    )["encoding"]


def _to_end_of_line(chunk: bytes, more: Iterator[bytes]) -> bytes:
    """A chunk may end in the middle of its only letter beyond ASCII, which would be no evidence at all."""
    while not chunk.endswith(b"\n") and len(chunk) <= CHUNK_BYTES and (following := next(more, b"")):
        chunk += following
    return chunk


def _decode(chunks: Iterable[bytes], encoding: str, name: str, line: int) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        for chunk in chunks:
            text = decoder.decode(chunk)
            line += text.count("\n")
            yield text
        yield decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        sound = error.object[: error.start].decode(encoding, "replace")
        line += sound.count("\n")
        yield sound  # In a pipe, the lines before the fault still get their translations.
        raise DragomanError(
            f"{name}, line {line}: byte 0x{error.object[error.start]:02X} is not valid {encoding}.",
            Advice("Mend that line, or name the encoding with {encoding}."),
        ) from error
