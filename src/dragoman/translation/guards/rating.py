"""Giving finished renderings their confidence and their doubtful words."""

import re
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate

from dragoman.text.rewriting import Edit, Rewrite, Span, overlap
from dragoman.translation.confidence.evidence import Evidence
from dragoman.translation.confidence.rating import rate
from dragoman.translation.guards.candidate import Candidate
from dragoman.translation.sentence import Rendering, carried_doubts

_WITH_A_WARNING = 0.5  # The factor on the confidence of a sentence that has one.


def assessed(candidate: Candidate, rendering: Rendering) -> Rendering:
    bare, draft, scores = candidate.bare, candidate.draft, candidate.draft.hypothesis.log_probabilities
    evidence = Evidence.of(draft.source, bare.target_side(draft), scores, bare.model, bare.direction)
    changes, begun = _changes(draft.text, rendering.text), candidate.view.sentence.begun
    # What the user typed, and what the guards have verified, is not the model's to doubt.
    settled: list[Span] = [*filter(None, rendering.places), *([(0, len(begun.text))] if begun else [])]
    rating = rate(evidence.trusting([*candidate.found.values(), *map(changes.backward, settled)]))
    doubts = carried_doubts(rating.doubts, changes.forward)
    return replace(
        rendering,
        confidence=rating.confidence * (_WITH_A_WARNING if rendering.faults else 1),
        doubts=tuple(one for one in doubts if not any(overlap(one.target, span) for span in settled)),
    )


def _changes(old: str, new: str) -> Rewrite:
    if old == new:
        return Rewrite(old)
    ours, theirs = (re.findall(r"\w+|\W", text) for text in (old, new))
    starts = list(accumulate(map(len, ours), initial=0))
    changes = (one for one in SequenceMatcher(None, ours, theirs).get_opcodes() if one[0] != "equal")
    return Rewrite(old, (Edit(starts[a], starts[b], "".join(theirs[c:d])) for _, a, b, c, d in changes))
