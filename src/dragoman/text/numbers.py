"""Telling whether a number came through: its digits must stay, while its separators may change."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import accumulate

from dragoman.text.locales import locale_of
from dragoman.text.rewriting import Span

# For a verbose pattern.
NUMBER = r"""
    (?: (?<![^\s(]) (?<!\d\ ) [-−](?=\d) )?
    (?: \d{1,3} (?:[\ '’]\d{3}(?!\d))++ | \d++ ) (?: [.,:٫٬]\d++ )*+ """

_DIGITS = re.compile(r"\d+")
_PLAIN = re.compile(r"[-−–]?[0-9]+(?:[ .,'’][0-9]+)*")
_SEPARATOR = re.compile(r"[.,:'’ ٫٬]| ?(?:h|heures?|Uhr) ?")
_ONLY_FOR_THOUSANDS = (" ", "'", "’")  # In place of a decimal mark, they make two numbers of one.
_MINUTES = re.compile(r" ?(?::|h|heures?|Uhr) ?(?!00\b)\d")
_BEFORE_SECTION = re.compile(
    r"""(?: \b(?i: version|release|section|chapter|clause|article|paragraph|rule|item|step|figure|table|part
                 |appendix|annex|page|exercise|ver\.|v\.?|sec\.|fig\.|art\.|no\. ) s?
          | §
          | \w\ [A-Z]\w* | \b[A-Za-z]+[A-Z]  # The name of a product: with Python 3.10, iOS 17.4.
        ) \ ? (?: [\d.]+ (?:,|\ and|\ or|\ to) \ ){0,3} $""",
    re.VERBOSE,
)
_MINUS = ("-", "−", "–")


def find_number(number: str, text: str, hour: int | None = None) -> Iterator[Span]:
    """Each place in `text` that says `number`, the fullest spellings first.

    If the number is a time, `hour` is its hour on the 24-hour clock: either clock may be used.
    """
    runs = list(_DIGITS.finditer(text))
    is_time = ":" in number or (hour is not None and hour != int(_DIGITS.findall(number)[0]))
    for groups in _spellings(number, hour):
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


def is_well_spelt(number: str, language: str | None) -> bool:
    """Whether its marks are those of the language. A French 1,250 is not: it is seldom one and a quarter."""
    if not (marks := _marks(language)) or not _PLAIN.fullmatch(number):
        return True
    group, decimal = map(re.escape, marks)
    group = f"[ {group}]" if marks[1] == "," else group  # Such languages all allow a space.
    return bool(
        re.fullmatch(
            rf"[-−–]?(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{2,3}})*{group}\d{{3}})(?:{decimal}\d+)?", number
        )
    ) and not (re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", number) and number[-4] == marks[1])


def in_separators_of(target: str | None, number: str, language: str | None) -> str | None:
    """A number of `language` with the marks of `target`. None if it is no plain number, such as 1.2.3."""
    ours, theirs = _marks(language), _marks(target)
    if not ours or not theirs:
        return None
    whole, _, fraction = number.partition(ours[1])
    grouped = re.fullmatch(r"[-−]?(?:\d+|\d{1,3}([ .,'’])\d{3}(?:\1\d{3})*)", whole)
    if not grouped or not (fraction.isdecimal() or whole == number):
        return None
    return (whole.replace(grouped[1], theirs[0]) if grouped[1] else whole) + (
        fraction and theirs[1] + fraction
    )


def _marks(language: str | None) -> tuple[str, str] | None:
    """Between thousands, and before decimals."""
    symbols = locale["number_symbols"]["latn"] if (locale := locale_of(language)) else None
    return symbols and (symbols["group"].strip("\u00a0\u202f") or " ", symbols["decimal"])


def is_section_number(text: str, span: Span, language: str | None) -> bool:
    """Whether a number with a point numbers a version or a section, and is no decimal."""
    if (locale := locale_of(language)) and locale["number_symbols"]["latn"]["decimal"] != ".":
        return not re.search(r"\.\d{3}", text[slice(*span)])
    if text.endswith("0", *span) and text[: span[0]].strip().istitle():  # Python 3.10 is out.
        return True
    return bool(_BEFORE_SECTION.search(text[max(0, span[0] - 50) : span[0]]))


def _spellings(number: str, hour: int | None) -> Iterator[list[str]]:
    groups = [_ascii(run) for run in _DIGITS.findall(number)]
    hours = [] if hour is None else [str(hour), f"{hour:02}", str(hour % 12 or 12)]
    spellings = [[first, *groups[1:]] for first in dict.fromkeys([groups[0], *hours])]
    if len(groups) == 1 and hour is not None:
        yield from ([*spelling, "00"] for spelling in spellings)
    yield from spellings
    if groups[1:] == ["00"] and (":" in number or hour is not None):
        yield from (spelling[:1] for spelling in spellings)


def _match(groups: list[str], runs: list[re.Match[str]], first: int, text: str) -> Span | None:
    wanted, found = "".join(groups), [_ascii(runs[first][0])]
    last, gaps = first, set()
    while (so_far := "".join(found)) != wanted:
        if not wanted.startswith(so_far) or last + 1 == len(runs):
            return None
        if not _SEPARATOR.fullmatch(text, runs[last].end(), runs[last + 1].start()):
            return None
        if text[runs[last].end() : runs[last + 1].start()] in _ONLY_FOR_THOUSANDS:
            gaps.add(len(so_far))
        last += 1
        found.append(_ascii(runs[last][0]))
    points = _points(found)
    if points != _points(groups) or gaps.intersection(points):
        return None
    return runs[first].start(), runs[last].end()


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
