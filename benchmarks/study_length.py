"""Question 1: quality by the length of the source, and how much of the gradient reaches each position."""

import numpy as np
import torch
from study_page import band, estimate, mean_of, panels, shown
from study_systems import BAHDANAU, FIXED, TRANSFORMER
from torch import nn
from torch.nn import functional as F

from dragoman.engines.torch_engine import network_of
from dragoman.networks.build import build_network
from dragoman.networks.network import pad

LENGTHS = {"1-10": 1, "11-20": 11, "21-30": 21, "31-40": 31, "41-50": 41, "Over 50": 51}
POSITIONS, SENTENCES = 40, 60


def quality_by_length(systems, page):
    words = [len(source.split()) for source in systems[FIXED].sources]
    group = np.searchsorted(list(LENGTHS.values()), words, side="right") - 1
    groups = [np.flatnonzero(group == number) for number in range(len(LENGTHS))]
    figure, (axes,) = panels("Europarl, with 95% intervals", xlabel="Words in the source", ylabel="BLEU")
    found = {}
    for name, system in systems.items():
        bleu, _ = system.scores
        found[name] = [(bleu.of(rows), bleu.resampled(rows)) for rows in groups]
        band(axes, name, list(LENGTHS), [estimate(*one) for one in found[name]])
    axes.set_ylim(0)
    page.save("length", figure)
    rows = [
        [label, len(rows), *(shown(estimate(*found[name][number])) for name in systems)]
        for number, (label, rows) in enumerate(zip(LENGTHS, groups, strict=True))
    ]
    page.table("length", ["Words", "Sentences", *systems], rows)


def gradient_norms(network, source, target, start):
    """‖∂ loss / ∂ x_j‖ for the embedding x_j of each source token. `target` has its end token."""
    embedded = []
    table = next(module for module in network.modules() if isinstance(module, nn.Embedding))
    with table.register_forward_hook(lambda _, __, output: embedded.append(output)):
        memory, state = network.eval().encode(*pad([source]))
    features, _, _ = network.decode(torch.tensor([[start, *target[:-1]]]), memory, state)
    loss = F.cross_entropy(network.logits(features[0]), torch.tensor(target), reduction="sum")
    return torch.autograd.grad(loss, embedded[0])[0][0].norm(dim=-1).numpy()


def gradient_shares(network, system):
    """[sentences, POSITIONS]: each position's share of a sentence's norms, as a multiple of an even share."""
    model = system.model
    sources = [[*model.source.encode(text), model.source.end] for text in system.sources]
    chosen = [row for row, ids in enumerate(sources) if POSITIONS <= len(ids) <= 1.1 * POSITIONS][:SENTENCES]
    shares = []
    for row in chosen:
        target = [*model.target.encode(system.references[row]), model.target.end]
        norms = gradient_norms(network, sources[row], target, model.target.start)
        places = np.linspace(0, len(norms) - 1, POSITIONS).round().astype(int)
        shares.append(norms[places] / norms.mean())
    return np.array(shares)


def gradient_by_position(systems, page):
    labels = {"xlabel": "Position in a source of about 40 tokens", "ylabel": "Norm, over the sentence's mean"}
    figure, (before, after) = panels("Before training", "After training", yscale="log", **labels)
    rows = []
    for name in (FIXED, BAHDANAU, TRANSFORMER):
        model = systems[name].model
        torch.manual_seed(1)
        fresh = build_network(model.config.network, len(model.source), len(model.target))
        cells = []
        for axes, network in ((before, fresh), (after, network_of(model))):
            if name == TRANSFORMER and axes is before:  # Its layers start as the identity, and pass none.
                cells.append("")
                continue
            shares = gradient_shares(network, systems[name])
            band(axes, name, np.arange(1, POSITIONS + 1), [mean_of(column) for column in shares.T])
            middle = shares[:, POSITIONS // 4 : -POSITIONS // 4].mean(1)
            cells.append(shown(mean_of(middle), ".3f"))
        rows.append([name, *cells])
    page.save("gradient", figure)
    page.table("gradient", ["Middle half of the source", "Before training", "After training"], rows)
