"""Telling whether a number came through: its digits must stay, while its separators may change."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import accumulate

from dragoman.text.rewriting import Span

# For a verbose pattern.
NUMBER = r"""
    (?: (?<![^\s(]) (?<!\d\ ) [-−](?=\d) )?
    (?: \d{1,3} (?:[\ '’]\d{3}(?!\d))++ | \d++ ) (?: [.,:٫٬]\d++ )*+ """

_DIGITS = re.compile(r"\d+")
_SEPARATOR = re.compile(r"[.,:'’ ٫٬]| ?(?:h|heures?|Uhr) ?")
_AFTERNOON = re.compile(r" ?p\.? ?m\b", re.IGNORECASE)
_MINUTES = re.compile(r" ?(?::|h|heures?|Uhr) ?(?!00\b)\d")
_MINUS = ("-", "−", "–")


def find_number(number: str, text: str, following: str = "") -> Iterator[Span]:
    """Each place in `text` that says `number`, the fullest spellings first.

    `following` is what comes after the number in its own sentence: 3 p.m. is rightly 15 h.
    """
    runs = list(_DIGITS.finditer(text))
    is_time = ":" in number or _AFTERNOON.match(following)
    for groups in _spellings(number, following):
        for first in range(len(runs)):
            span = _match(groups, runs, first, text)
            if not span or (is_time and _MINUTES.match(text, span[1])):
                continue
            if not number.startswith(_MINUS):
                yield span
            elif text.endswith(_MINUS, 0, span[0]):
                yield span[0] - 1, span[1]


def runs_on(text: str, span: Span) -> Iterator[int]:
    """Where further digits cling to a number and make another of it, as in 5,5 or 5 000 for 5."""
    start, end = span
    if re.match(r"[.,]\d| \d{3}(?!\d)", text[end : end + 5]):
        yield end + 1
    if re.fullmatch(r"\d[.,]", text[max(0, start - 2) : start]):
        yield start - 2


def _spellings(number: str, following: str) -> Iterator[list[str]]:
    groups = [_ascii(run) for run in _DIGITS.findall(number)]
    is_afternoon = _AFTERNOON.match(following) and len(groups[0]) <= 2 and 0 < int(groups[0]) < 12
    spellings = [groups]
    if is_afternoon:
        spellings.append([str(int(groups[0]) + 12), *groups[1:]])
    yield from spellings
    if groups[1:] == ["00"] and (":" in number or is_afternoon):
        yield from (spelling[:1] for spelling in spellings)


def _match(groups: list[str], runs: list[re.Match[str]], first: int, text: str) -> Span | None:
    wanted, found = "".join(groups), [_ascii(runs[first][0])]
    last = first
    while (so_far := "".join(found)) != wanted:
        if not wanted.startswith(so_far) or last + 1 == len(runs):
            return None
        if not _SEPARATOR.fullmatch(text, runs[last].end(), runs[last + 1].start()):
            return None
        last += 1
        found.append(_ascii(runs[last][0]))
    return (runs[first].start(), runs[last].end()) if _points(found) == _points(groups) else None


def _points(groups: list[str]) -> list[int]:
    """After how many digits each separator stands, but for those that merely group thousands."""
    places = accumulate(map(len, groups))
    return [
        place
        for index, (place, after) in enumerate(zip(places, groups[1:], strict=False))
        if groups[0] == "0" or not (len(after) == 3 or _is_lakh(groups[index + 1 :]))
    ]


def _is_lakh(groups: list[str]) -> bool:
    """India groups by twos above the thousands: 12,34,567."""
    return next((len(group) for group in groups if len(group) != 2), 0) == 3


def _ascii(digits: str) -> str:
    return digits if digits.isascii() else "".join(str(unicodedata.decimal(digit)) for digit in digits)
