"""From a config to a network, and between a network and plain arrays."""

from collections.abc import Mapping

import numpy as np
import torch

from dragoman.networks.config import NetworkConfig, TransformerConfig
from dragoman.networks.network import Network
from dragoman.networks.recurrent import Recurrent
from dragoman.networks.transformer import Transformer


def build_network(config: NetworkConfig, source_size: int, target_size: int) -> Network:
    """A network with fresh weights."""
    if isinstance(config, TransformerConfig):
        return Transformer(config, source_size, target_size)
    return Recurrent(config, target_size)


def restore_network(
    config: NetworkConfig, source_size: int, target_size: int, weights: Mapping[str, np.ndarray]
) -> Network:
    """A network that takes `weights` as its own. Raises RuntimeError if they do not fit."""
    with torch.random.fork_rng(devices=[]):  # Loading a model leaves the caller's random state alone.
        network = build_network(config, source_size, target_size)
    network.load_state_dict({name: torch.from_numpy(array) for name, array in weights.items()}, assign=True)
    return network


def weights_of(network: Network) -> dict[str, np.ndarray]:
    return {name: tensor.cpu().numpy().copy() for name, tensor in network.state_dict().items()}
