"""A network that learns: one step on a batch, and the loss on text that it has not seen."""

from contextlib import nullcontext
from functools import lru_cache

import numpy as np
import torch

from dragoman.networks.network import Network
from dragoman.training.data.batches import Batches
from dragoman.training.recipe.settings import TrainingSettings
from dragoman.training.step.distributed import Ranks
from dragoman.training.step.guided_alignment import Guide
from dragoman.training.step.hardware import compute_type
from dragoman.training.step.loss import Objective
from dragoman.training.step.optimizer import Optimizer
from dragoman.training.step.sampled_softmax import TokenSampler


@lru_cache(maxsize=1)
def _sampler(batches: Batches, size: int) -> TokenSampler:
    """Each round has frequencies of its own."""
    return TokenSampler(batches.label_counts, size)


class Learner:
    def __init__(
        self, network: Network, guide: Guide | None, settings: TrainingSettings, ranks: Ranks, seed: int
    ) -> None:
        self.network, self.ranks, self._guide, self._seed = network.to(ranks.device), ranks, guide, seed
        self.accumulation = settings.accumulation
        self.dtype = compute_type(settings.precision, ranks.device)
        self.optimizer = Optimizer(network, settings, self.dtype)
        self._objective = Objective(network, settings, self.dtype)
        self._shared = ranks.together(self._objective)
        self._candidates = settings.candidates

    def precision(self) -> torch.autocast:
        return torch.autocast(self.ranks.device.type, torch.bfloat16, enabled=self.dtype == torch.bfloat16)

    def step(self, batches: Batches, rows: np.ndarray, number: int, rate_share: float) -> float | None:
        """Learn from one batch, shared among the ranks. Gives its loss, or None if that is not finite."""
        ranks, tokens, loss = self.ranks, batches.target_tokens(rows), 0.0
        # All chance follows from the step's number, so that a resumed run goes on as it would have.
        random = np.random.default_rng(np.random.SeedSequence(self._seed, spawn_key=(number,)))
        candidates = None
        if self._candidates:
            candidates = _sampler(batches, self._candidates).draw(batches.labels(rows), random, ranks.device)
        torch.manual_seed(int(random.integers(2**62)) + ranks.rank)
        self.network.train()
        parts = np.array_split(rows[ranks.rank :: ranks.count], self.accumulation)
        for count, part in enumerate(parts, 1):
            # A rank with no rows must still join the exchange of gradients, so it runs one at no weight.
            weight, part = (1.0, part) if len(part) else (0.0, rows[:1])
            batch = batches.tensors(part, ranks.device)
            links = self._guide.links(batches, part).to(ranks.device) if self._guide else None
            exchange_later = ranks.count > 1 and count < len(parts)
            with self._shared.no_sync() if exchange_later else nullcontext():  # type: ignore[operator]
                whole, plain = self._shared(batch, links, candidates)
                # The ranks' gradients are averaged, so this makes the mean over the tokens of all ranks.
                (whole * (weight * ranks.count / tokens)).backward()
            loss += weight * plain.item()
        (loss,) = ranks.total(loss)
        return loss / tokens if self.optimizer.step(rate_share) else None

    @torch.no_grad()
    def loss_on(self, batches: Batches, rows: np.ndarray) -> float:
        self.network.eval()
        groups = [
            part for group in batches.grouped(rows) for part in np.array_split(group, self.accumulation)
        ]
        mine = [group for group in groups if len(group)][self.ranks.rank :: self.ranks.count]
        losses = [self._objective(batches.tensors(group, self.ranks.device))[1].item() for group in mine]
        return self.ranks.total(sum(losses))[0] / batches.target_tokens(rows)

    @torch.no_grad()
    def is_healthy(self, batches: Batches) -> bool:
        """Whether the weights are finite and give a finite loss, which huge ones do not."""
        self.network.eval()
        loss, _ = self._objective(batches.tensors(np.arange(1), self.ranks.device))
        return bool(loss.isfinite()) and all(weight.isfinite().all() for weight in self.network.parameters())
