"""One direction of an engine that many may share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dragoman.engines.engine import Engine, Forced
from dragoman.engines.request import Hypothesis, Ids, Request, Search
from dragoman.models.frame import Frame


@dataclass(frozen=True)
class DirectedEngine:
    """The calls of `Engine`, with the frame's forced token put before each target and left out of results."""

    engine: Engine
    frame: Frame

    def search(self, requests: Sequence[Request], search: Search) -> list[list[Hypothesis]]:
        if forced := self.frame.forced:
            requests = [replace(one, context=(*forced, *one.context)) for one in requests]
        return self.engine.search(requests, search)

    def force(self, sources: Sequence[Ids], targets: Sequence[Ids], states: bool = False) -> list[Forced]:
        own, found = (
            self.frame.own_steps,
            self.engine.force(sources, [*map(self.frame.target, targets)], states),
        )
        return [
            Forced(
                own(one.log_probabilities),
                *(None if x is None else own(x) for x in (one.attention, one.states)),
            )
            for one in found
        ]

    def predict(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[np.ndarray]:
        return self.engine.predict(sources, [self.frame.target(ids) for ids in targets])
