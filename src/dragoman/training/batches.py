"""Which pairs are trained on together, in an order that depends on the seed alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from dragoman.corpus.store import SOURCE, TARGET, TokenStore
from dragoman.models.model import Model

_POOL = 100_000  # Pairs sorted at a time.
_COUNTED_TOKENS = 2_000_000


class Batch(NamedTuple):
    source: Tensor  # [B, S]
    source_mask: Tensor
    inputs: Tensor  # [B, T]: the start token, then the target
    labels: Tensor  # [B, T]: the target, then the end token
    target_mask: Tensor


@dataclass(frozen=True)
class Batches:
    store: TokenStore
    model: Model
    lead: Sequence[int]
    """The ids that come before every source."""
    tokens: int
    seed: int

    def order(self, pairs_done: int = 0) -> Iterator[np.ndarray]:
        """The rows of each batch, epoch after epoch, from the place where `pairs_done` have gone by."""
        first_epoch, skipped = divmod(pairs_done, len(self.store))
        for epoch in count(first_epoch):
            shuffled = np.random.default_rng([self.seed, epoch]).permutation(len(self.store))
            for number, pool in enumerate(np.array_split(shuffled, -(-len(shuffled) // _POOL))):
                if skipped >= len(pool):
                    skipped -= len(pool)
                    continue
                groups = self.grouped(pool)
                for index in np.random.default_rng([self.seed, epoch, number + 1]).permutation(len(groups)):
                    if skipped > 0:
                        skipped -= len(groups[index])
                    else:
                        yield groups[index]

    def grouped(self, rows: np.ndarray) -> list[np.ndarray]:
        """Pairs of like length go together, so that little of a batch is padding."""
        source, target = self.store.lengths[rows].T + 1
        # Sources rise, then fall, from one target length to the next, so that a batch across two is even.
        rows = rows[np.lexsort((np.where(target % 2, source, -source), target))]
        filled = (self.store.lengths[rows] + 1).mean(axis=1).cumsum()
        size = filled[-1] / max(1, round(filled[-1] / self.tokens))
        return np.split(rows, np.flatnonzero(np.diff((filled - 0.5) // size)) + 1)

    def target_tokens(self, rows: np.ndarray) -> int:
        return int(self.store.lengths[rows, TARGET].sum()) + len(rows)

    def labels(self, rows: np.ndarray) -> np.ndarray:
        """The targets end to end, each with its end token."""
        ids, mask = self.store.padded(rows, TARGET, (), self.model.target.end)
        return ids[mask]

    def sample(self, tokens: int) -> list[np.ndarray]:
        """Batches of pairs drawn at random, with about so many target tokens in all."""
        rows = np.random.default_rng(self.seed).permutation(len(self.store))
        return self.grouped(rows[: 1 + np.searchsorted(self.store.lengths[rows, TARGET].cumsum(), tokens)])

    @cached_property
    def target_text(self) -> np.ndarray:
        """The labels of a sample that is large enough to count tokens and their neighbours in."""
        return np.concatenate([self.labels(rows) for rows in self.sample(_COUNTED_TOKENS)])

    @property
    def label_counts(self) -> np.ndarray:
        return np.bincount(self.target_text, minlength=len(self.model.target))

    def tensors(self, rows: np.ndarray, device: torch.device) -> Batch:
        source, source_mask = self.store.padded(rows, SOURCE, self.lead, self.model.source.end)
        target, target_mask = self.store.padded(
            rows, TARGET, [self.model.target.start], self.model.target.end
        )
        arrays = source, source_mask, target[:, :-1], target[:, 1:], target_mask[:, 1:]
        return Batch(*(torch.from_numpy(array).to(device) for array in arrays))
