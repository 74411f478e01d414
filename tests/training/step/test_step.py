"""The parts of a step, each speed trick against its plain form."""

from random import Random

import numpy as np
import pytest
import torch
from torch.nn import functional as F

from dragoman.networks.build import build_network
from dragoman.training.data import batches
from dragoman.training.data.mixture import Section
from dragoman.training.data.store import TokenStore, write_store
from dragoman.training.recipe.settings import TrainingSettings
from dragoman.training.step import loss
from dragoman.training.step.hardware import compute_type
from dragoman.training.step.initialization import give_head_start, neighbour_vectors
from dragoman.training.step.lanes import Lanes
from dragoman.training.step.muon import Muon, block_rows, orthogonalised
from dragoman.training.step.optimizer import Optimizer, schedule
from dragoman.training.step.sampled_softmax import TokenSampler
from tests.tiny import PAIRS, random_network, tiny_config, tiny_model


@pytest.mark.parametrize("smoothing", [0, 0.1])
def test_the_fused_loss_equals_cross_entropy(monkeypatch, smoothing):
    monkeypatch.setattr(loss, "_CHUNK_LOGITS", 1)
    torch.manual_seed(0)
    inputs = [
        torch.randn(shape, dtype=torch.float64, requires_grad=True) for shape in ((300, 8), (20, 8), (20,))
    ]
    labels = torch.randint(20, (300,))
    expected = F.cross_entropy(F.linear(*inputs), labels, reduction="sum", label_smoothing=smoothing)
    smoothed, plain = loss.FusedCrossEntropy.apply(*inputs, labels, smoothing, None)
    torch.testing.assert_close(smoothed, expected)
    torch.testing.assert_close(plain, F.cross_entropy(F.linear(*inputs), labels, reduction="sum"))
    torch.testing.assert_close(
        torch.autograd.grad(smoothed / 7, inputs), torch.autograd.grad(expected / 7, inputs)
    )


@pytest.mark.parametrize("shape", [(2, 16, 48), (2, 48, 16)])
def test_newton_schulz_comes_close_to_the_svd(shape):
    torch.manual_seed(0)
    matrices = torch.randn(shape) * 1e-3
    U, _, Vh = torch.linalg.svd(matrices, full_matrices=False)
    assert torch.linalg.matrix_norm(orthogonalised(matrices) - U @ Vh, ord=2).max() < 0.35
    assert not orthogonalised(torch.zeros(shape)).any()


def test_muon_on_all_blocks_at_once_equals_the_rule_on_each_block():
    torch.manual_seed(0)
    shapes = [(64, 40), (32, 40), (48, 8)]
    matrices, gradients = ([torch.randn(shape) for shape in shapes] for _ in range(2))
    expected = []
    for matrix, gradient, rows in zip(matrices, gradients, (32, 32, 24), strict=True):
        update = torch.cat([orthogonalised(block[None])[0] for block in gradient.split(rows)])
        expected.append(0.99 * matrix - 0.1 * 0.2 * max(rows, matrix.size(1)) ** 0.5 * update)
        matrix.grad = gradient
    muon = Muon(matrices, TrainingSettings(block_rows=32, weight_decay=0.1), torch.float32)
    muon.step(0.1, torch.tensor(1.0), torch.tensor(1.0))
    torch.testing.assert_close(matrices, expected, atol=1e-4, rtol=0)
    assert (block_rows(10, 32), block_rows(101, 32)) == (10, 101)


def test_adamw_equals_pytorchs_own_class():
    ours, theirs = (random_network(tiny_config(), 50) for _ in range(2))
    settings = TrainingSettings(optimizer="adamw", weight_decay=0, learning_rate=0.01)
    optimizer = Optimizer(ours, settings, torch.float32, Lanes(2))
    plain = torch.optim.AdamW(theirs.parameters(), 0.005, betas=(0.9, 0.98), weight_decay=0)
    for _ in range(3):
        for own, other in zip(ours.parameters(), theirs.parameters(), strict=True):
            own.grad = torch.randn_like(own)
            other.grad = own.grad.clone()
        torch.nn.utils.clip_grad_norm_(theirs.parameters(), 1.0)
        plain.step()
        optimizer.step(0.5)
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict())


