"""The native engine against the torch engine, and against itself in other company."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman.engines.native import cache, workers
from dragoman.engines.native.engine import NativeEngine
from dragoman.engines.request import Request, Requirement, Search
from dragoman.engines.torch_engine import TorchEngine
from dragoman.errors import DragomanError
from dragoman.models.config import MAX_BEAM, AlignmentHeads
from dragoman.models.loading import load_model
from dragoman.networks.position_tables import MAX_POSITIONS
from tests.engines.variants import VARIANTS
from tests.tiny import assert_near_in_int8, ids_of, inspected, tiny_model, tiny_vocabulary

TOKENS = st.integers(0, len(tiny_vocabulary()) - 1)


def calm_model(**settings):
    """With weights as large as a tiny model's, a network is chaotic, and would magnify any rounding."""
    model = tiny_model(**settings)
    weights = model.read_weights()
    for name in weights:
        if name.endswith(("query.weight", "key.weight", "output.weight")):
            weights[name] *= 4 / weights[name].shape[1] ** 0.5
    return replace(model, read_weights=lambda: weights)


@pytest.fixture(params=VARIANTS, scope="module")
def engines(request):
    heads = AlignmentHeads(layer=1, heads=(1, 3), step="input")
    model = replace(calm_model(**VARIANTS[request.param]), chosen_heads=heads)
    return TorchEngine(model, 1), NativeEngine(model, 2), *ids_of(model)


def everything(found):
    return [
        [(one.ids, one.score, one.log_probabilities.tobytes(), one.attention.tobytes()) for one in best]
        for best in found
    ]


def test_given_targets_get_the_same_numbers(engines):
    plain, fast, *pairs = engines
    expected, found = plain.force(*pairs), fast.force(*pairs)
    assert_near_in_int8(
        *(np.concatenate([one.log_probabilities for one in some]) for some in (found, expected))
    )
    for one, other in zip(found, expected, strict=True):
        assert_near_in_int8(one.attention, other.attention, 0.12)
    assert_near_in_int8(np.array(fast.predict(*pairs)), np.array(plain.predict(*pairs)))


def test_every_head_is_the_same(engines):
    plain, fast, sources, targets = engines
    expected, found = (inspected(engine, sources[3], targets[3]) for engine in (plain, fast))
    assert_near_in_int8(found.log_probabilities, expected.log_probabilities)
    assert found.attention.keys() == expected.attention.keys()
    for kind, weights in expected.attention.items():
        assert_near_in_int8(found.attention[kind], weights, 0.12)


def test_the_search_reports_exactly_what_a_pass_through_its_result_gives(engines):
    _, fast, sources, targets = engines
    requests = [Request(source, prefix=targets[0][:n], limit=12) for n, source in enumerate(sources)]
    for source, best in zip(sources, fast.search(requests, Search(3, 3)), strict=True):
        for one, forced in zip(best, fast.force([source] * 3, [one.ids for one in best]), strict=True):
            np.testing.assert_array_equal(one.log_probabilities, forced.log_probabilities)
            np.testing.assert_array_equal(one.attention, forced.attention)


def test_a_hook_sees_the_same_state(engines):
    def first_state(engine):
        states = []
        request = Request(engines[2][0], hook=lambda _, state: states.append(state) or {}, limit=1)
        engine.search([request], Search(1))
        return states[0]

    assert_near_in_int8(first_state(engines[1]), first_state(engines[0]))


@settings(max_examples=20)
@given(
    st.fixed_dictionaries(
        {
            "width": st.integers(8, 70).map(lambda half: 2 * half),
            "heads": st.sampled_from([1, 3, 17]),
            "head_width": st.sampled_from([1, 7, 16, 33]),
            "feed_forward": st.integers(1, 150),
            "encoder_layers": st.integers(1, 2),
            "decoder_layers": st.integers(1, 2),
        }
    ),
    st.sampled_from(list(VARIANTS.values())),
    st.lists(TOKENS, min_size=1, max_size=20),
    st.lists(TOKENS, max_size=20),
)
def test_any_shape_gives_the_right_numbers(shape, variant, source, target):
    model = calm_model(**variant | shape)
    found, expected = (inspected(kind(model, 1), source, target) for kind in (NativeEngine, TorchEngine))
    assert_near_in_int8(found.log_probabilities, expected.log_probabilities)


