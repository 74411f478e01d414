"""The shortlist, on a trained model that is too small to get one by itself."""

import numpy as np
import pytest

from dragoman.engines.native import shortlist
from dragoman.engines.native.compiler.processors import chosen_processor
from dragoman.engines.native.engine import NativeEngine
from dragoman.engines.native.packing import PackedWeights, pack
from dragoman.engines.request import Request, Search
from dragoman.models.loading import load_model

# Model-written.
LINES = [
    "The committee will publish its report next week.",
    "Could you open the window, please?",
    "My neighbour grows tomatoes and beans in her garden.",
    "Prices rose faster than wages for the third year.",
    "We missed the last train and had to walk home.",
]


def engines(model, **constants):
    """Without the shortlist and with it."""
    arrays, table, bias = pack(model, processor := chosen_processor())
    whole, spared = (PackedWeights(model.config.network, processor, dict(arrays)) for _ in range(2))
    plain = NativeEngine(model, 1, whole)
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {"_LEAST_SAVING": 0, "_SENTENCES": 80, **constants}.items():
            patch.setattr(shortlist, name, value)
        shortlist.with_shortlist(spared, table, bias, model, plain)
    return plain, NativeEngine(model, 1, spared)


@pytest.fixture(scope="module")
def starter():
    model = load_model("starter")
    frame = model.frame(model.direction("en", "fr"))
    return *engines(model), [Request(frame.source(model.source.encode(line)), frame.forced) for line in LINES]


def test_it_finds_the_tokens_that_the_whole_layer_finds(starter):
    plain, spared, requests = starter
    assert spared.weights.has_shortlist and not plain.weights.has_shortlist
    found = [best for [best] in spared.search(requests, Search(1))]
    given = [[*one.context, *best.ids] for one, best in zip(requests, found, strict=True)]
    inspections = plain.inspect([one.source for one in requests], given, predicts=True)
    for best, inspection in zip(found, inspections, strict=True):
        every = inspection.log_probabilities[-len(best.ids) - 1 :]
        np.testing.assert_allclose(best.log_probabilities, every.max(1), atol=0.25)


def test_an_unlikely_token_that_a_request_names_gets_its_true_probability(starter):
    _, spared, [request, *_] = starter
    [every] = spared.predict([request.source], [list(request.context)])
    for token in np.argsort(every)[[10, 3000, 9000]].tolist():
        steered = Request(request.source, request.context, prefix=[token], limit=1)
        [[found]] = spared.search([steered], Search(1))
        assert found.log_probabilities[0] == pytest.approx(every[token], abs=0.1)


def test_it_is_each_sentences_own(starter):
    _, spared, requests = starter
    for request, [together] in zip(requests, spared.search(requests, Search(2)), strict=True):
        [[alone]] = spared.search([request], Search(2))
        assert (alone.ids, alone.score) == (together.ids, together.score)


def test_one_that_misses_the_best_token_is_not_used():
    assert not engines(load_model("starter"), _LISTED=1)[1].weights.has_shortlist
