"""Tiny models with random weights, for tests that need a model and not a good one."""

from functools import cache

import numpy as np
import torch

from dragoman.models.config import Direction, ModelConfig
from dragoman.models.folder import save_model
from dragoman.models.model import Model
from dragoman.networks.build import build_network, weights_of
from dragoman.networks.config import RecurrentConfig, TransformerConfig
from dragoman.text.subwords import learn_vocabulary

# Model-written.
PAIRS = [
    ("The red car is very fast.", "La voiture rouge est très rapide."),
    ("Where is the station?", "Où est la gare ?"),
    ("A dog runs in the park.", "Un chien court dans le parc."),
    (
        "We wait inside, because the ferry is late.",
        "Nous attendons à l'intérieur, car le ferry est en retard.",
    ),
    ("Thank you.", "Merci."),
]


@cache
def tiny_vocabulary():
    return learn_vocabulary([side for pair in PAIRS for side in pair], 380)


def tiny_config(arch="transformer", **settings):
    if arch == "transformer":
        sizes = {"width": 32, "heads": 4, "feed_forward": 48, "encoder_layers": 2, "decoder_layers": 2}
        return TransformerConfig(**sizes | settings)
    return RecurrentConfig(arch=arch, **{"width": 16, "decoder_width": 24} | settings)


def random_network(config, size, seed=0):
    """Every weight is random, also those that training starts at zero, so that each one matters."""
    torch.manual_seed(seed)
    network = build_network(config, size, size).eval()
    with torch.no_grad():
        for tensor in network.state_dict().values():
            tensor += 0.2 * torch.randn_like(tensor)
    return network


def tiny_model(arch="transformer", source="en", target="fr", seed=0, **settings):
    vocabulary, config = tiny_vocabulary(), tiny_config(arch, **settings)
    network = random_network(config, len(vocabulary), seed)
    described = ModelConfig(network=config, directions=(Direction(source=source, target=target),))
    return Model(f"tiny-{arch}", described, vocabulary, vocabulary, lambda: weights_of(network))


def tiny_folder(path, *arguments, **settings):
    save_model(tiny_model(*arguments, **settings), path)
    return path


def ids_of(model):
    """The sources and the targets of the pairs."""
    sources = [[*model.source.encode(source), model.source.end] for source, _ in PAIRS]
    return sources, [model.target.encode(target) for _, target in PAIRS]


def inspected(engine, source, target):
    [found] = engine.inspect([source], [target], predicts=True)
    return found


def assert_near_in_int8(found, expected, share=0.08):
    """The error is small beside how much the numbers differ from each other."""
    assert np.shape(found) == np.shape(expected)
    assert np.sqrt(np.mean(np.square(found - expected))) <= share * np.std(expected) + 1e-4
