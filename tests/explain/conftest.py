from functools import cache

import numpy as np
import pytest

from dragoman import Translator
from dragoman.engines.choice import open_engine
from dragoman.engines.engine import Forced
from tests.tiny import tiny_model


@pytest.fixture(scope="session")
def tiny_translator():
    """Makes a translator on PyTorch from the arguments of `tiny_model`."""

    @cache
    def make(*arguments, **settings):
        model = tiny_model(*arguments, **settings)
        return Translator(model, model.direction(), open_engine(model, "torch", 1))

    return make


@pytest.fixture
def sharp_attention(monkeypatch):
    """Random heads spread their weight too thinly to make links, so these look along the diagonal."""

    def force(_, sources, targets, states=False):
        return [
            Forced(
                np.zeros(len(target) + 1),
                np.eye(len(source))[np.linspace(0, len(source) - 2, len(target) + 1).round().astype(int)],
            )
            for source, target in zip(sources, targets, strict=True)
        ]

    monkeypatch.setattr("dragoman.engines.torch_engine.TorchEngine.force", force)
