"""The half of the day: 9 p.m. must not become 9 heures."""

import re

from dragoman.text.quantities.reading import Time
from dragoman.text.rewriting import Edit
from dragoman.translation.guards.quantities.pair import Finding, Pair

_CLOCK_WORD = re.compile(r" ?(?:h|heures?|Uhr)\b")
_HALF = re.compile(r" ?[ap](?:m\b|\.m\b(?:\.(?!$))?)", re.IGNORECASE)
_AM_OR_PM = re.compile(r"\b[ap]\.? ?m\b", re.IGNORECASE)


def compare_times(pair: Pair) -> Finding:
    wanted, written = pair.wanted.time, None if pair.slot.masked else pair.written.time
    if wanted is None or not wanted.is_marked or (hour := wanted.of_24) is None:
        return None
    if written and written.hour == hour > 12 and (needless := _HALF.match(pair.text, written.end)):
        return Edit(*needless.span(), ":00" if written.end == written.digits[1] else "")  # Not 19 pm.
    if written and written.of_24 is not None:
        return None if written.of_24 == hour else pair.changed((wanted.end, wanted.end))
    half = "am" if hour < 12 else "pm"
    if (written or wanted).hour % 24 == hour or pair.target_words.names_half(half, pair.text):
        return None
    if written is None:
        return _around_stand_in(pair, wanted, half)
    if pair.target_words.counts_to_24 and (written.is_marked or pair.opens_range(written.end)):
        return Edit(*written.digits, str(hour))
    return _half_after(pair.text, written.end, half)


def _around_stand_in(pair: Pair, wanted: Time, half: str) -> Finding:
    """A masked hour comes back as the source has it, unless it is given another filling."""
    if _AM_OR_PM.search(pair.text):
        return None
    end = pair.written.number[1]
    clock_word = _CLOCK_WORD.match(pair.text, end)
    if clock_word and pair.target_words.counts_to_24 and len(pair.slot.numbers) == 1:
        minutes = pair.source[wanted.digits[1] : pair.slot.span[1]]
        pair.candidate.fillings[pair.slot] = f"{wanted.of_24}{minutes}"
        return None
    return _half_after(pair.text, clock_word.end() if clock_word else end, half)


def _half_after(text: str, place: int, half: str) -> Edit:
    stop = "" if text.startswith(".", place) else "."
    return Edit(place, place, f" {half[0]}.m{stop}")
