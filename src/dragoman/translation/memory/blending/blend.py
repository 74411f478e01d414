"""The steps of blending, for one sentence."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf
from typing import NamedTuple

from dragoman.models.config import Direction
from dragoman.text.rewriting import Span
from dragoman.translation.memory.blending.checking import Checker
from dragoman.translation.memory.blending.comparing import Comparer, Neighbour
from dragoman.translation.memory.blending.evidence import SEAM, Evidence, Run
from dragoman.translation.memory.blending.patching import patched
from dragoman.translation.memory.blending.phrases import phrases_of
from dragoman.translation.memory.blending.search import AllowedGains, Gains, best_rows
from dragoman.translation.memory.blending.wordings import DRAFT, Draft, Token
from dragoman.translation.memory.blending.writing import doubts_of, links_of, written
from dragoman.translation.memory.statistics import Phrasing
from dragoman.translation.memory.words import shown_similarity
from dragoman.translation.results import Match
from dragoman.translation.sentence import Fault, Rendering

CLOSE = 0.5  # From this similarity on, a match is patched, and is reported even if no word of it is taken.
_MOST_PATCHED, _MOST_CHECKED, _MOST_REPORTED = 2, 12, 3


class Seam(NamedTuple):
    """Three words that come from several wordings, and stand together in none."""

    run: Run
    span: Span
    """Of the last of them."""
    is_stored: bool
    """Whether that is a word of substance which the draft lacks."""


class Proposal(NamedTuple):
    rendering: Rendering
    seams: list[Seam]
    score: float


class Blend:
    """`neighbours` has the nearest first."""

    def __init__(
        self, draft: Draft, neighbours: Sequence[Neighbour], phrasing: Phrasing | None, direction: Direction
    ) -> None:
        self._draft, self._neighbours, self._direction = draft, neighbours, direction
        comparer = Comparer(draft, direction.source)
        tied = [comparer.tied(one, owner) for owner, one in enumerate(neighbours)]
        matches = [wording for wording, _ in tied]
        close = (one for one in tied[:_MOST_PATCHED] if one[0].similarity >= CLOSE)
        patches = [patch for one in close for patch in patched(*one, draft.wording)]
        self.phrases = phrases_of([*matches[:1], *patches, *matches[1:], draft.wording])
        self.evidence = Evidence(draft.wording, matches, patches, phrasing)
        self.sentence, self.gains = draft.sentence, Gains(self.evidence)
        self.is_counted = phrasing is not None
        self.barred = set[Run]()
        """The seams that the model has read, and found wrong."""
        self._checker = Checker(draft, neighbours, direction)
        self._drafted = {token.id for token in draft.wording.tokens}

    def proposal(self, may_have_seams: bool = True) -> Proposal:
        """The best blend that is true to the source, or else the draft."""

        def is_allowed(run: Run) -> bool:
            return run not in self.barred and (may_have_seams or not self.evidence.is_seam(run))

        draft = self._draft
        for row in best_rows(self.phrases, AllowedGains(self.gains, is_allowed))[:_MOST_CHECKED]:
            tokens = [token for phrase in row.phrases for token in phrase.tokens]
            text, spans = written(tokens, draft, self._direction.target)
            if (places := self._checker.places(text, tokens)) is not None:
                links, doubts = links_of(tokens, spans, draft), doubts_of(tokens, spans, draft)
                blended = replace(draft.rendering, text=text, places=places, links=links, doubts=doubts)
                blended = replace(blended, faults=(*blended.faults, *self._omissions(tokens)))
                return Proposal(
                    replace(blended, matches=self._matches(tokens)), self._seams(tokens, spans), row.score
                )
        return Proposal(replace(draft.rendering, matches=self._matches([])), [], -inf)

    def _omissions(self, tokens: Sequence[Token]) -> list[Fault]:
        words = ", ".join(f"“{self._draft.source[at].text}”" for at in self._checker.unsaid(tokens))
        return [Fault("omission", f"The memory's wording may not say {words}. Check it.")] if words else []

    def _seams(self, tokens: Sequence[Token], spans: Sequence[Span]) -> list[Seam]:
        ids = (0, *(token.id for token in tokens))
        runs = (ids[max(0, end - SEAM) : end] for end in range(2, len(ids) + 1))
        return [
            Seam(run, span, token.word.has_substance and token.id not in self._drafted)
            for run, span, token in zip(runs, spans, tokens, strict=True)
            if self.evidence.is_seam(run)
        ]

    def _matches(self, tokens: Sequence[Token]) -> tuple[Match, ...]:
        """The nearest, and those that gave words which the draft lacks."""
        owners = {token.owner for token in tokens if token.owner != DRAFT and token.id not in self._drafted}
        if owners or self._neighbours[0].similarity >= CLOSE:
            owners.add(0)
        entries = (self._neighbours[owner].entry for owner in sorted(owners))
        source = self._draft.sentence.revealed
        found = (Match(shown_similarity(source, one.source), *one[:3]) for one in entries)
        return tuple(sorted(found, key=lambda one: -one.similarity)[:_MOST_REPORTED])
