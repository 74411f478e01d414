"""How a request steers the search: by editing the next token's scores, and by keeping required phrases alive.

A path that has written a required phrase usually scores worse than one that has put it off. So paths compete
only within a bank, with those that have come equally far (grid beam search; Hokamp and Liu 2017). Left to
that, a phrase is often tacked on at the end, so a requirement may say where it belongs.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dragoman.engines.engine import Step, check_ids
from dragoman.engines.request import SLACK, Request, Requirement
from dragoman.models.model import Model

if TYPE_CHECKING:
    from dragoman.engines.search import Candidate

Tokens = tuple[int, ...]


class _Wanted(NamedTuple):
    """A requirement that a path has yet to meet."""

    forms: frozenset[Tokens]
    following: dict[Tokens, set[int]]
    """For each beginning of a form, the tokens that go on from it."""
    longest: int
    place: range | None

    @classmethod
    def of(cls, requirement: Requirement) -> "_Wanted":
        forms, following = frozenset(filter(None, map(tuple, requirement.forms))), defaultdict(set)
        for form in forms:
            for length, token in enumerate(form):
                following[form[:length]].add(token)
        return cls(forms, dict(following), max(map(len, forms), default=0), requirement.place)

    def endings(self, ids: Tokens) -> list[Tokens]:
        """The ends of `ids` that start where a form may, the longest first."""
        first, last = (
            (self.place.start - SLACK, self.place.start + SLACK) if self.place is not None else (0, len(ids))
        )
        return [
            ids[start:] for start in range(max(0, first, len(ids) - self.longest), min(last, len(ids)) + 1)
        ]

    def next_tokens(self, ids: Tokens) -> set[int]:
        return set().union(*(self.following.get(ending, ()) for ending in self.endings(ids)))

    def progress(self, ids: Tokens) -> int:
        return next((len(ending) for ending in self.endings(ids) if ending in self.following), 0)

    def is_overdue(self, ids: Tokens) -> bool:
        return self.place is not None and len(ids) >= self.place.start + SLACK

    def after(self, met: "_Wanted", length: int) -> "_Wanted":
        """Once a path of this length has met another, its place keeps its distance from that one's."""
        if self.place is None:
            return self
        start = self.place.start if met.place is None else self.place.start + length - met.place.stop
        start = max(start, length - SLACK)
        return self._replace(place=range(start, start + len(self.place)))


Unmet = tuple[_Wanted, ...]


class Steering:
    def __init__(self, request: Request, model: Model) -> None:
        self._request, self._end, self._skipped = request, model.target.end, len(request.context)
        self.is_needed = bool(request.barred or request.required or request.bonus or request.hook)
        self.required: Unmet = tuple(one for one in map(_Wanted.of, request.required) if one.forms)
        self._barred_after: defaultdict[Tokens, list[int]] = defaultdict(list)
        for phrase in filter(None, request.barred):
            self._barred_after[tuple(phrase[:-1])].append(phrase[-1])
        for tokens in self._barred_after.values():
            check_ids(model, request.source, (), tokens)

    def choices(
        self, ids: Tokens, unmet: Unmet, may_end: bool, step: Step, row: int, count: int
    ) -> Iterable[tuple[int, float, float]]:
        """The best next tokens and those that a required phrase needs, with scores and log-probabilities."""
        request, ids = self._request, ids[self._skipped :]
        barred = [
            token for before, some in self._barred_after.items() if _ends_with(ids, before) for token in some
        ]
        likeliest = step.tokens[row][:count]
        if may_end and not (request.hook or request.bonus) and set(barred).isdisjoint(likeliest):
            return zip(likeliest, step.log_probabilities[row], step.log_probabilities[row], strict=False)
        log_p = step.distribution(row)
        if request.bonus or barred:
            scores = log_p.copy()
            scores[list(request.bonus)] += list(request.bonus.values())
            scores[barred] = -np.inf
            if any(scores[likeliest] < log_p[likeliest]):
                likeliest = np.argpartition(-scores, min(count, len(scores) - 1))[:count].tolist()
        else:
            scores = log_p
        shares = request.hook(ids, step.state(row)) if request.hook else {}
        if overdue := next((one for one in unmet if one.is_overdue(ids)), None):
            tokens = overdue.next_tokens(ids)
        else:
            tokens = {*likeliest, *request.bonus, *shares}.union(*(one.next_tokens(ids) for one in unmet))
        chosen, left = sorted(tokens if may_end else tokens - {self._end}), 1 - sum(shares.values())
        return [
            (token, _mixed(score, left, shares.get(token, 0)) if shares else score, own)
            for token, score, own in zip(chosen, scores[chosen].tolist(), log_p[chosen].tolist(), strict=True)
        ]

    def still_unmet(self, unmet: Unmet, ids: Tokens) -> Unmet:
        """A token meets one requirement at most, so a phrase that is required twice must come twice."""
        ids = ids[self._skipped :]
        for met in unmet:
            if not met.forms.isdisjoint(met.endings(ids)):
                return tuple(other.after(met, len(ids)) for other in unmet if other is not met)
        return unmet

    def banks(self, candidates: "list[Candidate]") -> "Iterable[list[Candidate]]":
        """The candidates, in groups that have met as many requirements and as much of a further one."""
        if not self.required:
            return [candidates]
        banks = defaultdict[tuple[int, int], list](list)
        for candidate in candidates:
            _, _, token, _, before = candidate
            if not before.unmet:
                banks[0, 0].append(candidate)
                continue
            unmet = self.still_unmet(before.unmet, ids := (*before.ids, token))
            progress = max((one.progress(ids[self._skipped :]) for one in unmet), default=0)
            banks[len(unmet), progress].append(candidate)
        return banks.values()


def _mixed(score: float, left: float, share: float) -> float:
    """log(left · p + share). A barred token stays barred."""
    return math.log(left * math.exp(score) + share) if share and score > -math.inf else score + math.log(left)


def _ends_with(ids: Tokens, phrase: Tokens) -> bool:
    return not phrase or ids[-len(phrase) :] == phrase