def test_a_sentence_gives_the_same_bits_in_any_batch_on_any_threads(monkeypatch):
    model, random = load_model("starter"), np.random.default_rng(0)
    words = [token for ids in ids_of(model)[0] for token in ids[:-1]]
    sources = [[*random.choice(words, random.integers(1, 40)).tolist(), model.source.end] for _ in range(70)]
    requests = [
        Request(ids, required=[Requirement([words[:2]])] if n % 9 == 0 else (), limit=25)
        for n, ids in enumerate(sources)
    ]
    alone = NativeEngine(model, 1)
    expected = everything(alone.search([one], Search(2, 2))[0] for one in requests)
    assert everything(alone.search(requests, Search(2, 2))) == expected

    monkeypatch.setattr(workers, "BATCH_ROWS", 14)  # So that sentences keep joining, and slots are reused.
    shared = NativeEngine(model, 3)
    with ThreadPoolExecutor(4) as pool:
        others = (
            pool.submit(shared.search, requests[:9], Search(5)),
            pool.submit(shared.force, sources, sources),
        )
        halves = pool.map(shared.search, (requests[:35], requests[35:]), [Search(2, 2)] * 2)
        assert everything(best for half in halves for best in half) == expected
        assert [len(one.result()) for one in others] == [9, 70]


def test_the_longest_source_and_the_widest_beam():
    model, random = calm_model(**VARIANTS["t5"]), np.random.default_rng(0)
    plain, fast = TorchEngine(model, 1), NativeEngine(model, 1)
    long, short = random.integers(len(model.source), size=MAX_POSITIONS).tolist(), ids_of(model)[0][0]
    found, expected = (one.force([long], [long[1:]])[0].log_probabilities for one in (fast, plain))
    assert_near_in_int8(found, expected, 0.12)

    [[endless]] = fast.search([Request(short, prefix=long[5:], barred=[[model.target.end]])], Search(1))
    assert (len(endless.ids), endless.complete) == (MAX_POSITIONS - 1, False)
    for best in fast.search([Request(long, limit=5), Request(short, limit=9)], Search(MAX_BEAM, MAX_BEAM)):
        assert len({tuple(one.ids) for one in best}) == MAX_BEAM


@pytest.mark.parametrize("kind", [NativeEngine, TorchEngine])
@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        ([], [5], "at least one token"),
        ([5, 10**6], [5], "no token number 1000000"),
        ([5], [-1], "no token number -1"),
        ([5], [len(tiny_vocabulary())], "no token number"),
        ([5] * (MAX_POSITIONS + 1), [5], "2,049 tokens"),
        ([5], [5] * MAX_POSITIONS, "2,049 tokens"),
    ],
)
def test_ids_that_a_network_cannot_take_get_a_message(kind, source, target, message):
    engine = kind(tiny_model(), 1)
    requests = [Request(source, context=target), Request(source, prefix=target)]
    if len(target) == 1:
        fields = {"barred": [target], "required": [Requirement((tuple(target),))], "bonus": {target[0]: 1.0}}
        requests += [Request(source, **{name: value}) for name, value in fields.items()]
    for request in requests:
        with pytest.raises(DragomanError, match=message):
            engine.search([request], Search())
    for call in (engine.force, engine.predict, engine.inspect):
        with pytest.raises(DragomanError, match=message):
            list(call([source], [target]))


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("encoder.0.feed_forward.hidden.weight", lambda array: array[1:], "do not fit"),
        ("target_embedding.weight", lambda array: array[:-1], "do not fit"),
        ("decoder_norm.weight", lambda array: array * np.nan, "not finite"),
        ("spare", lambda _: np.zeros(1), "do not fit"),
    ],
)
def test_weights_that_do_not_fit_get_a_message(name, change, message):
    model = tiny_model()
    weights = model.read_weights()
    weights[name] = change(weights.get(name))
    with pytest.raises(DragomanError, match=message):
        NativeEngine(replace(model, read_weights=lambda: weights), 1)


def test_an_error_reaches_its_caller_and_the_engine_goes_on():
    engine = NativeEngine(tiny_model(), 1)
    expected = everything(engine.search([Request([5, 6])], Search()))
    with pytest.raises(ZeroDivisionError):
        engine.search([Request([5, 6], hook=lambda *_: 1 / 0)], Search())
    assert everything(engine.search([Request([5, 6])], Search())) == expected
    assert engine.search([], Search()) == engine.force([], []) == []


def test_a_cache_that_outgrows_its_reserve_keeps_what_it_holds(monkeypatch):
    model = calm_model()
    requests = [Request(source * 20, limit=40) for source in ids_of(model)[0] * 4]
    expected = everything(NativeEngine(model, 1).search(requests, Search(3)))
    monkeypatch.setattr(cache, "_RESERVED_HALVES", 0)
    monkeypatch.setattr(cache, "_FIRST_SLOTS", 1)
    assert everything(NativeEngine(model, 1).search(requests, Search(3))) == expected


def test_a_small_call_passes_a_large_one_which_still_gets_its_turn():
    queue = workers._Queue()
    queue.add(["document"] * 10, None)
    served = []
    for _ in range(400):
        queue.add(["line"], None)
        served.append(queue.pop()[0])
    assert served[0] == "line" and served.count("document") == 10
