"""gettext PO catalogues."""

from collections.abc import Iterator
from itertools import islice

from dragoman.errors import DragomanError
from dragoman.formats.bilingual import Entries, OpenedCorpus, ReadingOptions, is_reversed
from dragoman.formats.inputs import Input
from dragoman.formats.pairs import FUZZY, UNTRANSLATED, Details, Pair, Skipped, one_line
from dragoman.formats.po.syntax import (
    Entry,
    MalformedPo,
    OverlongEntry,
    declared_charset,
    plural_forms,
    read_entries,
)
from dragoman.text.decoding import codec_name
from dragoman.text.languages import is_well_formed, matches

MAX_ENTRY_LINES = 100_000  # It bounds the memory that a file of any size can take.
STORED_PLURAL = 3  # The count whose form is read as the translation of a plural.

_FIRST_ENTRIES = 1000  # The header is looked for among these, since not every tool writes it first.
_SCRIPT_MODIFIERS = {"latin": "-Latn", "cyrillic": "-Cyrl"}


def open_po(input: Input, options: ReadingOptions) -> OpenedCorpus:
    first = list(islice(_entries(input, options), _FIRST_ENTRIES))
    header = next((entry for entry in first if entry.is_header), Entry.new_header("\n"))
    source, target = _code(header.header_field("X-Source-Language")), _code(header.header_field("Language"))
    backwards = is_reversed(input.name, source, target, options)
    if not source and not target and options.target and matches(options.target, "en"):
        backwards = True  # By gettext's convention the msgid is English.
    # The forms for one thing and for three. In Arabic, for one, they are not the first two.
    forms = plural_forms(header.header_field("Plural-Forms"), (1, STORED_PLURAL)) or [0, 1]

    def read() -> Entries:
        for entry in _entries(input, options):
            for left, right in _texts(entry, forms):
                sides = one_line(left), one_line(right)
                pair = Pair(*sides, input.name, entry.line, _details(entry, (left, right), sides))
                fault = UNTRANSLATED if not pair.target else FUZZY if "fuzzy" in entry.flags else None
                pair = pair.swapped() if backwards else pair
                yield Skipped(fault, pair) if fault else pair

    source = source or (None if target and matches(target, "en") else "en")
    return OpenedCorpus(target, source, read) if backwards else OpenedCorpus(source, target, read)


def _texts(entry: Entry, forms: list[int]) -> list[tuple[str, str]]:
    values = entry.values
    if not values["msgid"]:  # A header, of which joined catalogues have several.
        return []
    if not values.get("msgid_plural"):
        return [(values["msgid"], values.get("msgstr", ""))]
    one, several = (values.get(f"msgstr[{form}]", "") for form in forms)
    return [(values["msgid"], one), (values["msgid_plural"], several)]


def _details(entry: Entry, written: tuple[str, str], plain: tuple[str, str]) -> Details | None:
    context = entry.values.get("msgctxt", "")
    if written != plain:
        return Details(context, written=written)
    return Details(context) if context else None


def _code(locale: str) -> str | None:
    """From a POSIX locale such as sr_RS.UTF-8@latin."""
    name, _, modifier = locale.strip().partition("@")
    language, _, region = name.partition(".")[0].replace("-", "_").partition("_")
    code = language + _SCRIPT_MODIFIERS.get(modifier.lower(), "") + (f"-{region}" if region else "")
    return code if is_well_formed(code) else None


def _entries(input: Input, options: ReadingOptions) -> Iterator[Entry]:
    charset = declared_charset(input.head())
    lines = input.lines(options.encoding, declared=charset)
    codec = codec_name(charset or "") or "utf-8"
    try:
        for entry in read_entries(lines, codec, most_lines=MAX_ENTRY_LINES):
            if entry.values and not entry.translations:
                raise _refusal(input, entry.line, "the last entry has no msgstr. Is the file cut short?")
            if entry.values and "msgid" not in entry.values:
                raise MalformedPo(entry.line, "has no msgid")
            if entry.values:
                yield entry
    except OverlongEntry as error:
        raise _refusal(
            input, error.line, f"an entry is past the limit of {MAX_ENTRY_LINES:,} lines."
        ) from None
    except MalformedPo as error:
        raise _refusal(
            input, error.line, 'not valid PO. Expected msgid "text", then msgstr "text".'
        ) from None


def _refusal(input: Input, line: int, reason: str) -> DragomanError:
    return DragomanError(f"{input.name}, line {line}: {reason}")
