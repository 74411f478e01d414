"""Muon (Jordan et al. 2024): momentum, with each matrix's update made nearly orthogonal.

Every direction of the update then gets a like step, where plain momentum is led by a few.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

_MOMENTUM = 0.95
_ITERATIONS = 4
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


class Muon(torch.optim.Optimizer):
    """Unlike PyTorch's own, this works in fp32 where bf16 is slow, and on all matrices of a shape at once."""

    def __init__(
        self, matrices: Iterable[Tensor], lr: float, weight_decay: float, dtype: torch.dtype
    ) -> None:
        by_shape = defaultdict(list)
        for matrix in matrices:
            by_shape[matrix.shape].append(matrix)
        super().__init__(
            [{"params": group} for group in by_shape.values()], {"lr": lr, "weight_decay": weight_decay}
        )
        self.dtype = dtype

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            directions = torch.stack([self._direction(matrix) for matrix in group["params"]])
            # At this scale an update is as large as AdamW's, so one learning rate serves both.
            scale = 0.2 * max(directions.shape[1:]) ** 0.5
            for matrix, update in zip(
                group["params"], orthogonalised(directions.to(self.dtype)), strict=True
            ):
                matrix.mul_(1 - group["lr"] * group["weight_decay"]).sub_(update, alpha=group["lr"] * scale)

    def _direction(self, matrix: Tensor) -> Tensor:
        """Nesterov momentum."""
        assert matrix.grad is not None
        state = self.state[matrix]
        if not state:
            state["momentum"] = torch.zeros_like(matrix)
        return matrix.grad.lerp(state["momentum"].lerp_(matrix.grad, 1 - _MOMENTUM), _MOMENTUM)
