"""The formats. Documents, corpora, pairing and the server all go by this list."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from dragoman.errors import DragomanError, suggestion

MAX_BYTES = 100 * 2**20  # Of a document, which is read whole. Pairs are streamed.


@dataclass(frozen=True)
class Format:
    """Its readers are given by name, so that each is imported only when it is needed."""

    suffixes: tuple[str, ...] = ()
    document: str = ""
    """A function from an `Original` to a `Document`."""
    pairs: str = ""
    """For a file that holds both languages, a function from an `Input` and options to an `OpenedCorpus`."""
    units: Literal["messages", "lines", "file"] = "file"
    """What an output that is there already is merged by. A file is redone or kept as a whole."""
    opening: str = ""
    """A pattern for how such a file begins."""
    shared_suffix: str = ""
    """One that other files have too, so that only the opening tells."""
    mark: str = ""
    """For a ZIP archive: a word of its media type, or its main folder."""

    @property
    def is_prose(self) -> bool:
        return self.units == "lines"


def _root(name: str) -> str:
    """The opening of XML that has this root element."""
    return rf"(?s)(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>)*+<(?:[\w.-]+:)?{name}[\s/>]"


def _messages(syntax: str, *suffixes: str, **others: str) -> Format:
    return Format(suffixes, f"messages.document:read_{syntax}", units="messages", **others)


FORMATS = {
    "lines": Format((".txt", ".text"), "plain:read_lines", units="lines"),
    "text": Format((), "plain:read_paragraphs", units="lines"),
    "html": Format(
        (".html", ".htm", ".xhtml"),
        "html.page:read_html",
        units="lines",
        opening=r"(?i)(<\?xml[^>]*>\s*)?(<!--[^>]*>\s*)*<(!doctype html|html[\s>])",
    ),
    "markdown": Format(
        (".md", ".markdown", ".mdown", ".mkd", ".mdx", ".qmd", ".rmd"),
        "markdown.blocks:read_markdown",
        units="lines",
        opening=r"---\s*\n\w+:[\s\S]*\n---\s*\n\s*(?!\w+:)\S|(?m:(#+ \S[\s\S]*\n)?```\w*\s*$)",
    ),
    "srt": Format(
        (".srt",), "subtitles.cues:read_srt", units="lines", opening=r"\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->"
    ),
    "vtt": Format((".vtt",), "subtitles.cues:read_vtt", units="lines", opening=r"WEBVTT\b"),
    "po": Format(
        (".po", ".pot"),
        "po.document:read_po",
        "po.pairs:open_po",
        units="messages",
        opening=r'(?:#[^\r\n]*+\s*+)*+msg(?:id|ctxt) +"',
    ),
    "xliff": Format(
        (".xlf", ".xliff", ".sdlxliff", ".mxliff", ".mqxliff"),
        "xliff.document:read_xliff",
        "xliff.pairs:open_xliff",
        units="messages",
        opening=_root("xliff"),
    ),
    "docx": Format((".docx", ".docm", ".dotx", ".dotm"), "office.docx.document:read_docx", mark="word/"),
    "pptx": Format((".pptx", ".pptm", ".ppsx", ".potx"), "office.pptx:read_pptx", mark="ppt/"),
    "xlsx": Format(
        (".xlsx", ".xlsm", ".xltx", ".xltm"),
        "office.xlsx.workbook:read_xlsx",
        "tables.workbook:open_workbook",
        mark="xl/",
    ),
    "odt": Format((".odt", ".ott"), "office.odf.document:read_odt", mark="opendocument.text"),
    "odp": Format((".odp", ".otp"), "office.odf.document:read_odp", mark="presentation"),
    "ods": Format((".ods", ".ots"), "office.odf.document:read_ods", mark="spreadsheet"),
    "epub": Format((".epub",), "epub:read_epub", mark="epub"),
    "json": _messages("json", ".json", ".arb"),
    "yaml": _messages("yaml", ".yaml", ".yml"),
    "android": _messages("android", opening=_root("resources"), shared_suffix=".xml"),
    "properties": _messages("properties", ".properties"),
    "strings": _messages("strings", ".strings"),
    "qt": _messages("qt", pairs="messages.pairs:open_qt", opening=_root("TS"), shared_suffix=".ts"),
    "tmx": Format((".tmx",), pairs="tmx.pairs:open_tmx", opening=_root("tmx")),
    "delimited": Format((".csv", ".tsv", ".tab"), pairs="tables.delimited:open_delimited"),
    "json_lines": Format(
        (".jsonl", ".ndjson", ".json"),
        pairs="tables.json_lines:open_json_lines",
        opening=r'\{\s*"[^"\n]*"\s*:',
    ),
}
DOCUMENTS = {name: one for name, one in FORMATS.items() if one.document}
BILINGUAL = {name: one for name, one in FORMATS.items() if one.pairs}
# Those in one language, of which two make a corpus.
KEYED = {name: one for name, one in FORMATS.items() if one.units == "messages" and not one.pairs}

# These three are of documents.
SUFFIXES = {suffix: name for name, one in DOCUMENTS.items() for suffix in one.suffixes}
SHARED_SUFFIXES = {one.shared_suffix: name for name, one in DOCUMENTS.items() if one.shared_suffix}
ALL_SUFFIXES = SUFFIXES | SHARED_SUFFIXES
# With the names under which pairs come in a wrapping, or in a spreadsheet that must be saved again.
SUFFIXES_OF_PAIRS = {".zip", ".xls", ".ods"}.union(
    *((*one.suffixes, one.shared_suffix) for one in BILINGUAL.values())
) - {""}


class Unreadable(NamedTuple):
    """A format that users may well bring, and that nothing here reads."""

    signature: bytes
    what: str
    remedy: str
    suffixes: tuple[str, ...] = ()


UNREADABLE = (
    Unreadable(
        b"%PDF-",
        "a PDF, which holds placed letters and no paragraphs",
        "Use the document that it was made from.",
        (".pdf",),
    ),
    Unreadable(b"{\\rtf", "an RTF document", "Save it as DOCX.", (".rtf",)),
    Unreadable(
        b"\xd0\xcf\x11\xe0",
        "an old or password-protected Office file",
        "Save it as DOCX, PPTX or XLSX, with no password.",
        (".doc", ".ppt", ".xls"),
    ),
    Unreadable(b"\x1f\x8b", "compressed", "Unpack it first."),
    Unreadable(b"BZh91AY", "compressed with bzip2", "Unpack it first."),
    Unreadable(b"PAR1\x15", "a Parquet file", "Export it as JSON Lines or CSV."),
    Unreadable(b"\xde\x12\x04\x95", "a compiled gettext catalogue", "Use its .po file."),
)
UNREADABLE_SUFFIXES = {suffix: one for one in UNREADABLE for suffix in one.suffixes}


def named_format(name: str) -> str:
    """That of a document. A suffix will do for its name."""
    wanted = name.lower().lstrip(".")
    if known := (wanted if wanted in DOCUMENTS else SUFFIXES.get(f".{wanted}")):
        return known
    raise DragomanError(f"There is no format called {name}.", suggestion(wanted, DOCUMENTS))
