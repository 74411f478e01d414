"""Having the model read a blend where its wordings meet, since counts of words know no grammar.

The model is asked only about these seams. Elsewhere it would object to the very wording that was approved.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from dragoman.alignment.links import Doubt
from dragoman.text.rewriting import Span, overlap
from dragoman.translation.memory.blending.blend import Blend, Proposal, Seam
from dragoman.translation.sentence import Rendering, Sentence

Surprises = Sequence[tuple[Span, float]]
"""Each word of a translation, and minus its log-probability."""

_ROUNDS = 2
_JARRING = 6.0  # A word that the model knows in this sentence is this unlikely only where it makes no sense.
_JARRING_IF_STORED = 13.0  # The model may never have thought of a word that only the memory has.
_COST_OF_JARRING = 12.0  # Against a blend's score. Some words of approved wording are worth a clean seam.
_WITHOUT_COUNTS = 4  # A small memory cannot tell which words go together, so the model has more say.
_OF_JARRING_WORD = 0.4  # Its confidence, and the most that its sentence can have.


def proofread(
    blends: Sequence[Blend], read: Callable[[list[tuple[Sentence, str]]], list[Surprises]]
) -> list[Rendering]:
    """A blend with a jarring seam is made again without it. One that remains is marked as a doubt."""
    tries: dict[Blend, list[tuple[Proposal, list[Seam]]]] = {blend: [] for blend in blends}
    for _ in range(_ROUNDS):
        proposals = {blend: blend.proposal() for blend, own in tries.items() if not own or own[-1][1]}
        unread = {blend: one for blend, one in proposals.items() if one.seams}
        texts = [(blend.sentence, one.rendering.text) for blend, one in unread.items()]
        surprises = dict(zip(unread, read(texts), strict=True))
        for blend, proposal in proposals.items():
            jarring = [seam for seam in proposal.seams if _jars(seam, surprises[blend])]
            blend.barred.update(seam.run for seam in jarring)
            tries[blend].append((proposal, jarring))
    return [_finished(blend, own) for blend, own in tries.items()]


def _jars(seam: Seam, surprises: Surprises) -> bool:
    surprise = sum(value for span, value in surprises if overlap(span, seam.span))
    return surprise > (_JARRING_IF_STORED if seam.is_stored else _JARRING)


def _finished(blend: Blend, tries: list[tuple[Proposal, list[Seam]]]) -> Rendering:
    if tries[-1][1]:
        tries = [*tries, (blend.proposal(may_have_seams=False), [])]
    cost = _COST_OF_JARRING * (1 if blend.is_counted else _WITHOUT_COUNTS)
    (rendering, *_), jarring = max(tries, key=lambda one: one[0].score - cost * len(one[1]))
    if not jarring or rendering.confidence == 1:  # No confidence was asked for.
        return rendering
    doubts = {one.target: one for one in rendering.doubts}
    doubts |= {seam.span: Doubt(seam.span, _OF_JARRING_WORD) for seam in jarring}
    confidence = min(rendering.confidence, _OF_JARRING_WORD)
    return replace(rendering, confidence=confidence, doubts=tuple(doubts[span] for span in sorted(doubts)))
