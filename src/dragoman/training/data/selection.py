"""How many pairs of each file are held out, and how many the budget has a use for."""

import logging
from dataclasses import dataclass

import numpy as np

from dragoman.errors import DragomanError
from dragoman.training.data.focus import favouring, last_favours, related_origins
from dragoman.training.data.mixture import default_weights, given_weights
from dragoman.training.data.reading import Origin, TextReader
from dragoman.training.recipe.choosing import RecipeChooser
from dragoman.training.request import TrainingRequest

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Selection:
    """Each array has an entry for each origin."""

    held_out: np.ndarray
    taken: np.ndarray
    weights: np.ndarray
    """How often an epoch shows each of the pairs taken."""
    related: np.ndarray
    """Whether it is there only to help the first pair of languages."""
    favours: np.ndarray
    """What the last stage multiplies its weight by."""
    tokens_per_pair: float
    epoch_tokens: float
    tokens_seen: float
    """In the whole run, as far as can be told before there is a vocabulary."""

    @property
    def pairs(self) -> int:
        return int(self.taken.sum())


def select(
    request: TrainingRequest, text: TextReader, chooser: RecipeChooser, preset: str | None, spare: float
) -> Selection:
    origins, held_out = text.origins, _held_out(text)
    available = np.array([origin.size.pairs for origin in origins]) - held_out
    lengths = np.array([origin.size.tokens_per_pair for origin in origins])
    ways = np.array([len(origin.ways(request)) for origin in origins])
    tokens = available * lengths * ways
    related, expected = (
        related_origins(request, origins),
        chooser.expected_tokens(preset, request.initial, tokens.sum()),
    )
    if request.weights:
        weights = given_weights([origin.name for origin in origins], request.weights)
    elif related.any():
        weights = np.ones(len(origins))
        for group in (related, ~related):
            weights[group] = default_weights(tokens[group], expected)
        weights = favouring(weights, tokens, related, request.settings.related_share)
    else:
        weights = default_weights(tokens, expected)

    # No pair is prepared that the time cannot reach. An epoch then shrinks, and keeps its proportions.
    epochs = min(spare * chooser.affordable_tokens(preset, request.initial) / (weights @ tokens), 1e9)
    taken = np.minimum(available, np.ceil(epochs * weights * available)).astype(int)
    shown = min(1, epochs) * weights * available
    if (taken < available).any() or not text.is_whole:
        read = f"{'' if text.is_whole else 'the first '}{available.sum() + held_out.sum():,}"
        log.info("The time allows for %s pairs, drawn at random from %s.", f"{taken.sum():,}", read)
    return Selection(
        held_out,
        taken,
        weights=np.where(taken > 0, shown / np.maximum(taken, 1), 1),
        related=related,
        favours=last_favours(request, weights * tokens, related),
        tokens_per_pair=float(np.average(lengths, weights=shown)),
        epoch_tokens=float(weights @ tokens),
        tokens_seen=chooser.expected_tokens(preset, request.initial, weights @ tokens),
    )


def _held_out(text: TextReader) -> np.ndarray:
    """For each pair of languages with no validation pairs given, a fair sample of its files."""
    counts = np.zeros(len(text.origins), int)
    for languages in {origin.languages for origin in text.origins} - set(text.given_validation):
        sizes = np.array([_own_pairs(origin) * (origin.languages == languages) for origin in text.origins])
        if sizes.sum() == 1:
            raise DragomanError("The corpus has only one usable pair, and training needs at least two.")
        if sizes.any():
            counts += np.diff(sizes.cumsum() * _validation_size(sizes.sum()) // sizes.sum(), prepend=0)
    return counts


def _own_pairs(origin: Origin) -> int:
    """A teacher's translations are no references to validate against."""
    return 0 if origin.by_teacher else origin.size.pairs


def _validation_size(pairs: int) -> int:
    """2% of the pairs: at least 100, for a score that means something, at most 1,000, never over a tenth."""
    return max(1, min(1000, pairs // 10, max(100, pairs // 50)))
