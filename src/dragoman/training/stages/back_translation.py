"""A network translates unpaired text, and then learns to write that text from its own translation.

The target is people's text, so the network learns good writing even from a poor source
(Sennrich et al. 2016). As it improves, so do the sources of the next round (Hoang et al. 2018).
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import torch

from dragoman.engines.devices import BatchSize
from dragoman.engines.engine import batches_by_length
from dragoman.networks.network import Network
from dragoman.training.data.batches import Batches
from dragoman.training.data.store import SOURCE, TARGET, Encoded, TokenStore
from dragoman.training.stages.sampling import sample
from dragoman.training.step.hardware import computing_in
from dragoman.training.step.learner import Learner

_BATCH_ROWS, _BATCH_TOKENS = 320, 6000
_MOST_RATIO, _RATIO_SLACK = 2, 3  # A translation that is so much shorter or longer has gone astray.


@dataclass(frozen=True)
class BackTranslator:
    network: Network
    learner: Learner
    """Lends its precision, its lanes and its ranks."""
    unpaired: Batches
    """Each row has one sentence twice: as the source's vocabulary cuts it, and as the target's does."""
    temperature: float

    def pairs(self, rows: np.ndarray, seed: int, goes_on: Callable[[float], bool]) -> TokenStore | None:
        """`goes_on` is told the share that is done. If it says no on any rank, there is no result."""
        ranks = self.learner.ranks
        mine, examples, done = rows[ranks.rank :: ranks.count], list[Encoded](), 0
        batches = list(self._batches(mine))

        def translate(number: int) -> list[Encoded]:
            own_seed = np.random.SeedSequence([seed, ranks.rank, number]).generate_state(1).item()
            return list(
                self._translated(batches[number], torch.Generator(ranks.device).manual_seed(own_seed))
            )

        for batch, translated in zip(
            batches, self.learner.lanes.map(translate, range(len(batches))), strict=True
        ):
            if not goes_on(done / len(mine)):
                break
            examples += translated
            done += len(batch)
        parts = ranks.gathered(examples if done == len(mine) else None)
        return None if None in parts else TokenStore.of([one for part in parts for one in part or ()])

    def _batches(self, rows: np.ndarray) -> Iterator[np.ndarray]:
        store, size = self.unpaired.store, BatchSize.on(self.learner.ranks.device.type)
        for section in np.unique(store.sections[rows]):
            own = rows[store.sections[rows] == section]
            lengths = store.lengths[own, SOURCE].tolist()
            yield from map(own.take, batches_by_length(lengths, size.of(_BATCH_TOKENS), size.of(_BATCH_ROWS)))

    def _translated(self, rows: np.ndarray, random: torch.Generator) -> Iterator[Encoded]:
        store, model = self.unpaired.store, self.unpaired.model
        section = int(store.sections[rows[0]])
        taught = model.config.directions[self.unpaired.sections[section].direction]
        frame = model.frame(model.direction(taught.target, taught.source))
        sentences = [store.sentence(row, SOURCE) for row in rows]
        with computing_in(self.learner.dtype, random.device):
            drawn = sample(self.network, sentences, frame, self.temperature, random)
        sources = model.source.encode_all([model.target.decode(ids or []) for ids in drawn])
        for row, sentence, source in zip(rows, sentences, sources, strict=True):
            shorter, longer = sorted((len(sentence), len(source)))
            if source and source != sentence and longer <= _MOST_RATIO * shorter + _RATIO_SLACK:
                yield source, store.sentence(row, TARGET), section
