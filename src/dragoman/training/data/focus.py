"""What a run is for: the first pair of languages and the first corpus, where the rest is there to help."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from dragoman.training.data.reading import Origin
from dragoman.training.request import TrainingRequest

_SCARCER = 0.8  # Corpora that differ by less, as those of one text in several languages do, are equals.
_USUAL_RELATED_SHARE = 0.3
_FIRST_TO_REST, _MOST_FAVOUR = 3, 6  # In the last stage. With more, a very small corpus is memorised.


def related_origins(request: TrainingRequest, origins: Sequence[Origin]) -> np.ndarray:
    """For each origin, whether it only helps. None does if the run wants all its languages alike."""
    first = {str(request.directions[0].source), str(request.directions[0].target)}
    is_other = np.array([set(origin.languages) != first for origin in origins])
    if (share := request.settings.related_share) is not None:
        return is_other & (share > 0)
    pairs: Counter[frozenset[str]] = Counter()
    for origin in origins:
        pairs[frozenset(origin.languages)] += origin.size.pairs
    own = pairs.pop(frozenset(first), 0)
    others = {code for languages in pairs for code in languages}
    unpaired = {text.language for text in request.unpaired}
    is_wanted = own < _SCARCER * max(pairs.values(), default=0) or (unpaired and not unpaired & others)
    return is_other & bool(own and is_wanted)


def favouring(
    weights: np.ndarray, tokens: np.ndarray, related: np.ndarray, share: float | None
) -> np.ndarray:
    """The weights, with those of related languages set so that they fill `share` of an epoch.

    Unasked, they are only ever lowered.
    """
    wanted_tokens, related_tokens = weights @ (tokens * ~related), weights @ (tokens * related)
    aim = share or _USUAL_RELATED_SHARE
    factor = aim / (1 - aim) * wanted_tokens / related_tokens
    return np.where(related, factor if share else min(1, factor), 1) * weights


def last_favours(request: TrainingRequest, shown_tokens: np.ndarray, related: np.ndarray) -> np.ndarray:
    """For each origin, how many times its usual weight it has in the last stage.

    A small corpus that is named first is taken for the kind of text that the user wants to translate.
    """
    favours, first = np.ones(len(related)), int(related.argmin())
    rest_to_first = shown_tokens @ ~related / max(1, shown_tokens[first]) - 1
    if request.settings.first_weight:
        favours[first] = request.settings.first_weight
    elif rest_to_first > 1 and not request.weights:
        favours[first] = round(min(_MOST_FAVOUR, _FIRST_TO_REST * rest_to_first))
    return favours
