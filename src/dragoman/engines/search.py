"""The one beam search, for every engine and every family. Greedy search is a beam of one.

Each sentence has a `Beam` of partial translations. `advance` has the decoder take one step for all the beams
of a batch together, and then each beam keeps its best continuations. Beams are independent of each other, so
a sentence may join a batch at any step, with a width and a request of its own.
"""

import math
from collections.abc import Iterable, Sequence
from operator import itemgetter
from random import Random
from typing import Any, NamedTuple

import numpy as np

from dragoman.engines.engine import Decoder, Step, check_ids
from dragoman.engines.request import Hypothesis, Request, Search
from dragoman.engines.steering import Steering, Unmet
from dragoman.models.model import Model
from dragoman.networks.position_tables import MAX_POSITIONS

_DRAWN_FROM = 8  # The long tail of a small network is mostly nonsense.


class Path(NamedTuple):
    """A partial translation."""

    total: float
    """The sum of its tokens' scores."""
    parent: int
    """The decoder's row that it goes on from."""
    ids: tuple[int, ...]
    """With the request's context."""
    trail: Any
    """(the trail before, the last token's log-probability, its step's attention, its row there), or None."""
    unmet: Unmet


Candidate = tuple[float, int, int, float, Path]  # The total, the row, the token, its log-probability.


class Beam:
    def __init__(self, request: Request, search: Search, model: Model) -> None:
        self._given = (*request.context, *request.prefix)
        check_ids(model, request.source, self._given, request.named)
        self.request, self.search, self._end = request, search, model.target.end
        self.width = 1 if search.temperature else search.beam
        # One more than the width, so that a full beam goes on even if every path could end here.
        self.count = _DRAWN_FROM if search.temperature else self.width + 1
        limit = request.limit or 3 * len(request.source) + 16
        self.limit = min(len(self._given) + limit, MAX_POSITIONS - 1)
        self._steering = Steering(request, model)
        self._random = Random(repr((search.seed, request.source))) if search.temperature else None
        self.paths = [Path(0.0, 0, (), None, self._steering.required)]
        self._finished: list[tuple[int, float, Path]] = []

    def advance(self, step: Step, first_row: int) -> None:
        """Takes the best continuations of its paths, which are the step's rows from `first_row` on."""
        candidates = [
            (path.total + score, row, token, log_p, path)
            for row, path in enumerate(self.paths, first_row)
            for token, score, log_p in self._choices(path, step, row)
        ]
        candidates.sort(key=itemgetter(0), reverse=True)
        if self._random and candidates:
            weights = [math.exp((one[0] - candidates[0][0]) / self.search.temperature) for one in candidates]
            candidates = self._random.choices(candidates, weights)
        self.paths = []
        for rivals in self._steering.banks(candidates):
            self._keep_best(rivals, step)
        if len(self._finished) >= self.width and not self._is_led_on():
            self.paths = []

    def best(self) -> list[Hypothesis]:
        """There is none only if the request bars every way."""
        ranked = sorted(self._finished, key=lambda one: (one[0], -one[1]))
        return [self._hypothesis(score, path) for _, score, path in ranked[: self.search.n_best]]

    def _is_led_on(self) -> bool:
        """A hook may give one path nearly all. Its hopeless rivals then end first, and must not end it."""
        if not self.request.hook or not self.paths:
            return False
        leading = self.search.score(self.paths[0].total, max(1, len(self.paths[0].ids) - len(self._given)))
        return leading > max(score for _, score, _ in self._finished)

    def _choices(self, path: Path, step: Step, row: int) -> Iterable[tuple[int, float, float]]:
        """The tokens that may come next, each with its score and its log-probability."""
        length = len(path.ids)
        if length < len(self._given):
            token = self._given[length]
            return [(token, 0.0, float(step.distribution(row)[token]))]
        if length >= self.limit:
            log_p = float(step.distribution(row)[self._end])
            return [(self._end, log_p, log_p)]
        may_end = length > len(self.request.context) and not path.unmet  # A translation is never empty.
        if self._steering.is_needed:
            return self._steering.choices(path.ids, path.unmet, may_end, step, row, self.count)
        log_ps = step.log_probabilities[row]
        best = zip(step.tokens[row][: self.count], log_ps, log_ps, strict=False)
        return best if may_end else (one for one in best if one[0] != self._end)

    def _keep_best(self, candidates: list[Candidate], step: Step) -> None:
        room = self.width
        for rank, (total, row, token, log_p, before) in enumerate(candidates):
            if not room or not total > -math.inf:
                break
            trail = (before.trail, log_p, step.attention, row)
            if token != self._end or len(before.ids) < len(self._given):
                ids = (*before.ids, token)
                unmet = before.unmet and self._steering.still_unmet(before.unmet, ids)
                self.paths.append(Path(total, row, ids, trail, unmet))
                room -= 1
            elif rank < self.width:
                score = self.search.score(total, len(before.ids) - len(self._given) + 1)
                self._finished.append((len(before.unmet), score, before._replace(trail=trail)))

    def _hypothesis(self, score: float, path: Path) -> Hypothesis:
        ids, steps, trail = list(path.ids[len(self.request.context) :]), [], path.trail
        for _ in range(len(ids) + 1):
            steps.append(trail)
            trail = trail[0]
        steps.reverse()
        attention, columns = None, len(self.request.source)
        if path.trail[2] is not None:
            attention = np.array([matrix[row, :columns] for _, _, matrix, row in steps])
        log_probabilities = np.array([one[1] for one in steps], np.float32)
        return Hypothesis(ids, score, log_probabilities, len(path.ids) < self.limit, attention)


def advance(decoder: Decoder, beams: Sequence[Beam], joining: Sequence[Beam] = ()) -> None:
    """One step for the beams that go on, and for those that are `joining`. One with no paths is finished."""
    if joining:
        first = decoder.add([beam.request for beam in joining])
        for row, beam in enumerate(joining, first):
            beam.paths = [path._replace(parent=row) for path in beam.paths]
    beams = [*beams, *joining]
    parents = [path.parent for beam in beams for path in beam.paths]
    tokens = [path.ids[-1] if path.ids else decoder.start for beam in beams for path in beam.paths]
    step, row = decoder.step(parents, tokens, max(beam.count for beam in beams)), 0
    for beam in beams:
        rows = len(beam.paths)
        beam.advance(step, row)
        row += rows
