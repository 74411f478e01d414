"""The hand-written backward pass against autograd on the plain equations."""

import pytest
import torch

from dragoman.networks.network import pad
from tests.tiny import random_network, tiny_config


@pytest.mark.parametrize("arch", ["bahdanau", "seq2seq"])
@pytest.mark.parametrize("self_attention", ["none", "both"])
def test_training_gives_the_plain_outputs_and_gradients(arch, self_attention):
    network = random_network(tiny_config(arch, dropout=0, self_attention=self_attention), 50).double()
    source, target = pad([[5, 6, 7, 8, 9], [3, 4], [7]]), pad([[1, 9, 8, 7], [1, 2], [1, 5, 5]])[0]

    def outputs_and_gradients(is_training):
        memory, state = network.train(is_training).encode(*source)
        features, state, attention = network.decode(target, memory, state, attention=True)
        outputs = [features, state.cell[0], *attention.values()]
        random = torch.Generator().manual_seed(0)
        loss = sum((one * torch.randn(one.shape, generator=random)).sum() for one in outputs)
        return outputs, torch.autograd.grad(loss, list(network.parameters()), allow_unused=True)

    assert network.train()._is_unrolled
    torch.testing.assert_close(outputs_and_gradients(True), outputs_and_gradients(False))
