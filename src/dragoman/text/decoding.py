"""From a user's bytes to text and lines. Corpora, glossaries, documents and standard input all come here.

A file is read in the encoding that the user names or that it declares, unless its bytes are plainly Unicode.
If nothing says, chardet guesses, and a warning shows what came of it.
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
_WIDE = ("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
# Binary files have a zero byte this early. One that comes later is a blemish in a crawled corpus.
_OPENING_BYTES = 8192
_BY_CHANCE = 3  # Continuation bytes. Other encodings pass for UTF-8 only over a character or two.
_LETTERS_SHOWN = 12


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
        text = "".join(self.stream(data[start : start + CHUNK_BYTES] for start in starts))
        # What is written back must fit the label, and not just the encoding that the label was taken for.
        label = _code_page(self.declared)
        if label and self.encoding == _as_meant(label) and data.decode(label, "replace") == text:
            self.encoding = label
        return text

    def stream(self, source: Iterable[bytes], line: int = 1) -> Iterator[str]:
        chunks = iter(source)
        chunks = chain([self._open(next(chunks, b""))], chunks)
        # Every candidate reads ASCII alike, so the choice can wait for the first byte that tells them apart.
        while self.encoding is None:
            chunk = next(chunks, None)
            if chunk is None:
                self.encoding = _code_page(self.declared) or "utf-8"
            elif chunk.isascii():
                line += chunk.count(b"\n")
                yield chunk.decode("ascii")
            else:
                chunk = _to_end_of_line(chunk, chunks)
                # An editor that converts a file to UTF-8 leaves its declaration as it was.
                declared = None if _utf8_evidence(chunk) else _as_meant(_code_page(self.declared))
                self.encoding = declared or ("utf-8" if is_utf8(chunk) else self._guess(chunk))
                chunks = chain([chunk], chunks)
        yield from _decode(chunks, self.encoding, self.name, line)

    def _open(self, head: bytes) -> bytes:
        """Settle what the first bytes can, and return them without their byte order mark."""
        named = self.encoding and codec_name(self.encoding)
        if self.encoding and not named:
            raise DragomanError(f"Unknown encoding {self.encoding!r}.", "Use a name such as utf-8 or cp1252.")
        self.bom = next((mark for mark in _BOMS if head.startswith(mark)), b"")
        self.encoding = _BOMS.get(self.bom) or (named and self._unless_utf8(named, head))
        if self.encoding == "utf-16" or (not self.encoding and b"\0" in head[:_OPENING_BYTES]):
            self.encoding = self._guess(head)
        head = head[len(self.bom) :]
        if "\0" in (opening := head[:_OPENING_BYTES].decode(self.encoding or "ascii", "replace")):
            raise _not_text(self.name, opening.partition("\0")[0].count("\n") + 1)
        return head

    def _unless_utf8(self, named: str, head: bytes) -> str:
        """One named encoding serves all of a command's files, and some of them may be UTF-8."""
        evidence = _utf8_evidence(head) if _code_page(named) else 0
        if 0 < evidence <= _BY_CHANCE:
            log.warning("Reading %s as %s, as asked, though it could be UTF-8.", self.name, named)
        return "utf-8" if evidence > _BY_CHANCE else named

    def _guess(self, sample: bytes) -> str:
        """A superset is preferred, since the rest of the file may need it."""
        import chardet

        zero = sample.find(b"\0", 0, _OPENING_BYTES)  # Of text, only UTF-16 and UTF-32 have one.
        is_wide = zero >= 0 or self.encoding == "utf-16"
        telling = sample if is_wide else b"\n".join(one for one in sample.split(b"\n") if not one.isascii())
        guess = chardet.detect(
            telling,
            max_bytes=len(telling) or 1,
            prefer_superset=True,
            compat_names=False,
            include_encodings=_WIDE if is_wide else _code_pages_of(self.languages),
            no_match_encoding=None,
        )["encoding"] or (self.encoding and "utf-16-le")
        if not guess:
            raise _not_text(self.name, sample.count(b"\n", 0, max(zero, 0)) + 1)
        self.is_guess = not is_wide
        if self.is_guess:
            letters = [one for one in dict.fromkeys(telling.decode(guess, "replace")) if not one.isascii()]
            shown = " ".join(letters[:_LETTERS_SHOWN])
            advice = (
                "Reading {} as {}, which is a guess. If it has no {}, give {encoding}, or save it as UTF-8."
            )
            log.warning(Advice(advice, self.name, guess, shown))
        return guess


def read_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """Stream the lines of a file or pipe, compressed or not, without their line ends."""
    with open_input(path) as file:
        texts = Decoder(str(path), encoding).stream(read_chunks(file, str(path)))
        yield from chain.from_iterable(line_groups(texts, str(path)))


def line_groups(texts: Iterable[str], name: str) -> Iterator[list[str]]:
    """The lines that each stretch of text completes.

    Only LF ends a line: str.splitlines also cuts at CR and U+2028, and so shifts one side of a corpus. But
    text that opens with several CRs and no LF, as Excel for Mac can write it, is cut at those.
    """
    rest, count, end = "", 0, ""
    for text in filter(None, texts):
        end = end or ("\r" if "\n" not in text and text.count("\r") > 1 else "\r\n")
        lines = (rest + text).replace(end, "\n").split("\n")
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


def _utf8_evidence(sample: bytes) -> int:
    """The continuation bytes of flawless UTF-8, which may be cut short. Anything else has 0."""
    try:
        text, length = codecs.utf_8_decode(sample, "strict", False)
    except UnicodeDecodeError:
        return 0
    return length - len(text)


def _code_page(label: str | None) -> str | None:
    """None for a label of Unicode too, since the bytes show whether it is true."""
    codec = codec_name(label) if label else None
    return codec if codec and not codec.startswith("utf") else None


def _as_meant(codec: str | None) -> str | None:
    """Windows programs put these labels on their own code page."""
    return "cp1252" if codec in ("ascii", "iso8859-1") else codec


def _code_pages_of(languages: Iterable[str]) -> list[str] | None:
    from chardet.registry import REGISTRY

    wanted = {code.partition("-")[0] for code in languages} - {"en"}  # Every code page can write English.
    return [page for page, facts in REGISTRY.items() if wanted.intersection(facts.languages)] or None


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
