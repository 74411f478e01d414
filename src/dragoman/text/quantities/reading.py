"""Reading what stands around a number: $5 million, 12 miles, from 1 to 3 p.m."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

import regex

from dragoman.languages import facts
from dragoman.text.locales import base_language
from dragoman.text.numbers import NUMBER, find_number
from dragoman.text.quantities.lexicon import QuantityLexicon, Term, folded, lexicon_of
from dragoman.text.quantities.number_words import numbers_written_out
from dragoman.text.rewriting import Span

_LONGEST_NAME, _LONGEST_SIGN = 32, 4  # Characters: "dollars des États-Unis", "CA$".
_IN_WORD = regex.compile(r"[\p{L}\p{M}\p{Nd}'’]")  # Python's isalpha would end a Devanagari word at a vowel.
_NUMBER = re.compile(NUMBER, re.VERBOSE)
_GAP = re.compile(r"[ -]?")
_OF = re.compile(r" (?:d['’]|d[ei] |of )")  # 5 millions de dollars.
_ENDING = re.compile(r"(?<=\w{4})(?:e?[sn]|e)$")  # Of a plural or a case that CLDR does not list.
_CLOCK = re.compile(
    r"(\d{1,2})(?!\d|,\d)([:.][0-5]\d(?!\d))?( ?(?:h|heures?|Uhr|o['’]clock)(?![^\W\d])( ?[0-5]\d\b)?)?"
)
_HALF_OF_DAY = re.compile(r" ?(?:([ap])\. ?m\b\.?|([ap])m\b)", re.IGNORECASE)
_UP_TO = re.compile(r" ?[-–—] ?(?=\d)| (?:to|and|or|until|till) (?=\d)")


class Part(NamedTuple):
    span: Span
    term: Term


@dataclass(frozen=True)
class Time:
    """A number that can be read as an hour."""

    hour: int
    minute: int
    span: Span
    """With its minutes, its h or Uhr, and its a.m. or p.m."""
    is_marked: bool
    """Whether it has any of those, so that it is hardly anything but a time."""
    has_clock_word: bool = False
    has_am_or_pm: bool = False
    is_broken: bool = False
    """Whether a colon follows it, with no minutes."""
    half: str | None = None
    """One of am, pm and night."""

    @property
    def of_24(self) -> int | None:
        """The hour on the 24-hour clock, if the text settles it."""
        if not 0 < self.hour <= 12:
            return self.hour % 24
        if self.half is None:
            return None
        is_late = self.half == "pm" or (self.half == "night" and self.hour % 12 >= 6)
        return self.hour % 12 + (12 if is_late else 0)


@dataclass(frozen=True)
class Quantity:
    number: Span
    scale: Part | None = None
    unit: Part | None = None
    """Or the currency, which may stand before the number."""
    time: Time | None = None

    @property
    def span(self) -> Span:
        spans = [self.number, *(part.span for part in (self.scale, self.unit, self.time) if part)]
        return min(spans)[0], max(end for _, end in spans)

    @property
    def is_measure(self) -> bool:
        return any(part and part.term.is_certain for part in (self.scale, self.unit))

    @property
    def factor(self) -> int:
        return int(min(self.scale.term.meanings).partition("-")[2]) if self.scale else 1


@lru_cache(maxsize=256)  # Each number of a source is compared with each of a hypothesis.
def read_quantity(text: str, number: Span, language: str | None) -> Quantity:
    if (lexicon := lexicon_of(language)) is None:
        return Quantity(number, time=_time(text, number[0], language, None))
    sign = _sign_before(text, number[0], lexicon)
    scale = _part_at(text, number[1], lexicon.scales)
    after_scale = scale and _unit_after_scale(text, scale.span[1], lexicon)
    if scale and not scale.term.is_certain and (sign or after_scale):  # $5m is no length.
        scale = Part(scale.span, replace(scale.term, is_certain=True))
    is_scaled = scale and scale.term.is_certain
    unit = sign or (after_scale if is_scaled else _part_at(text, number[1], lexicon.units))
    return Quantity(number, scale, unit, None if sign else _time(text, number[0], language, lexicon))


def amounts(text: str, quantity: Quantity) -> set[Decimal]:
    """What a quantity may come to. There can be two answers, as 1,500 is also one and a half."""
    groups = re.findall(r"\d+", text[slice(*quantity.number)])
    readings = set()
    if groups and all(len(group) == 3 for group in groups[1:]):
        readings.add(Decimal("".join(groups)))
    if len(groups) > 1:
        readings.add(Decimal(f"{''.join(groups[:-1])}.{groups[-1]}"))
    return {reading * quantity.factor for reading in readings}


def equal_numbers(
    source: str, number: Span, text: str, language: str | None, target: str | None
) -> Iterator[Span]:
    """Each place in `text` that says a number of `source`: 3 p.m. is 15 h, and 1.5 billion 1 500 millions."""
    wanted, digits = read_quantity(source, number, language), source[slice(*number)]
    for found in _NUMBER.finditer(text):
        written = read_quantity(text, found.span(), target)
        if wanted.factor != written.factor and amounts(source, wanted) & amounts(text, written):
            yield found.span()
    places = list(
        find_number(digits, text, wanted.time.of_24 if wanted.time and wanted.time.is_marked else None)
    )
    yield from places
    if not places and digits.isdecimal():
        yield from (span for span, value in numbers_written_out(text, target).items() if value == int(digits))


def spelt_time(hour: int, minute: int, language: str | None) -> str:
    """A time of day as the language writes it, from the 24-hour clock."""
    pattern = (
        facts(language).get("clock", {}).get("with_minutes" if minute else "whole", "{hour}:{minute:02}")
    )
    return pattern.format(hour=hour, minute=minute, of_twelve=hour % 12 or 12, half="ap"[hour >= 12])


def _part_at(text: str, place: int, table: dict[str, Term]) -> Part | None:
    """The longest spelling that follows a place, and ends where a word does."""
    start = gap.end() if (gap := _GAP.match(text, place)) else place
    for end in range(min(len(text), start + _LONGEST_NAME), start, -1):
        if text[end - 1] in " .-" or text[start] in " -" or _goes_on(text, end):
            continue
        written = text[start:end]
        if term := table.get(written) or table.get(folded(written)):
            return Part((start, end), term)
        if (term := table.get(_ENDING.sub("", folded(written)))) and not term.is_symbol:
            return Part((start, end), term)
    return None


def _goes_on(text: str, place: int) -> bool:
    """Chinese and Japanese words, from U+2E80 on, may end anywhere."""
    last, following = text[place - 1], text[place : place + 1]
    return bool(_IN_WORD.match(last) and last < "\u2e80" and _IN_WORD.match(following)) and not last.isdigit()


def _unit_after_scale(text: str, place: int, lexicon: QuantityLexicon) -> Part | None:
    if text.startswith(". ", place):  # 5 Mio. Euro.
        place += 1
    of = _OF.match(text, place)
    return _part_at(text, of.end() if of else place, lexicon.units)


def _sign_before(text: str, place: int, lexicon: QuantityLexicon) -> Part | None:
    """A currency's symbol or code, unless it follows another number: 5 $ 10 times."""
    end = place - 1 if text.endswith(" ", 0, place) else place
    for start in range(max(0, end - _LONGEST_SIGN), end):
        written, before = text[start:end], text[max(0, start - 2) : start]
        term = lexicon.units.get(written) or lexicon.units.get(written.lower())
        is_apart = not before[-1:].isalnum() and not before.strip()[-1:].isdigit()
        if term and term.is_symbol and term.dimensions == {"currency"} and is_apart:
            return Part((start, end), term)
    return None


