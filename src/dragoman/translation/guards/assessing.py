"""Giving finished renderings their confidence and their doubtful words."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate

import numpy as np

from dragoman.engines.engine import Search
from dragoman.text.rewriting import Edit, Rewrite, Span, overlap
from dragoman.translation.bare import BareTranslator
from dragoman.translation.confidence.evidence import Evidence
from dragoman.translation.confidence.rating import rate
from dragoman.translation.confidence.spelling import Spelling
from dragoman.translation.guards.candidate import Candidate
from dragoman.translation.sentence import Rendering, carried_doubts

# A mean log-probability. Above it few words are doubtful, and finding them is not worth a pass of the model.
_SURE = -0.2
_WITH_A_WARNING = 0.5  # The factor on the confidence of a sentence that has one.


def assessed(
    finished: Sequence[tuple[Candidate, Rendering]], bare: BareTranslator, search: Search
) -> list[Rendering]:
    evidence = _evidence([candidate for candidate, _ in finished], bare, search)
    return [_assessed(*pair, one) for pair, one in zip(finished, evidence, strict=True)]


def _evidence(candidates: list[Candidate], bare: BareTranslator, search: Search) -> list[Evidence]:
    """A beam search reports only the mean, so the model is led through each translation that needs more."""
    found = []
    for draft in (candidate.draft for candidate in candidates):
        length = len(draft.hypothesis.ids) + 1
        means = np.full(length, draft.hypothesis.score * length ** (search.length_penalty - 1))
        found.append(Evidence.of(draft.source, bare.target_side(draft), means, bare.model, bare.direction))
    unsure = [
        number
        for number, (candidate, one) in enumerate(zip(candidates, found, strict=True))
        if one.scores[0] < _SURE or candidate.view.sentence.begun or Spelling.UNLISTED in one.spellings
    ]
    drafts = (candidates[number].draft for number in unsure)
    for number, scores in zip(
        unsure, bare.scores([(one.source, one.hypothesis.ids) for one in drafts]), strict=True
    ):
        found[number] = replace(found[number], scores=scores)
    return found


def _assessed(candidate: Candidate, rendering: Rendering, evidence: Evidence) -> Rendering:
    changes, begun = _changes(candidate.draft.text, rendering.text), candidate.view.sentence.begun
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
