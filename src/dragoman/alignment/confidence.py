"""How far a translation can be trusted, as a whole and word by word (docs/reviewing.md)."""

import numpy as np

from dragoman.alignment.links import Doubt
from dragoman.alignment.words import Side

_DOUBTFUL = 0.2


def assess(target: Side, scores: np.ndarray) -> tuple[float, list[Doubt]]:
    words = zip(target.words, np.exp(target.membership() @ scores[:-1]).tolist(), strict=True)
    return float(np.exp(scores.mean())), [Doubt(*word) for word in words if word[1] < _DOUBTFUL]
