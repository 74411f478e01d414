"""A softmax over a sample of the vocabulary (Jean et al. 2015).

Most tokens are so rare that they add next to nothing to the softmax's sum, yet in a small network they cost
as much as all its layers. A step therefore scores only the batch's own labels and a random draw of the other
tokens, which favours frequent ones. A token that had the chance π of being there counts 1/π times, which
keeps the sum's expected value.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from dragoman.training.data.transfer import sent


class SampledTokens(NamedTuple):
    ids: Tensor  # [C], rising
    correction: Tensor  # [C]: -log π

    def output_layer(self, weight: Tensor, bias: Tensor | None) -> tuple[Tensor, Tensor]:
        own_bias = 0 if bias is None else bias.index_select(0, self.ids)
        return weight.index_select(0, self.ids), self.correction + own_bias

    def places_of(self, labels: Tensor) -> Tensor:
        return torch.searchsorted(self.ids, labels)


class TokenSampler:
    def __init__(self, counts: np.ndarray, size: int) -> None:
        """Draws about `size` tokens. `counts` says how often each is a label in the corpus."""
        self._frequencies = counts / counts.sum()
        self._chances = _chances(counts + 0.1, size)

    def draw(self, labels: np.ndarray, random: np.random.Generator, device: torch.device) -> SampledTokens:
        chosen = random.random(len(self._chances)) < self._chances
        chosen[labels] = True
        ids = np.flatnonzero(chosen)
        neither_drawn_nor_label = (1 - self._chances[ids]) * np.exp(-len(labels) * self._frequencies[ids])
        correction = -np.log1p(-neither_drawn_nor_label).astype(np.float32)
        return SampledTokens(sent(ids, device), sent(correction, device))


def _chances(weights: np.ndarray, total: int) -> np.ndarray:
    """In proportion to the weights, but none above 1, and `total` in all."""
    certain = np.zeros(len(weights), bool)
    while not certain.all():
        chances = np.where(certain, 1, weights * (total - certain.sum()) / weights[~certain].sum())
        if chances.max() <= 1:
            return chances
        certain = chances >= 1
    return np.ones(len(weights))
