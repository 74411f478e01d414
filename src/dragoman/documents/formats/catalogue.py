"""A program's catalogue of messages: the values are translated, and an existing output is only added to."""

import re
from dataclasses import replace

from dragoman.catalogues.entries import Entry, Path, key_of
from dragoman.catalogues.plurals import count_for, sample_numbers
from dragoman.catalogues.syntaxes import Catalogue
from dragoman.documents.document import Document, Original
from dragoman.documents.formats.messages import Message
from dragoman.documents.formats.textfile import TextFile
from dragoman.errors import DragomanError
from dragoman.text import languages
from dragoman.text.placeholders import IN_MESSAGE, is_positional
from dragoman.text.rewriting import Edit, Rewrite
from dragoman.text.xml import declared_encoding

_XML = ("android", "qt")


def read_json(original: Original) -> Document:
    return _read(original, "json")


def read_yaml(original: Original) -> Document:
    return _read(original, "yaml")


def read_android(original: Original) -> Document:
    return _read(original, "android")


def read_properties(original: Original) -> Document:
    return _read(original, "properties")


def read_strings(original: Original) -> Document:
    return _read(original, "strings")


def read_qt(original: Original) -> Document:
    return _read(original, "qt")


def _read(original: Original, syntax: str) -> Document:
    language, existing = original.target_language, original.existing
    file, source = _opened(original, syntax, original.source_language)
    source = output = source.for_language(language) if language else source
    wanted, kept = {path: one for path, one in source.messages().items() if _text(one)}, set[Path]()
    if existing and existing.data.strip():
        file, before = _existing(original, syntax)
        output = _completed(before, source, original)
        kept = {path for path, entry in before.messages().items() if entry.value and entry.value.text}
    places = output.messages()
    if syntax == "qt":  # It is its own source, and may be partly translated.
        kept = {path for path, entry in places.items() if entry.value and entry.value.text}
    is_open = bool(existing and existing.is_open_to_review)
    messages = {
        path: _message(path, entry, source)
        for path, entry in wanted.items()
        if path in places and (is_open or path not in kept)
    }
    _remark(original, source, [path for path in wanted if path not in places], bool(messages))

    def write() -> bytes:
        edits = []
        for path, message in messages.items():
            value = places[path].value
            is_wanted = path not in kept or message.segment.is_reviewed
            if value and is_wanted and (text := message.write(original)) != value.text:
                edits.append(Edit(*value.span, value.spell(text)))
        return _encoded(Rewrite(output.text, edits).text, file, syntax)

    return Document(original, [message.segment for message in messages.values()], write)


def _opened(original: Original, syntax: str, language: str | None) -> tuple[TextFile, Catalogue]:
    file = TextFile(original, declared_encoding(original.data) if syntax in _XML else None)
    try:
        return file, Catalogue.read(syntax, file.text, language)
    except DragomanError as error:
        raise original.refuse(f"{error.cause}.") from None


def _existing(original: Original, syntax: str) -> tuple[TextFile, Catalogue]:
    assert original.existing
    output = replace(original, data=original.existing.data, name=original.existing.name, encoding=None)
    try:
        return _opened(output, syntax, original.target_language)
    except DragomanError as error:
        cause = error.cause.replace("Cannot translate", "Cannot add to", 1)
        raise DragomanError(cause, "Mend it, or name another output.") from None


def _completed(before: Catalogue, source: Catalogue, original: Original) -> Catalogue:
    assert original.existing
    name = original.existing.name
    try:
        output = before.completed_from(source)
    except DragomanError:
        raise DragomanError(
            f"Cannot add to {name}: its layout is too unlike that of {original.name}.", "Name another output."
        ) from None
    return output.for_language(source.language) if output.syntax == "qt" and source.language else output


def _text(entry: Entry) -> str:
    return entry.source if entry.source is not None else entry.value.text if entry.value else ""


def _message(path: Path, entry: Entry, source: Catalogue) -> Message:
    text, key = _text(entry), key_of(path)
    count = count_for(entry, source.language)
    message = Message(text, key[:80], _formats(text, source.syntax), key, count)
    message.segment.key = key
    if count is not None and len(sample_numbers(source.language)) > 2 and count != 1:
        message.segment.message = ""  # A memory's plural is not the right one for each of several.
    return message


def _formats(text: str, syntax: str) -> list[str]:
    """As gettext would flag it. A string with no placeholder is shown as it is, so it has no escapes."""
    formats = ["catalogue-format"]
    found = re.findall(IN_MESSAGE, text.replace("%%", ""))
    if syntax == "properties" and any(re.match(r"\{\d", one) for one in found):
        formats.append("java-format")
    elif syntax in ("android", "strings", "properties") and any(one[0] == "%" for one in found):
        formats.append("c-format")
    elif syntax != "qt" and any(one[0] == "%" and is_positional(one) for one in found):
        formats.append("sprintf-format")
    return formats


def _remark(original: Original, source: Catalogue, misfits: list[Path], has_work: bool) -> None:
    name, target = original.existing.name if original.existing else "", original.target_language
    for path in misfits:
        original.warn(key_of(path), f"{name} has something else under this key, so it was not added.")
    if not has_work and not name:
        original.warn("", "No message is open to translation, so nothing was translated.")
    if source.syntax == "qt" and target:
        from dragoman.catalogues.qt import languages_of

        if not languages.matches(stated := languages_of(source.text)[1] or target, target):
            original.warn("", f"Its language is {stated}, but the model's is {target}.")
    has_old_plurals = source.syntax == "json" and '_plural"' in source.text
    if has_old_plurals and len(sample_numbers(target)) > 2:
        original.warn("", "Keys that end in _plural give only two forms. Use i18next's _one and _other.")


def _encoded(text: str, file: TextFile, syntax: str) -> bytes:
    if syntax in _XML and declared_encoding(text[:200].encode()):
        return file.encode_with_references(text)
    if syntax == "properties" and not file.encoding.startswith("utf"):
        from dragoman.catalogues.escapes import as_unicode_escapes

        foreign = "".join(letter for letter in set(text) if not file.fits(letter))
        text = as_unicode_escapes(text, f"[{foreign}]") if foreign else text
    return file.encode(text)
