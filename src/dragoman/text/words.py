"""Cutting text into words, in any script."""

from functools import lru_cache

import regex

# The scripts that put no space between words.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
# Marks and joiners belong to their word: Python's \w would cut Devanagari and pointed Hebrew at each one.
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}_\u00ad\u200c\u200d]--{UNSPACED}]"
_WORD = regex.compile(
    rf"""
    {_LETTER}+ (?: (?: (?<=\d)[.,:](?=\d) | (?<=\p{{Hebrew}}\p{{M}}*)["'׳״] ) {_LETTER}+ )*
        (?: (?<=\b\p{{Latin}}{{1,2}}|qu) ['’] (?=\p{{L}}) (?!(?:s|t|m|d|re|ve|ll)\b) )?  # Elided: l', qu'
    | (?<=\p{{L}}) ['’] (?:s|t|m|d|re|ve|ll) \b  # A clitic: 's, 'll
    | (?=\S) \X
    """,
    regex.VERBOSE | regex.V1,
)
_STEM = 5  # Letters, which the forms of a word mostly share.


@lru_cache(maxsize=1 << 14)
def stem(word: str) -> str:
    """What tells a word from others, and not from its own forms. It needs no knowledge of the language."""
    return word.casefold()[: min(_STEM, max(3, len(word) - 1))]


def word_spans(text: str, pretokenized: bool = False) -> list[tuple[int, int]]:
    """Where the words are. A punctuation mark is a word, as is each character of an unspaced script."""
    found = regex.finditer(r"\S+", text) if pretokenized else _WORD.finditer(text)
    return [match.span() for match in found]
