"""How strongly a network's loss depends on each token of the source."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from dragoman.engines.request import Ids
from dragoman.models.model import Model
from dragoman.networks.network import Network, pad

POSITIONS, _SENTENCES = 40, 60


def token_losses(network: Network, source: Ids, target: Ids, start: int) -> tuple[Tensor, Tensor]:
    """The loss of each target token, and the source's embeddings that it came from."""
    embedded = []
    table = next(module for module in network.modules() if isinstance(module, nn.Embedding))
    with table.register_forward_hook(lambda _, __, output: embedded.append(output)):
        memory, state = network.eval().encode(*pad([source]))
    features, _, _ = network.decode(torch.tensor([[start, *target[:-1]]]), memory, state)
    return F.cross_entropy(network.logits(features[0]), torch.tensor(target), reduction="none"), embedded[0]


def gradient_norms(loss: Tensor, embedded: Tensor) -> np.ndarray:
    """‖∂ loss / ∂ x_j‖ for the embedding x_j of each source token."""
    return torch.autograd.grad(loss, embedded, retain_graph=True)[0][0].norm(dim=-1).numpy()


def shares_by_position(network: Network, model: Model, pairs: Sequence[tuple[str, str]]) -> list[float]:
    """Each position's share of a sentence's norms, where an even share is 1."""
    shares = []
    for source_text, target_text in pairs:
        source = [*model.source.encode(source_text), model.source.end]
        if POSITIONS <= len(source) <= 1.1 * POSITIONS and len(shares) < _SENTENCES:
            target = [*model.target.encode(target_text), model.target.end]
            losses, embedded = token_losses(network, source, target, model.target.start)
            norms = gradient_norms(losses.sum(), embedded)
            places = np.linspace(0, len(norms) - 1, POSITIONS).round().astype(int)
            shares.append(norms[places] / norms.mean())
    return np.mean(shares, 0).tolist()
