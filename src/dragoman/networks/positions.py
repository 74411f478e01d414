"""Two ways to tell a Transformer the order of its tokens: in the embeddings, or in the scores."""

import torch
from torch import Tensor, nn

from dragoman.networks.config import TransformerConfig
from dragoman.networks.position_tables import MAX_POSITIONS, relative_buckets, sinusoids


class SinusoidalPositions(nn.Module):
    """Adds to each embedding the waves of its position (Vaswani et al. 2017)."""

    table: Tensor

    def __init__(self, width: int, kind: str = "sinusoidal") -> None:
        super().__init__()
        self.register_buffer("table", torch.tensor(sinusoids(width, kind), device="cpu"), persistent=False)

    def forward(self, x: Tensor, bias: Tensor, past: int) -> tuple[Tensor, Tensor]:
        return x + self.table[past : past + x.size(1)], bias


class RelativePositions(nn.Module):
    """Adds to each score a learnt number for the distance from query to key (T5; Raffel et al. 2020)."""

    buckets: Tensor

    def __init__(self, config: TransformerConfig, two_sided: bool) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.zeros(config.relative_buckets, config.heads))
        self.max_distance, self.two_sided = config.relative_max_distance, two_sided
        buckets = relative_buckets(config.relative_buckets, self.max_distance, two_sided)
        self.register_buffer("buckets", torch.tensor(buckets, device="cpu"), persistent=False)

    def forward(self, x: Tensor, bias: Tensor, past: int) -> tuple[Tensor, Tensor]:
        keys = torch.arange(past + x.size(1), device=x.device)
        return x, bias + self.table[self.bucket_of(keys[past:, None] - keys)].permute(2, 0, 1)

    def bucket_of(self, behind: Tensor) -> Tensor:
        """The row of the table for keys that lie so far behind their queries."""
        return self.buckets[MAX_POSITIONS + behind.clamp(-MAX_POSITIONS, MAX_POSITIONS - 1)]


def make_positions(config: TransformerConfig, two_sided: bool) -> nn.Module:
    if config.positions == "relative":
        return RelativePositions(config, two_sided)
    return SinusoidalPositions(config.width, config.positions)
