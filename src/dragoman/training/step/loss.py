"""What training minimises: the cross-entropy of each next target token."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from dragoman.networks.network import Network
from dragoman.training.data.batches import Batch
from dragoman.training.recipe.settings import TrainingSettings
from dragoman.training.step.guided_alignment import alignment_loss
from dragoman.training.step.hardware import computing_in
from dragoman.training.step.new_pieces import NewPieces
from dragoman.training.step.sampled_softmax import SampledTokens

_CHUNK_LOGITS = 1 << 21  # 8 MB in fp32, which stays in the cache of most processors.


class Objective(nn.Module):
    def __init__(
        self, network: Network, settings: TrainingSettings, dtype: torch.dtype, new: NewPieces | None = None
    ) -> None:
        super().__init__()
        self.network, self.settings, self.dtype, self.new = network, settings, dtype, new

    def forward(
        self, batch: Batch, links: Tensor | None = None, candidates: SampledTokens | None = None
    ) -> tuple[Tensor, Tensor]:
        """Sums over the batch's real tokens: the whole loss to minimise, and the plain one to report."""
        with computing_in(self.dtype, batch.source.device):
            memory, state = self.network.encode(batch.source, batch.source_mask)
            features, _, attention = self.network.decode(batch.inputs, memory, state, links is not None)
        features = features.flatten(0, 1).index_select(0, batch.counted).to(self.dtype)
        labels = batch.labels.flatten()[batch.counted]
        weight, bias = self.network.output_layer()
        if candidates:
            (weight, bias), labels = candidates.output_layer(weight, bias), candidates.places_of(labels)
        last_rows = self.new.output_rows if self.new else None
        loss, plain = FusedCrossEntropy.apply(
            features, weight, bias, labels, self.settings.label_smoothing, last_rows
        )
        if links is not None:
            cross = attention["cross"][..., batch.forced_length :, :]
            guided = alignment_loss(cross, links, batch.lead_lengths, self.network.aligning_step)
            loss = loss + self.settings.alignment_weight * guided
        return loss, plain


class FusedCrossEntropy(torch.autograd.Function):
    """cross_entropy(features Wᵀ + b, labels), a few rows at a time.

    The logits of a whole batch are the largest tensor in training. Here each chunk of them is turned
    into its own gradient, softmax - smoothed one-hot, while it is still in the processor's cache.
    If W is frozen but for its `last_rows`, only their gradient is computed.
    """

    @staticmethod
    def forward(
        ctx: Any,
        features: Tensor,
        weight: Tensor,
        bias: Tensor | None,
        labels: Tensor,
        smoothing: float,
        last_rows: Tensor | None,
    ) -> tuple[Tensor, Tensor]:
        W, b = weight.to(features.dtype), None if bias is None else bias.to(features.dtype)
        inputs = features, weight, bias, None, None, last_rows
        d_features, d_weight, d_bias, _, _, d_last_rows = ctx.gradients = [
            torch.zeros_like(tensor) if tensor is not None and needed else None
            for tensor, needed in zip(inputs, ctx.needs_input_grad, strict=True)
        ]
        plain, uniform = weight.new_zeros(()), weight.new_zeros(())
        rows = max(128, _CHUNK_LOGITS // len(W)) if features.is_cpu else 4096
        for start in range(0, len(features), rows):
            x, y = features[start : start + rows], labels[start : start + rows, None]
            logits = F.linear(x, W, b).to(weight.dtype)
            logits -= logits.amax(1, keepdim=True)
            own, mean = logits.gather(1, y).sum(), logits.sum() / len(W)
            totals = logits.exp_().sum(1, keepdim=True)  # One exp serves both the loss and its gradient.
            log_totals = totals.log().sum()
            plain += log_totals - own
            uniform += log_totals - mean
            if d_features is None:
                continue
            d_logits = logits.mul_(1 / totals).sub_(smoothing / len(W))
            d_logits = d_logits.scatter_add_(1, y, d_logits.new_full(y.shape, smoothing - 1)).to(x.dtype)
            d_features[start : start + rows] = d_logits @ W
            if d_weight is not None:
                d_weight += d_logits.T @ x
            if d_bias is not None:
                d_bias += d_logits.sum(0)
            if d_last_rows is not None:
                d_last_rows += d_logits[:, -len(d_last_rows) :].T @ x
        ctx.mark_non_differentiable(plain)
        return (1 - smoothing) * plain + smoothing * uniform, plain

    @staticmethod
    def backward(ctx: Any, *upstream: Tensor) -> tuple[Tensor | None, ...]:
        return tuple(None if part is None else part.mul_(upstream[0]) for part in ctx.gradients)
