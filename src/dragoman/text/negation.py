"""Whether a sentence and its translation disagree about a negation.

Languages negate in many ways: "not possible" is "impossible", and "I do not know" is "j'ignore". So a
disagreement is a plain negation on one side, with not so much as a hint of one on the other.
"""

import re
from functools import lru_cache

from dragoman.languages import facts

_COGNATE = 5  # Letters. "Important" is no hint where the other side has the same word.


def negation_change(source: str, translation: str, languages: tuple[str | None, str | None]) -> int:
    """-1 if a negation has vanished, 1 if one has appeared, and 0 if neither or if there is no telling."""
    from_language, to_language = languages
    if not all("negation" in facts(language) for language in languages):
        return 0
    source, translation = (text.lower().replace("’", "'") for text in (source, translation))
    if _negates(source, from_language):
        return 0 if _may_negate(translation, to_language, source) else -1
    return int(_negates(translation, to_language) and not _may_negate(source, from_language, ""))


def is_negation(word: str, language: str | None) -> bool:
    """Whether a word by itself can be one."""
    phrase = word.replace("’", "'") + " de"  # "No" and "pas" count only before another word.
    return "negation" in facts(language) and bool(_pattern(language, "plain").match(phrase))


def _negates(text: str, language: str | None) -> bool:
    plain = _pattern(language, "plain")
    return bool(plain.search(text) and plain.search(_pattern(language, "idioms").sub("", text)))


def _may_negate(text: str, language: str | None, other_side: str) -> bool:
    if _pattern(language, "plain").search(text):
        return True
    hints = (hint[0] for hint in _pattern(language, "hints").finditer(text))
    return any(len(hint) <= _COGNATE or hint[:_COGNATE] not in other_side for hint in hints)


@lru_cache(maxsize=64)
def _pattern(language: str | None, kind: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{facts(language)['negation'][kind]})", re.VERBOSE | re.IGNORECASE)
