"""Muon (Jordan et al. 2024): momentum, with each matrix's update made nearly orthogonal.

Every direction of the update then gets a like step, where plain momentum is led by a few.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import cast

import torch
from torch import Tensor

from dragoman.training.recipe.settings import TrainingSettings

_MOMENTUM = 0.95  # The mean of the last twenty gradients or so.
_ITERATIONS = 4  # The paper takes five. The tighter bound below saves one.
_LEAST_BLOCK_ROWS = 16  # Smaller blocks make products too small to run fast.
_A, _B, _C = 3.4445, -4.7750, 2.0315  # a σ + b σ³ + c σ⁵ lifts a small singular value σ fast toward 1.


def orthogonalised(matrices: Tensor) -> Tensor:
    """For each matrix U Σ Vᵀ of a stack, roughly U Vᵀ, by Newton-Schulz iteration."""
    tall = matrices.size(-2) > matrices.size(-1)  # The smaller of the two Gram matrices serves.
    x = matrices / (matrices.norm(dim=(-2, -1), keepdim=True) + 1e-12)
    for iteration in range(_ITERATIONS):
        gram = x.mT @ x if tall else x @ x.mT
        if iteration == 0:  # The Gram matrix bounds the largest σ more tightly, which saves iterations.
            bound = gram.norm(dim=(-2, -1), keepdim=True) + 1e-12
            x, gram = x / bound.sqrt(), gram / bound
        factor = torch.baddbmm(gram, gram, gram, beta=_B, alpha=_C)
        factor.diagonal(dim1=-2, dim2=-1).add_(_A)
        x = x @ factor if tall else factor @ x
    return x


def block_rows(rows: int, most: int) -> int:
    """Orthogonalising blocks of a few rows costs a fraction of doing it whole, and serves nearly as well."""
    return max((size for size in range(_LEAST_BLOCK_ROWS, most + 1) if rows % size == 0), default=rows)


class Muon:
    """Unlike PyTorch's own, this works in fp32 where bf16 is slow, and on all blocks of a shape at once."""

    def __init__(self, matrices: Sequence[Tensor], settings: TrainingSettings, dtype: torch.dtype) -> None:
        self._decay, self._dtype = settings.weight_decay, dtype
        self._groups: dict[tuple[int, int], list[Tensor]] = defaultdict(list)
        for matrix in matrices:
            self._groups[block_rows(len(matrix), settings.block_rows), matrix.size(1)].append(matrix)
        self._momenta = {shape: torch.cat(group).detach().zero_() for shape, group in self._groups.items()}

    def memory(self) -> dict[str, dict[Tensor, Tensor]]:
        """Each matrix's own rows of its group's momentum."""
        own = {
            matrix: rows
            for shape, group in self._groups.items()
            for matrix, rows in zip(group, self._momenta[shape].split(list(map(len, group))), strict=True)
        }
        return {"momentum": own}

    @torch.no_grad()
    def step(self, rate: float, divisor: Tensor, taken: Tensor) -> None:
        """The gradients are divided by `divisor`. `taken` is 1, or 0 for a step that must change nothing."""
        for shape, group in self._groups.items():
            gradient = (
                torch.cat([cast(Tensor, matrix.grad) for matrix in group]).div_(divisor).nan_to_num_(0, 0, 0)
            )
            momentum = self._momenta[shape].lerp_(gradient, (1 - _MOMENTUM) * taken)
            blocks = gradient.lerp_(momentum, _MOMENTUM).view(-1, *shape)  # Nesterov's look ahead.
            updates = gradient.copy_(orthogonalised(blocks.to(self._dtype)).flatten(0, 1))
            scale = 0.2 * max(shape) ** 0.5  # As large as AdamW's updates, so that one rate serves both.
            torch._foreach_mul_(group, 1 - rate * self._decay * taken)
            torch._foreach_sub_(group, updates.mul_(rate * scale * taken).split(list(map(len, group))))
