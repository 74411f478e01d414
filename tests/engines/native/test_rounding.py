"""How close int8 stays to the network that it was rounded from."""

from dataclasses import replace

import numpy as np
import pytest

from dragoman.engines.native import packing
from dragoman.engines.native.engine import NativeEngine
from dragoman.engines.native.rounding import rounded, rounded_for_lookup
from dragoman.engines.torch_engine import TorchEngine
from dragoman.models.loading import load_model
from tests.tiny import ids_of, tiny_model

RANDOM = np.random.default_rng(0)


def error(model):
    """The mean distance of a token's log-probability from its exact value."""
    plain, fast = (
        np.concatenate([one.log_probabilities for one in kind(model, 1).force(*ids_of(model))])
        for kind in (TorchEngine, NativeEngine)
    )
    return np.abs(plain - fast).mean()


@pytest.mark.parametrize("method", [rounded, rounded_for_lookup])
def test_every_number_comes_back_within_half_a_step(method):
    matrix = RANDOM.normal(size=(5000, 24)).astype(np.float32)
    matrix[0], matrix[1, 0] = 0, 1000
    before = matrix.copy()
    whole, steps = method(matrix)
    assert np.abs(whole[:, :24] - matrix / steps[:, None]).max() <= 0.5001
    np.testing.assert_array_equal(matrix, before)


@pytest.mark.parametrize("norm", ["rms", "layer"])
def test_one_huge_feature_does_not_drown_the_others(norm, monkeypatch):
    model = tiny_model(norm=norm, tie_output=False)
    weights = model.read_weights()
    for name in {"decoder_norm.weight", "decoder_norm.bias"} & weights.keys():
        weights[name][0] *= 200
    weights["output_embedding.weight"][:, 0] /= 200
    model = replace(model, read_weights=lambda: weights)
    balanced = error(model)
    monkeypatch.setattr(packing, "balancing_factors", lambda gains, _: np.ones_like(gains))
    assert balanced < error(model) / 4


def test_int8_stays_close_on_trained_weights():
    assert 0 < error(load_model("starter")) < 0.045
