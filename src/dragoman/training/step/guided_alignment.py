"""Teaching attention to align words (after Garg et al. 2019).

Left alone, a small Transformer's heads look at the source of the next token, and loosely. One head is
therefore also asked, at the step that takes a target token in, to look at the source tokens that
co-occurrence links it to. No gold links are used.

A head of the last layer is asked the same at the step that writes the token. That spares a network the long
wait before its attention finds anything by itself, and with little text it makes the translations better.
A Bahdanau network has only this head.
"""

from functools import partial

import numpy as np
import torch
from torch import Tensor

from dragoman.alignment.cooccurrence import Lexicon, Padded
from dragoman.training.data.batches import Batches
from dragoman.training.data.store import SOURCE, TARGET
from dragoman.training.data.transfer import sent

GUIDED_HEAD = 0


class Guide:
    def __init__(self, batches: Batches, tokens: int, device: torch.device) -> None:
        """Learns its lexicon from a sample of about `tokens` target tokens."""
        units = max(len(batches.model.source), len(batches.model.target))
        lexicon = Lexicon([_pairs(batches, group) for group in batches.sample(tokens)], units)
        self._sent = partial(sent, device=device)
        self._lexicon = lexicon.moved(torch, self._sent)

    def links(self, batches: Batches, rows: np.ndarray) -> Tensor:
        """The probability of each link between the sentences' own tokens, [B, T, S]."""
        pairs = Padded._make(map(self._sent, _pairs(batches, rows)))
        own = pairs.target_mask[:, 1:, None] & pairs.source_mask[:, None, 1:]  # All but the end tokens.
        return self._lexicon.links(pairs)[:, :-1, :-1] * own


def _pairs(batches: Batches, rows: np.ndarray) -> Padded:
    store, model = batches.store, batches.model
    return Padded(
        *store.padded(rows, SOURCE, model.source.end), *store.padded(rows, TARGET, model.target.end)
    )


def alignment_loss(cross_attention: Tensor, links: Tensor, lead_lengths: Tensor, step: str) -> Tensor:
    """-Σ links · log α for each guided head, from [B, L, H, T + 1, lead + S + 1].

    `step` is the one at which the aligning head is read.
    """
    _, layers, heads, _, positions = cross_attention.shape
    aligning = cross_attention[:, (layers - 1) // 2, GUIDED_HEAD]
    alphas = [aligning[:, 1:] if step == "input" else aligning[:, :-1]]
    if layers * heads > 1:
        alphas.append(cross_attention[:, -1, -1, :-1])
    # Each source starts after its own lead. Past its end the links are zero, so any column serves.
    columns = lead_lengths[:, None, None] + torch.arange(links.size(2), device=links.device)
    columns = columns.clamp(max=positions - 1).expand_as(links)
    return -(links * (torch.stack([alpha.gather(2, columns) for alpha in alphas]).float() + 1e-6).log()).sum()
