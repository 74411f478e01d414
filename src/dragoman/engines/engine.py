"""The protocol that the two engines share.

Sources come in their frame (models/frame.py); targets and hypotheses are bare. An attention matrix has a row
for each target token and one for the end, taken at the step that produced it, and a column for each
source token. It is the mean of the model's alignment heads.

An engine serves every direction of its model. `DirectedEngine` adds the token that one of them forces.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from dragoman.errors import DragomanError
from dragoman.models.config import MAX_BEAM
from dragoman.models.model import Model

Ids = list[int]
USUAL_BEAM = 4
# A wide model takes twice as long at the usual beam, for a gain of a few tenths of BLEU.
_WIDE, _WIDE_MODELS_BEAM = 512, 2


@dataclass(frozen=True)
class Search:
    beam: int = USUAL_BEAM
    n_best: int = 1
    length_penalty: float = 1.0
    """A hypothesis scores its log-probability over its length to this power, the end token counted."""
    barred: tuple[int, ...] = ()
    """Tokens that the search may not choose."""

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
    complete: bool = True
    """False if the length limit stopped it."""
    attention: np.ndarray | None = None


class Engine(Protocol):
    """Takes any number of sentences, batches them itself, and may be called from several threads."""

    name: str

    def search(
        self,
        sources: Sequence[Ids],
        search: Search,
        attention: bool = False,
        prefix: Sequence[int] = (),
        beginnings: Sequence[Ids] = (),
    ) -> list[list[Hypothesis]]:
        """The best hypotheses for each source, best first.

        They go on from `prefix`, which is no part of their ids, scores or attention. `beginnings` has, for
        each source, the tokens that its hypotheses must start with. These are in the ids and the attention,
        but cost nothing and add no length, and a hypothesis may end right after them.
        """

    def score(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[np.ndarray]:
        """The log-probability of each token of a given target, and of its end."""

    def predict(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[np.ndarray]:
        """The log-probability of every token of the vocabulary, as the next after a given target."""

    def attend(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[np.ndarray]:
        """The attention matrix of a given target."""


def length_limit(source: Ids) -> int:
    """Room for any real translation; only a runaway reaches it."""
    return 3 * len(source) + 16


def batches_by_length(lengths: Sequence[int], most_tokens: int, most_rows: int) -> Iterator[list[int]]:
    """Indices in groups of like length, so that little is padding. The longest, and slowest, go first."""
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    start = 0
    while start < len(order):
        rows = max(1, min(most_rows, most_tokens // max(1, lengths[order[start]])))
        yield order[start : start + rows]
        start += rows
