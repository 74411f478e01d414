"""Each kernel against its plain form in NumPy, on every kind of processor that this machine can run."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from dragoman.engines.native.compiler.language import BYTE, INT
from dragoman.engines.native.compiler.processors import PROCESSORS, available
from dragoman.engines.native.compiler.tape import Tape
from dragoman.engines.native.kernels.attention import Heads, Lists, Shown, attend, remember
from dragoman.engines.native.kernels.functions import LOWEST
from dragoman.engines.native.kernels.inputs import Activation, Norm, Rounded, Scaling, apply, embed, quantize
from dragoman.engines.native.kernels.products import Linear, multiply
from dragoman.engines.native.kernels.vocabulary import Best, find_best, refine
from dragoman.engines.native.rounding import padded, rounded, rounded_for_lookup
from dragoman.networks.layers import ACTIVATIONS
from dragoman.networks.position_tables import MAX_POSITIONS


def imitated(processor):
    """Its tiles and its packing, with its one instruction written out as the maker's manual defines it."""

    def step(sums, x, w):
        x, w = x.viewed_as(BYTE).converted(INT), w.viewed_as(BYTE).converted(INT)
        products = (x & 0xFF if processor.zero else x) * w
        return sum((products.picked(range(start, products.lanes, 4)) for start in range(4)), sums)

    return replace(processor, name=f"{processor.name}-imitated", features=available()[0].features, step=step)


@pytest.fixture(params=available(), ids=lambda one: one.name)
def processor(request):
    return request.param


@pytest.fixture
def random():
    return np.random.default_rng(0)


def run(processor, rows, kernel, *arguments):
    tape = Tape(processor)
    tape.call(kernel, *arguments)
    tape.run(rows)


def normal(random, *shape):
    return random.normal(size=shape).astype(np.float32)


def log_softmax(x):
    return torch.from_numpy(x).double().log_softmax(-1).numpy()


def quantized(processor, x, f=None, width=None):
    width = width or x.shape[1]
    found = Rounded(np.zeros((len(x), width), np.int8), np.zeros(len(x), np.float32))
    run(processor, len(x), quantize, x, f, found, processor.zero, np.zeros(width, np.float32))
    return found, (found.whole.view(np.uint8) - np.uint8(processor.zero)).view(np.int8)


@pytest.mark.parametrize(
    "processor",
    [one if one in available() else imitated(one) for one in PROCESSORS.values()],
    ids=lambda one: one.name,
)
@pytest.mark.parametrize(("rows", "inputs", "outputs"), [(1, 64, 1), (9, 130, 70), (151, 700, 200)])
@pytest.mark.parametrize("kind", ["normal", "signs", "equal", "spikes"])
def test_a_product_is_exact_whatever_the_numbers(processor, random, rows, inputs, outputs, kind):
    """Rows that are alike, with all their numbers large, would overflow 16 bits if anything could."""
    numbers = normal(random, rows + outputs, inputs)
    spikes = np.tile(np.float32([1, 1, *[0] * 62]), 11)[:inputs] + 0 * numbers
    numbers = {"normal": numbers, "signs": np.sign(numbers), "equal": 0 * numbers + 1, "spikes": spikes}[kind]
    x, matrix, bias = padded(numbers[:rows], 1), numbers[rows:], padded(normal(random, outputs), 0)
    (bytes_, whole), (weights, steps) = quantized(processor, x), rounded(matrix)
    expected = whole[:, :inputs].astype(float) @ weights.T * bytes_.steps[:, None] * steps + bias[:outputs]

    y, linear = np.ones((rows + 1, len(bias)), np.float32), Linear.of(matrix, bias, processor)
    for times, adds in enumerate((False, True), 1):
        run(
            processor,
            rows,
            multiply,
            bytes_._replace(whole=bytes_.whole.view(np.int32)),
            linear,
            y,
            adds,
            processor,
        )
        np.testing.assert_allclose(y[:rows, :outputs], times * expected, rtol=1e-6, atol=2e-5)
    assert (y[rows] == 1).all() and not y[:rows, outputs:].any()


def test_inputs_come_back_within_half_a_step(processor, random):
    x = normal(random, 6, 192) * np.float32([0, 1e-6, 1, 1, 1, 1e8])[:, None]
    x[3, 5] = -500
    found, whole = quantized(processor, x)
    assert np.abs(whole - x / found.steps[:, None]).max() <= 0.501
    assert whole[3, 5] == -127 and np.abs(whole[1:]).max(1).min() > 60


@pytest.mark.parametrize("has_mean", [True, False])
def test_norm(processor, random, has_mean):
    x, gain, bias = 3 + 2 * normal(random, 4, 70), normal(random, 70), normal(random, 70)
    centred = x - x.mean(1, keepdims=True) * has_mean
    expected = centred / np.sqrt((centred**2).mean(1, keepdims=True) + 0.3) * gain + bias * has_mean
    norm, x = (
        Norm(padded(gain, 0), padded(bias, 0) if has_mean else None, 70, np.float32([0.3])),
        padded(x, 1),
    )
    found, whole = quantized(processor, x, norm)
    assert np.abs(whole - padded(expected, 1) / found.steps[:, None]).max() <= 0.51
    run(processor, 4, apply, x, norm, x)
    np.testing.assert_allclose(x, padded(expected, 1), atol=1e-4)


