"""The forms of one word, made from its language's endings and checked against its word list."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from dragoman.languages import facts
from dragoman.text.word_lists import all_words

_SHORTEST_PART = 4  # Letters, of the last part of a German or Dutch compound.
_FEWEST_VERB_FORMS = 5  # In the word list. A noun that ends like an infinitive has a few by chance.
_FULL_LISTS = ("en", "fr", "de", "nl", "pt")  # The others lack most inflected forms.
_DOUBLING = re.compile(r"(?<![aeiou])[aeiou][bdglmnprtk]$")
_UMLAUTS = str.maketrans("aou", "äöü")


class WordForms(NamedTuple):
    sure: tuple[str, ...] = ()
    """Those that may be written for the word."""
    doubtful: tuple[str, ...] = ()
    """Those that are taken for it when a model writes them."""


def changes_for_number_only(language: str) -> bool:
    """Whether a noun has one other form, its plural."""
    return facts(language).get("nouns_change_for_number_only", False)


@lru_cache(maxsize=4096)
def nominal_forms(word: str, language: str) -> WordForms:
    """Of a noun or an adjective in lower case, without the word itself unless it is its own plural."""
    sure, doubtful = list[str](), list[str]()
    for form, mark in _nominal(word, language):
        if mark == "?" or (language == "en" and word in all_words(language)):  # "Advice" has no plural.
            is_sure = mark != "~" and _is_listed(form, word, language)
        else:
            is_sure = not mark
        if is_sure or mark == "~":
            (sure if is_sure else doubtful).append(form)
    if changes_for_number_only(language):
        sure, doubtful = sure[:1], sure[1:] + doubtful
    return WordForms(tuple(dict.fromkeys(sure)), tuple(doubtful))


@lru_cache(maxsize=4096)
def verbal_forms(word: str, language: str) -> tuple[str, ...]:
    """Of an infinitive in lower case. Empty for a word that is none."""
    forms = tuple(dict.fromkeys(_verbal(word, language)))
    if not forms or language not in _FULL_LISTS:
        return forms
    listed = tuple(form for form in forms if form in all_words(language))
    if language == "en":
        if word + word[-1] + "ing" in listed:  # "Pinned" is from pin, so "pined" is not.
            return tuple(form for form in listed if form not in (word + "ed", word + "ing"))
        return listed if word in all_words(language) else tuple(_by_rule(word, language, "verbs"))
    return listed if len(listed) >= _FEWEST_VERB_FORMS else ()


def may_be_noun(infinitive: str, language: str) -> bool:
    """French "devoir" and Spanish "lugar" only end like verbs, or are both."""
    if not changes_for_number_only(language) or language == "en":
        return False
    plurals = nominal_forms(infinitive, language).sure
    return language not in _FULL_LISTS or any(plural in all_words(language) for plural in plurals)


def possible_forms(word: str, language: str) -> set[str]:
    """All that the rules can make of a word. It needs no word list, which is slow to load."""
    return {form for form, _ in _nominal(word, language)} | set(_verbal(word, language))


def _nominal(word: str, language: str) -> Iterator[tuple[str, str]]:
    if language == "nl" and not word.endswith(("el", "er", "en")):  # Kat gives katten, and boom bomen.
        yield word + word[-1] + "en", "?"
        yield re.sub(r"([aeou])\1(?=[^aeiou]$)", r"\1", word) + "en", "?"
    for form in _by_rule(word, language, "nouns"):
        yield form.rstrip("?~"), form[-1] if form.endswith(("?", "~")) else ""
    if language == "de" and (umlauted := _with_umlaut(word)) != word:
        endings = ("", "n") if word.endswith(("el", "er", "en")) else ("e", "en", "er", "ern")
        yield from ((umlauted + ending, "?") for ending in endings)


def _verbal(word: str, language: str) -> Iterator[str]:
    forms = _by_rule(word, language, "verbs")
    if language == "en" and _DOUBLING.search(word):
        forms += [word + word[-1] + ending for ending in ("ed", "ing")]
    if language == "en" and word in _english_irregular():
        forms = [form for form in forms if not form.endswith("ed")] + _english_irregular()[word]
    if language == "fr" and (stem := re.fullmatch(r"(.+)[eé]([^aeiouéy]{1,2})er", word)):
        for changed in (f"{stem[1]}è{stem[2]}", word[:-2] + word[-3]):  # Achète, and appelle.
            forms += [changed + ending for ending in ("e", "es", "ent", "era", "eront")]
    if language == "de" and forms:
        forms += [f"ge{form}" for form in (word, *forms) if form.endswith("t") or form == word]
    yield from forms


def _by_rule(word: str, language: str, kind: str) -> list[str]:
    """The forms that the rule for its longest ending gives."""
    rules = facts(language).get(kind, {}) if len(word) > 1 else {}
    for cut in range(len(word) + 1):
        if (endings := rules.get(word[cut:] or "-")) is not None:
            return [word[:cut] + ending.removeprefix("-") for ending in endings.split()]
    return []


@cache
def _english_irregular() -> dict[str, list[str]]:
    return {verb: others for verb, *others in map(str.split, facts("en")["irregular_verbs"].split(","))}


def _with_umlaut(word: str) -> str:
    return re.sub(r"(au|[aou])(?=[^aouäöü]*$)", lambda one: one[0][0].translate(_UMLAUTS) + one[0][1:], word)


def _is_listed(form: str, word: str, language: str) -> bool:
    """A compound that the list lacks changes as its last part does."""
    words = all_words(language)
    if word in words or language not in ("de", "nl"):
        return form in words
    cut = next((cut for cut in range(len(word) - _SHORTEST_PART + 1) if word[cut:] in words), 0)
    return form[cut:] in words
