"""Languages and scripts as office programs see them."""

from collections.abc import Iterable
from functools import cache
from typing import Literal

import regex

from dragoman.formats.archive import Slot
from dragoman.formats.document import Original
from dragoman.text import languages
from dragoman.text.locales import base_language, locale_of
from dragoman.text.marks import own_text

Script = Literal["western", "asian", "complex"]
"""Text has three sets of fonts, sizes and languages, and the script of each character chooses among them."""

_ASIAN = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")
_COMPLEX = regex.compile(r"(?=\p{L})[\u0590-\u109f\u1780-\u17ff]")  # From Hebrew to Burmese, and Khmer.
_SAMPLE = 20_000  # Characters, spread over the document, that are enough to tell its script.


def script_in(text: str) -> Script:
    """The script other than the western that a run has any of."""
    return "asian" if _ASIAN.search(text) else "complex" if _COMPLEX.search(text) else "western"


def script_of(language: str) -> Script:
    """By the language's name for itself."""
    locale = locale_of(language)
    name = locale["languages"].get(base_language(language), "") if locale else ""
    return "complex" if languages.is_right_to_left(language) else script_in(name)


def main_script(slots: Iterable[Slot]) -> Script:
    text = "".join(own_text(slot.segment.nodes) for slot in slots)
    text = text[:: len(text) // _SAMPLE + 1]
    half = sum(map(str.isalpha, text)) / 2
    return (
        "complex"
        if len(_COMPLEX.findall(text)) > half
        else "asian"
        if len(_ASIAN.findall(text)) > half
        else "western"
    )


def new_direction(original: Original) -> Literal["ltr", "rtl"] | None:
    """The target's direction, if it is not the source's."""
    return _new_direction(original.source_language or "", original.target_language or "")


@cache
def _new_direction(source: str, target: str) -> Literal["ltr", "rtl"] | None:
    if not target or languages.is_right_to_left(target) == languages.is_right_to_left(source):
        return None
    return "rtl" if languages.is_right_to_left(target) else "ltr"


@cache
def with_region(code: str) -> str:
    """Spelling checkers know fr-FR and zh-TW, but neither fr nor zh-Hant."""
    from langcodes import Language

    if not languages.is_known(code):
        return code
    likely = Language.get(code).maximize()
    return f"{Language.get(code).language}-{likely.territory}"
