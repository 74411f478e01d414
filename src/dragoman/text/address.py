"""Telling whether a text addresses its reader formally (vous, Sie) or informally (tu, du)."""

from functools import cache
from typing import Literal, get_args

import regex

from dragoman.languages import facts
from dragoman.text.locales import base_language

Formality = Literal["formal", "informal"]
FORMALITIES: tuple[Formality, ...] = get_args(Formality)

_PLACES = {
    "{opening}": r"""(?<=(?:^|[.!?…:]\s)[\s"«„“¿¡–—-]{0,3})""",
    "{inside}": r"(?<=[\w,]\s)",
}


def has_forms(language: str | None) -> bool:
    """Whether the language's forms of address are known."""
    return "address" in facts(language)


def forms_in(text: str, language: str | None) -> set[Formality]:
    return {form for form, pattern in _patterns(base_language(language)).items() if pattern.search(text)}


def formality_of(text: str, language: str | None) -> Formality | None:
    """None for a text that addresses nobody, or that has both forms."""
    forms = forms_in(text, language)
    return forms.pop() if len(forms) == 1 else None


@cache
def _patterns(language: str) -> dict[Formality, regex.Pattern[str]]:
    patterns = {}
    for form, words in facts(language).get("address", {}).items():
        for name, place in _PLACES.items():
            words = words.replace(name, place)
        patterns[form] = regex.compile(rf"\m(?:{words})\M", regex.VERBOSE | regex.IGNORECASE)
    return patterns
