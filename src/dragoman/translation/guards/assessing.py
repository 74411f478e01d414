"""Giving finished renderings their confidence and their doubtful words."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate

from dragoman.alignment.confidence import assess
from dragoman.alignment.words import Side
from dragoman.text.rewriting import Edit, Rewrite, overlap
from dragoman.translation.bare import BareTranslator
from dragoman.translation.guards.candidate import Candidate
from dragoman.translation.sentence import Rendering, carried_doubts


def assessed(finished: Sequence[tuple[Candidate, Rendering]], bare: BareTranslator) -> list[Rendering]:
    drafts = [candidate.draft for candidate, _ in finished]
    renderings = []
    for draft, scores, (_, rendering) in zip(
        drafts, bare.scores([(d.source, d.hypothesis.ids) for d in drafts]), finished, strict=True
    ):
        confidence, doubts = assess(
            Side.of(draft.text, bare.model.target.pieces_of(draft.hypothesis.ids)), scores
        )
        carried = carried_doubts(doubts, _changes(draft.text, rendering.text).forward)
        own = (one for one in carried if not any(overlap(one.target, at) for at in rendering.places if at))
        renderings.append(replace(rendering, confidence=confidence, doubts=tuple(own)))
    return renderings


def _changes(old: str, new: str) -> Rewrite:
    if old == new:
        return Rewrite(old)
    ours, theirs = (re.findall(r"\w+|\W", text) for text in (old, new))
    starts = list(accumulate(map(len, ours), initial=0))
    changes = (one for one in SequenceMatcher(None, ours, theirs).get_opcodes() if one[0] != "equal")
    return Rewrite(old, (Edit(starts[a], starts[b], "".join(theirs[c:d])) for _, a, b, c, d in changes))
