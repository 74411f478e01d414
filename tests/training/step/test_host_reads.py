"""On a GPU, each number that the host reads makes it wait for all the work that is queued."""

import numpy as np
import pytest
import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode

from dragoman.alignment.cooccurrence import Lexicon, Padded, padded
from dragoman.training.recipe.presets import ARCHITECTURES
from dragoman.training.step.learner import Learner

WAITING = ("_local_scalar_dense", "nonzero", "masked_select", "unique", "bincount", "equal")


class Kernels(TorchDispatchMode):
    def __init__(self, reads):
        super().__init__()
        self.reads = reads

    def __torch_dispatch__(self, kernel, types, arguments=(), options=None):
        name = kernel.__name__.partition(".")[0]
        by_mask = name in ("index", "index_put_") and any(
            index is not None and index.dtype == torch.bool for index in arguments[1]
        )
        if by_mask or name in WAITING:
            self.reads.append(name)
        return kernel(*arguments, **options or {})


class Copies(TorchFunctionMode):
    def __init__(self, reads):
        super().__init__()
        self.reads = reads

    def __torch_function__(self, function, types, arguments=(), options=None):
        if getattr(function, "__name__", "") in ("tolist", "numpy", "cpu", "__array__"):
            self.reads.append(function.__name__)
        return function(*arguments, **options or {})


def test_the_counters_see_each_kind_of_read():
    reads, x = [], torch.ones(3)
    with Kernels(reads), Copies(reads):
        x.sum().item(), x[x > 0], x.tolist()
    assert reads == ["_local_scalar_dense", "index", "tolist"]


@pytest.mark.parametrize("arch", ARCHITECTURES)
def test_a_training_step_reads_nothing_from_the_device(cli, command, tmp_path, monkeypatch, arch):
    counts, step = [], Learner.step

    def watched(*arguments):
        counts.append(reads := [])
        with Kernels(reads), Copies(reads):
            return step(*arguments)

    monkeypatch.setattr(Learner, "step", watched)
    cli(*command(tmp_path / "m", "--steps", 2, "--set", "network.dropout=0.1", arch=arch))
    assert counts == [[], []]


def test_word_links_are_the_same_on_the_device():
    random = np.random.default_rng(0)
    pairs = padded([[random.integers(20, size=random.integers(1, 9)) for _ in "st"] for _ in range(50)])
    lexicon = Lexicon([pairs], 20)
    found = lexicon.moved(torch, torch.from_numpy).links(Padded._make(map(torch.from_numpy, pairs)))
    np.testing.assert_allclose(found, lexicon.links(pairs), atol=1e-5)
