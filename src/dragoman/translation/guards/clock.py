"""Times such as 9 h 30. A model that has learnt to write a colon for the h writes one for 9 h too."""

import re
from collections.abc import Iterator
from dataclasses import replace

from dragoman.models.config import Direction
from dragoman.text.rewriting import Edit, Rewrite, overlap
from dragoman.translation.guards.candidate import Candidate
from dragoman.translation.guards.masking import View
from dragoman.translation.sentence import Fault

STRAY_COLON = Fault("quantity", "A time has lost its minutes, or run together with the next number.")

_H = re.compile(r"(?<=\d)\s?h(?:\s?(?P<minutes>(?=\d\d\b))|\b)")
_OTHER_THAN_00 = re.compile(r":(?!00\b)")


def stray_colon(candidate: Candidate, _: Direction) -> Fault | None:
    source, text = candidate.view.sentence.text, candidate.draft.text
    for slot, (_start, end) in candidate.found.items():
        h = _H.match(source, slot.span[1])
        is_whole_hour = h and h["minutes"] is None and not source[h.end() :].lstrip().startswith(":")
        if is_whole_hour and _OTHER_THAN_00.match(text, end):
            return STRAY_COLON
    return None


def with_colons(view: View) -> View:
    """The same view with 9:00 for 9 h, which the model need only copy."""
    colons = list(_colons(view.sentence.text))
    others = [edit for edit in view.shown.edits if not any(overlap(edit[:2], one[:2]) for one in colons)]
    return replace(view, shown=Rewrite(view.sentence.text, [*others, *colons]))


def _colons(text: str) -> Iterator[Edit]:
    return (Edit(*h.span(), ":00" if h["minutes"] is None else ":") for h in _H.finditer(text))
