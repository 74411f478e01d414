"""How close int8 stays to the network that it was rounded from."""

from dataclasses import replace

import numpy as np
import pytest

from dragoman.engines import conversion
from dragoman.engines.ctranslate2_engine import CTranslate2Engine
from dragoman.engines.rounding import balancing_factors, rounded
from dragoman.engines.torch_engine import TorchEngine
from dragoman.models.loading import load_model
from tests.tiny import PAIRS, tiny_model

RANDOM = np.random.default_rng(0)


def error(model):
    """The mean distance of a token's log-probability from its exact value."""
    sources = [[*model.source.encode(source), model.source.end] for source, _ in PAIRS]
    targets = [model.target.encode(target) for _, target in PAIRS]
    plain, fast = (
        np.concatenate(kind(model, 1).score(sources, targets)) for kind in (TorchEngine, CTranslate2Engine)
    )
    return np.abs(plain - fast).mean()


def test_every_number_comes_back_within_half_a_step():
    matrix, factors = RANDOM.normal(size=(5000, 24)).astype(np.float32), RANDOM.uniform(1, 9, 24)
    matrix[0], matrix[1, 0] = 0, 1000
    before = matrix.copy()
    whole, scales = rounded(matrix, factors)
    assert np.abs(whole - matrix * factors * scales[:, None]).max() <= 0.5001
    assert np.isfinite(scales).all()
    np.testing.assert_array_equal(matrix, before)


def test_sums_of_two_products_fit_16_bits_even_where_all_weights_are_large():
    whole, _ = rounded(RANDOM.choice([-1.0, 1.0], (8, 64)))
    assert 0 < 2 * 255 * int(np.abs(whole).max()) < 2**15


def test_even_features_leave_a_tied_table_tied():
    assert balancing_factors(RANDOM.uniform(0.5, 1.5, 32), RANDOM.normal(size=(100, 32))) is None


@pytest.mark.parametrize("norm", ["rms", "layer"])
def test_one_huge_feature_does_not_drown_the_others(norm, monkeypatch):
    model = tiny_model(norm=norm, tie_output=False)
    weights = model.read_weights()
    for name in {"decoder_norm.weight", "decoder_norm.bias"} & weights.keys():
        weights[name][0] *= 200
    weights["output_embedding.weight"][:, 0] /= 200
    model = replace(model, read_weights=lambda: weights)
    balanced = error(model)
    monkeypatch.setattr(conversion, "balancing_factors", lambda *_: None)
    assert balanced < error(model) / 4


def test_int8_stays_close_on_trained_weights():
    assert 0 < error(load_model("starter")) < 0.045
