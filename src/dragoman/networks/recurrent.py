"""The recurrent encoder-decoder, with Bahdanau's attention or with one fixed vector.

    h_j = [forward_j ; backward_j]             an annotation for each source token
    s_0 = tanh(W [forward_last ; backward_first])
    c_i = Σ_j α_ij h_j                         bahdanau, with α from s_(i-1)
        = [forward_last ; backward_first]      seq2seq, the same at every step
    s_i = cell(s_(i-1), y_(i-1), c_i)
    p(y_i) = softmax(E readout(s_i, y_(i-1), c_i) + b)

Shapes are as in network.py.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from dragoman.networks.attention import (
    AdditiveAttention,
    KeysValues,
    MultiHeadAttention,
    causal_bias,
    padding_bias,
)
from dragoman.networks.cells import CELLS, CellState, GRUCell, scan
from dragoman.networks.config import RecurrentConfig
from dragoman.networks.dropout import Dropout
from dragoman.networks.network import Attention, Network
from dragoman.networks.unrolled import run_attending_gru, run_gru, scan_gru

Steps = tuple[Tensor, Tensor, Tensor, CellState]
"""s, c and α for every target token, and the cell's last state."""


class Memory(NamedTuple):
    summary: Tensor  # [B, 2D]
    h: Tensor  # [B, S, 2D]
    Uh: Tensor | None
    mask: Tensor
    attention: Tensor | None


class State(NamedTuple):
    cell: CellState
    cache: KeysValues | None  # For the decoder's self-attention.


class SelfAttention(nn.Module):
    """x + MultiHead(norm(x)): lets a recurrent state look straight at the others."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.attention = MultiHeadAttention(width, heads, width // heads)
        nn.init.zeros_(self.attention.output.weight)

    def forward(self, x: Tensor, bias: Tensor, cache: KeysValues | None) -> tuple[Tensor, KeysValues, Tensor]:
        y = self.norm(x)
        cache = self.attention.remember(y, cache)
        y, weights = self.attention(y, cache, bias)
        return x + y, cache, weights[:, None]


class Recurrent(Network):
    aligning_step = "output"

    def __init__(self, config: RecurrentConfig, vocabulary_size: int) -> None:
        super().__init__()
        cell, width, state_width = CELLS[config.cell], config.width, config.decoder_width
        self.embedding = nn.Embedding(vocabulary_size, width)
        nn.init.normal_(self.embedding.weight, std=0.5 * width**-0.5)
        self.output_bias = nn.Parameter(torch.zeros(vocabulary_size)) if config.output_bias else None
        self.dropout = Dropout(config.dropout)

        self.forward_cell, self.backward_cell = cell(width, width), cell(width, width)
        self.bridge = nn.Linear(2 * width, state_width)
        self.attention = (
            AdditiveAttention(state_width, 2 * width, width) if config.arch == "bahdanau" else None
        )
        self.decoder_cell = cell(width, state_width)
        self.C = nn.Linear(2 * width, cell.gates * state_width, bias=False)  # The context, into the cell.
        # A norm where the paper has a maxout. A tanh here saturates, and learns much more slowly.
        self.readout = nn.Sequential(nn.Linear(state_width + 3 * width, width), nn.LayerNorm(width))

        sides = ("encoder", "decoder") if config.self_attention == "both" else (config.self_attention,)
        self.encoder_attention = SelfAttention(2 * width, config.heads) if "encoder" in sides else None
        self.decoder_attention = SelfAttention(state_width, config.heads) if "decoder" in sides else None

    def encode(self, source: Tensor, mask: Tensor, attention: bool = False) -> tuple[Memory, State]:
        x = self._embed(source)
        run = scan_gru if self._is_unrolled else scan
        h = torch.cat([run(self.forward_cell, x, mask), run(self.backward_cell, x, mask, backwards=True)], -1)
        weights = None
        if self.encoder_attention:
            h, _, weights = self.encoder_attention(h, padding_bias(mask), None)
        h = self.dropout(h)

        forward, backward = h.chunk(2, -1)
        last = mask.sum(1) - 1
        summary = torch.cat([forward[torch.arange(len(h), device=h.device), last], backward[:, 0]], -1)
        Uh = self.attention.U(h) if self.attention else None
        s_0 = self.decoder_cell.first_state(torch.tanh(self.bridge(summary)))
        return Memory(summary, h, Uh, mask, weights if attention else None), State(s_0, None)

    def decode(
        self, tokens: Tensor, memory: Memory, state: State, attention: bool = False
    ) -> tuple[Tensor, State, Attention]:
        y = self._embed(tokens)
        cell, cache = state
        s, c, alpha, cell = (self._unrolled_steps if self._is_unrolled else self._steps)(y, cell, memory)

        found = {"encoder": memory.attention}
        if self.attention and attention:
            found["cross"] = alpha[:, None, None]
        if self.decoder_attention:
            past = cache.keys.size(2) if cache else 0
            s, cache, found["decoder"] = self.decoder_attention(
                s, causal_bias(past, s.size(1), s.device), cache
            )
        features = self.dropout(self.readout(torch.cat([s, y, c], -1)))
        return features, State(cell, cache), {k: w for k, w in found.items() if attention and w is not None}

    def output_layer(self) -> tuple[Tensor, Tensor | None]:
        return self.embedding.weight, self.output_bias

    def _steps(self, y: Tensor, cell: CellState, memory: Memory) -> Steps:
        states, contexts, alphas = [], [], []
        for Wy in self.decoder_cell.W(y).unbind(1):
            c, alpha = self._context(cell[0], memory)
            cell = self.decoder_cell(Wy + self.C(c), cell)
            states.append(cell[0])
            contexts.append(c)
            alphas.append(alpha)
        return torch.stack(states, 1), torch.stack(contexts, 1), torch.stack(alphas, 1), cell

    def _context(self, s: Tensor, memory: Memory) -> tuple[Tensor, Tensor]:
        """The one place where the two families differ."""
        if self.attention:
            return self.attention(s, memory.h, memory.Uh, memory.mask)
        return memory.summary.repeat_interleave(len(s) // len(memory.summary), 0), s.new_empty(0)

    def _embed(self, ids: Tensor) -> Tensor:
        return self.dropout(self.embedding(ids) * self.embedding.embedding_dim**0.5)

    @property
    def _is_unrolled(self) -> bool:
        return self.training and isinstance(self.decoder_cell, GRUCell)

    def _unrolled_steps(self, y: Tensor, cell: CellState, memory: Memory) -> Steps:
        """`_steps`, but faster to train."""
        gru, Wy = self.decoder_cell, self.decoder_cell.W(y.transpose(0, 1))
        if self.attention and memory.Uh is not None:
            source = memory.h, memory.Uh, memory.mask
            s, c, alpha = run_attending_gru(gru, self.attention, self.C.weight, Wy, cell[0], *source)
        else:
            s = run_gru(gru, Wy + self.C(memory.summary), cell[0])
            c, alpha = memory.summary.expand(len(s), -1, -1), s[:, :, :0]
        return s.transpose(0, 1), c.transpose(0, 1), alpha.transpose(0, 1), (s[-1],)
