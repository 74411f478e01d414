"""What a training step costs as sentences grow, and what reading a whole target at once saves."""

import statistics
import time

import torch
from common import spread
from torch.autograd.graph import saved_tensors_hooks
from torch.utils.flop_counter import FlopCounterMode

from dragoman.machine import usable_cores
from dragoman.networks.build import build_network
from dragoman.networks.config import RecurrentConfig, TransformerConfig
from dragoman.training.recipe.presets import PRESETS
from studies.page import band, panels
from studies.runs import BAHDANAU, FIXED, TRANSFORMER

LENGTHS, USUAL = (16, 32, 64, 128, 256), 32
SENTENCES, REPEATS = 8, 3
GROWING = {
    "The source grows": lambda n: (n, USUAL),
    "The target grows": lambda n: (USUAL, n),
    "Both grow": lambda n: (n, n),
}


def forward(network, source_length, target_length, sentences=SENTENCES, stepwise=False):
    """The decoder's features. The output layer is left out, since it is the same in every family."""
    source, target = (torch.ones(sentences, n, dtype=torch.long) for n in (source_length, target_length))
    memory, state = network.encode(source, source.bool())
    features = []
    for tokens in target.split(1 if stepwise else target_length, 1):
        new, state, _ = network.decode(tokens, memory, state)
        features.append(new)
    return torch.cat(features, 1)


def milliseconds(network, *lengths, **options):
    """Of a pass forward and back, several times after one to warm up."""
    times = []
    for _ in range(1 + REPEATS):
        started = time.perf_counter()
        forward(network, *lengths, **options).square().mean().backward()
        times.append(1000 * (time.perf_counter() - started))
    return times[1:]


def counted(network, length):
    """For one pair: millions of operations in the forward products, and the megabytes kept for going back."""
    saved = {}

    def note(tensor):
        saved[tensor.untyped_storage().data_ptr()] = tensor.untyped_storage()
        return tensor

    with saved_tensors_hooks(note, lambda tensor: tensor), FlopCounterMode(display=False) as counter:
        forward(network, length, length, sentences=1)
    for weight in network.parameters():
        saved.pop(weight.untyped_storage().data_ptr(), None)
    return counter.get_total_flops() / 1e6, sum(storage.nbytes() for storage in saved.values()) / 1e6


def timings(networks):
    torch.set_num_threads(usable_cores())
    torch.set_flush_denormal(True)
    found = {
        name: {title: [milliseconds(network, *shape(n)) for n in LENGTHS] for title, shape in GROWING.items()}
        for name, network in networks.items()
    }
    found["stepwise"] = [milliseconds(networks[TRANSFORMER], n, n, stepwise=True) for n in LENGTHS[:-1]]
    return found


def compare(page):
    small = PRESETS["small"]
    configs = {
        FIXED: RecurrentConfig(arch="seq2seq", **small.recurrent),
        BAHDANAU: RecurrentConfig(arch="bahdanau", **small.recurrent),
        TRANSFORMER: TransformerConfig(**small.transformer),
    }
    networks = {
        name: build_network(one, small.vocabulary, small.vocabulary).eval() for name, one in configs.items()
    }
    times = timings(networks)
    labels = {"xlabel": "Tokens", "ylabel": f"Milliseconds for {SENTENCES} pairs"}
    figure, row = panels(*GROWING, xscale="log", yscale="log", **labels)
    for axes, title in zip(row, GROWING, strict=True):
        for name in networks:
            band(axes, name, LENGTHS, [(statistics.median(t), min(t), max(t)) for t in times[name][title]])
        axes.set_xticks(LENGTHS, map(str, LENGTHS))
        axes.set_xticks([], minor=True)
    page.save("cost", figure)

    rows = [[n, *("{:,.0f} / {:.1f}".format(*counted(one, n)) for one in networks.values())] for n in LENGTHS]
    page.table("counts", ["Tokens a side", *networks], rows)
    whole, recurrent = (times[name]["Both grow"] for name in (TRANSFORMER, BAHDANAU))
    rows = [
        [
            n,
            *(spread(t, ".0f") for t in (once, steps, rnn)),
            f"{statistics.median(steps) / statistics.median(once):.1f}",
        ]
        for n, once, steps, rnn in zip(LENGTHS, whole, times["stepwise"], recurrent, strict=False)
    ]
    header = ["Tokens a side", "Transformer, whole target", "Transformer, token by token", BAHDANAU, "Gain"]
    page.table("parallel", header, rows)
