"""Teaching a model to copy what it cannot know: names, numbers, identifiers, placeholders.

Where a name or a number stands once on each side of a pair, it is sometimes swapped for a random one.
The model can then get the target right only by reading it off the source.
"""

import string
from collections.abc import Callable
from random import Random

import regex

_COPIED = regex.compile(r"(?<![\w'’.,-])(?:\p{Lu}[\p{L}\p{M}]{2,}|\d+)(?![\w-]|[.,]\d)")
_CONSONANTS, _VOWELS = "bcdfghjklmnprstvwz" * 4 + "qxçčğłñřšž", "aeiou" * 6 + "yáäåéíóöøúü"


def with_stand_in(source: str, target: str, random: Random) -> tuple[str, str]:
    """The pair with one copied word swapped on both sides, or as it is if it has none."""
    in_target = set(_COPIED.findall(target))
    words = [
        word
        for word in _COPIED.findall(source)
        if word in in_target and source.count(word) == 1 and target.count(word) == 1
    ]
    if not words:
        return source, target
    word = random.choice(words)
    stand_in = _number(random) if word.isdecimal() else random.choice(_KINDS)(random)
    return source.replace(word, stand_in), target.replace(word, stand_in)


def _number(random: Random) -> str:
    return str(random.randrange(2, 10 ** random.randint(1, 7)))


def _name(random: Random) -> str:
    syllables = (random.choice(_CONSONANTS) + random.choice(_VOWELS) for _ in range(random.randint(1, 4)))
    return ("".join(syllables) + random.choice(_CONSONANTS)).capitalize()


def _word(random: Random) -> str:
    return _name(random).encode("ascii", "ignore").decode().lower() or "x"


def _identifier(random: Random) -> str:
    return "".join(random.choices(string.ascii_uppercase, k=random.randint(1, 3))) + _number(random)


def _label(random: Random) -> str:
    return random.choice("XXXYZ") + str(random.randint(1, 9))


def _code(random: Random) -> str:
    form = random.choice(
        ["{A}", "{{A}}", "%s", "%d", "%(A)s", "${A}", "A_B", "A@B.com", "www.A.org", "A.txt"]
    )
    return form.replace("A", _word(random)).replace("B", _word(random))


_KINDS: list[Callable[[Random], str]] = [_name, _name, _name, _identifier, _label, _label, _code, _code]
