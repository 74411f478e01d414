"""How a request steers the search: by editing the next token's scores, and by keeping required phrases alive.

A path that has written a required phrase usually scores worse than one that has put it off. So paths compete
only within a bank, with those that have come equally far (grid beam search; Hokamp and Liu 2017).
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from dragoman.engines.engine import Step, check_ids
from dragoman.engines.request import Request
from dragoman.models.model import Model

if TYPE_CHECKING:
    from dragoman.engines.search import Candidate

Tokens = tuple[int, ...]
Unmet = tuple[tuple[Tokens, ...], ...]
"""For each requirement that a path has yet to meet, the phrases that would meet it."""


class Steering:
    def __init__(self, request: Request, model: Model) -> None:
        self._request, self._end, self._skipped = request, model.target.end, len(request.context)
        self.is_needed = bool(request.barred or request.required or request.bonus or request.hook)
        alternatives = (tuple(tuple(form) for form in forms if form) for forms in request.required)
        self.required: Unmet = tuple(filter(None, alternatives))
        self._barred_after: defaultdict[Tokens, list[int]] = defaultdict(list)
        for phrase in filter(None, request.barred):
            self._barred_after[tuple(phrase[:-1])].append(phrase[-1])
        for tokens in self._barred_after.values():
            check_ids(model, request.source, (), tokens)

    def choices(
        self, ids: Tokens, unmet: Unmet, may_end: bool, step: Step, row: int, count: int
    ) -> Iterable[tuple[int, float, float]]:
        """The best next tokens and those that a required phrase needs, with scores and log-probabilities."""
        request, ids, log_p = self._request, ids[self._skipped :], step.distribution(row)
        scores = request.hook(ids, step.state(row), log_p.copy()) if request.hook else log_p.copy()
        scores[list(request.bonus)] += list(request.bonus.values())
        for before, tokens in self._barred_after.items():
            if _ends_with(ids, before):
                scores[tokens] = -np.inf
        if not may_end:
            scores[self._end] = -np.inf
        best = np.argpartition(-scores, min(count, len(scores) - 1))[:count].tolist()
        wanted = (form[_begun(ids, form)] for forms in unmet for form in forms)
        tokens = sorted({*best, *wanted})
        return zip(tokens, scores[tokens].tolist(), log_p[tokens].tolist(), strict=True)

    def still_unmet(self, unmet: Unmet, ids: Tokens) -> Unmet:
        """A token meets one requirement at most, so a phrase that is required twice must come twice."""
        for number, forms in enumerate(unmet):
            if any(_ends_with(ids[self._skipped :], form) for form in forms):
                return unmet[:number] + unmet[number + 1 :]
        return unmet

    def banks(self, candidates: "list[Candidate]") -> "Iterable[list[Candidate]]":
        """The candidates, in groups that have met as many requirements and as much of a further one."""
        if not self.required:
            return [candidates]
        banks = defaultdict(list)
        for candidate in candidates:
            _, _, token, _, before = candidate
            unmet = self.still_unmet(before.unmet, ids := (*before.ids, token))
            begun = max((_begun(ids[self._skipped :], form) for forms in unmet for form in forms), default=0)
            banks[len(unmet), begun].append(candidate)
        return banks.values()


def _ends_with(ids: Tokens, phrase: Tokens) -> bool:
    return not phrase or ids[-len(phrase) :] == phrase


def _begun(ids: Tokens, phrase: Tokens) -> int:
    """How many of a phrase's tokens, short of all, stand at the end of `ids`."""
    return next(length for length in range(len(phrase) - 1, -1, -1) if _ends_with(ids, phrase[:length]))