@pytest.mark.parametrize("fault", [torch.nan, torch.inf])
def test_a_gradient_that_is_not_finite_changes_neither_weights_nor_memory(fault):
    network = random_network(tiny_config(), 50)
    optimizer = Optimizer(network, TrainingSettings(), torch.float32, Lanes())

    def step(last):
        for weight in network.parameters():
            weight.grad = torch.randn_like(weight)
        network.encoder[0].feed_forward.hidden.weight.grad[0, 0] = last
        is_taken = optimizer.step(1)
        return is_taken, {
            name: one.clone() for name, one in (network.state_dict() | optimizer.state()).items()
        }

    (first_taken, before), (second_taken, after) = step(0), step(fault)
    assert first_taken and not second_taken
    torch.testing.assert_close(after, before, rtol=0, atol=0)


@pytest.mark.parametrize("size", [60, 500])
def test_candidates_hold_the_labels_and_keep_the_sum_of_the_softmax(size):
    random, counts = np.random.default_rng(0), 100_000 // np.arange(1, 501)
    counts[-100:] = 0
    sampler, sums, sizes = TokenSampler(counts, size), [], []
    weight, bias = torch.randn(500, 1, generator=torch.manual_seed(0)) / 3, torch.tensor(counts + 1.0).log()
    for _ in range(300):
        labels = random.choice(500, 20, p=counts / counts.sum())
        candidates = sampler.draw(labels, random, torch.device("cpu"))
        assert candidates.ids[candidates.places_of(torch.tensor(labels))].tolist() == labels.tolist()
        rows, biases = candidates.output_layer(weight, bias)
        sums.append((rows[:, 0] + biases).exp().sum().item())
        sizes.append(len(rows))
    assert np.mean(sums) == pytest.approx((weight[:, 0] + bias).exp().sum().item(), rel=0.01)
    assert np.mean(sizes) == pytest.approx(size, rel=0.15)


def test_tokens_with_like_neighbours_get_like_vectors():
    torch.manual_seed(0)
    random = Random(0)
    phrases = [
        random.choice([[0, random.choice([1, 2]), 3], [4, random.choice([5, 6]), 7]]) for _ in range(300)
    ]
    vectors = neighbour_vectors(np.concatenate(phrases), 9, 16)
    alike = vectors @ vectors.T
    assert min(alike[1, 2], alike[5, 6]) > 0.9 > 0.3 > alike[1, 5]
    assert not vectors[8].any()


def test_a_head_start_guesses_by_frequency_and_looks_at_neighbours(tmp_path):
    model = tiny_model(positions="relative", output_bias=True)
    write_store(tmp_path / "s", [(model.source.encode(a), model.target.encode(b), 0) for a, b in PAIRS])
    network = build_network(model.config.network, len(model.source), len(model.target))
    give_head_start(network, [batches.Batches(TokenStore.open(tmp_path / "s"), model, [Section()], 60, 1)])
    assert network.output_bias[model.target.end] > network.output_bias[model.target.unknown] + 2
    _, bias = network.encoder_positions(torch.zeros(1, 11, 32), torch.zeros(()), 0)
    assert bias[:, 5].argmax(-1).tolist() == [4, 6, 3, 7]
    cross = network.decoder[0].cross_attention
    torch.testing.assert_close(cross.output.weight @ cross.value.weight, 0.72 * torch.eye(32))


def test_the_rate_rises_holds_and_falls_to_zero():
    assert [schedule(*at) for at in ((0, 9, 0), (9, 9, 0.1), (50, 9, 0.65), (99, 9, 1))] == pytest.approx(
        [0.1, 1, 0.5, 0]
    )


@pytest.mark.parametrize(("native", "expected"), [(True, torch.bfloat16), (False, torch.float32)])
def test_bf16_only_where_it_is_native(monkeypatch, native, expected):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: native)
    assert compute_type("auto", torch.device("cpu")) == expected
