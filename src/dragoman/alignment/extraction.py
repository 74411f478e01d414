"""From attention between words to links."""

import numpy as np


def link_strengths(attention: np.ndarray) -> np.ndarray:
    return attention / np.maximum(attention.max(-2, keepdims=True, initial=0), 1e-9) * (attention > 0.05)


def extract(
    attention: np.ndarray, source_words: list[str], target_words: list[str], reverse: np.ndarray | None = None
) -> list[tuple[int, int, float]]:
    strengths = link_strengths(attention)
    return [(i, j, float(attention[j, i])) for i, j in np.argwhere(strengths.T >= 0.8).tolist()]
