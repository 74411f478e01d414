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

    def force(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[Forced]:
        own = self.frame.own_steps
        return [
            Forced(own(one.log_probabilities), None if one.attention is None else own(one.attention))
            for one in self.engine.force(sources, [self.frame.target(ids) for ids in targets])
        ]

    def predict(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[np.ndarray]:
        return self.engine.predict(sources, [self.frame.target(ids) for ids in targets])
