"""A program's catalogues in two languages, as the two sides of a corpus."""

import re
from pathlib import PurePosixPath

from dragoman.corpus.parallel import SideFile
from dragoman.errors import DragomanError
from dragoman.formats.bilingual import Entries, OpenedCorpus, ReadingOptions
from dragoman.formats.inputs import Input
from dragoman.formats.recognition import opening_of, recognise
from dragoman.formats.registry import KEYED
from dragoman.text.languages import is_known, is_well_formed, matches, normalize

_CODE = r"(?P<code>[a-z]{2,3}(?:[-_]r?(?:[A-Z]{2}|[A-Z][a-z]{3}|\d{3})){0,2})"
# messages_fr.properties, fr/common.json, values-fr/strings.xml and fr.lproj/Localizable.strings
_LANGUAGE_IN_PATH = (
    re.compile(rf"(?:^|/|[._-]){_CODE}(?=\.\w+$)"),
    re.compile(rf"(?:^|/|(?<=values)-){_CODE}(?=(?:\.lproj)?/[^/]+$)"),
)
_SUFFIXES = {suffix for one in KEYED.values() for suffix in (*one.suffixes, one.shared_suffix) if suffix}
_SECOND_RECORD = re.compile(r"\}\s*\n\s*\{")


def side_of_catalogue(input: Input, options: ReadingOptions) -> SideFile | None:
    name, data = input.plain_name, input.head()
    if name.suffix.lower() not in _SUFFIXES or (syntax := recognise(str(name), data, KEYED)) not in KEYED:
        return None
    head = opening_of(data, len(data))
    stem, language = _stem_and_language(name, options)
    is_records = not head.startswith(("{", "/")) or _SECOND_RECORD.search(head)
    if name.suffix.lower() == ".json" and (is_records or not (language or "\n" in head.strip())):
        return None
    return SideFile(input, stem, language, syntax=syntax)


def open_catalogues(source: SideFile, target: SideFile, options: ReadingOptions) -> OpenedCorpus:
    from dragoman.formats.messages.pairs import pairs_by_key, read_catalogue

    def read() -> Entries:
        ours, theirs = (
            read_catalogue(side.input, side.syntax or "", side.language or language, options)
            for side, language in ((source, options.source), (target, options.target))
        )
        messages, translations = ours.messages(), theirs.messages()
        if translations and translations.keys().isdisjoint(messages):
            raise DragomanError(f"{source.input.name} and {target.input.name} have no key in common.")
        return pairs_by_key(ours, translations, source.input)

    return OpenedCorpus(source.language, target.language, read)


def _stem_and_language(name: PurePosixPath, options: ReadingOptions) -> tuple[str, str | None]:
    """Nearly any three letters are some language's code, so those count only if they were asked for."""
    path = str(name)
    for found in filter(None, (pattern.search(path) for pattern in _LANGUAGE_IN_PATH)):
        code = re.sub("-r(?=[A-Z]{2})", "-", found["code"])
        is_wanted = is_well_formed(code) and any(matches(code, one) for one in options.languages)
        if is_wanted or (re.match("[a-z]{2}(?![a-z])", code) and is_known(code)):
            return path[: found.start("code")] + "*" + path[found.end() :], normalize(code)
    return path, None
