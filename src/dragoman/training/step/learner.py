"""A network that learns: one step on a batch, and the loss on text that it has not seen."""

import math
from collections.abc import Callable
from contextlib import nullcontext
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor

from dragoman.networks.dropout import seeded_dropout
from dragoman.networks.network import Network
from dragoman.training.data.batches import Batches
from dragoman.training.recipe.settings import TrainingSettings
from dragoman.training.step.distributed import Ranks
from dragoman.training.step.guided_alignment import Guide
from dragoman.training.step.hardware import compute_type
from dragoman.training.step.lanes import Lanes, lane_count
from dragoman.training.step.loss import Objective
from dragoman.training.step.new_pieces import NewPieces
from dragoman.training.step.optimizer import Optimizer
from dragoman.training.step.sampled_softmax import TokenSampler

_MOST_CPU_TOKENS = 2500  # At a time. More would take memory, and be no faster.

Losses = Callable[[np.ndarray], tuple[Tensor, Tensor]]
"""For some rows of a batch: their share of what is minimised, and the sum of their plain losses."""


@lru_cache(maxsize=1)
def _sampler(batches: Batches, size: int) -> TokenSampler:
    """Each round has frequencies of its own."""
    return TokenSampler(batches.label_counts, size)


class Learner:
    def __init__(
        self,
        network: Network,
        guide: Guide | None,
        settings: TrainingSettings,
        ranks: Ranks,
        seed: int,
        known_pieces: tuple[int, int] = (0, 0),
    ) -> None:
        """`known_pieces` has the sizes of the initial model's vocabularies."""
        self.network, self.ranks, self._guide, self._seed = network.to(ranks.device), ranks, guide, seed
        self.dtype = compute_type(settings.precision, ranks.device)
        threads = torch.get_num_threads() if ranks.device.type == "cpu" and ranks.count == 1 else 1
        self.lanes = Lanes(lane_count(network, settings.batch_tokens // settings.accumulation, threads))
        most = _MOST_CPU_TOKENS * self.lanes.count * ranks.count if ranks.device.type == "cpu" else math.inf
        self.accumulation = max(settings.accumulation, math.ceil(settings.batch_tokens / most))
        new = NewPieces(network, known_pieces) if settings.new_pieces_only else None
        self.optimizer = Optimizer(network, settings, self.dtype, self.lanes, new)
        self._objective = Objective(network, settings, self.dtype, new)
        self._shared = ranks.together(self._objective)
        self._candidates = settings.candidates

    def step(
        self, batches: Batches, rows: np.ndarray, number: int, rate_share: float, sampled: bool = True
    ) -> Tensor:
        """Learn from one batch, shared among the ranks. Gives its loss, which is NaN if the step was skipped.

        Nothing here reads a number from the device, so the host runs ahead of a GPU and keeps it busy.
        """
        ranks, tokens = self.ranks, batches.target_tokens(rows)
        # All chance follows from the step's number, so that a resumed run goes on as it would have.
        random = np.random.default_rng(np.random.SeedSequence(self._seed, spawn_key=(number,)))
        seed = int(random.integers(2**62)) + ranks.rank
        sampler = _sampler(batches, self._candidates) if sampled and self._candidates else None
        self.network.train()

        def losses(part: np.ndarray) -> tuple[Tensor, Tensor]:
            own_random = np.random.default_rng([seed, part[0]])
            candidates = sampler.draw(batches.labels(part), own_random, ranks.device) if sampler else None
            links = self._guide.links(batches, part) if self._guide else None
            whole, plain = self._shared(batches.tensors(part, ranks.device), links, candidates)
            # The ranks' gradients are averaged, so this makes the mean over the tokens of all ranks.
            return whole * (ranks.count / tokens), plain.detach()

        if self.lanes.count > 1:
            loss = self._backward_in_lanes(
                losses, batches.parts(rows, self.lanes.count * self.accumulation), seed
            )
        else:
            loss = self._backward(losses, rows, seed)
        return torch.where(self.optimizer.step(rate_share), ranks.total(loss) / tokens, torch.nan)

    def _backward(self, losses: Losses, rows: np.ndarray, seed: int) -> Tensor:
        ranks, loss = self.ranks, torch.zeros((), device=self.ranks.device)
        torch.manual_seed(seed)
        parts = np.array_split(rows[ranks.rank :: ranks.count], self.accumulation)
        for count, part in enumerate(parts, 1):
            # A rank with no rows must still join the exchange of gradients, so it runs one at no weight.
            weight, part = (1.0, part) if len(part) else (0.0, rows[:1])
            exchange_later = ranks.count > 1 and count < len(parts)
            with self._shared.no_sync() if exchange_later else nullcontext():  # type: ignore[operator]
                whole, plain = losses(part)
                (weight * whole).backward()
            loss += weight * plain
        return loss

    def _backward_in_lanes(self, losses: Losses, parts: list[np.ndarray], seed: int) -> Tensor:
        weights = [weight for weight in self._objective.parameters() if weight.requires_grad]
        loss = torch.zeros(())

        def learn(number: int) -> tuple[Tensor, tuple[Tensor, ...]]:
            with seeded_dropout(seed + number):
                whole, plain = losses(parts[number])
            return plain, torch.autograd.grad(whole, weights, materialize_grads=True)

        for plain, gradients in self.lanes.map(learn, range(len(parts))):
            loss += plain
            for weight, gradient in zip(weights, gradients, strict=True):
                weight.grad = gradient.contiguous() if weight.grad is None else weight.grad.add_(gradient)
        return loss

    def loss_on(self, batches: Batches, rows: np.ndarray) -> float:
        @torch.no_grad()
        def loss_of(part: np.ndarray) -> Tensor:
            return self._objective(batches.tensors(part, self.ranks.device))[1]

        self.network.eval()
        count = self.lanes.count * self.accumulation
        parts = [part for group in batches.grouped(rows) for part in batches.parts(group, count)]
        losses = self.lanes.map(loss_of, parts[self.ranks.rank :: self.ranks.count])
        total = sum(losses, torch.zeros((), device=self.ranks.device))
        return self.ranks.total(total).item() / batches.target_tokens(rows)

    @torch.no_grad()
    def is_healthy(self, batches: Batches) -> bool:
        """Whether the weights are finite and give a finite loss, which huge ones do not."""
        self.network.eval()
        loss, _ = self._objective(batches.tensors(np.arange(1), self.ranks.device))
        return bool(loss.isfinite()) and all(weight.isfinite().all() for weight in self.network.parameters())
