"""Giving starter's corpora one typography, and dropping the pairs that would teach a fault."""

import re
from collections.abc import Iterator

from dragoman.text.numbers import NUMBER
from dragoman.text.quantities.reading import amounts, read_quantity

_LONGEST = 60  # Words. Longer sentences cost more for each token, and are more often misaligned.
_SPEAKERS_DASH = re.compile(r"^(?:[\s.,–-]|\([A-Z]{2}\))+(?=[A-ZÀ-Ý])")  # Europarl: ". - (DE) Madame"
_SINGLE_QUOTES = re.compile(r"(?<![\w.,])['‘](?=\w)([^'‘’]+)['’](?!\w)")
_DOUBLE_QUOTES = re.compile(r'["“«] ?([^"“”«»]+?) ?["”»]')
_SPLIT_ELISION = re.compile(r"(?i)\b([cdjlmnst]|\w*qu)' (?=\w)")
_UNSPACED_MARK = re.compile(r"(?<=[^\s?!:;])(?=[?!:;]+(?:\s|$))")
_LOST_LIGATURE = re.compile(r"(?<=[ '])\??(?=uvr[eé])|(?<=\w)oe(?=u)|\boe(?=u|il)")
_DAMAGE = re.compile(r'\w\?\w|""|\(\s?\)|\ufffd|[\x80-\x9f]')
_DIGITS = re.compile(r"\d+")
_NUMBER = re.compile(NUMBER, re.VERBOSE)


def tidy_pair(english: str, french: str) -> tuple[str, str] | None:
    english, french = _tidy_english(english), _tidy_french(french)
    is_sound = (
        len(english.split()) <= _LONGEST
        and not _DAMAGE.search(f"{english} {french}")
        and english.count('"') == french.count("«") + french.count("»") + french.count('"')
        and english.count("(") == french.count("(")
        and (_digits(english) == _digits(french) or _have_equal_numbers(english, french))
    )
    return (english, french) if is_sound else None


def tidy_line(text: str, language: str) -> str | None:
    text = _tidy_french(text) if language == "fr" else _tidy_english(text)
    return text if len(text.split()) <= _LONGEST and not _DAMAGE.search(text) else None


def _tidy_english(text: str) -> str:
    text = _SINGLE_QUOTES.sub(r'"\1"', _SPEAKERS_DASH.sub("", " ".join(text.split())))
    return _DOUBLE_QUOTES.sub(r'"\1"', text).replace("’", "'")


def _tidy_french(text: str) -> str:
    text = _SPEAKERS_DASH.sub("", " ".join(text.split())).replace("’", "'")
    text = _LOST_LIGATURE.sub("œ", _SPLIT_ELISION.sub(r"\1'", text))
    return _UNSPACED_MARK.sub(" ", _DOUBLE_QUOTES.sub(r"« \1 »", text))


def _digits(text: str) -> list[str]:
    """The two languages group digits differently, so only the digits themselves are compared."""
    return sorted("".join(_DIGITS.findall(text)))


def _have_equal_numbers(english: str, french: str) -> bool:
    """Whether they are only written differently: 3 p.m. and 15 h, or 1.5 billion and 1 500 millions."""
    ours, theirs = list(_readings(english, "en")), list(_readings(french, "fr"))
    for readings in ours:
        if (equal := next((other for other in theirs if other & readings), None)) is None:
            return False
        theirs.remove(equal)
    return not theirs


def _readings(text: str, language: str) -> Iterator[set[object]]:
    """For each number, the amounts and the times of day that it may stand for."""
    end = 0
    for number in _NUMBER.finditer(text):
        if number.start() < end:  # The minutes of 15 h 30.
            continue
        quantity = read_quantity(text, number.span(), language)
        readings, time = set[object](amounts(text, quantity)), quantity.time
        # A bare English 3 may be 15 h, but two bare numbers must be equal.
        if time and (time.is_marked or language == "en"):
            end = time.span[1]
            hours = [time.hour % 12, time.hour % 12 + 12] if time.of_24 is None else [time.of_24]
            times = {(hour, time.minute) for hour in hours}
            readings = {*times} if time.is_marked and (time.minute or time.half) else readings | times
        yield readings
