from dataclasses import replace
from itertools import product

import pytest
import torch

from dragoman.engines.engine import Search, batches_by_length
from dragoman.engines.search import beam_search
from dragoman.errors import DragomanError
from dragoman.networks.network import pad
from tests.tiny import random_network, tiny_config, tiny_model

END, START, SIZE = 0, 1, 4
SOURCES = [[2, 3, 3, 1, END], [3, END], [1, 2, END]]


@pytest.fixture(params=["transformer", "bahdanau", "seq2seq"])
def network(request):
    with torch.no_grad():
        yield random_network(tiny_config(request.param), SIZE)


def search(network, sources, limit=6, prefix=(), beginnings=(), **options):
    limits = [limit] * len(sources)
    return beam_search(
        network,
        sources,
        Search(**options),
        start=START,
        end=END,
        limits=limits,
        prefix=prefix,
        beginnings=beginnings,
    )


def log_probabilities(network, source, ids):
    features, _, _ = network.decode(torch.tensor([[START, *ids]]), *network.encode(*pad([source])))
    return network.logits(features[0]).log_softmax(-1)


def forced_score(network, source, ids, penalty=1.0):
    total = log_probabilities(network, source, ids)[range(len(ids) + 1), [*ids, END]].sum()
    return total.item() / (len(ids) + 1) ** penalty


@pytest.mark.parametrize("penalty", [0.0, 1.0])
def test_a_wide_beam_equals_brute_force(network, penalty):
    every = [list(ids) for length in (1, 2, 3) for ids in product(range(1, SIZE), repeat=length)]
    every.sort(key=lambda ids: -forced_score(network, SOURCES[0], ids, penalty))
    [found] = search(network, SOURCES[:1], limit=3, beam=64, n_best=10, length_penalty=penalty)
    assert [one.ids for one in found] == every[:10]


def test_the_searchs_score_equals_the_forced_score(network):
    for source, best in zip(SOURCES, search(network, SOURCES, beam=3, n_best=3), strict=True):
        assert [one.score for one in best] == pytest.approx(
            [forced_score(network, source, one.ids) for one in best], abs=1e-4
        )
        assert len({tuple(one.ids) for one in best}) == 3


@pytest.mark.parametrize("beginnings", [[[3, 1, 2], [], [2]], [[3, 1, 2], [1, 1], [2, 3]]])
def test_each_sentence_has_a_beginning_of_its_own_which_costs_nothing(network, beginnings):
    found = search(network, SOURCES, prefix=[2], beginnings=beginnings, beam=3, n_best=3)
    for source, begun, best in zip(SOURCES, beginnings, found, strict=True):
        assert len({tuple(one.ids) for one in best}) == 3
        for one in best:
            assert one.ids[: len(begun)] == begun
            steps = log_probabilities(network, source, [2, *one.ids])[1:]
            chosen = steps[range(len(steps)), [*one.ids, END]][len(begun) :]
            assert one.score == pytest.approx(chosen.mean().item(), abs=1e-4)


def test_batched_equals_alone(network):
    together = search(network, SOURCES, beam=3, n_best=2)
    alone = [search(network, [source], beam=3, n_best=2)[0] for source in SOURCES]
    assert [[one.ids for one in best] for best in together] == [[one.ids for one in best] for best in alone]


def test_the_cache_that_a_gpu_gets_changes_no_result(network, monkeypatch):
    options = {"prefix": [2], "beginnings": [[3, 1, 2], [1], [2]], "beam": 3, "n_best": 3, "limit": 2}
    plain = search(network, SOURCES, **options)
    monkeypatch.setattr("dragoman.networks.transformer.GAINS_NOTHING_ON", ())
    found = search(network, SOURCES, **options)
    assert [[one.ids for one in best] for best in found] == [[one.ids for one in best] for best in plain]
    assert not all(one.complete for best in found for one in best)  # Some fill the cache to its end.


def test_a_beam_of_one_is_greedy(network):
    ids = [1 + log_probabilities(network, SOURCES[0], [])[0, 1:].argmax().item()]
    while len(ids) < 6 and (token := log_probabilities(network, SOURCES[0], ids)[-1].argmax().item()) != END:
        ids.append(token)
    [[found]] = search(network, SOURCES[:1], beam=1)
    assert (found.ids, found.complete) == (ids, len(ids) < 6)


def test_a_prefix_is_read_and_counts_in_no_score(network):
    for source, best in zip(SOURCES, search(network, SOURCES, prefix=[3, 1], beam=3, n_best=3), strict=True):
        assert len(best) == 3
        for one in best:
            own = log_probabilities(network, source, [3, 1, *one.ids])[2:]
            assert one.ids
            assert one.score == pytest.approx(own[range(len(own)), [*one.ids, END]].mean().item(), abs=1e-4)


def test_batches_hold_every_index_once_within_their_limits():
    assert list(batches_by_length([5, 50, 7, 6, 5, 20], most_tokens=40, most_rows=2)) == [
        [1],
        [5, 2],
        [3, 0],
        [4],
    ]


@pytest.mark.parametrize(
    "options", [{"beam": 0}, {"beam": 101}, {"n_best": 0}, {"beam": 2, "n_best": 3}, {"length_penalty": -1}]
)
def test_impossible_searches_are_refused(options):
    with pytest.raises(DragomanError):
        Search.checked(**options)


@pytest.mark.parametrize(
    ("width", "own", "asked", "beam"),
    [
        (16, None, {}, 4),
        (512, None, {}, 2),
        (16, 2, {}, 2),
        (16, 2, {"beam": 5}, 5),
        (16, 2, {"n_best": 3}, 3),
    ],
)
def test_the_beam_is_the_one_asked_for_or_the_models_own(width, own, asked, beam):
    model = tiny_model()
    config = model.config.model_copy(update={"beam": own, "network": tiny_config("transformer", width=width)})
    assert Search.checked(**asked, model=replace(model, config=config)).beam == beam
