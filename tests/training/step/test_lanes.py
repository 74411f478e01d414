import threading

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file

from dragoman.networks.build import build_network
from dragoman.training.recipe.budget import Budget
from dragoman.training.recipe.choosing import RecipeChooser
from dragoman.training.recipe.settings import Overrides
from dragoman.training.step import learner
from dragoman.training.step.lanes import Lanes, lane_count


def network(arch, preset):
    shape = RecipeChooser(arch, preset, Budget.of("1m", None, None), Overrides()).network(preset)
    with torch.device("meta"):
        return build_network(shape, 8000, 8000)


def test_lanes_are_for_a_small_transformer_with_a_large_batch():
    small = network("transformer", "small")
    assert [lane_count(small, tokens, 2) for tokens in (500, 5000)] == [1, 2]
    assert lane_count(small, 5000, 16) == 4  # Each then has four threads.
    assert lane_count(network("transformer", "base"), 5000, 2) == 1
    assert lane_count(network("bahdanau", "small"), 5000, 2) == 1


def test_lanes_work_side_by_side_keep_the_order_and_give_the_threads_back():
    lanes, both, threads = Lanes(2), threading.Barrier(2, timeout=30), torch.get_num_threads()

    def work(part):
        both.wait()
        return part

    with lanes.opened():
        assert list(lanes.map(work, range(4))) == [0, 1, 2, 3]
    assert torch.get_num_threads() == threads


@pytest.fixture
def weights(cli, command, tmp_path, monkeypatch):
    def trained(name, lanes, dropout):
        monkeypatch.setattr(learner, "lane_count", lambda *_: lanes)
        settings = "--set", "training.precision=fp32", "--set", f"network.dropout={dropout}"
        cli(*command(tmp_path / name, "--steps", 5, *settings))
        return load_file(tmp_path / name / "weights.safetensors")

    return trained


def test_lanes_change_nothing_but_rounding(weights):
    plain, in_lanes = weights("plain", 1, 0), weights("lanes", 3, 0)
    for name in plain:
        np.testing.assert_allclose(in_lanes[name], plain[name], atol=2e-4)


def test_lanes_give_the_same_weights_each_time_even_with_dropout(weights):
    first, second = weights("first", 3, 0.2), weights("second", 3, 0.2)
    assert all(np.array_equal(first[name], second[name]) for name in first)
