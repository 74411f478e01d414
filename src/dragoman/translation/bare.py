"""The one place that calls the model: text in, its hypotheses out, with nothing checked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from dragoman.alignment.extraction import extract
from dragoman.alignment.links import Link
from dragoman.alignment.words import Side, word_attention
from dragoman.engines.directed import DirectedEngine
from dragoman.engines.engine import Engine, Forced
from dragoman.engines.request import Hook, Hypothesis, Ids, Request, Requirement, Search
from dragoman.models.config import Direction
from dragoman.models.lexicon import Dictionary
from dragoman.models.model import Model


@dataclass(frozen=True)
class Ask:
    """An engine's `Request`, with text for its source and its context."""

    source: str
    before: tuple[str, str] | None = None
    """The sentence before, and its translation."""
    prefix: tuple[int, ...] = ()
    required: tuple[Requirement, ...] = ()
    barred: tuple[tuple[int, ...], ...] = ()
    hook: Hook | None = None


@dataclass(frozen=True)
class Draft:
    ask: Ask
    text: str
    hypothesis: Hypothesis

    @property
    def source(self) -> str:
        return self.ask.source


class BareTranslator:
    def __init__(self, model: Model, direction: Direction, engine: Engine) -> None:
        self.model, self.direction, self.engine = model, direction, engine
        self.frame = model.frame(direction)
        self._directed = DirectedEngine(engine, self.frame)

    @cached_property
    def dictionary(self) -> Dictionary | None:
        return self.model.read_lexicon().dictionary(self.direction) if self.model.read_lexicon else None

    def source_ids(self, sentence: str) -> Ids:
        return self.frame.source(self.model.source.encode(sentence))

    def fits(self, sentence: str) -> bool:
        return len(self.source_ids(sentence)) <= self.model.config.max_source_tokens

    def translate(self, asks: Sequence[Ask], search: Search) -> list[list[Draft]]:
        """The best drafts for each. One that recurs is searched once."""
        requests = {ask: self._request(ask) for ask in asks}
        found = dict(zip(requests, self._directed.search(list(requests.values()), search), strict=True))
        return [[self._draft(ask, requests[ask], one, search) for one in found[ask]] for ask in asks]

    def force(self, pairs: Sequence[tuple[str, Sequence[int]]], states: bool = False) -> list[Forced]:
        """Leads the decoder through the tokens of a target, for each source."""
        return self._directed.force(*self._framed(pairs), states)

    def scores(self, pairs: Sequence[tuple[str, Sequence[int]]]) -> list[np.ndarray]:
        """For each source and the tokens of a target, the log-probability of each token and of the end."""
        return [one.log_probabilities for one in self.force(pairs)]

    def next_tokens(self, pairs: Sequence[tuple[str, Sequence[int]]]) -> list[np.ndarray]:
        """For each source and the first tokens of a target, every token's log-probability as the next."""
        return self._directed.predict(*self._framed(pairs))

    def _request(self, ask: Ask) -> Request:
        source, context = self.model.source.encode(ask.source), []
        if ask.before and self.fits(f"{ask.before[0]} {ask.source}"):
            source[:0], context = (
                self.model.source.encode(ask.before[0]),
                self.model.target.encode(ask.before[1]),
            )
        return Request(
            self.frame.source(source), context, [*ask.prefix], ask.barred, ask.required, hook=ask.hook
        )

    def _draft(self, ask: Ask, request: Request, found: Hypothesis, search: Search) -> Draft:
        """Its attention is on its own sentence alone. Its score is the model's, however it was steered."""
        if ask.before and request.context and found.attention is not None:
            lead, skipped = len(self.frame.lead), len(self.model.source.encode(ask.before[0]))
            found = replace(found, attention=np.delete(found.attention, slice(lead, lead + skipped), 1))
        if ask.required or ask.barred or ask.hook:
            found = replace(
                found, score=search.score(float(found.log_probabilities.sum()), len(found.ids) + 1)
            )
        return Draft(ask, self.model.target.decode(found.ids), found)

    def _framed(self, pairs: Sequence[tuple[str, Sequence[int]]]) -> tuple[list[Ids], list[Ids]]:
        return [self.source_ids(source) for source, _ in pairs], [list(ids) for _, ids in pairs]

    def links(self, draft: Draft) -> list[Link]:
        """A draft's word links; none if the model has no attention."""
        if (read := self.word_attention(draft)) is None:
            return []
        source, target, attention = read
        return [
            Link(source.words[i], target.words[j], weight)
            for i, j, weight in extract(attention, source.word_texts, target.word_texts)
        ]

    def word_attention(self, draft: Draft) -> tuple[Side, Side, np.ndarray] | None:
        """The source, the target, and the attention between their words: [target words, source words]."""
        model, attention = self.model, draft.hypothesis.attention
        if attention is None or model.heads is None or not draft.text:
            return None
        source, target = Side.of(draft.source, model.source.cut(draft.source)), self.target_side(draft)
        own = self.frame.own_attention(attention, model.heads.step)
        return source, target, word_attention(own, source, target)

    def target_side(self, draft: Draft) -> Side:
        return Side.of(draft.text, self.model.target.pieces_of(draft.hypothesis.ids))
