"""Networks with a part taken out.

Most are no use as translators, so Dragoman has no setting for them. These are patches, which must hold while
the network is built, trained and run.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from unittest.mock import patch

import torch
from torch import nn

from dragoman.networks import transformer
from dragoman.networks.layers import Residual
from dragoman.networks.positions import RelativePositions, make_positions
from dragoman.networks.recurrent import Recurrent
from dragoman.networks.transformer import Transformer


@contextmanager
def no_positions() -> Iterator[None]:
    """The table stays, multiplied by zero, since the optimiser expects a gradient for every weight."""
    with patch.object(
        RelativePositions, "forward", lambda self, x, bias, past: (x, bias + 0 * self.table[0, 0])
    ):
        yield


@contextmanager
def no_residuals() -> Iterator[None]:
    """f(norm(x)) in place of x + f(norm(x)). An f that started at zero, as usual, would pass nothing on."""
    initialise = Transformer._initialise

    def embeddings_only(self, module):
        if isinstance(module, nn.Embedding):
            initialise(self, module)

    with (
        patch.object(Residual, "add", lambda self, x, update: self.dropout(update)),
        patch.object(Transformer, "_initialise", embeddings_only),
    ):
        yield


@contextmanager
def no_mask() -> Iterator[None]:
    """The decoder reads both ways, as the encoder does, and so can tell later tokens from earlier ones."""

    def nothing_hidden(past, new, device):
        return torch.zeros(new, past + new, device=device)

    with (
        patch.object(transformer, "causal_bias", nothing_hidden),
        patch.object(transformer, "make_positions", lambda config, two_sided: make_positions(config, True)),
    ):
        yield


@contextmanager
def narrow_vector(size: int) -> Iterator[None]:
    """Only `size` numbers of the fixed vector get through, half from each direction of the encoder."""
    encode = Recurrent.encode

    def narrowed(self, *arguments, **options):
        memory, state = encode(self, *arguments, **options)
        width = memory.summary.size(1) // 2
        summary = memory.summary * (torch.arange(2 * width) % width < size // 2)
        s_0 = self.decoder_cell.first_state(torch.tanh(self.bridge(summary)))
        return memory._replace(summary=summary), state._replace(cell=s_0)

    with patch.object(Recurrent, "encode", narrowed):
        yield


@dataclass(frozen=True)
class Change:
    patched: Callable[[], AbstractContextManager[None]] = nullcontext
    settings: dict[str, Any] = field(default_factory=dict)


ABLATIONS = {
    "No positions": Change(no_positions),
    "One head": Change(settings={"network.heads": 1}),
    "No scaling": Change(settings={"network.scale_attention": False}),
    "No residuals": Change(no_residuals),
    "No mask": Change(no_mask),
}
NARROW_VECTORS = {size: f"Vector of {size}" for size in (16, 64)}
CHANGES = {None: Change(), **ABLATIONS} | {
    name: Change(partial(narrow_vector, size)) for size, name in NARROW_VECTORS.items()
}