def _time(text: str, start: int, language: str | None, lexicon: QuantityLexicon | None) -> Time | None:
    time = _single_time(text, start, language, lexicon)
    if time is None or time.half or not (up_to := _UP_TO.match(text, time.span[1])):
        return time
    last = _single_time(text, up_to.end(), language, lexicon)
    if last is None or last.half not in ("am", "pm") or not last.is_marked:
        return time
    # From 1 to 3 p.m. stays within the afternoon, but from 9 to 5 p.m. starts in the morning.
    other_half = "am" if last.half == "pm" else "pm"
    return replace(time, half=last.half if time.hour % 12 <= last.hour % 12 else other_half, is_marked=True)


def _single_time(text: str, start: int, language: str | None, lexicon: QuantityLexicon | None) -> Time | None:
    clock = _CLOCK.match(text, start)
    if not clock or int(clock[1]) > 24:
        return None
    minutes, end = (clock[2] or clock[4] or "0").strip(":. "), clock.end()
    is_marked = bool(clock[3] or (clock[2] or "").startswith(":"))
    time = Time(int(clock[1]), int(minutes), (start, end), is_marked, has_clock_word=bool(clock[3]))
    if not is_marked and text.startswith(":", end):
        return replace(time, span=(start, end + 1), is_broken=True)
    half = _HALF_OF_DAY.match(text, end)
    if half and (half[0].strip() != "am" or base_language(language) == "en"):  # Um 9 am Montag.
        end = half.end() - (
            half.end() == len(text) and text.endswith(".")
        )  # That stop ends the sentence too.
        return replace(
            time, span=(start, end), half=f"{half[1] or half[2]}m".lower(), is_marked=True, has_am_or_pm=True
        )
    period = lexicon and _part_at(text, end, lexicon.periods)
    return replace(time, span=(start, period.span[1]), half=min(period.term.meanings)) if period else time
