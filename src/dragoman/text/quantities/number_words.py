"""Whole numbers in words: reading them by text2num, and writing them by CLDR's rules."""

import re
from functools import cache
from typing import Any

from text_to_num import alpha2digit, find_numbers

from dragoman.text.locales import base_language
from dragoman.text.rewriting import Span

_READ = ("de", "en", "es", "fr", "it", "nl", "pt")
_LEAST = 2  # "One" is also a pronoun and an article.
_TOKEN = re.compile(r"[^\W\d_]+|\d+|[^\w\s]")


class _Token:
    def __init__(self, text: str) -> None:
        self._text = text

    def text(self) -> str:
        return self._text

    def nt_separated(self, previous: Any) -> bool:
        return False

    def not_a_number_part(self) -> bool:
        return False


def numbers_written_out(text: str, language: str | None) -> dict[Span, int]:
    """Where each stands, with its value. A lone "million" after digits is their scale word, and none."""
    language, found = base_language(language), {}
    if language not in _READ or alpha2digit(text := text.replace("-", " "), language, _LEAST) == text:
        return {}
    tokens = list(_TOKEN.finditer(text))
    for number in find_numbers([_Token(token[0]) for token in tokens], language, _LEAST):
        is_scale = number.end - number.start == 1 and re.fullmatch("10{2,}", number.text)
        if not (number.is_ordinal or is_scale) and number.value >= _LEAST and number.value % 1 == 0:
            found[tokens[number.start].start(), tokens[number.end - 1].end()] = int(number.value)
    return found


def in_words(number: int, language: str | None) -> str:
    """In digits, for a language whose words are not read here."""
    language = base_language(language)
    return (
        _speller(language).format_number(number).text.replace("\u00ad", "")
        if language in _READ
        else str(number)
    )


@cache
def _speller(language: str) -> Any:
    from unicode_rbnf import RbnfEngine

    return RbnfEngine.for_language(language)
