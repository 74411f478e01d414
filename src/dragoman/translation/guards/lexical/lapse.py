"""A word that the model got wrong, and that the lexicon can put right."""

from typing import NamedTuple

import regex

from dragoman.text.rewriting import Span
from dragoman.translation.guards.candidate import Candidate


class Lapse(NamedTuple):
    source: Span
    """In the text that the model was shown."""
    written: Span | None
    """What the hypothesis has for it, if that can be told."""
    right: str
    is_name: bool = False


def shown_words(candidate: Candidate, word: regex.Pattern[str]) -> list[regex.Match[str]]:
    """Those of the source that are no part of a placeable."""
    sentence, shown = candidate.view.sentence, candidate.view.shown
    placed = ((one, shown.backward(one.span())) for one in word.finditer(shown.text))
    return [
        one for one, (start, end) in placed if sentence.may_cut(start) and not sentence.within(start, end)
    ]


def written_words(candidate: Candidate, word: regex.Pattern[str]) -> list[regex.Match[str]]:
    """Those of the hypothesis that are neither a placeable's nor begun by the user."""
    begun = candidate.view.sentence.begun
    typed = len(begun.text) if begun else 0
    found = word.finditer(candidate.draft.text)
    return [one for one in found if one.start() >= typed and candidate.is_free(one.span())]
