"""What is asked of a search, and what it gives.

Sources come in their frame (models/frame.py); targets and hypotheses are bare. An attention matrix has a row
for each target token and one for the end, taken at the step that produced it, and a column for each
source token. It is the mean of the model's alignment heads.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from dragoman.errors import DragomanError
from dragoman.models.config import MAX_BEAM
from dragoman.models.model import Model

Ids = list[int]
Phrase = Sequence[int]
Hook = Callable[[Phrase, np.ndarray], Mapping[int, float]]
"""From the tokens so far and the decoder's state, to the shares of the next token's probability that it gives
to tokens of its own choice. They come to less than 1, and the model shares out the rest."""

SLACK = 3
"""The tokens by which a required phrase may start before its place or after it: room for an article."""
USUAL_BEAM = 4
# A wide model takes twice as long at the usual beam, for a gain of a few tenths of BLEU.
_WIDE, _WIDE_MODELS_BEAM = 512, 2


class Requirement(NamedTuple):
    forms: Sequence[Phrase]
    """A translation must have one of these, such as any form of a term."""
    place: range | None = None
    """The tokens of an earlier translation that it is to replace. Without them, it may come anywhere."""


@dataclass(frozen=True)
class Request:
    """One sentence, and all that is to steer its translation."""

    source: Ids
    context: Phrase = ()
    """Target tokens that the decoder reads first, such as a language's tag. They are no part of a result."""
    prefix: Phrase = ()
    """The tokens that a translation starts with. They cost nothing, and it may end right after them."""
    barred: Sequence[Phrase] = ()
    required: Sequence[Requirement] = ()
    bonus: Mapping[int, float] = field(default_factory=dict)
    """What is added to a token's log-probability, wherever it comes."""
    hook: Hook | None = None
    limit: int | None = None
    """The most tokens after the prefix. By default, only a runaway reaches it."""

    @property
    def named(self) -> Ids:
        """The target tokens that it asks for."""
        forms = (token for one in self.required for form in one.forms for token in form)
        return [*self.context, *self.prefix, *forms, *self.bonus]


@dataclass(frozen=True)
class Search:
    beam: int = USUAL_BEAM
    n_best: int = 1
    length_penalty: float = 1.0
    """A hypothesis scores its log-probability over its length to this power, the end token counted."""
    temperature: float = 0.0
    """Above 0, there is no beam: each token is drawn at random, from among the likeliest few."""
    seed: int = 0

    def score(self, total: float, length: int) -> float:
        return total / length**self.length_penalty

    @classmethod
    def checked(
        cls, beam: int | None = None, n_best: int = 1, length_penalty: float = 1.0, model: Model | None = None
    ) -> "Search":
        """Without a `beam`, the one that suits `model`."""
        for name, value in (("The number of best translations", n_best), ("The beam", beam)):
            if value is not None and not 1 <= value <= MAX_BEAM:
                raise DragomanError(f"{name} must be from 1 to {MAX_BEAM}, not {value}.")
        if beam is not None and beam < n_best:
            raise DragomanError(f"A beam of {beam} cannot give {n_best} translations.", "Widen the beam.")
        if not 0 <= length_penalty <= 10:
            raise DragomanError(f"The length penalty must be from 0 to 10, not {length_penalty}.")
        return cls(beam or max(_beam_of(model) if model else USUAL_BEAM, n_best), n_best, length_penalty)


def _beam_of(model: Model) -> int:
    return model.config.beam or (_WIDE_MODELS_BEAM if model.config.network.width >= _WIDE else USUAL_BEAM)


@dataclass(frozen=True)
class Hypothesis:
    ids: Ids
    score: float
    log_probabilities: np.ndarray
    """Of each token and of the end, by the model alone, however the search was steered."""
    complete: bool = True
    """False if the length limit stopped it."""
    attention: np.ndarray | None = None
    """None if the model has none."""
