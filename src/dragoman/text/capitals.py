"""Text in capitals or in Title Case, which a model reads badly: finding it, and giving it its usual case."""

import re
from collections.abc import Iterator
from itertools import groupby

import regex

from dragoman.languages import facts
from dragoman.text.locales import base_language
from dragoman.text.negation import is_negation
from dragoman.text.rewriting import Edit, Span
from dragoman.text.subwords import Vocabulary
from dragoman.text.word_lists import SHORT_WORD, plain_words

_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
_DOTTED_I = ("tr", "az")  # In these, i and İ are one letter, and ı and I another.
_TWO_CAPITALS = regex.compile(r"\p{Lu}{2}")
_MINOR_WORD = re.compile("an?|the|and|or|but|of|to|in|on|at|by|for|with|from")
_IN_NAMES = ("New", "North", "South", "East", "West", "Great", "United")  # New York keeps both capitals.
_SHORTEST_TITLE = 3  # Words. Two with capitals are more often a name.


def is_in_capitals(text: str) -> bool:
    """A lone capital in Chinese or Arabic text does not make it so."""
    return text.isupper() and 2 * sum(map(str.isupper, text)) > max(2, sum(map(str.isalpha, text)))


def has_only_acronyms(text: str, vocabulary: Vocabulary, language: str | None) -> bool:
    return text.isupper() and all(_is_acronym(word, vocabulary, language) for word in _WORD.findall(text))


def shouted_spans(text: str, language: str | None) -> Iterator[Span]:
    """Runs of capitals within a sentence that stress ordinary words.

    REST and POST are words too, but more often names. So a run must have a word that is hardly ever one.
    """
    if not _TWO_CAPITALS.search(text):
        return
    stressed, common = facts(language).words("stressed_words"), facts(language).words("common_words")
    for is_upper, found in groupby(_WORD.finditer(text), lambda word: word[0].isupper()):
        words = (
            [word[0].lower() for word in run if len(word[0]) > 1] if is_upper and (run := list(found)) else []
        )
        is_phrase = len(words) > 2 and not common.isdisjoint(words)
        if is_phrase or any(word in stressed or is_negation(word, language) for word in words):
            yield run[0].start(), run[-1].end()


def usual_case(text: str, span: Span, vocabulary: Vocabulary, language: str | None) -> Iterator[Edit]:
    """Each word in the case that takes the fewest pieces, which is the one that the model saw most."""
    opens_sentence = not any(map(str.isalnum, text[: span[0]]))
    for index, word in enumerate(_WORD.finditer(text, *span)):
        if len(word[0]) > 1 and _is_acronym(word[0], vocabulary, language):
            continue
        lower = _lower(word[0], language)
        title = word[0][0] + _lower(word[0][1:], language)
        is_first = opens_sentence and index == 0 and not any(map(str.isalnum, text[: word.start()]))
        if is_first or (base_language(language) == "en" and re.match(r"i\b", lower)):
            forms = [title]
        else:
            forms = [lower, title] if len(lower) > 1 else [lower]
        yield Edit(*word.span(), min(forms, key=lambda form: _pieces(form, vocabulary)))


def without_title_case(text: str, vocabulary: Vocabulary, language: str | None) -> Iterator[Edit]:
    """Lowers the ordinary words of an English heading, if their capitals break them into pieces."""
    words = list(_WORD.finditer(text))
    if base_language(language) != "en" or text.endswith(".") or not _is_heading([word[0] for word in words]):
        return
    capitalised = [word for word in words[1:] if word[0].istitle() and len(word[0]) > 1]
    broken = [
        word for word in capitalised if _pieces(word[0], vocabulary) > _pieces(word[0].lower(), vocabulary)
    ]
    if 3 * len(broken) <= len(capitalised):  # The model has met such headings, and reads them well.
        return
    names = {word.start() for word in capitalised if _is_name(word[0], vocabulary)}
    for word in broken:
        opens_name = word.end() + 1 in names and word[0] in _IN_NAMES
        if word.start() not in names and not opens_name:
            yield Edit(*word.span(), word[0].lower())


def upper(text: str, language: str | None) -> str:
    return (text.replace("i", "İ") if base_language(language) in _DOTTED_I else text).upper()


def _is_heading(words: list[str]) -> bool:
    """Only minor words go without a capital in Title Case: "We met Bill Gates" is a sentence."""
    small = [word for word in words if word.islower()]
    is_phrase = any(
        word.lower() in facts("en").words("common_words") for word in words
    )  # "Bill Gates Foundation" is none.
    return len(words) >= _SHORTEST_TITLE and is_phrase and all(map(_MINOR_WORD.fullmatch, small))


def _is_name(word: str, vocabulary: Vocabulary) -> bool:
    lower, title = _rarity(word.lower(), vocabulary), _rarity(word, vocabulary)
    if 1 in (lower[0], title[0]):
        return title < lower
    return word.lower() not in plain_words("en")


def _is_acronym(word: str, vocabulary: Vocabulary, language: str | None) -> bool:
    """Of a word in capitals. The vocabulary settles most, and a word list the other short ones."""
    if word == "OK":
        return True
    if not word.isascii() or not word.isalpha() or _is_common(word, vocabulary):
        return False
    if not re.search("[AEIOUY]", word) and _pieces(word.title(), vocabulary) > 1:
        return True
    if _pieces(word, vocabulary) == 1:
        return _rarity(word, vocabulary) < _rarity(word.title(), vocabulary)
    if len(word) > SHORT_WORD or _pieces(word.title(), vocabulary) == 1:
        return False
    listed = plain_words(language)
    return word.lower() not in listed if listed else len(word) < SHORT_WORD


def _is_common(word: str, vocabulary: Vocabulary) -> bool:
    """Whether the model knows a word in capitals well, and better in lower case."""
    lower = _rarity(word.lower(), vocabulary)
    is_whole = lower[0] == 1 or (len(word) > SHORT_WORD + 2 and 3 * lower[0] <= len(word))
    return is_whole and lower <= _rarity(word, vocabulary)


def _pieces(word: str, vocabulary: Vocabulary) -> int:
    return len(vocabulary.cut(word))


def _rarity(word: str, vocabulary: Vocabulary) -> tuple[int, int]:
    """A rare spelling takes more pieces, or else later ones: vocabularies list the commonest first."""
    ids = vocabulary.encode(word)
    return len(ids), max(ids, default=0)


def _lower(text: str, language: str | None) -> str:
    dotless = text.replace("I", "ı") if base_language(language) in _DOTTED_I else text
    return dotless.replace("İ", "i").lower()
