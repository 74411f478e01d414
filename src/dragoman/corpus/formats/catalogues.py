"""A program's catalogues in two languages, paired by their keys. Qt's holds both languages itself."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from dragoman.catalogues.entries import key_of
from dragoman.catalogues.syntaxes import SUFFIXES, Catalogue
from dragoman.corpus.inputs import Input
from dragoman.corpus.pairs import FUZZY, UNTRANSLATED, Details, Pair, Skipped, one_line
from dragoman.corpus.parallel import SideFile
from dragoman.corpus.parts import Entries, OpenedCorpus, ReadingOptions, is_reversed, stated_language
from dragoman.errors import DragomanError
from dragoman.text.languages import is_known, is_well_formed, matches, normalize

MAX_LENGTH = 100 * 2**20  # Characters. A catalogue is read whole.

_CODE = r"(?P<code>[a-z]{2,3}(?:[-_]r?(?:[A-Z]{2}|[A-Z][a-z]{3}|\d{3})){0,2})"
# messages_fr.properties, fr/common.json, values-fr/strings.xml and fr.lproj/Localizable.strings
_LANGUAGE_IN_PATH = (
    re.compile(rf"(?:^|/|[._-]){_CODE}(?=\.\w+$)"),
    re.compile(rf"(?:^|/|(?<=values)-){_CODE}(?=(?:\.lproj)?/[^/]+$)"),
)
_SECOND_RECORD = re.compile(r"\}\s*\n\s*\{")


def side_of_catalogue(input: Input, options: ReadingOptions) -> SideFile | None:
    name = input.plain_name
    syntax = SUFFIXES.get(name.suffix.lower())
    head = input.head().replace(b"\0", b"").decode("latin-1").lstrip("ï»¿ÿþ \t\r\n")
    if name.suffix.lower() == ".xml" and re.search(r"<resources[\s>]", head):
        syntax = "android"
    if syntax is None:
        return None
    stem, language = _stem_and_language(name, options)
    is_records = not head.startswith(("{", "/")) or _SECOND_RECORD.search(head)
    if name.suffix.lower() == ".json" and (is_records or not (language or "\n" in head.strip())):
        return None
    return SideFile(input, stem, language, syntax=syntax)


def open_catalogues(source: SideFile, target: SideFile, options: ReadingOptions) -> OpenedCorpus:
    def read() -> Entries:
        ours, theirs = (
            _catalogue(side.input, side.syntax or "", side.language or language, options)
            for side, language in ((source, options.source), (target, options.target))
        )
        messages, translations = ours.messages(), theirs.messages()
        if translations and translations.keys().isdisjoint(messages):
            raise DragomanError(f"{source.input.name} and {target.input.name} have no key in common.")
        lines = _lines(ours.text, [entry.span[0] for entry in messages.values()])
        for (path, entry), line in zip(messages.items(), lines, strict=True):
            value = translations[path].value if path in translations else None
            if entry.value and entry.value.text.strip():
                pair = _pair(entry.value.text, value.text if value else "", key_of(path), source.input, line)
                yield pair if pair.target else Skipped(UNTRANSLATED, pair)

    return OpenedCorpus(source.language, target.language, read)


def open_qt(input: Input, options: ReadingOptions) -> OpenedCorpus:
    from dragoman.catalogues import qt

    catalogue = _catalogue(input, "qt", None, options)
    source, target = map(stated_language, qt.languages_of(catalogue.text))
    backwards = is_reversed(input.name, source, target, options)

    def read() -> Entries:
        messages = catalogue.messages()
        lines = _lines(catalogue.text, [entry.span[0] for entry in messages.values()])
        for (path, entry), line in zip(messages.items(), lines, strict=True):
            pair = _pair(
                entry.source or "", entry.value.text if entry.value else "", key_of(path), input, line
            )
            fault = UNTRANSLATED if not pair.target else FUZZY if not entry.is_finished else None
            pair = pair.swapped() if backwards else pair
            yield Skipped(fault, pair) if fault else pair

    source = source or (None if target and matches(target, "en") else "en")
    return OpenedCorpus(target, source, read) if backwards else OpenedCorpus(source, target, read)


def _stem_and_language(name: PurePosixPath, options: ReadingOptions) -> tuple[str, str | None]:
    """Nearly any three letters are some language's code, so those count only if they were asked for."""
    path = str(name)
    for found in filter(None, (pattern.search(path) for pattern in _LANGUAGE_IN_PATH)):
        code = re.sub("-r(?=[A-Z]{2})", "-", found["code"])
        is_wanted = is_well_formed(code) and any(matches(code, one) for one in options.languages)
        if is_wanted or (re.match("[a-z]{2}(?![a-z])", code) and is_known(code)):
            return path[: found.start("code")] + "*" + path[found.end() :], normalize(code)
    return path, None


def _catalogue(input: Input, syntax: str, language: str | None, options: ReadingOptions) -> Catalogue:
    parts, length = [], 0
    for part in input.text(options.encoding):
        parts.append(part)
        if (length := length + len(part)) > MAX_LENGTH:
            raise DragomanError(f"{input.name} is past the limit of {MAX_LENGTH:,} characters.", "Split it.")
    try:
        return Catalogue.read(syntax, "".join(parts), language)
    except DragomanError as error:
        raise DragomanError(f"{input.name}, {error.cause}.") from None


def _lines(text: str, places: list[int]) -> Iterator[int]:
    line, last = 1, 0
    for place in places:
        line, last = line + text.count("\n", last, place), place
        yield line


def _pair(source: str, target: str, key: str, input: Input, line: int) -> Pair:
    plain = one_line(source), one_line(target)
    written = None if plain == (source, target) else (source, target)
    return Pair(*plain, input.name, line, Details(key, written=written))
