"""Translating by drawing each token at random, from among the likeliest few.

A search would give the same plain words every time. Drawn translations vary as people's do, so a
network learns more from them (Edunov et al. 2018).
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from dragoman.engines.engine import Ids
from dragoman.models.frame import Frame
from dragoman.networks.network import Network, pad, select_rows

_LIKELIEST = 8  # The long tail of a small network is mostly nonsense.
_SLACK_TOKENS = 6
_STRAGGLERS = 0.03  # The last few sentences of a batch are mostly loops, and would take as long as the rest.
_FINISHED_SHARE = 0.15  # Dropping rows copies every cache, so it waits until so many have finished.


@torch.inference_mode()
def sample(
    network: Network, sentences: Sequence[Ids], frame: Frame, temperature: float, random: torch.Generator
) -> list[Ids | None]:
    """A translation of each sentence, or None for one that ran on far past the others."""
    device = random.device
    memory, state = network.encode(*pad([frame.source(ids) for ids in sentences], device))
    tokens = torch.tensor(frame.decoder_inputs([]), device=device).expand(len(sentences), -1)
    written = torch.full((len(sentences), 2 * max(map(len, sentences)) + _SLACK_TOKENS), -1)
    state = network.with_room(memory, state, len(sentences), tokens.size(1) + written.size(1))
    rows, is_done = torch.arange(len(sentences)), torch.zeros(len(sentences), dtype=torch.bool)
    for place in range(written.size(1)):
        features, state, _ = network.decode(tokens, memory, state)
        tokens = _drawn(network.logits(features[:, -1]), temperature, random)
        written[rows, place] = tokens[:, 0].cpu()
        is_done |= written[rows, place] == frame.end
        if len(rows) - is_done.sum() <= _STRAGGLERS * len(sentences):
            break
        if is_done.sum() > _FINISHED_SHARE * len(rows):
            going = (~is_done).nonzero()[:, 0]
            rows, is_done = rows[going], is_done[going]
            tokens, memory, state = select_rows((tokens, memory, state), going.to(device))
    return [ids[: ids.index(frame.end)] if frame.end in ids else None for ids in written.tolist()]


def _drawn(logits: Tensor, temperature: float, random: torch.Generator) -> Tensor:
    """Adding Gumbel noise and taking the greatest is a draw from softmax(logits / temperature)."""
    best, ids = logits.topk(min(_LIKELIEST, logits.size(1)), sorted=False)
    gumbel = -torch.empty_like(best, dtype=torch.float32).exponential_(generator=random).log()
    return ids.gather(1, (best + temperature * gumbel).argmax(1, keepdim=True))
