"""Checking a short translation for source words that nothing in it accounts for."""

from dragoman.models.config import Direction
from dragoman.translation.bare import BareTranslator
from dragoman.translation.confidence.omissions import omissions, shortfall, usual_ratio
from dragoman.translation.guards.candidate import Candidate
from dragoman.translation.sentence import Fault

# Only the shortest tenth or so of translations are checked.
_SUSPICIOUS_SHORTFALL = 1.6
_SHORTEST = 25  # Characters. A shorter sentence is often an idiom, whose words have no counterparts.


def may_lack_words(candidate: Candidate, direction: Direction) -> bool:
    """Of a candidate that has passed the other checks."""
    source, text = candidate.draft.source, candidate.draft.text
    if candidate.badness or candidate.view.sentence.begun or len(source) < _SHORTEST:
        return False
    return shortfall(source, text, usual_ratio(direction) or 1.0) > _SUSPICIOUS_SHORTFALL


def omission_faults(candidate: Candidate, bare: BareTranslator) -> list[Fault]:
    read, view = bare.word_attention(candidate.draft), candidate.view
    spans = map(view.shown.backward, omissions(*read, bare.direction)) if read else ()
    quoted = [f"“{view.sentence.revealed[start:end]}”" for start, end in spans]
    return [Fault("omission", f"The translation seems to lack {' and '.join(quoted)}.")] if quoted else []
