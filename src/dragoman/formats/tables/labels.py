"""What a column's header or a JSON key says: "EN", "French (Canada)", "source_text"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from dragoman.errors import Advice, DragomanError
from dragoman.formats.bilingual import ReadingOptions, choose_languages, is_reversed
from dragoman.text.languages import closest, code_named, is_known, is_well_formed, matches, normalize

_SOURCE_WORDS = "source src original input msgid origen origem quelle ausgangstext quelltext"
_TARGET_WORDS = "target tgt trg translation translated output reference msgstr cible traduction destino"
_TARGET_WORDS += " traducción tradução traduzione übersetzung ziel zieltext vertaling перевод"
_ROLES = dict.fromkeys(_SOURCE_WORDS.split(), "source") | dict.fromkeys(_TARGET_WORDS.split(), "target")
_FILLERS = {"text", "texte", "texto", "sentence", "sentences", "segment", "phrase", "phrases", "string"}
_FILLERS |= {"word", "words", "term", "terms", "version", "language", "lang"}
MAX_LABELS = 1000  # A wider row is no header, and looking up each of its cells would be slow.
_LONGEST_LABEL = 60  # A longer cell is a sentence, as is one that ends like a sentence.


class Label(NamedTuple):
    language: str | None = None
    role: str | None = None


def read_label(cell: str, options: ReadingOptions) -> Label:
    cell = cell.strip().lstrip("#").strip()
    if not cell or len(cell) > _LONGEST_LABEL or cell[-1] in ".!?":
        return Label()
    if language := _language(cell, options):
        return Label(language)
    words, role = _words(cell), role_in(cell)
    rest = [word for word in words if word not in _ROLES and word not in _FILLERS]
    if not rest:
        holds_codes = not {"lang", "language"}.isdisjoint(words)  # As a column "source_language" does.
        return Label() if holds_codes else Label(role=role)
    language = _language("-".join(rest), options) or _language(" ".join(rest), options)
    if "(" in cell and not language:  # "French (Canada)" and "Chinese (zh-TW)".
        outside, _, inside = cell.rstrip(")").partition("(")
        language = _language(inside, options) or _language(outside.strip(), options)
    return Label(language, role) if language else Label()


def role_in(cell: str) -> str | None:
    """The side that a label speaks of, be it of its text or of its language."""
    return next((_ROLES[word] for word in _words(cell) if word in _ROLES), None)


def choose_labelled(name: str, labels: Sequence[Label], options: ReadingOptions) -> tuple[int, int] | None:
    """The source and target columns, or None if the labels do not mark two.

    Languages come before roles, since beside "en" and "fr", "source" says where a row came from.
    """
    languages = [place for place, label in enumerate(labels) if label.language]
    roles = [
        [place for place, label in enumerate(labels) if label.role == role] for role in ("source", "target")
    ]
    if len(languages) >= 2:
        offered = [labels[place].language or "" for place in languages]
        _refuse_twins(name, offered, options)
        marked = [labels[place].language for place in roles[0] if place in languages]
        default = marked[0] if marked else _first_of_two(labels, languages)
        source, target = choose_languages(name, offered, options, default)
        return languages[source], languages[target]
    if len(roles[0]) > 1 or len(roles[1]) > 1:
        raise DragomanError(f"{name} has several columns for one side.", Advice("Choose two with {columns}."))
    sources, targets = roles[0] or languages, roles[1] or languages
    if not sources or not targets or sources == targets:
        return None
    source, target = sources[0], targets[0]
    backwards = is_reversed(name, labels[source].language, labels[target].language, options)
    return (target, source) if backwards else (source, target)


def _words(cell: str) -> list[str]:
    """Cuts "sourceText", "text_en" and "source-text" into words, but not "pt-BR"."""
    spaced = re.sub(r"(?<=[a-z]{3})(?=[A-Z])", " ", cell)
    return [word for word in re.split(r"[\s_/:.()\[\]]+|(?<=\w{4})-", spaced.lower()) if word]


def _first_of_two(labels: Sequence[Label], languages: list[int]) -> str | None:
    if len(languages) > 2:
        return None
    return next((labels[place].language for place in languages if labels[place].role != "target"), None)


def _refuse_twins(name: str, offered: list[str], options: ReadingOptions) -> None:
    for wanted in options.languages or offered:
        best = [offered[place] for place in closest(wanted, offered)]
        if len(best) > len(set(best)):
            raise DragomanError(
                f"{name} has several columns in {wanted}.", Advice("Choose two with {columns}.")
            )


def _language(text: str, options: ReadingOptions) -> str | None:
    if text.lower() in _ROLES:
        return None
    if is_well_formed(text):
        code = normalize(text)
        if any(matches(code, wanted) for wanted in options.languages):
            return code
        # Nearly any three letters are some language's code, so a rare one counts only in lower case.
        if is_known(code) and (len(code.partition("-")[0]) == 2 or text.islower()):
            return code
    return code_named(text, options.languages)
