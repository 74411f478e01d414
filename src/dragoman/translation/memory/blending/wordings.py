"""Translations whose words are each tied to the words of the new source that they say."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from dragoman.alignment.links import Link
from dragoman.text.rewriting import Span, blanked
from dragoman.translation.memory.blending.linking import said_by, with_none_loose
from dragoman.translation.memory.words import Word, numbered_links, placeholder_spans, word_id, words_of
from dragoman.translation.sentence import TERM, Rendering, Sentence

DRAFT = -1  # The owner of the draft's words. A match's have its number.


class Token(NamedTuple):
    word: Word
    id: int
    sources: tuple[int, ...]
    """The numbers of the new source's words that it says. A loose word, such as an article, says none."""
    owner: int
    place: int
    """In its owner's text."""
    is_stale: bool = False
    """Whether it says something of its own source that the new one does not."""


@dataclass(frozen=True)
class Wording:
    tokens: list[Token]
    context: list[float | None]
    """For each source word, the share of its neighbours that it had in the match. None if it was absent."""
    similarity: float = 0.0


class Draft:
    """A new sentence, and the model's translation of it."""

    def __init__(self, sentence: Sentence, rendering: Rendering) -> None:
        self.sentence, self.rendering = sentence, rendering
        placed = zip(sentence.placeables, rendering.places, strict=False)
        self.placed = [Link(one.span, at) for one, at in placed if at and one.kind != "number"]
        terms = {one.span for one in sentence.placeables if one.kind == TERM}
        wholes = [link for link in self.placed if link.source not in terms]
        self.source = words_of(sentence.revealed, [link.source for link in wholes])
        target = words_of(rendering.text, sorted(link.target for link in wholes))
        links = numbered_links([*rendering.links, *self.placed], self.source, target)
        said = with_none_loose(said_by(links, self.source, target), target)
        tokens = [Token(word, word_id(word.key), said[at], DRAFT, at) for at, word in enumerate(target)]
        self.wording = Wording(tokens, [1.0] * len(self.source))
        texts = (rendering.text[slice(*link.target)] for link in wholes)
        self._wholes = "|".join(re.escape(text) for text in texts if not text.isalnum())

    def words_of_stored(self, text: str) -> list[Word]:
        """Cut as this sentence is, so that an address or a placeholder is one word in both."""
        own: list[Span] = [one.span() for one in re.finditer(self._wholes, text)] if self._wholes else []
        return words_of(text, sorted([*own, *placeholder_spans(blanked(text, own, "\n") if own else text)]))
