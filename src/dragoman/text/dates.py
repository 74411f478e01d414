"""Reading and writing dates that name their month, by CLDR's names and patterns."""

import re
from functools import lru_cache
from typing import NamedTuple

from dragoman.languages import facts
from dragoman.text.locales import Locale, locale_of
from dragoman.text.rewriting import Span

_LONGEST = 40  # Characters.
_TOKEN = re.compile(r"(\d+)(?:st|nd|rd|th|er)?\b|[^\W\d_]+|[^\s,.]")
_FIELD = re.compile(r"'([^']*)'|([A-Za-z])\2*")
_TABLES = {"M": "months", "E": "days"}

_Name = tuple[str, str, int]  # CLDR's letter for the field, the name's width, and its number.


class Date(NamedTuple):
    span: Span
    day: int
    month: int
    year: int | None
    is_usual: bool
    """Whether its language writes the day and the month in this order."""

    def spelt(self, language: str | None) -> str:
        fields = {"d": ("", self.day), "M": ("wide", self.month)} | (
            {"y": ("", self.year)} if self.year else {}
        )
        return _written(fields, locale_of(language) or {}) or ""


def dates_in(text: str, language: str | None) -> list[Date]:
    """Those that have a day and a month's whole name."""
    if not (locale := locale_of(language)):
        return []
    pattern, months = _date_pattern(language)
    order = locale["date_formats"]["long"].pattern
    dates = []
    for found in pattern.finditer(text):
        day, month = found["day"] or found["later"], found["month"] or found["first"]
        is_usual = bool(found["day"]) == (order.find("d") < order.find("M")) or facts(language).get(
            "dates_go_both_ways", False
        )
        dates.append(Date(found.span(), int(day), months[month], int(found["year"] or 0) or None, is_usual))
    return dates


@lru_cache(maxsize=32)
def _date_pattern(language: str | None) -> tuple[re.Pattern[str], dict[str, int]]:
    months = {
        name: number for number, name in (locale_of(language) or {})["months"]["format"]["wide"].items()
    }
    month, day = "|".join(map(re.escape, months)), r"(?:[12]\d|3[01]|0?[1-9])"
    ending, joint = r"(?:st|nd|rd|th|er)?\b", "(?: of| de)? "
    either = rf"(?P<day>{day}){ending}\.?{joint}(?P<month>{month})"
    either += rf"|(?P<first>{month}) (?P<later>{day}){ending}(?![.,:]\d)"
    return re.compile(rf"(?<![\w.,:])(?:{either})\b(?:,?{joint}(?P<year>\d{{4}})\b)?"), months


def translated_date(text: str, source: str | None, target: str | None) -> str | None:
    """The date in the target's words and order, or None if the text is anything more or less than a date."""
    is_one_word = text.isalpha() and len(text) > 3  # "May", "Sun" and "Sat" are other words too.
    if len(text) > _LONGEST or not (is_one_word or any(map(str.isdigit, text))):
        return None
    fields, locale = _fields(text, source), locale_of(target)
    if not fields or locale is None:
        return None
    if is_one_word:
        ((letter, (width, number)),) = fields.items()
        if width != "wide":  # French sept is also seven.
            return None
        name = locale[_TABLES[letter]]["stand-alone"][width][number]
        return name[0].upper() + name[1:] if text[0].isupper() else name
    if "M" not in fields or not ("d" in fields or fields.keys() == {"M", "y"}):
        return None
    return _written(fields, locale)


def _written(fields: dict[str, tuple[str, int]], locale: Locale) -> str | None:
    month = "MMMM" if fields["M"][0] == "wide" else "MMM"
    skeleton = "".join(month if letter == "M" else letter for letter in "yMEd" if letter in fields)
    skeletons = locale["datetime_skeletons"]
    pattern = skeletons.get(skeleton) or skeletons.get(skeleton.replace("MMMM", "MMM"))

    def written(field: re.Match[str]) -> str:
        if field[1] is not None:
            return field[1]
        letter = {"L": "M", "c": "E"}.get(field[2], field[2])
        width, number = fields.get(letter, ("", 0))
        is_name = letter == "E" or (letter == "M" and len(field[0]) > 2)
        form = "stand-alone" if field[2] in "Lc" else "format"
        return locale[_TABLES[letter]][form][width][number] if is_name else str(number or "")

    return _FIELD.sub(written, pattern.pattern).strip() if pattern else None


def _fields(text: str, language: str | None) -> dict[str, tuple[str, int]] | None:
    fields = {}
    for token in _TOKEN.finditer(text):
        if token[1] and (len(token[1]) == 4 or (len(token[1]) <= 2 and 0 < int(token[1]) <= 31)):
            letter, width, number = "y" if len(token[1]) == 4 else "d", "", int(token[1])
        elif name := _names(language).get(token[0].lower()):
            letter, width, number = name
        else:
            return None
        if letter in fields:
            return None
        fields[letter] = width, number
    return fields


@lru_cache(maxsize=32)
def _names(language: str | None) -> dict[str, _Name]:
    """A name that is both, such as May, is the wide one. Spanish "mar" is taken for the month."""
    locale = locale_of(language)
    return {
        name.lower().rstrip("."): (letter, width, number)
        for letter in ("EM" if locale else "")
        for width in ("abbreviated", "wide")
        for number, name in (locale or {})[_TABLES[letter]]["format"][width].items()
    }