@pytest.mark.parametrize(("name", "is_gated"), [*((name, False) for name in ACTIVATIONS), ("swish", True)])
def test_activation(processor, random, name, is_gated):
    x = normal(random, 3, 128) * np.float32([[1], [5], [300]])
    expected = ACTIVATIONS[name](torch.from_numpy(x)).numpy()
    expected = expected[:, :64] * x[:, 64:] if is_gated else expected
    found, whole = quantized(processor, x, Activation(name, is_gated), expected.shape[1])
    assert np.abs(whole - expected / found.steps[:, None]).max() <= 0.54


def test_embedding_and_scaling(processor, random):
    table, waves = Rounded(*rounded_for_lookup(normal(random, 9, 64))), normal(random, 5, 64)
    tokens, positions, x = np.int32([8, 0, 3]), np.int32([0, 4, 2]), np.zeros((3, 64), np.float32)
    run(processor, 3, embed, tokens, positions, table, waves, x)
    run(processor, 3, apply, x, Scaling(waves[1]), x)
    expected = (table.whole[tokens] * table.steps[tokens, None] + waves[positions]) * waves[1]
    np.testing.assert_allclose(x, expected, atol=1e-5)


def test_the_cache_holds_the_nearest_half_and_no_infinity(processor, random):
    x = normal(random, 2, 64) * np.float32(10.0 ** random.integers(-4, 7, 64))
    cache, slots = np.zeros((5, 64), np.float16), np.int32([[0, 4], [2, 1]])
    run(processor, 2, remember, x, np.int32([1, 0]), slots, cache)
    np.testing.assert_allclose(cache[[4, 2]], x.clip(-65504, 65504).astype(np.float16), rtol=0, atol=1e-7)
    assert not cache[[0, 1, 3]].any()


@pytest.mark.parametrize(("count", "width"), [(1, 16), (3, 48), (18, 64)])
def test_attention(processor, random, count, width):
    queries, (keys, values) = (
        normal(random, 3, count * width),
        normal(random, 2, 50, count * width).astype("f2"),
    )
    seen = Lists(random.integers(50, size=(3, 40), dtype=np.int32), np.int32([1, 40, 7]))
    positions, bias = np.int32([0, 39, 2]), padded(normal(random, 2 * MAX_POSITIONS, count), 1, 16)
    shown = Shown(padded(normal(random, 2, count), 1, 16), np.zeros((3, 2, 40), np.float32))
    mixed, room = np.zeros_like(queries), np.zeros((40, bias.shape[1]), np.float32)
    run(
        processor,
        3,
        attend,
        queries,
        positions,
        seen,
        keys,
        values,
        bias,
        Heads(count, width),
        room,
        mixed,
        shown,
    )
    for row, length in enumerate(seen.lengths):
        k, v = (
            one[seen.items[row, :length]].reshape(length, count, width).astype("f4") for one in (keys, values)
        )
        scores = np.einsum("hd,thd->ht", queries[row].reshape(count, width), k)
        weights = np.exp(
            log_softmax(scores + bias[MAX_POSITIONS + positions[row] - np.arange(length), :count].T)
        )
        np.testing.assert_allclose(mixed[row], np.einsum("ht,thd->hd", weights, v).ravel(), atol=3e-4)
        np.testing.assert_allclose(
            shown.weights[row, :, :length], shown.shares[:, :count] @ weights, atol=3e-4
        )


@pytest.mark.parametrize(("size", "count"), [(3, 5), (64, 1), (5000, 101)])
def test_the_best_tokens(processor, random, size, count):
    x = np.stack([5 * normal(random, size), np.zeros(size), np.arange(size)]).astype(np.float32)
    room = (3, count + 1)
    best = Best(
        np.zeros(room, np.int32), np.zeros(room, np.float32), np.zeros(3, np.float32), np.int32([count])
    )
    run(processor, 3, find_best, padded(x, 1, filling=LOWEST), best)
    order, found = np.argsort(-x, kind="stable")[:, :count], min(size, count)
    np.testing.assert_array_equal(best.tokens[:, :found], order)
    expected = np.take_along_axis(log_softmax(x), order, 1)
    np.testing.assert_allclose(best.log_probabilities[:, :found], expected, atol=5e-4)
    assert (best.log_probabilities[:, found:count] == -np.inf).all()


def test_logits_that_are_not_numbers_give_no_token(processor):
    best = Best(
        np.ones((1, 3), np.int32), np.zeros((1, 3), np.float32), np.zeros(1, np.float32), np.int32([2])
    )
    run(processor, 1, find_best, np.full((1, 64), np.nan, np.float32), best)
    assert best.tokens[0, :2].tolist() == [0, 0] and (best.log_probabilities[0, :2] == -np.inf).all()


@pytest.mark.parametrize("is_whole", [False, True])
def test_refining(processor, random, is_whole):
    features, table = normal(random, 1, 128), Rounded(*rounded_for_lookup(normal(random, 9990, 128)))
    bias, [estimates] = normal(random, 9990), normal(random, 1, 9990)
    worst = np.argsort(estimates)[:2].astype(np.int32)
    named, logits = Lists(worst[None], np.int32([1])), padded(estimates[None].copy(), 1, filling=LOWEST)
    run(
        processor,
        1,
        refine,
        features,
        table,
        bias,
        None if is_whole else named,
        np.zeros(10_100, np.int32),
        logits,
    )
    tops = padded(estimates, 0, filling=LOWEST).reshape(-1, 64).max(0)
    chosen = (estimates >= tops.min()) | (np.arange(9990) == worst[0]) | is_whole
    expected = np.where(chosen, table.whole @ features[0] * table.steps + bias, estimates)
    np.testing.assert_allclose(logits[0, :9990], expected, atol=1e-4)
    assert is_whole or 64 < chosen.sum() < 700
