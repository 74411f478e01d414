"""Which stage a run is in, and how much of each section its next round shows.

    0 ─── parallel text ─── unpaired_from ─── back-translation ─── 1 - last_stage ─── last stage ─── 1

The learning rate follows its one schedule through them all.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import BaseModel

from dragoman.training.data.batches import Batches
from dragoman.training.recipe.settings import TrainingSettings

Stage = Literal["parallel", "back-translation", "last"]

_MOST_ROUND_TOKENS = 3_000_000  # A round is held in memory.
# Short rounds keep the translations fresh, and long ones let batches be of like length.
_ROUND_SHARE, _LEAST_ROUND_BATCHES = 0.08, 20
_NEARLY = 0.01  # Of the budget. Less than this is not worth another round of back-translation.


class Round(BaseModel):
    number: int
    stage: Stage
    back_translations: int
    """The rounds of that stage so far, this one included."""
    firsts: list[int]
    """For each section, how many examples the earlier rounds drew from it."""
    counts: list[int]
    done: int = 0
    """The examples of this round that have been trained on."""


@dataclass(frozen=True)
class RoundPlanner:
    parallel: Batches
    unpaired: Batches | None
    settings: TrainingSettings

    def stage_at(self, progress: float) -> Stage:
        last_from = 1 - self.settings.last_stage
        if self.unpaired and self.settings.unpaired_from <= progress:
            return "back-translation" if progress < last_from - _NEARLY else "last"
        return "parallel" if progress < last_from else "last"

    def following(self, last: Round | None, progress: float, tokens_trained: int) -> Round:
        stage, tokens = self.stage_at(progress), _MOST_ROUND_TOKENS
        if stage == "back-translation":  # The tokens of the whole budget are judged from the part spent.
            share = min(_ROUND_SHARE, 1 - self.settings.last_stage - progress)
            least = _LEAST_ROUND_BATCHES * self.settings.batch_tokens
            tokens = min(tokens, max(least, round(share * tokens_trained / max(progress, _NEARLY))))
        return Round(
            number=last.number + 1 if last else 0,
            stage=stage,
            back_translations=(last.back_translations if last else 0) + (stage == "back-translation"),
            firsts=np.add(last.firsts, last.counts).tolist() if last else [0] * len(self.parallel.sections),
            counts=self._counts(stage, tokens),
        )

    def _counts(self, stage: Stage, tokens: int) -> list[int]:
        """About so many tokens of the stage's mixture. Without unpaired text, one epoch at most."""
        sections = self.parallel.sections
        weights = np.array([one.weight for one in sections])
        if stage == "last":
            weights = weights * [0 if one.related else one.favour for one in sections]
        rows, sizes = _sizes(self.parallel)
        if not (self.unpaired and stage == "back-translation"):
            return np.ceil(weights * rows * min(1, tokens / (weights @ sizes))).astype(int).tolist()
        share, (unpaired_rows, unpaired_sizes) = self.settings.unpaired_share, _sizes(self.unpaired)
        counts = (1 - share) * rows / (weights @ sizes) + share * unpaired_rows / (weights @ unpaired_sizes)
        return np.ceil(tokens * weights * counts).astype(int).tolist()


def drawn_rows(batches: Batches, round: Round) -> np.ndarray:
    """Each section is gone through in a random order, whole, before any of its rows comes again."""
    rows = [np.empty(0, int)]
    for number, (first, count) in enumerate(zip(round.firsts, round.counts, strict=True)):
        own = np.flatnonzero(batches.store.sections == number)
        if len(own) and count:
            passes = range(first // len(own), -(-(first + count) // len(own)))
            orders = [np.random.default_rng([batches.seed, number, n]).permutation(own) for n in passes]
            rows.append(np.concatenate(orders)[first % len(own) :][:count])
    return np.concatenate(rows)


def _sizes(batches: Batches) -> tuple[np.ndarray, np.ndarray]:
    """The rows and the target tokens of each section."""
    store, sections = batches.store, len(batches.sections)
    return np.bincount(store.sections, minlength=sections), store.section_tokens(sections)
