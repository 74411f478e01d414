"""Telling a file's format, from its content first and its name second."""

import re
from collections.abc import Callable
from importlib import import_module

from dragoman.corpus.inputs import Input
from dragoman.corpus.parts import OpenedCorpus, ReadingOptions
from dragoman.corpus.tables.rows import BARS, sniff, take_sample
from dragoman.errors import DragomanError

ZIP = "zip"
_ANY_BYTES = "mac-roman"  # It has a letter for every byte, so it shows the structure with no guess.
_OPENING_LENGTH = 20_000  # Room for a licence in a comment above the first element or entry.
_BY_SUFFIX = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), "delimited"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "json_lines"),
    **dict.fromkeys((".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff"), "xliff"),
    **dict.fromkeys((".po", ".pot"), "po"),
    ".tmx": "tmx",
}
_BY_CONTENT = {
    "tmx": re.compile(r"\s*<.*?(?<=<)tmx[\s>]", re.DOTALL),
    "xliff": re.compile(r"\s*<.*?(?<=[<:])xliff[\s>]", re.DOTALL),
    "qt": re.compile(r"\s*<.*?(?<=<)TS[\s>]", re.DOTALL),
    "json_lines": re.compile(r'\s*\{\s*"[^"\n]*"\s*:'),
    "po": re.compile(r'(?:\s*+#[^\n]*+)*+\s*(?:msgid|msgctxt) "'),
}
_SAVE_AS_XLSX = "a spreadsheet that is not .xlsx, or has a password. Save it as plain .xlsx or as CSV"
_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": _SAVE_AS_XLSX,
    b"BZh91AY": "compressed with bzip2. Decompress it, or use gzip or xz",
    b"PAR1\x15": "a Parquet file. Export it as JSON Lines or CSV",
    b"\xde\x12\x04\x95": "a compiled gettext catalogue. Use its .po file",
}


def has_format_suffix(input: Input) -> bool:
    return input.plain_name.suffix.lower() in (*_BY_SUFFIX, ".xlsx", ".xlsm", ".xls", ".ods", ".zip", ".ts")


def recognise(input: Input, options: ReadingOptions) -> str | None:
    """The name of the format's module, or ZIP, or None for what seems to be one sentence a line."""
    head = input.head()
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _kind_of_zip(input)
    for magic, description in _UNREADABLE.items():
        if head.startswith(magic):
            raise DragomanError(f"{input.name} is {description}.")
    start = next(input.text(options.encoding, declared=_ANY_BYTES), "")[:_OPENING_LENGTH]
    if found := next((name for name, pattern in _BY_CONTENT.items() if pattern.match(start)), None):
        return found
    if found := _BY_SUFFIX.get(input.plain_name.suffix.lower()):
        return found
    if start.lstrip().startswith("<?xml"):
        raise DragomanError(f"{input.name} is XML, but neither TMX nor XLIFF.", "Export it as one of those.")
    dialect = sniff(take_sample(input.lines(options.encoding, declared=_ANY_BYTES)), ("\t", BARS))
    return "delimited" if dialect and dialect.share > 0.5 else None


def opener(format: str) -> Callable[[Input, ReadingOptions], OpenedCorpus]:
    """Imported late, so that plain text costs no XML or spreadsheet library."""
    module = "catalogues" if format == "qt" else format
    return getattr(import_module(f"dragoman.corpus.formats.{module}"), f"open_{format}")


def _kind_of_zip(input: Input) -> str:
    names = {member.name.removeprefix(f"{input.name}/") for member in input.members()}
    if "xl/workbook.xml" in names:
        return "workbook"
    if {"mimetype", "content.xml"} <= names or "xl/workbook.bin" in names:
        raise DragomanError(f"{input.name} is {_SAVE_AS_XLSX}.")
    return ZIP
