"""The search, against plain passes of a network with four tokens."""

from collections import Counter
from dataclasses import replace
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from dragoman.engines.engine import batches_by_length
from dragoman.engines.request import SLACK, Request, Requirement, Search
from dragoman.engines.search import Beam, advance
from dragoman.engines.torch_decoder import TorchDecoder
from dragoman.errors import DragomanError
from dragoman.networks.network import pad
from tests.tiny import random_network, tiny_config, tiny_model

END, START, SIZE = 0, 1, 4
SOURCES = [[2, 3, 3, 1, END], [3, END], [1, 2, END]]
EVERY = [list(ids) for length in (1, 2, 3) for ids in product(range(1, SIZE), repeat=length)]


class Four(list):
    end = END


MODEL = SimpleNamespace(name="four", source=Four(range(SIZE)), target=Four(range(SIZE)))


@pytest.fixture(params=["transformer", "bahdanau", "seq2seq"])
def network(request):
    with torch.no_grad():
        yield random_network(tiny_config(request.param), SIZE)


def searched(network, requests, search, room=None):
    beams = [Beam(replace(one, limit=one.limit or 6), search, MODEL) for one in requests]
    decoder = TorchDecoder(network, START, None, room)
    advance(decoder, [], beams)
    while going := [beam for beam in beams if beam.paths]:
        advance(decoder, going)
    return [beam.best() for beam in beams]


def ids_in(found):
    return [[one.ids for one in best] for best in found]


def log_probabilities(network, source, ids):
    features, _, _ = network.decode(torch.tensor([[START, *ids]]), *network.encode(*pad([source])))
    return network.logits(features[0]).log_softmax(-1)


def forced(network, source, ids):
    return log_probabilities(network, source, ids)[range(len(ids) + 1), [*ids, END]].numpy()


def holds(ids, phrase):
    return "".join(map(str, phrase)) in "".join(map(str, ids))


@pytest.mark.parametrize("penalty", [0.0, 1.0])
def test_a_wide_beam_equals_brute_force(network, penalty):
    every = sorted(EVERY, key=lambda ids: -forced(network, SOURCES[0], ids).sum() / (len(ids) + 1) ** penalty)
    assert ids_in(searched(network, [Request(SOURCES[0], limit=3)], Search(64, 10, penalty))) == [every[:10]]


@pytest.mark.parametrize(
    ("steering", "is_allowed"),
    [
        ({"barred": [[2]]}, lambda ids: 2 not in ids),
        ({"barred": [[1, 1], [3, 2, 1]]}, lambda ids: not holds(ids, [1, 1]) and ids != [3, 2, 1]),
        ({"required": [Requirement([[3, 1]])]}, lambda ids: holds(ids, [3, 1])),
        ({"required": [Requirement([[3, 1], [2]])]}, lambda ids: holds(ids, [3, 1]) or 2 in ids),
        ({"required": [Requirement([[2]])] * 2}, lambda ids: ids.count(2) >= 2),
        (
            {"required": [Requirement([[1]]), Requirement([[3]])], "barred": [[1, 3]]},
            lambda ids: {1, 3} <= {*ids} and not holds(ids, [1, 3]),
        ),
    ],
)
def test_a_steered_wide_beam_equals_brute_force_among_what_is_allowed(network, steering, is_allowed):
    every = sorted(filter(is_allowed, EVERY), key=lambda ids: -forced(network, SOURCES[0], ids).mean())
    assert ids_in(searched(network, [Request(SOURCES[0], limit=3, **steering)], Search(64, 5))) == [every[:5]]


@pytest.mark.parametrize("beam", [1, 2])
def test_even_the_narrowest_beam_writes_all_that_is_required(network, beam):
    requests = [
        Request(source, required=[Requirement([[3, 1, 3]]), Requirement([[2, 2]])], limit=9)
        for source in SOURCES
    ]
    for [best] in searched(network, requests, Search(beam)):
        assert holds(best.ids, [3, 1, 3]) and holds(best.ids, [2, 2])


@pytest.mark.parametrize("start", [0, 2, 7])
def test_a_phrase_comes_near_its_place_however_unlikely_it_is_there(network, start):
    phrase = [3, 1, 3, 2]
    requests = [
        Request(one, required=[Requirement([phrase], range(start, start + 1))], limit=20) for one in SOURCES
    ]
    for [best] in searched(network, requests, Search(2)):
        assert holds(best.ids[max(0, start - SLACK) : start + SLACK + len(phrase)], phrase)


