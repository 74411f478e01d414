"""The mean of a network's recent weights (Polyak and Juditsky 1992).

While the learning rate is high, each step throws the weights about. Their mean translates better.
"""

from copy import deepcopy

import torch

from dragoman.networks.network import Network

_RECENT_SHARE = 0.08  # Of the steps so far, about so many count.


class AveragedNetwork:
    def __init__(self, network: Network) -> None:
        self._learning = network
        self.network = deepcopy(network).requires_grad_(False).eval()

    @torch.no_grad()
    def follow(self, steps_done: int) -> None:
        share = min(1, 1 / (_RECENT_SHARE * steps_done))
        for mean, weight in zip(self.network.parameters(), self._learning.parameters(), strict=True):
            mean.lerp_(weight, share)
