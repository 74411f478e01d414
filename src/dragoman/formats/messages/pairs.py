"""The pairs of two catalogues that share their keys, or of one of Qt's, which holds both languages."""

from collections.abc import Iterator

from dragoman.errors import DragomanError
from dragoman.formats.bilingual import Entries, OpenedCorpus, ReadingOptions, is_reversed, stated_language
from dragoman.formats.inputs import Input
from dragoman.formats.messages.entries import Entry, Path, key_of
from dragoman.formats.messages.syntaxes import Catalogue
from dragoman.formats.pairs import FUZZY, UNTRANSLATED, Details, Pair, Skipped, one_line
from dragoman.text.languages import matches
from dragoman.text.xml import declared_encoding

MAX_LENGTH = 100 * 2**20  # Characters. A catalogue is read whole.


def pairs_by_key(source: Catalogue, translations: dict[Path, Entry], input: Input) -> Entries:
    for path, entry, line in _with_lines(source):
        value = translations[path].value if path in translations else None
        if entry.value and entry.value.text.strip():
            pair = _pair(entry.value.text, value.text if value else "", key_of(path), input, line)
            yield pair if pair.target else Skipped(UNTRANSLATED, pair)


def open_qt(input: Input, options: ReadingOptions) -> OpenedCorpus:
    from dragoman.formats.messages import qt

    catalogue = read_catalogue(input, "qt", None, options)
    source, target = map(stated_language, qt.languages_of(catalogue.text))
    backwards = is_reversed(input.name, source, target, options)

    def read() -> Entries:
        for path, entry, line in _with_lines(catalogue):
            pair = _pair(
                entry.source or "", entry.value.text if entry.value else "", key_of(path), input, line
            )
            fault = UNTRANSLATED if not pair.target else FUZZY if not entry.is_finished else None
            pair = pair.swapped() if backwards else pair
            yield Skipped(fault, pair) if fault else pair

    source = source or (None if target and matches(target, "en") else "en")
    return OpenedCorpus(target, source, read) if backwards else OpenedCorpus(source, target, read)


def read_catalogue(input: Input, syntax: str, language: str | None, options: ReadingOptions) -> Catalogue:
    parts, length = [], 0
    for part in input.text(options.encoding, declared=declared_encoding(input.head())):
        parts.append(part)
        if (length := length + len(part)) > MAX_LENGTH:
            raise DragomanError(f"{input.name} is past the limit of {MAX_LENGTH:,} characters.", "Split it.")
    try:
        return Catalogue.read(syntax, "".join(parts), language)
    except DragomanError as error:
        raise DragomanError(f"{input.name}, {error.cause}.") from None


def _with_lines(catalogue: Catalogue) -> Iterator[tuple[Path, Entry, int]]:
    line, last = 1, 0
    for path, entry in catalogue.messages().items():
        line, last = line + catalogue.text.count("\n", last, entry.span[0]), entry.span[0]
        yield path, entry, line


def _pair(source: str, target: str, key: str, input: Input, line: int) -> Pair:
    plain = one_line(source), one_line(target)
    written = None if plain == (source, target) else (source, target)
    return Pair(*plain, input.name, line, Details(key, written=written))