def test_a_bonus_and_a_hook_change_the_scores_and_not_the_models_probabilities(network):
    seen = {}

    def hook(ids, state):
        seen[ids] = network.logits(torch.from_numpy(state)).log_softmax(-1).numpy()
        return {3: 0.4}

    def with_bonus(ids):
        return forced(network, SOURCES[0], ids).sum() + 2.5 * ids.count(3)

    def mixed(ids):
        own = forced(network, SOURCES[0], ids)  # At the limit, the end is not steered.
        return np.log(0.6 * np.exp(own) + 0.4 * np.equal([*ids, END], 3))[:3].sum() + own[3:].sum()

    for steering, score in (({"bonus": {3: 2.5}}, with_bonus), ({"hook": hook}, mixed)):
        every = sorted(EVERY, key=score, reverse=True)
        [found] = searched(network, [Request(SOURCES[0], limit=3, **steering)], Search(64, 5, 0))
        assert [one.ids for one in found] == every[:5]
        np.testing.assert_allclose(
            found[0].log_probabilities, forced(network, SOURCES[0], every[0]), atol=1e-4
        )
    for ids, log_p in seen.items():
        np.testing.assert_allclose(log_p, log_probabilities(network, SOURCES[0], ids)[-1].numpy(), atol=1e-4)


def test_a_hook_leads_its_path_to_the_end_though_its_rivals_end_sooner(network):
    wanted = [3, 1, 2, 2, 1, 3, 3, 1, 2, 1]

    def hook(ids, _):
        return (
            {[*wanted, END][len(ids)]: 0.9, END if len(ids) < len(wanted) else 1: 0.05}
            if [*ids] == wanted[: len(ids)]
            else {}
        )

    [[best]] = searched(network, [Request(SOURCES[0], hook=hook, limit=12)], Search(2))
    assert best.ids == wanted


def test_a_request_that_bars_every_way_gets_nothing_and_harms_no_other(network):
    requests = [Request(SOURCES[0], barred=[[1], [2], [3]]), Request(SOURCES[1])]
    assert ids_in(searched(network, requests, Search(2))) == [
        [],
        *ids_in(searched(network, requests[1:], Search(2))),
    ]


@pytest.mark.parametrize("context", [[], [2], [3, 1]])
@pytest.mark.parametrize("prefixes", [[[], [], []], [[3, 1, 2], [], [2]], [[3, 1, 2], [1, 1], [2, 3]]])
def test_the_score_is_that_of_the_chosen_tokens_alone(network, context, prefixes):
    requests = [Request(source, context, prefix) for source, prefix in zip(SOURCES, prefixes, strict=True)]
    for request, best in zip(requests, searched(network, requests, Search(3, 3)), strict=True):
        assert len({tuple(one.ids) for one in best}) == 3
        for one in best:
            assert one.ids and one.ids[: len(request.prefix)] == request.prefix
            own = forced(network, request.source, [*context, *one.ids])[len(context) :]
            np.testing.assert_allclose(one.log_probabilities, own, atol=1e-4)
            assert one.score == pytest.approx(own[len(request.prefix) :].mean(), abs=1e-4)


def test_batched_equals_alone(network):
    requests = [
        Request(SOURCES[0], prefix=[1, 2]),
        Request(SOURCES[1], required=[Requirement([[3]])]),
        Request(SOURCES[2]),
    ]
    alone = [searched(network, [one], Search(3, 2))[0] for one in requests]
    assert ids_in(searched(network, requests, Search(3, 2))) == ids_in(alone)


def test_the_cache_that_a_gpu_gets_changes_no_result(network, monkeypatch):
    requests = [
        Request(one, [2], prefix, limit=2) for one, prefix in zip(SOURCES, [[3, 1, 2], [1], [2]], strict=True)
    ]
    plain = searched(network, requests, Search(3, 3))
    monkeypatch.setattr("dragoman.networks.transformer.GAINS_NOTHING_ON", ())
    found = searched(network, requests, Search(3, 3), room=(9, 7))
    assert ids_in(found) == ids_in(plain)
    assert not all(one.complete for best in found for one in best)  # Some fill the cache to its end.


def test_a_beam_of_one_is_greedy(network):
    ids = [1 + log_probabilities(network, SOURCES[0], [])[0, 1:].argmax().item()]
    while len(ids) < 6 and (token := log_probabilities(network, SOURCES[0], ids)[-1].argmax().item()) != END:
        ids.append(token)
    [[found]] = searched(network, [Request(SOURCES[0])], Search(1))
    assert (found.ids, found.complete) == (ids, len(ids) < 6)


@torch.no_grad()
def test_tokens_are_drawn_as_the_tempered_softmax_says_and_again_by_the_same_seed():
    network = random_network(tiny_config("bahdanau"), SIZE)

    def drawn():
        request = Request(SOURCES[0], limit=1)
        beams = [Beam(request, Search(1, temperature=2, seed=seed), MODEL) for seed in range(3000)]
        advance(TorchDecoder(network, START, None), [], beams)
        return [beam.paths[0].ids[0] for beam in beams]

    counts, expected = (
        Counter(first := drawn()),
        (log_probabilities(network, SOURCES[0], [])[0, 1:] / 2).softmax(0),
    )
    assert [counts[token] / 3000 for token in range(1, SIZE)] == pytest.approx(expected.tolist(), abs=0.03)
    assert drawn() == first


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
