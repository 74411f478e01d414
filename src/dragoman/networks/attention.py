"""The two kinds of attention: additive (Bahdanau et al. 2015) and dot-product (Vaswani et al. 2017).

Shapes are as in network.py, with Q queries and K keys.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F


def padding_bias(mask: Tensor) -> Tensor:
    """Added to scores, this gives padding no weight.  [B, K] -> [B, 1, 1, K]"""
    return torch.where(mask, 0.0, -torch.inf)[:, None, None, :]


def causal_bias(past: int, new: int, device: torch.device) -> Tensor:
    """Added to scores, this hides from each of `new` tokens the ones after it.  [new, past + new]"""
    return torch.full((new, past + new), -torch.inf, device=device).triu(past + 1)


class AdditiveAttention(nn.Module):
    """e_ij = v · tanh(W s_(i-1) + U h_j),  α_i = softmax(e_i),  c_i = Σ_j α_ij h_j"""

    def __init__(self, state_width: int, annotation_width: int, width: int) -> None:
        super().__init__()
        self.W = nn.Linear(state_width, width)
        self.U = nn.Linear(annotation_width, width, bias=False)
        self.v = nn.Linear(width, 1, bias=False)

    def scores(self, s: Tensor, Uh: Tensor) -> Tensor:
        """States [B, Q, ·] against U h [B, S, ·], which is the same at every step.  -> [B, Q, S]"""
        return self.v(torch.tanh(self.W(s)[:, :, None] + Uh[:, None])).squeeze(-1)

    def forward(self, s: Tensor, h: Tensor, Uh: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """The context [R, ·] and the weights [R, S] for the states s [R, ·]."""
        e = self.scores(s.unflatten(0, (len(h), -1)), Uh)
        alpha = e.masked_fill(~mask[:, None], -torch.inf).softmax(-1)
        return (alpha @ h).flatten(0, 1), alpha.flatten(0, 1)


def dot_product_attention(
    q: Tensor, k: Tensor, v: Tensor, bias: Tensor, scale: float
) -> tuple[Tensor, Tensor]:
    """Attention(Q, K, V) = softmax(Q Kᵀ · scale + bias) V, and the weights."""
    weights = (q @ k.mT * scale + bias).softmax(-1)
    return weights @ v, weights


def fused_attention(q: Tensor, k: Tensor, v: Tensor, bias: Tensor, scale: float) -> tuple[Tensor, None]:
    """The same in one kernel, which never holds all the weights. A CPU gains nothing by it."""
    return F.scaled_dot_product_attention(q, k, v, bias.to(q.dtype), scale=scale), None


class KeysValues(NamedTuple):
    keys: Tensor  # [rows, H, K, head width]
    values: Tensor

    def extended(self, new: "KeysValues") -> "KeysValues":
        return KeysValues(torch.cat([self.keys, new.keys], 2), torch.cat([self.values, new.values], 2))


class MultiHeadAttention(nn.Module):
    """MultiHead(Q, K, V) = Concat(head_1, ..., head_H) W_O,  head_h = Attention(Q W_Q, K W_K, V W_V)"""

    def __init__(
        self, width: int, heads: int, head_width: int, bias: bool = False, scaled: bool = True
    ) -> None:
        super().__init__()
        self.heads = heads
        self.scale = head_width**-0.5 if scaled else 1.0
        self.query = nn.Linear(width, heads * head_width, bias)
        self.key = nn.Linear(width, heads * head_width, bias)
        self.value = nn.Linear(width, heads * head_width, bias)
        self.output = nn.Linear(heads * head_width, width, bias)

    def remember(self, x: Tensor, past: KeysValues | None = None) -> KeysValues:
        """The keys and values of x [rows, K, D], after those of `past`: the cache."""
        new = KeysValues(self._split(self.key(x)), self._split(self.value(x)))
        return past.extended(new) if past else new

    def forward(self, x: Tensor, seen: KeysValues, bias: Tensor, shown: bool = True) -> tuple[Tensor, Any]:
        """What x [R, Q, D] reads from `seen` [R, Q, D], and if `shown`, the weights [R, H, Q, K]."""
        attend = dot_product_attention if shown or x.is_cpu else fused_attention
        # Hypotheses that share a sentence ask together, so its keys and values are never copied.
        together = x.reshape(len(seen.keys), -1, x.size(-1))
        heads, weights = attend(self._split(self.query(together)), *seen, bias, self.scale)
        read = self.output(heads.transpose(1, 2).flatten(2))
        if weights is not None:
            weights = weights.unflatten(2, (-1, x.size(1))).transpose(1, 2).flatten(0, 1)
        return read.view(x.shape), weights

    def _split(self, x: Tensor) -> Tensor:
        """[rows, length, H · head width] -> [rows, H, length, head width]"""
        return x.unflatten(-1, (self.heads, -1)).transpose(1, 2).contiguous()
