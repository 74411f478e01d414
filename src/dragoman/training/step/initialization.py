"""Setting in a new network what it would otherwise spend its first minute finding out."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from dragoman.networks.layers import DecoderLayer
from dragoman.networks.network import Network
from dragoman.networks.positions import RelativePositions
from dragoman.training.data.batches import Batches

_CONTEXTS = 1000  # Only the commonest tokens count as neighbours.
_KNOWN_SHARE = 0.8  # Of an embedding's length. The rest stays random, to tell like tokens apart.


@torch.no_grad()
def give_head_start(network: Network, texts: Sequence[Batches]) -> None:
    """The first text is the one that training starts on. Any other only shows which tokens are alike."""
    place_new_pieces(network, texts, 0)
    for module in network.modules():
        if isinstance(module, RelativePositions):
            _look_nearby(module)
        elif isinstance(module, DecoderLayer):
            _pass_values_on(module.cross_attention.value, module.cross_attention.output)


@torch.no_grad()
def place_new_pieces(network: Network, texts: Sequence[Batches], first: int) -> None:
    """Sets the embedding and the output bias of each piece from `first` on."""
    table, bias = network.output_layer()
    counts = torch.from_numpy(texts[0].label_counts)
    if bias is not None:  # The network begins by guessing each token as often as it occurs.
        bias[first:] = ((counts + 0.5) / counts.max()).log()[first:]
    like = neighbour_vectors(np.concatenate([text.target_text for text in texts]), *table.shape)
    mixed = _KNOWN_SHARE * like + (1 - _KNOWN_SHARE**2) ** 0.5 * F.normalize(table)
    lengths = table[:first].norm(dim=1).median() if first else table.norm(dim=1, keepdim=True)
    table[first:] = (F.normalize(mixed) * lengths)[first:]


def neighbour_vectors(text: np.ndarray, size: int, width: int) -> Tensor:
    """Unit vectors [size, width], alike for tokens that have like neighbours, and zero for unseen ones.

    They factorise the positive mutual information of tokens and neighbours (Levy and Goldberg 2014).
    """
    tokens, contexts = torch.from_numpy(text), min(_CONTEXTS, size)
    ranks = tokens.bincount(minlength=size).argsort(descending=True, stable=True).argsort()
    together = torch.zeros(size, 2, contexts)
    for side, (token, neighbour) in enumerate(((tokens[:-1], tokens[1:]), (tokens[1:], tokens[:-1]))):
        common = ranks[neighbour] < contexts
        together[:, side].index_put_((token[common], ranks[neighbour[common]]), torch.ones(()), True)
    together = together.flatten(1)
    chance = together.sum(1, keepdim=True) * F.normalize(together.sum(0) ** 0.75, p=1, dim=0)
    information = (together / (chance + 1e-9)).clamp_(min=1).log_() * together / (together + 1)

    U, S, _ = torch.svd_lowrank(F.normalize(information), min(width, size), niter=1)
    seen = information.any(1, keepdim=True)
    vectors = U * S.sqrt()
    vectors = F.normalize(vectors - (vectors * seen).sum(0) / seen.sum().clamp(min=1)) * seen
    return vectors @ nn.init.orthogonal_(torch.empty(len(S), width))  # Spreads them over every dimension.


def _look_nearby(positions: RelativePositions) -> None:
    """Each head prefers a neighbour of its own, and the later heads more loosely."""
    behind = torch.arange(positions.max_distance, -positions.max_distance * positions.two_sided - 1, -1)
    buckets = positions.bucket_of(behind)
    for head in range(positions.table.size(1)):
        if positions.two_sided:
            favourite, slope = (head // 2 + 1) * (-1) ** head, 0.5 ** (head // 2)
        else:
            favourite, slope = 1, 0.5**head
        scores = -slope * (behind - favourite).abs().clamp(max=9)
        positions.table[:, head].scatter_reduce_(0, buckets, scores, "amax", include_self=False)


def _pass_values_on(value: nn.Linear, output: nn.Linear) -> None:
    """W_O W_V is a multiple of the identity, so that the decoder sees the source from the first step."""
    # Their product is 0.72: the source's share of the stream starts a little below the token's own.
    nn.init.orthogonal_(value.weight, gain=0.6)
    output.weight.copy_(2 * value.weight.T)
