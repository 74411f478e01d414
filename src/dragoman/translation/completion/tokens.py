"""The tokens that a search is to start with, for text that may stop in the middle of a word.

The tokens of "comm" are seldom the first tokens of "commission", and a model that is given them goes on
badly. So every cut of the last word is tried, with the likeliest token that covers the rest of its letters,
and the model says which of these beginnings it would have written itself.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dragoman.engines.request import Ids
from dragoman.text.subwords import Vocabulary, normalize
from dragoman.translation.bare import BareTranslator

_SPACE = "▁"
_LAST_WORD = re.compile(r" ?[^\s!-/:-@\[-`{-~]{0,24}$")  # No token is longer, or joins a word to a sign.
_RAREST_CHOICE = -7.0  # A thousandth as likely as the best token. Words further down are noise.


class Opening(NamedTuple):
    """What is known of how a sentence's translation starts."""

    source: str
    text: str = ""
    """Its last word may be unfinished."""
    closed: str | None = None
    """Another reading, which ends in a whole stand-in."""
    choice: int | None = None
    """If given, the last word is whole, and the token after it is that of this rank among the likeliest."""


class _Cut(NamedTuple):
    source: str
    ids: tuple[int, ...]
    rest: str
    """What the next token must start with."""


def beginnings(bare: BareTranslator, openings: Sequence[Opening]) -> list[Ids]:
    vocabulary = bare.model.target
    cuts = [list(_cuts(one, vocabulary)) for one in openings]
    contexts = list(dict.fromkeys(cut[:2] for some in cuts for cut in some))
    predicted = dict(zip(contexts, bare.next_tokens(contexts), strict=True))
    rivals = [
        _rivals(
            one, [_with_next(cut, predicted[cut[:2]], one.choice, vocabulary) for cut in some], vocabulary
        )
        for one, some in zip(openings, cuts, strict=True)
    ]
    contests = [
        (one.source, ids) for one, some in zip(openings, rivals, strict=True) for ids in some if some[1:]
    ]
    chances = {pair: row[:-1].sum() for pair, row in zip(contests, bare.scores(contests), strict=True)}
    return [
        list(max(some, key=lambda ids: chances.get((one.source, ids), 0)))
        for one, some in zip(openings, rivals, strict=True)
    ]


def _cuts(opening: Opening, vocabulary: Vocabulary) -> Iterator[_Cut]:
    source, text = opening.source, f" {normalize(opening.text)}"
    is_after_space = text == " " or opening.text[-1].isspace()
    if opening.choice is not None or (is_after_space and opening.text):
        yield _Cut(source, tuple(vocabulary.encode(text)), _SPACE if is_after_space else "")
        return
    word = _LAST_WORD.search(text)
    for place in range(word.start(), len(text)) if word and word[0].strip() else ():
        rest = text[place:].replace(" ", _SPACE)
        if len(_starting_with(rest, vocabulary)):
            lone_space = vocabulary.ids([_SPACE]) if text[:place].endswith(" ") else []
            yield _Cut(source, (*vocabulary.encode(text[:place]), *lone_space), rest)


def _with_next(cut: _Cut, chances: np.ndarray, choice: int | None, vocabulary: Vocabulary) -> tuple[int, ...]:
    tokens = _starting_with(cut.rest, vocabulary) if cut.rest else _without_space(vocabulary)
    best = tokens[chances[tokens].argmax()]
    if choice and choice < len(tokens):
        other = tokens[np.argpartition(-chances[tokens], choice)[choice]]
        best = other if chances[other] - chances[best] > _RAREST_CHOICE else best
    is_finished = choice is None and cut.rest == _SPACE and chances[vocabulary.end] > chances[best]
    return cut.ids if is_finished else (*cut.ids, int(best))


def _rivals(
    opening: Opening, extended: list[tuple[int, ...]], vocabulary: Vocabulary
) -> list[tuple[int, ...]]:
    closed = [] if opening.closed is None else [tuple(vocabulary.encode(opening.closed))]
    if closed and not opening.text:
        return closed
    return list(dict.fromkeys([*closed, *(extended or [tuple(vocabulary.encode(opening.text))])]))


def _starting_with(letters: str, vocabulary: Vocabulary) -> np.ndarray:
    pieces, ids = _in_order(vocabulary)
    return ids[bisect_left(pieces, letters) : bisect_left(pieces, letters + "\U0010ffff")]


@lru_cache(maxsize=8)
def _without_space(vocabulary: Vocabulary) -> np.ndarray:
    """For a word that starts right after a sign, as after l' or a hyphen."""
    return np.setdiff1d(_starting_with("", vocabulary), _starting_with(_SPACE, vocabulary))


@lru_cache(maxsize=8)
def _in_order(vocabulary: Vocabulary) -> tuple[list[str], np.ndarray]:
    """The pieces that are text, and not marks such as </s>, in alphabetical order, with their ids."""
    pieces = sorted(piece for piece in vocabulary.pieces if not (piece[0] == "<" and piece[-1] == ">"))
    return pieces, np.array(vocabulary.ids(pieces))
