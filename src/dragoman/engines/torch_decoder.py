"""Any PyTorch network as the search's decoder, for one batch of sentences."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from dragoman.engines.engine import Step
from dragoman.engines.request import Ids, Request
from dragoman.models.config import AlignmentHeads
from dragoman.networks.network import Attention, Network, pad, select_rows


class TorchDecoder:
    """A network wants the same number of rows for each sentence. Those with fewer repeat their first."""

    def __init__(
        self, network: Network, start: int, heads: AlignmentHeads | None, room: tuple[int, int] | None = None
    ) -> None:
        """`room` is the most rows and tokens that the search will reach, if that is known."""
        self.start, self._network, self._heads, self._room = start, network, heads, room
        self._device = next(network.parameters()).device

    def add(self, requests: Sequence[Request]) -> int:
        """Only before the first step, since a network's state has one length for all its rows."""
        self._memory, self._state = self._network.encode(*pad([one.source for one in requests], self._device))
        if self._room:
            self._state = self._network.with_room(self._memory, self._state, *self._room)
        self._places = np.arange(len(requests))  # For each of the search's rows, the network's.
        self._sentences, self._each = len(requests), 1
        return 0

    def step(self, parents: Ids, tokens: Ids, count: int) -> Step:
        old = self._places[parents]
        sentences, firsts, owners = np.unique(old // self._each, return_index=True, return_inverse=True)
        if len(sentences) < self._sentences:
            self._memory = select_rows(self._memory, self._tensor(sentences))
        ranks = np.arange(len(old)) - firsts[owners]
        self._sentences, self._each = len(sentences), int(ranks.max()) + 1
        self._places = owners * self._each + ranks
        rows = firsts.repeat(self._each)  # For each of the network's rows, the search's.
        rows[self._places] = np.arange(len(old))

        state = select_rows(self._state, self._tensor(old[rows]))
        read = self._tensor(np.array(tokens)[rows, None])
        features, self._state, attention = self._network.decode(read, self._memory, state, bool(self._heads))
        features = features[places := self._tensor(self._places), 0]
        log_p = self._network.logits(features).log_softmax(-1)
        best = log_p.topk(min(count, log_p.size(1)))
        return Step(
            best.indices.tolist(),
            best.values.tolist(),
            aligning(attention, self._heads)[places, 0].cpu().numpy() if self._heads else None,
            lambda row: log_p[row].cpu().numpy().copy(),
            lambda row: features[row].cpu().numpy(),
        )

    def _tensor(self, numbers: np.ndarray) -> Tensor:
        return torch.from_numpy(numbers).to(self._device, torch.long)


def aligning(attention: Attention, heads: AlignmentHeads) -> Tensor:
    """The mean of the alignment heads.  [R, T, S]"""
    return attention["cross"][:, heads.layer, list(heads.heads)].mean(1)
