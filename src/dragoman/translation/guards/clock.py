"""Times such as 9 h 30. A model may write a colon for the h of 9 h too, or guess that it is 9 pm."""

import re
from dataclasses import replace

from dragoman.models.config import Direction
from dragoman.text.rewriting import Edit, Rewrite
from dragoman.translation.guards.candidate import Candidate
from dragoman.translation.guards.masking import View
from dragoman.translation.sentence import Fault

GARBLED_TIME = Fault("quantity", "A time of day has come out wrong.")

_H = re.compile(r"(?<=\d)\s?h(?:\s?(?P<minutes>(?=\d\d\b))|\b)")
_MORNING = re.compile(r"(?:0?[1-9]|1[01])\s?h\b")
_LATE = re.compile(r"\b(?:midi|soir|nuit)", re.IGNORECASE)
_PM = re.compile(r" ?p\.?m\b", re.IGNORECASE)
_OTHER_THAN_00 = re.compile(r":(?!00\b)")


def garbled_time(candidate: Candidate, _: Direction) -> Fault | None:
    source, text = candidate.view.sentence.text, candidate.draft.text
    for slot, (start, end) in candidate.found.items():
        h = _H.match(source, slot.span[1])
        is_whole_hour = h and h["minutes"] is None and not source[h.end() :].lstrip().startswith(":")
        if is_whole_hour and _OTHER_THAN_00.match(text, end):
            return GARBLED_TIME
        is_morning = _MORNING.match(source, slot.span[0]) and not _LATE.search(source)
        if is_morning and _PM.match(text, end) and text[start:end] == slot.shown:
            return GARBLED_TIME
    return None


def with_colons(view: View) -> View:
    """The same view with 9:00 for 9 h, which the model need only copy."""
    text = view.sentence.text
    colons = [Edit(*h.span(), ":00" if h["minutes"] is None else ":") for h in _H.finditer(text)]
    return replace(view, shown=Rewrite(text, view.shown.overruled(colons)))
