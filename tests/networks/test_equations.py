"""Each unit against its equation, or against PyTorch's own form of it."""

import math

import pytest
import torch
from torch import nn

from dragoman.networks.attention import (
    MultiHeadAttention,
    dot_product_attention,
    fused_attention,
    padding_bias,
)
from dragoman.networks.build import build_network
from dragoman.networks.cells import CELLS, scan
from dragoman.networks.config import TransformerConfig
from dragoman.networks.dropout import Dropout
from dragoman.networks.network import pad
from dragoman.networks.position_tables import sinusoids
from dragoman.training.recipe.presets import PRESETS
from tests.tiny import random_network, tiny_config


def test_bahdanau_scores_come_from_the_previous_state():
    network = random_network(tiny_config("bahdanau"), 12)
    memory, state = network.encode(*pad([[3, 4, 5, 2]]))
    W, U, v = network.attention.W, network.attention.U, network.attention.v.weight[0]
    for token in (1, 7):
        e = torch.stack([v @ torch.tanh(W(state.cell[0][0]) + U(h_j)) for h_j in memory.h[0]])
        _, state, found = network.decode(torch.tensor([[token]]), memory, state, attention=True)
        torch.testing.assert_close(found["cross"].flatten(), e.softmax(0))


def test_seq2seq_differs_from_bahdanau_only_in_attention():
    fixed, attending = (
        {name: weight.shape for name, weight in random_network(tiny_config(arch), 12).named_parameters()}
        for arch in ("seq2seq", "bahdanau")
    )
    assert fixed == {name: shape for name, shape in attending.items() if not name.startswith("attention.")}


def test_seq2seq_sees_only_the_two_final_states():
    network = random_network(tiny_config("seq2seq"), 12)
    memory, state = network.encode(*pad([[3, 4, 5, 2]]))
    assert torch.equal(memory.summary[0], torch.cat([memory.h[0, -1, :16], memory.h[0, 0, 16:]]))
    tokens = torch.tensor([[1, 7, 8]])
    blinded = memory._replace(h=torch.zeros_like(memory.h))
    assert torch.equal(network.decode(tokens, memory, state)[0], network.decode(tokens, blinded, state)[0])


@pytest.mark.parametrize(
    ("name", "reference", "order"),
    [("rnn", nn.RNN, [0]), ("gru", nn.GRU, [0, 1, 2]), ("lstm", nn.LSTM, [0, 1, 3, 2])],
)
@torch.no_grad()
def test_cells_equal_pytorchs(name, reference, order):
    cell, theirs = CELLS[name](3, 5), reference(3, 5, batch_first=True)
    rows = torch.arange(5 * len(order)).view(-1, 5)[order].flatten()
    theirs.weight_ih_l0[:], theirs.weight_hh_l0[:] = cell.W.weight[rows], cell.U.weight[rows]
    theirs.bias_ih_l0[:], theirs.bias_hh_l0[:] = cell.W.bias[rows], 0
    theirs.bias_hh_l0[5:10] = float(name == "lstm")
    x = torch.randn(2, 4, 3)
    torch.testing.assert_close(scan(cell, x, torch.ones(2, 4, dtype=torch.bool)), theirs(x)[0])


@torch.no_grad()
def test_multi_head_attention_equals_pytorchs():
    ours, theirs = MultiHeadAttention(12, 3, 4), nn.MultiheadAttention(12, 3, bias=False, batch_first=True)
    theirs.in_proj_weight[:] = torch.cat([ours.query.weight, ours.key.weight, ours.value.weight])
    theirs.out_proj.weight[:] = ours.output.weight
    x, seen, mask = torch.randn(2, 3, 12), torch.randn(2, 5, 12), pad([[1] * 5, [1] * 2])[1]
    expected = theirs(x, seen, seen, key_padding_mask=~mask, average_attn_weights=False)
    torch.testing.assert_close(ours(x, ours.remember(seen), padding_bias(mask)), expected)


def test_fused_attention_equals_the_plain_form_and_so_do_its_gradients():
    shapes = (2, 3, 4, 8), (2, 3, 5, 8), (2, 3, 5, 8), (3, 4, 5)
    q, k, v, positions = inputs = [torch.randn(shape, requires_grad=True) for shape in shapes]

    def read_and_gradients(attend):
        read, _ = attend(q, k, v, positions + padding_bias(pad([[1] * 5, [1] * 2])[1]), 0.3)
        return read, torch.autograd.grad(read.square().sum(), inputs)

    torch.testing.assert_close(*map(read_and_gradients, (fused_attention, dot_product_attention)))


def test_sinusoids():
    angle = 7 / 10000 ** (2 * 3 / 16)
    assert sinusoids(16)[7, [3, 11]] == pytest.approx([math.sin(angle), math.cos(angle)])


def test_base_is_the_model_of_vaswani_et_al():
    config = TransformerConfig(**PRESETS["base"].transformer)
    with torch.device("meta"):
        weights = sum(weight.numel() for weight in build_network(config, 37000, 37000).parameters())
    assert (config.heads, config.key_width, config.norm_position) == (8, 64, "post")
    assert weights == 37000 * 512 + 6 * 3_152_384 + 6 * 4_204_032  # The sizes of nn.Transformer's layers.


@pytest.mark.parametrize("rate", [0.1, 0.4])
def test_byte_dropout_drops_at_its_rate_and_keeps_the_mean(rate):
    torch.manual_seed(0)
    dropout, x = Dropout(rate), torch.ones(333, 601)
    dropped = dropout(x)
    assert (dropped == 0).float().mean() == pytest.approx(rate, abs=0.005)
    assert dropped.mean() == pytest.approx(1, abs=0.005)
    assert dropout.eval()(x) is x
