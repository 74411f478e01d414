"""Leaving out the teacher's faults: a word invented or left in English, a changed number, tu beside vous."""

from collections import Counter
from collections.abc import Iterable, Sequence

import regex
from tidy import tidy_pair

from dragoman.text.address import forms_in

_PLAIN_WORD = regex.compile(r"\b\p{Ll}{3,}\b")


def sound_pairs(taught: Sequence[tuple[str, str]], peoples_french: Iterable[str]) -> list[tuple[str, str]]:
    known, own = _uses(peoples_french), _uses(french for _, french in taught)

    def is_french(word: str, english: str) -> bool:
        if word in english.lower():
            return known[word] > 1  # People's French quotes some English too.
        return known[word] > 0 or own[word] > 1  # It seldom invents the same word twice.

    return [
        (english, french)
        for english, french in taught
        if all(is_french(word, english) for word in _PLAIN_WORD.findall(french))
        if tidy_pair(english, french) and len(forms_in(french, "fr")) < 2
    ]


def _uses(lines: Iterable[str]) -> Counter[str]:
    return Counter(word for line in lines for word in _PLAIN_WORD.findall(line.lower()))
