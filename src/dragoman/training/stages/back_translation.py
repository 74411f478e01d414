"""A network translates unpaired text, and then learns to write that text from its own translation.

The target is people's text, so the network learns good writing even from a poor source
(Sennrich et al. 2016). As it improves, so do the sources of the next round (Hoang et al. 2018).
A search would give the same plain words every time. Drawn translations vary as people's do, so a network
learns more from them (Edunov et al. 2018).
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import torch

from dragoman.engines.choice import open_engine
from dragoman.engines.engine import Engine
from dragoman.engines.request import Request, Search
from dragoman.networks.build import weights_of
from dragoman.networks.network import Network
from dragoman.training.data.batches import Batches
from dragoman.training.data.store import SOURCE, TARGET, Encoded, TokenStore
from dragoman.training.step.learner import Learner

_SENTENCES_AT_ONCE = 1024  # Between looks at the clock.
_SLACK_TOKENS = 6
_MOST_RATIO, _RATIO_SLACK = 2, 3  # A translation that is so much shorter or longer has gone astray.


@dataclass(frozen=True)
class BackTranslator:
    network: Network
    learner: Learner
    """Lends its threads and its ranks."""
    unpaired: Batches
    """Each row has one sentence twice: as the source's vocabulary cuts it, and as the target's does."""
    temperature: float

    def pairs(self, rows: np.ndarray, seed: int, goes_on: Callable[[float], bool]) -> TokenStore | None:
        """`goes_on` is told the share that is done. If it says no on any rank, there is no result."""
        ranks = self.learner.ranks
        mine, examples, done = rows[ranks.rank :: ranks.count], list[Encoded](), 0
        model = replace(self.unpaired.model, read_weights=lambda: weights_of(self.network), files=())
        engine = open_engine(
            model, "auto", torch.get_num_threads() * self.learner.lanes.count, str(ranks.device)
        )
        for batch in self._batches(mine):
            if not goes_on(done / len(mine)):
                break
            examples += self._translated(batch, engine, Search(1, temperature=self.temperature, seed=seed))
            done += len(batch)
        parts = ranks.gathered(examples if done == len(mine) else None)
        return None if None in parts else TokenStore.of([one for part in parts for one in part or ()])

    def _batches(self, rows: np.ndarray) -> Iterator[np.ndarray]:
        sections = self.unpaired.store.sections[rows]
        for own in (rows[sections == section] for section in np.unique(sections)):
            yield from np.split(own, range(_SENTENCES_AT_ONCE, len(own), _SENTENCES_AT_ONCE))

    def _translated(self, rows: np.ndarray, engine: Engine, search: Search) -> Iterator[Encoded]:
        store, model = self.unpaired.store, self.unpaired.model
        section = int(store.sections[rows[0]])
        taught = model.config.directions[self.unpaired.sections[section].direction]
        frame = model.frame(model.direction(taught.target, taught.source))
        sentences = [store.sentence(row, SOURCE) for row in rows]
        requests = [
            Request(frame.source(ids), frame.forced, limit=2 * len(ids) + _SLACK_TOKENS) for ids in sentences
        ]
        drawn = [best[0].ids if best and best[0].complete else [] for best in engine.search(requests, search)]
        sources = model.source.encode_all([model.target.decode(ids) for ids in drawn])
        for row, sentence, source in zip(rows, sentences, sources, strict=True):
            shorter, longer = sorted((len(sentence), len(source)))
            if source and source != sentence and longer <= _MOST_RATIO * shorter + _RATIO_SLACK:
                yield source, store.sentence(row, TARGET), section
