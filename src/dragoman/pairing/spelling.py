"""The words that two languages share before anything is learnt: numbers, names, cognates and marks."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from dragoman.pairing.sides import Side

_SOUNDS = {
    letter: alike[0]
    for alike in ["bvw", "pf", "kcqg", "sz", "td", "j", "l", "r", "m", "n"]
    for letter in alike
}
_LETTER_NAME = re.compile(r"(?:LETTER|SYLLABLE) (?:FINAL |SMALL )?(?:E(?=[FLMNRS]$))?(\w)")
_FEWEST_SOUNDS = 3
_MOST_ALIKE = 6  # Words of one language that sound the same. More say nothing.


def shared_words(source: Side, target: Side) -> Iterator[tuple[int, int, float]]:
    """A source word, a target word, and how far to trust that they translate each other, up to 1."""
    by_sound = defaultdict(list)
    for word in target.vocabulary.keys() - source.vocabulary.keys():
        by_sound[_sound(word)].append(word)
    for word, number in source.vocabulary.items():
        sound = _sound(word)
        alike = [word] if word in target.vocabulary else by_sound[sound] if sound else []
        for other in sorted(alike) if len(alike) <= _MOST_ALIKE else ():
            counterpart = target.vocabulary[other]
            # English "a" is not French "a", and it shows: true counterparts are about as frequent.
            fewer, more = sorted((source.counts[number], target.counts[counterpart]))
            yield number, counterpart, (fewer + 1) / (more + 1) * (1 if other == word else 0.4 / len(alike))


def _sound(word: str) -> str:
    """The first consonants, by which London and लन्डन are the same. Empty if there are too few."""
    sounds = re.sub(r"(.)\1", r"\1", "".join(map(_consonant, word)))
    return sounds[:_FEWEST_SOUNDS] if len(sounds) >= _FEWEST_SOUNDS else ""


@cache
def _consonant(letter: str) -> str:
    """Unicode names most letters by their sound: DEVANAGARI LETTER KA, CYRILLIC SMALL LETTER EM."""
    name = _LETTER_NAME.search(unicodedata.name(letter, ""))
    return _SOUNDS.get(name[1].lower(), "") if name else ""
