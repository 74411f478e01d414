"""One direction of an engine that many may share."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dragoman.engines.engine import Engine, Hypothesis, Ids, Search
from dragoman.models.frame import Frame


@dataclass(frozen=True)
class DirectedEngine:
    """The calls of `Engine`, with the frame's forced token put before each target and left out of results."""

    engine: Engine
    frame: Frame

    def search(
        self, sources: Sequence[Ids], search: Search, attention: bool = False, beginnings: Sequence[Ids] = ()
    ) -> list[list[Hypothesis]]:
        return self.engine.search(sources, search, attention, self.frame.forced, beginnings)

    def score(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[np.ndarray]:
        found = self.engine.score(sources, [self.frame.target(ids) for ids in targets])
        return [self.frame.own_steps(rows) for rows in found]

    def predict(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[np.ndarray]:
        return self.engine.predict(sources, [self.frame.target(ids) for ids in targets])

    def attend(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[np.ndarray]:
        found = self.engine.attend(sources, [self.frame.target(ids) for ids in targets])
        return [self.frame.own_steps(rows) for rows in found]
