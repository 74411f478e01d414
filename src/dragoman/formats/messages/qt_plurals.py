"""The plural forms of Qt, which has a table of its own in place of CLDR's."""

from dragoman.formats.messages.plurals import sample_numbers
from dragoman.text.locales import base_language

# A number that takes each form, in the forms' order, for the languages in which the two differ.
_COUNTS = {
    **dict.fromkeys(("tr", "hu", "fa", "tt", "om"), (37,)),
    **dict.fromkeys(("he", "km", "lo"), (1, 37)),
    "br": (1, 37),
    "lv": (1, 37, 0),
    "mk": (1, 2, 37),
    "ga": (1, 2, 37),
    "cy": (0, 1, 2, 6, 37),
    "mt": (1, 2, 11, 37),
}


def form_counts(language: str | None) -> list[int]:
    code = (language or "en").replace("_", "-")
    return list(_COUNTS.get(base_language(code)) or sample_numbers(code).values())
