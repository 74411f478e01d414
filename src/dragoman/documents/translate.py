"""Translating a document, given as bytes or as a file."""

import re
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any

from dragoman.errors import DragomanError, cannot_read, suggestion
from dragoman.files import StrPath, check_output_file, write_atomically

if TYPE_CHECKING:
    from dragoman.documents.job import Progress, Translates

MAX_BYTES = 100 * 2**20

FORMATS = {
    "lines": (".txt", ".text"),
    "text": (),
    "html": (".html", ".htm", ".xhtml"),
    "markdown": (".md", ".markdown", ".mdown", ".mkd"),
    "srt": (".srt",),
    "vtt": (".vtt",),
    "po": (".po", ".pot"),
    "xliff": (".xlf", ".xliff", ".sdlxliff", ".mxliff"),
    "docx": (".docx", ".docm", ".dotx"),
}

_ADAPTERS = {
    "lines": ("plain", "translate_lines"),
    "text": ("plain", "translate_paragraphs"),
    "html": ("html", "translate_html"),
    "markdown": ("markdown", "translate_markdown"),
    "srt": ("subtitles", "translate_srt"),
    "vtt": ("subtitles", "translate_vtt"),
    "po": ("po", "translate_po"),
    "xliff": ("xliff", "translate_xliff"),
    "docx": ("docx", "translate_docx"),
}

_OPENINGS = {
    "vtt": r"WEBVTT\b",
    "srt": r"\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->",
    "xliff": r"(?=<)[\s\S]*<(\w+:)?xliff[\s>]",
    "html": r"(?i)(<\?xml[^>]*>\s*)?(<!--[^>]*>\s*)*<(!doctype html|html[\s>])",
    "po": r'(#.*\n\s*)*msg(id|ctxt) +"',
}

_UNSUPPORTED = {
    b"%PDF-": "it is a PDF. Translate the document that it was made from, or save it as DOCX.",
    b"{\\rtf": "it is an RTF document. Save it as DOCX.",
    b"\xd0\xcf\x11\xe0": "it is an old or password-protected Office file. Save it as DOCX with no password.",
    b"\x1f\x8b": "it is compressed. Unpack it first.",
}

# Line-for-line translation would wreck these, so it has to be asked for.
_STRUCTURED = (".ass", ".csv", ".json", ".ssa", ".svg", ".tex", ".tmx", ".xml", ".yaml", ".yml")


@dataclass(frozen=True)
class TranslatedDocument:
    content: bytes
    warnings: list[str]
    format: str


def detect_format(name: str, data: bytes) -> str:
    """Go by the name's suffix, then by how the content opens. Anything else is `lines`."""
    suffix = PurePath(name).suffix.lower()
    if known := next((format for format, suffixes in FORMATS.items() if suffix in suffixes), None):
        return known
    if data.startswith(b"PK\x03\x04"):
        return "docx"
    # The openings are ASCII, so without zero bytes and a byte-order mark they read alike in any encoding.
    opening = data[:4096].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").decode("latin-1")
    if known := next((format for format, pattern in _OPENINGS.items() if re.match(pattern, opening)), None):
        return known
    if suffix in _STRUCTURED:
        raise DragomanError(
            f"Cannot translate {name}: {suffix} is not among the formats ({', '.join(FORMATS)}).\n"
            "To translate it line for line, markup and all, pass --format lines."
        )
    return "lines"


def translate_document(
    translator: "Translates",
    data: bytes,
    *,
    name: str,
    format: str | None = None,
    encoding: str | None = None,
    progress: "Progress | None" = None,
    **options: Any,
) -> TranslatedDocument:
    """Translate a document's text and change nothing else.

    `name` suggests the format and appears in messages. `progress` is called with the number of segments
    done and their total. Other options go to the translator.
    """
    from dragoman.documents.job import Job
    from dragoman.documents.marks import TooDeep

    job = Job(translator, name, encoding, progress, options)
    if len(data) > MAX_BYTES:
        raise job.refuse(f"it is larger than {MAX_BYTES // 2**20} MB. Split it into parts.")
    for signature, reason in _UNSUPPORTED.items():
        if data.startswith(signature):
            raise job.refuse(reason)
    format = _named_format(format) if format else detect_format(name, data)
    module, function = _ADAPTERS[format]
    try:
        content = getattr(import_module(f"dragoman.documents.{module}"), function)(data, job)
    except TooDeep as error:
        raise job.refuse(f"{error}.") from None
    except RecursionError:
        raise job.refuse(f"{TooDeep()}.") from None
    return TranslatedDocument(content, job.warnings, format)


def translate_file(
    translator: "Translates",
    input: StrPath,
    output: StrPath,
    *,
    format: str | None = None,
    encoding: str | None = None,
    progress: "Progress | None" = None,
    **options: Any,
) -> list[str]:
    """Write a file's translation, whole or not at all, and return the warnings."""
    check_output_file(Path(output), inputs=[input])
    data = read_document(input)
    document = translate_document(
        translator, data, name=str(input), format=format, encoding=encoding, progress=progress, **options
    )
    write_atomically(Path(output), document.content)
    return document.warnings


def read_document(path: StrPath) -> bytes:
    """No more than it takes to see that the file is too large."""
    try:
        with Path(path).open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise cannot_read(path, error) from error


def _named_format(name: str) -> str:
    wanted = name.lower().lstrip(".")
    if wanted in FORMATS:
        return wanted
    for format, suffixes in FORMATS.items():
        if f".{wanted}" in suffixes:
            return format
    raise DragomanError(f"There is no format called {name}. {suggestion(wanted, FORMATS)}")
