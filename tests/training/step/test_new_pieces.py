from copy import deepcopy

import pytest
import torch

from dragoman.networks.network import pad
from dragoman.training.data.batches import Batch
from dragoman.training.recipe.settings import TrainingSettings
from dragoman.training.step.lanes import Lanes
from dragoman.training.step.loss import Objective
from dragoman.training.step.new_pieces import NewPieces
from dragoman.training.step.optimizer import Optimizer
from tests.tiny import random_network, tiny_config

KNOWN, SIZE = 9, 12
SETTINGS = TrainingSettings(optimizer="relative_adamw")


def batch_of(source, target):
    ids, mask = pad([target])
    return Batch(*pad([source]), torch.zeros(1), ids[:, :-1], ids[:, 1:], mask[:, 1:], torch.arange(3), 0)


@pytest.mark.parametrize(
    "shape", [{}, {"share_embeddings": False, "tie_output": False}, {"arch": "bahdanau"}]
)
@pytest.mark.parametrize("source", [[3, 4, 2], [3, 10, 2]])
def test_new_rows_get_the_gradient_that_they_would_in_the_whole_table(shape, source):
    whole = random_network(tiny_config(**shape), SIZE).eval()
    part, batch = deepcopy(whole), batch_of(source, [1, 11, 5, 2])
    new = NewPieces(part, (KNOWN, KNOWN))
    for objective in (
        Objective(whole, SETTINGS, torch.float32),
        Objective(part, SETTINGS, torch.float32, new),
    ):
        objective(batch)[0].backward()
    assert new.tables
    for name, table in new.tables.items():
        torch.testing.assert_close(table.rows.grad, whole.get_submodule(name).weight.grad[KNOWN:])


def test_a_step_leaves_the_old_rows_as_they_were():
    network = random_network(tiny_config(), SIZE)
    before = deepcopy(network.state_dict())
    new = NewPieces(network, (KNOWN, KNOWN))
    optimizer = Optimizer(network, SETTINGS, torch.float32, Lanes(), new)
    Objective(network, SETTINGS, torch.float32, new)(batch_of([3, 4, 2], [1, 11, 5, 2]))[0].backward()
    optimizer.step(1)
    after = network.state_dict()
    moved = (before["target_embedding.weight"] != after["target_embedding.weight"]).any(1)
    assert moved.tolist() == [row >= KNOWN for row in range(SIZE)]
