"""Text as people type it. A corpus holds tidy sentences, and users write headings, shout, and skip the stop.

Where the habit belongs to the text, the translation mirrors it. Where it is only one way to spell the
source, the translation stays as it is, so that the model reads many styles and writes one.
"""

from collections.abc import Callable
from random import Random

import regex

Habit = Callable[[str, str, Random], tuple[str, str]]

_LONGEST_HEADING = 70  # Characters.
_FINAL_STOP = regex.compile(r"(?<![.\s])[.。।]$")
_QUOTATION = regex.compile(r'["“„«]\s?([^"“”„«»]+?)\s?["”“»]')
_QUOTATION_STYLES = ('"{}"', '"{}"', "“{}”", "« {} »", "«{}»")
_OPENING = regex.compile(r"(?!I\b)\p{Lu}[\p{Ll}\p{M}]*\b")
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
_WORD = regex.compile(r"(?<![\w'’])\p{Ll}[\p{L}\p{M}]*")


def as_typed(source: str, target: str, random: Random) -> tuple[str, str]:
    """The pair with one habit, drawn from those that suit its length."""
    habits = _ANY_TEXT | _SHORT_TEXT if len(source) <= _LONGEST_HEADING else _ANY_TEXT
    return random.choices(list(habits), list(habits.values()))[0](source, target, random)


def without_final_stop(source: str, target: str, _: Random) -> tuple[str, str]:
    if _FINAL_STOP.search(source) and _FINAL_STOP.search(target):
        return source[:-1], target[:-1]
    return source, target


def as_heading(source: str, target: str, random: Random) -> tuple[str, str]:
    """Title Case is an English habit, so the translation keeps its usual case."""
    shortest = random.choice([1, 4, 4])  # Most styles leave "of" and "the" alone.
    source, target = without_final_stop(source, target, random)
    return _WORD.sub(
        lambda word: word[0].capitalize() if len(word[0]) >= shortest else word[0], source
    ), target


def in_capitals(source: str, target: str, random: Random) -> tuple[str, str]:
    source, target = without_final_stop(source, target, random)
    return source.upper(), target.upper()


def without_first_capital(source: str, target: str, _: Random) -> tuple[str, str]:
    """As in a list, and as the guards show a word that its capital would break into pieces."""
    lowered = _opening_lowered(source, target)
    return (source, target) if lowered == source else (lowered, _opening_lowered(target, source))


def in_lower_case(source: str, target: str, random: Random) -> tuple[str, str]:
    """As in a chat. The names in the translation keep their capitals."""
    source, target = without_first_capital(*without_final_stop(source, target, random), random)
    return source.lower(), target


def with_other_marks(source: str, target: str, random: Random) -> tuple[str, str]:
    """Straight or curly. Half also lack the French space before ? and !, and œ, which few keyboards have."""
    style = random.choice(_QUOTATION_STYLES)
    source = _QUOTATION.sub(lambda quoted: style.format(quoted[1]), source)
    source = source.replace("’", "'") if "’" in source else source.replace("'", "’")
    if random.random() < 0.5:
        source = regex.sub(r" (?=[?!:;])", "", source).replace("œ", "oe")
    return source, target


def _opening_lowered(text: str, translation: str) -> str:
    """A first word that the translation has too is taken for a name."""
    word = _OPENING.match(text)
    if not word or word[0] in _LETTERS.findall(translation):
        return text
    return word[0].lower() + text[word.end() :]


# How often each is drawn. Capitals take many tokens, and the guards lower them before a model reads them.
_ANY_TEXT: dict[Habit, int] = {with_other_marks: 14, without_first_capital: 10, without_final_stop: 2}
_SHORT_TEXT: dict[Habit, int] = {without_final_stop: 9, as_heading: 9, in_lower_case: 4, in_capitals: 1}
