"""What programs mean by certain keys in JSON and YAML: notes for developers, plurals and the language."""

import re

from dragoman.formats.messages.entries import CATEGORIES, Entry
from dragoman.text.languages import is_well_formed, matches
from dragoman.text.rewriting import Edit

_NOTE = re.compile(r"\$schema|\$comment|//.*|_+comment.*")
_MESSAGE_KEYS = ("message", "defaultMessage")  # Of browser extensions, and of FormatJS.
_BESIDE_A_MESSAGE = ("description", "placeholders", "id", "file", "start", "end", "line", "col")
_COUNT = re.compile(r"\bcount\b")
_ARB_LOCALE = "@@locale"


def apply_conventions(root: Entry, language: str | None) -> Entry:
    if language_key(root, language):
        root.children[0].key = ""  # So that en.title and fr.title are one message.
    keys = {child.key for child in root.children}
    for child in root.children:
        child.is_locked |= child.key.startswith("@@") or (child.key.startswith("@") and child.key[1:] in keys)
    if all(_is_described_message(child) or _NOTE.fullmatch(child.key) for child in root.children):
        for part in (part for child in root.children for part in child.children):
            part.is_locked = part.key not in _MESSAGE_KEYS
    _mark(root)
    return root


def language_key(root: Entry, language: str | None) -> bool:
    """Whether everything stands under the language's code, as Rails has it."""
    if len(root.children) != 1 or not language:
        return False
    only = root.children[0]
    return not (only.value and only.value.text) and is_well_formed(only.key) and matches(only.key, language)


def with_language(root: Entry, language: str) -> list[Edit]:
    """The edits that make a catalogue name this language where it names its own."""
    edits = []
    for child in root.children:
        if len(root.children) == 1 and not child.key and child.name and range(*child.name):
            edits.append(Edit(*child.name, '"no"' if language == "no" and not root.has_commas else language))
        elif child.key == _ARB_LOCALE and child.value:
            edits.append(Edit(*child.value.span, child.value.spell(language.replace("-", "_"))))
    return edits


def _is_described_message(entry: Entry) -> bool:
    keys = {child.key for child in entry.children}
    return len(keys.intersection(_MESSAGE_KEYS)) == 1 and keys.issubset(_MESSAGE_KEYS + _BESIDE_A_MESSAGE)


def _mark(entry: Entry) -> None:
    """Plurals are i18next's files_one and files_other, or Rails' files: {one, other}."""
    texts = {child.key: child.value.text for child in entry.children if child.value}
    is_all_forms = all(child.key in CATEGORIES for child in entry.children)
    for child in entry.children:
        child.is_locked |= _NOTE.fullmatch(child.key) is not None
        stem, mark, category = child.key.rpartition("_")
        if child.value and category in CATEGORIES and (mark or is_all_forms):
            other = texts.get(f"{stem}{mark}other")
            child.is_plural = other is not None and (
                f"{stem}{mark}one" in texts or bool(_COUNT.search(other))
            )
        if child.children:
            _mark(child)
