"""The formats, and which of them a file is in. The command, Python and the server all go by this list."""

import re
from dataclasses import dataclass
from pathlib import PurePath
from pkgutil import resolve_name
from typing import Literal

from dragoman.documents.document import Document, Original
from dragoman.documents.formats.structure import is_data, looks_like_data
from dragoman.errors import DragomanError, suggestion

MAX_BYTES = 100 * 2**20


@dataclass(frozen=True)
class Format:
    reader: str
    """A function from an `Original` to a `Document`, by name: it is imported only when it is needed."""
    suffixes: tuple[str, ...] = ()
    opening: str | None = None
    """A pattern for how such a file begins, in case its suffix does not tell."""
    units: Literal["messages", "lines", "file"] = "file"
    """What an output that is there already is merged by. A file is redone or kept as a whole."""


_HTML_OPENING = r"(?i)(<\?xml[^>]*>\s*)?(<!--[^>]*>\s*)*<(!doctype html|html[\s>])"
_MARKDOWN_OPENING = r"---\s*\n\w+:[\s\S]*\n---\s*\n\s*(?!\w+:)\S|(?m:(#+ \S[\s\S]*\n)?```\w*\s*$)"
_XLIFF_OPENING = r"(?=<)[\s\S]*<(\w+:)?xliff[\s>]"

FORMATS = {
    "lines": Format("plain:read_lines", (".txt", ".text"), units="lines"),
    "text": Format("plain:read_paragraphs", units="lines"),
    "html": Format("html.page:read_html", (".html", ".htm", ".xhtml"), _HTML_OPENING, units="lines"),
    "markdown": Format(
        "markdown.blocks:read_markdown",
        (".md", ".markdown", ".mdown", ".mkd", ".mdx", ".qmd", ".rmd"),
        _MARKDOWN_OPENING,
        units="lines",
    ),
    "srt": Format("subtitles.cues:read_srt", (".srt",), r"\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->", units="lines"),
    "vtt": Format("subtitles.cues:read_vtt", (".vtt",), r"WEBVTT\b", units="lines"),
    "po": Format("po.catalogue:read_po", (".po", ".pot"), r'(#.*\n\s*)*msg(id|ctxt) +"', units="messages"),
    "xliff": Format(
        "xliff.units:read_xliff",
        (".xlf", ".xliff", ".sdlxliff", ".mxliff", ".mqxliff"),
        _XLIFF_OPENING,
        units="messages",
    ),
    "docx": Format("office.docx.document:read_docx", (".docx", ".docm", ".dotx", ".dotm")),
    "pptx": Format("office.pptx:read_pptx", (".pptx", ".pptm", ".ppsx", ".potx")),
    "xlsx": Format("office.xlsx.workbook:read_xlsx", (".xlsx", ".xlsm", ".xltx", ".xltm")),
    "odt": Format("office.odf.document:read_odt", (".odt", ".ott")),
    "odp": Format("office.odf.document:read_odp", (".odp", ".otp")),
    "ods": Format("office.odf.document:read_ods", (".ods", ".ots")),
    "epub": Format("epub:read_epub", (".epub",)),
    "json": Format("catalogue:read_json", (".json", ".arb"), units="messages"),
    "yaml": Format("catalogue:read_yaml", (".yaml", ".yml"), units="messages"),
    "android": Format("catalogue:read_android", (), r"(?=<)[\s\S]*<resources[\s>]", units="messages"),
    "properties": Format("catalogue:read_properties", (".properties",), units="messages"),
    "strings": Format("catalogue:read_strings", (".strings",), units="messages"),
    "qt": Format("catalogue:read_qt", (), r"(?=<)[\s\S]*<TS[\s>]", units="messages"),
}
# Other files have these suffixes too, so only its content makes a file one of these formats.
SHARED_SUFFIXES = {".xml": "android", ".ts": "qt"}
SUFFIXES = {suffix: name for name, format in FORMATS.items() for suffix in format.suffixes}
ALL_SUFFIXES = SUFFIXES | SHARED_SUFFIXES

_UNSUPPORTED = {
    b"%PDF-": (
        "it is a PDF, which holds placed letters and no paragraphs.",
        "Translate the document that it was made from.",
    ),
    b"{\\rtf": ("it is an RTF document.", "Save it as DOCX."),
    b"\xd0\xcf\x11\xe0": (
        "it is an old or password-protected Office file.",
        "Save it as DOCX, PPTX or XLSX, with no password.",
    ),
    b"\x1f\x8b": ("it is compressed.", "Unpack it first."),
}


def read_document(original: Original) -> Document:
    if len(original.data) > MAX_BYTES:
        raise original.refuse(f"it is larger than {MAX_BYTES // 2**20} MB.", "Split it into parts.")
    _check_supported(original)
    name = format_of(original)
    if name in ("lines", "text") and is_data(original.name, opening_of(original.data)):
        original.warn(
            "", "It looks like data or code. As plain text, its keys and keywords are translated too."
        )
    with original.refusing_deep_markup():
        return resolve_name(f"{__package__}.{FORMATS[name].reader}")(original)


def format_of(original: Original) -> str:
    return named_format(original.format) if original.format else detect_format(original.name, original.data)


def detect_format(name: str, data: bytes) -> str:
    """Go by the name's suffix, then by how the content opens. Any other prose is `lines`."""
    suffix = PurePath(name).suffix.lower()
    if suffix in SUFFIXES:
        return SUFFIXES[suffix]
    _check_supported(original := Original(data, name))
    if data.startswith(b"PK\x03\x04"):
        from dragoman.documents.formats.archive import archive_format

        return archive_format(original)
    opening = opening_of(data)
    for known, format in FORMATS.items():
        if format.opening and re.match(format.opening, opening):
            return known
    if (is_certain := is_data(name, opening)) or looks_like_data(opening):
        raise DragomanError(
            f"Cannot translate {name}: it holds data or code, in none of the formats ({', '.join(FORMATS)}).",
            "Export its texts as PO or XLIFF" + ("." if is_certain else ", or name it .txt if it is prose."),
        )
    return "lines"


def _check_supported(original: Original) -> None:
    if original.name.lower().endswith(".pdf") and b"%PDF-" in original.data[:1024]:  # Readers look this far.
        raise original.refuse(*_UNSUPPORTED[b"%PDF-"])
    for signature, refusal in _UNSUPPORTED.items():
        if original.data.startswith(signature):
            raise original.refuse(*refusal)


def opening_of(data: bytes) -> str:
    """Syntax is ASCII, so without zero bytes and a byte-order mark it reads alike in any encoding."""
    return data[:4096].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").decode("latin-1")


def named_format(name: str) -> str:
    """A suffix will do for a format's name."""
    wanted = name.lower().lstrip(".")
    if known := (wanted if wanted in FORMATS else SUFFIXES.get(f".{wanted}")):
        return known
    raise DragomanError(f"There is no format called {name}.", suggestion(wanted, FORMATS))
