"""What holds for every family and every variant of it."""

import pytest
import torch

from dragoman.networks.network import pad, select_rows
from tests.tiny import random_network, tiny_config

VARIANTS = {
    "transformer": {},
    "transformer-post-norm": {
        "norm_position": "post",
        "bias": True,
        "fixed_start": True,
        "output_bias": True,
    },
    "transformer-t5": {
        "positions": "relative",
        "norm": "rms",
        "gated": True,
        "head_width": 5,
        "tie_output": False,
    },
} | {
    f"{arch}-{cell}-{attention}": {"arch": arch, "cell": cell, "self_attention": attention}
    for arch in ("bahdanau", "seq2seq")
    for cell in ("gru", "lstm", "rnn")
    for attention in ("none", "encoder", "decoder", "both")
}
SOURCES = [[3, 4, 5, 6, 7, 2], [8, 2], [9, 10, 11, 2]]
TARGETS = [[1, 5, 6, 7], [1, 9, 9, 3], [1, 4, 8, 11]]


@pytest.fixture(params=VARIANTS)
def network(request):
    with torch.no_grad():
        yield random_network(tiny_config(**VARIANTS[request.param]), 12)


def logits(network, sources, targets):
    features, _, _ = network.decode(torch.tensor(targets), *network.encode(*pad(sources)))
    return network.logits(features)


def same(a, b):
    torch.testing.assert_close(a, b, atol=1e-4, rtol=1e-4)


def test_stepwise_equals_whole_sequence(network):
    memory, state = network.encode(*pad(SOURCES))
    steps = []
    for tokens in torch.tensor(TARGETS).split(1, dim=1):
        features, state, _ = network.decode(tokens, memory, state)
        steps.append(network.logits(features))
    same(torch.cat(steps, 1), logits(network, SOURCES, TARGETS))


def test_a_cache_that_is_allocated_once_equals_the_plain_one(network, monkeypatch):
    monkeypatch.setattr("dragoman.networks.transformer.GAINS_NOTHING_ON", ())
    memory, plain = network.encode(*pad(SOURCES))
    allocated = network.with_room(memory, plain, 6, 5)
    tokens = torch.tensor(TARGETS)[:, :2]
    for parents in ([0, 0, 1, 1, 2, 2], [1, 0, 3, 3, 5, 4], [1, 2, 4], [0, 1, 2]):
        features, states, _ = zip(
            *(network.decode(tokens, memory, one) for one in (plain, allocated)), strict=True
        )
        same(*features)
        plain, allocated = (select_rows(state, torch.tensor(parents)) for state in states)
        tokens = torch.arange(3, 3 + len(parents))[:, None]


def test_batched_equals_alone(network):
    alone = [logits(network, [source], [target]) for source, target in zip(SOURCES, TARGETS, strict=True)]
    same(torch.cat(alone), logits(network, SOURCES, TARGETS))


def test_a_later_target_token_changes_no_earlier_output(network):
    first, second = (logits(network, SOURCES[:1], [[1, 5, last, 7]])[0] for last in (6, 10))
    same(first[:2], second[:2])
    assert not torch.allclose(first[2], second[2], atol=1e-3)


def test_the_source_matters(network):
    first, second = (logits(network, [source], TARGETS[:1]) for source in ([3, 4, 2], [4, 3, 2]))
    assert not torch.allclose(first, second, atol=1e-3)


def test_hypotheses_share_their_sentences_memory(network):
    memory, state = network.encode(*pad(SOURCES[:2]))
    targets = [TARGETS[0], TARGETS[1], TARGETS[2], TARGETS[0]]
    features, _, _ = network.decode(
        torch.tensor(targets), memory, select_rows(state, torch.tensor([0, 0, 1, 1]))
    )
    same(network.logits(features), logits(network, [SOURCES[0], SOURCES[0], SOURCES[1], SOURCES[1]], targets))


@pytest.mark.parametrize("name", VARIANTS)
def test_every_attention_is_returned_and_is_a_distribution_over_what_may_be_seen(name):
    config = tiny_config(**VARIANTS[name])
    network, (source, mask) = random_network(config, 12), pad(SOURCES)
    _, _, found = network.decode(torch.tensor(TARGETS), *network.encode(source, mask, True), True)

    own = getattr(config, "self_attention", "both")
    expected = {"none": set(), "both": {"encoder", "decoder"}}.get(own, {own})
    assert set(found) == expected | (set() if config.arch == "seq2seq" else {"cross"})
    for kind, weights in found.items():
        assert weights.shape[3:] == {"encoder": (6, 6), "decoder": (4, 4), "cross": (4, 6)}[kind]
        same(weights.sum(-1), torch.ones(weights.shape[:-1]))
        hidden = weights.triu(1) if kind == "decoder" else weights * ~mask[:, None, None, None]
        assert not hidden.any()
