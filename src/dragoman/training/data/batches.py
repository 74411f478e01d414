"""Which examples are trained on together, in an order that depends on the seed alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from dragoman.models.frame import Frame
from dragoman.models.model import Model
from dragoman.text.address import FORMALITIES, Formality, formality_of
from dragoman.training.data.directions import BACK_TRANSLATED_TAG
from dragoman.training.data.mixture import Section
from dragoman.training.data.store import SOURCE, TARGET, TokenStore
from dragoman.training.data.transfer import sent

_POOL = 100_000  # Examples sorted by length at a time: enough that a batch has hardly any padding.
_UNTAGGED = 5  # One example in so many asks for no formality, as given pairs do when they are aligned.
_COUNTED_TOKENS = 2_000_000  # Enough to count the tokens of a vocabulary, and their neighbours, in.


class Batch(NamedTuple):
    source: Tensor  # [B, S]
    source_mask: Tensor
    lead_lengths: Tensor  # [B]: the tags and prompt that come before each source
    inputs: Tensor  # [B, T]: the start token, any forced one, then the target
    labels: Tensor  # [B, T]: the token after each input, and at last the end token
    target_mask: Tensor  # The labels that count: neither padding nor a forced token.
    counted: Tensor  # Their places among the B·T. Indexing by the mask would make the host wait for a count.
    forced_length: int


@dataclass(frozen=True, eq=False)
class Batches:
    store: TokenStore
    model: Model
    sections: Sequence[Section]
    tokens: int
    seed: int
    alike: int = 1
    """So many batches in a row have one shape, as far as can be. In bf16 a CPU compiles kernels for each."""

    @cached_property
    def epoch_size(self) -> int:
        """In examples, each counted as often as its section's weight says."""
        return sum(count for _, count in self._quotas)

    def order(self, examples_done: int = 0) -> Iterator[np.ndarray]:
        """The rows of each batch, epoch after epoch, from the place where `examples_done` have gone by."""
        first_epoch, skipped = divmod(examples_done, self.epoch_size)
        for epoch in count(first_epoch):
            shuffled = self._epoch(np.random.default_rng([self.seed, epoch]))
            for number, pool in enumerate(np.array_split(shuffled, -(-len(shuffled) // _POOL))):
                if skipped >= len(pool):
                    skipped -= len(pool)
                    continue
                for rows in self._shuffled(pool, np.random.default_rng([self.seed, epoch, number + 1])):
                    if skipped > 0:
                        skipped -= len(rows)
                    else:
                        yield rows

    def grouped(self, rows: np.ndarray, batches: int = 1) -> list[np.ndarray]:
        """Examples of like length go together, so that little of a batch is padding."""
        source, target = self.store.lengths[rows].T + 1
        # Sources rise, then fall, from one target length to the next, so that a batch across two is even.
        rows = rows[np.lexsort((np.where(target % 2, source, -source), target))]
        filled = (self.store.lengths[rows] + 1).mean(axis=1).cumsum()
        size = filled[-1] / max(1, round(filled[-1] / (batches * self.tokens)))
        ends = np.flatnonzero(np.diff((filled - 0.5) // size)) + 1
        return np.split(rows, ends // batches * batches)

    def parts(self, rows: np.ndarray, count: int) -> list[np.ndarray]:
        """At most `count` parts of one batch, of like size. Like sources go together, to save padding."""
        rows = rows[self.store.lengths[rows, SOURCE].argsort(kind="stable")]
        filled = (self.store.lengths[rows] + 1).sum(axis=1).cumsum()
        ends = filled.searchsorted(filled[-1] * np.arange(1, count) / count, side="right")
        return [part for part in np.split(rows, ends) if len(part)]

    def target_tokens(self, rows: np.ndarray) -> int:
        return int(self.store.lengths[rows, TARGET].sum()) + len(rows)

    def parallel_pairs(self, rows: np.ndarray) -> int:
        return sum(not self.sections[section].unpaired for section in self.store.sections[rows])

    def labels(self, rows: np.ndarray) -> np.ndarray:
        """The targets end to end, each with its end token."""
        ids, mask = self.store.padded(rows, TARGET, self.model.frame().end)
        return ids[mask]

    def sample(self, tokens: int) -> list[np.ndarray]:
        """Batches of examples drawn at random, with about so many target tokens in all."""
        rows = self._epoch(np.random.default_rng(self.seed))
        return self.grouped(rows[: 1 + np.searchsorted(self.store.lengths[rows, TARGET].cumsum(), tokens)])

    @cached_property
    def target_text(self) -> np.ndarray:
        return np.concatenate([self.labels(rows) for rows in self.sample(_COUNTED_TOKENS)])

    @property
    def label_counts(self) -> np.ndarray:
        return np.bincount(self.target_text, minlength=len(self.model.target))

    def tensors(self, rows: np.ndarray, device: torch.device) -> Batch:
        frames = list(map(self._frame, rows.tolist()))
        # Frames differ only in their leads and in which token they force.
        first, lead_lengths = frames[0], np.array([len(frame.lead) for frame in frames])
        source, source_mask = self.store.padded(rows, SOURCE, first.source_end, lead_lengths)
        for row, frame in zip(source, frames, strict=True):
            row[: len(frame.lead)] = frame.lead
        given = 1 + len(first.forced)
        target, target_mask = self.store.padded(rows, TARGET, first.end, margins=given)
        target[:, :given] = [frame.decoder_inputs([]) for frame in frames]
        target_mask[:, :given] = False
        arrays = source, source_mask, lead_lengths, target[:, :-1], target[:, 1:], target_mask[:, 1:]
        counted = np.flatnonzero(target_mask[:, 1:])
        return Batch._make([*(sent(array, device) for array in (*arrays, counted)), len(first.forced)])

    def _shuffled(self, pool: np.ndarray, random: np.random.Generator) -> Iterator[np.ndarray]:
        """Each group is dealt out like cards, which gives its batches the same size and the same lengths."""
        groups = self.grouped(pool, self.alike)
        for group in (groups[index] for index in random.permutation(len(groups))):
            yield from (group[hand :: self.alike] for hand in range(min(self.alike, len(group))))

    def _epoch(self, random: np.random.Generator) -> np.ndarray:
        """Each section is spread evenly over the epoch, and repeats no row before it has shown them all."""
        rows, times = [], []
        for own, quota in self._quotas:
            passes = [random.permutation(own) for _ in range(-(-quota // len(own)))]
            rows.append(np.concatenate(passes)[:quota])
            times.append((np.arange(quota) + 0.5) / quota)
        return np.concatenate(rows)[np.concatenate(times).argsort(kind="stable")]

    @cached_property
    def _quotas(self) -> list[tuple[np.ndarray, int]]:
        """Each section's rows, and how many of them an epoch shows."""
        rows = [np.flatnonzero(self.store.sections == number) for number in range(len(self.sections))]
        return [
            (own, max(1, round(section.weight * len(own))))
            for own, section in zip(rows, self.sections, strict=True)
            if len(own)
        ]

    def _frame(self, row: int) -> Frame:
        """A target with no form of address gets either tag, so that a tag never makes a model add a "you"."""
        section = self.store.sections[row]
        frames = self._frames[section]
        if len(frames) == 1 or row % _UNTAGGED == 0:
            return frames[None]
        language = self.model.config.directions[self.sections[section].direction].target
        target = self.model.target.decode(self.store.sentence(row, TARGET))
        return frames[formality_of(target, language) or FORMALITIES[row % 2]]

    @cached_property
    def _frames(self) -> list[dict[Formality | None, Frame]]:
        """For each section, a frame for each formality that the model can be asked for, and for none."""
        model, found = self.model, []
        for section in self.sections:
            marks = model.source.ids([BACK_TRANSLATED_TAG]) if section.back_translated else []
            direction = model.config.directions[section.direction]
            forms = (None, *FORMALITIES) if model.usual_formality(direction) else (None,)
            frames = {form: replace(model, formality=form).frame(direction) for form in forms}
            found.append({form: replace(one, lead=(*marks, *one.lead)) for form, one in frames.items()})
        return found
