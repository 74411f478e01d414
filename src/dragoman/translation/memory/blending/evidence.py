"""The chance that a run of words belongs in the translation, by a logistic model for each length of run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import exp, log
from operator import mul

from dragoman.translation.memory.blending.weights import CLUES
from dragoman.translation.memory.blending.wordings import Wording
from dragoman.translation.memory.statistics import ORDER, Phrasing

Run = tuple[int, ...]  # The ids of its words. A 0 stands before a sentence, and after it.

WEIGHTS = [list(column) for column in zip(*CLUES.values(), strict=True)]
SEAM = 3  # Words.
_ESTABLISHED = log(2.5)  # A run that the memory has three times is no slip of the pen.
_NEAR = 0.7
_SHARPNESS = 5.0  # A match's vote grows by e to this power from no similarity to full.


@dataclass(slots=True)
class _Support:
    """Where a run stands."""

    in_draft: bool = False
    in_patch: bool = False
    matches: int = 0
    similarity: float = 0.0
    context: float = 0.0
    votes: float = 0.0
    """The share that it has, among the matches that hold its source words."""
    rival: float = 1.0
    """The strength of the best match that holds its source words."""


_NO_SUPPORT = _Support(rival=0.0)


class Evidence(dict[Run, float]):
    """The log-odds of each run, worked out when first asked for."""

    def __init__(
        self,
        draft: Wording,
        matches: Sequence[Wording],
        patches: Sequence[Wording],
        phrasing: Phrasing | None,
    ) -> None:
        self._phrasing, self._support = phrasing, dict[Run, _Support]()
        self._new = set[Run]()
        self._little = {token.id for one in (draft, *matches) for token in one.tokens if token.word.is_little}
        drafted = pairwise(draft.tokens)
        self._after_little = {two.id for one, two in drafted if one.word.is_little and two.word.has_substance}
        self._nearest = {run for one in (matches[0], *patches[:2]) for run, _ in _runs(one)}
        self._best = max(match.similarity for match in matches)
        holders = [
            [(one.similarity, context) for one in matches if (context := one.context[source]) is not None]
            for source in range(len(draft.context))
        ]
        totals = [sum(_vote(*one) for one in some) for some in holders]
        rivals = [max((_strength(*one) for one in some), default=0.0) for some in holders]
        for run, sources in _runs(draft):
            support = self._support.setdefault(run, _Support())
            support.in_draft, support.rival = True, min(support.rival, *map(rivals.__getitem__, sources))
        for match in matches:
            contexts = [context or 0.0 for context in match.context]
            for run, sources in dict(_runs(match)).items():
                support = self._support.get(run) or self._support.setdefault(run, _Support())
                context = sum(map(contexts.__getitem__, sources)) / len(sources)
                support.matches += 1
                support.similarity = max(support.similarity, match.similarity)
                support.context = max(support.context, context)
                support.votes += _vote(match.similarity, contexts[sources[-1]]) / (totals[sources[-1]] or 1)
                support.rival = min(support.rival, *map(rivals.__getitem__, sources))
        for run, _ in (one for patch in patches for one in _runs(patch)):
            (self._support.get(run) or self._support.setdefault(run, _Support(rival=0.0))).in_patch = True

    def __missing__(self, run: Run) -> float:
        self[run] = odds = sum(map(mul, self.clues(run), WEIGHTS[len(run) - 1]))
        return odds

    def straying(self, run: Run) -> float:
        """From 0 to 1, for a run that leaves the nearest match and its patches: more, the nearer that is."""
        return max(0.0, self._best - _NEAR) / (1 - _NEAR) * (run not in self._nearest)

    def is_new(self, run: Run) -> bool:
        """Of a run that has been weighed: whether neither the draft nor the memory has it."""
        return run in self._new

    def is_seam(self, run: Run) -> bool:
        one = self._support.get(run, _NO_SUPPORT)
        if one.in_draft or one.matches or not run[-1]:
            return False
        counts = self._phrasing.log_counts(run) if self._phrasing else []
        return len(counts) < len(run) or counts[-1] < _ESTABLISHED

    def is_unheard_of(self, pair: Run) -> bool:
        """Whether two words stand together nowhere, not even in a patched match."""
        return self[pair] < 0 and pair in self._new and pair not in self._support

    def is_stranded(self, pair: Run) -> bool:
        """Whether an article or the like stands before a word that it was never seen with: "un condition"."""
        return pair[0] in self._little and pair in self._new

    def has_wrong_article(self, pair: Run) -> bool:
        """Whether it is stranded before a word to which the draft gives another little word."""
        return pair[-1] in self._after_little and self.is_stranded(pair)

    def clues(self, run: Run) -> tuple[float, ...]:
        """In the order of `CLUES`."""
        one = self._support.get(run, _NO_SUPPORT)
        in_match, is_small = one.matches > 0, self._phrasing is None
        counts = self._phrasing.log_counts(run) if self._phrasing else []
        is_seen = len(counts) == len(run)
        if is_seen and len(run) == 2 and not in_match and self._phrasing:
            is_seen = self._phrasing.has_pair(*run)
        if not (is_seen or in_match or one.in_draft):
            self._new.add(run)
        parts = (self[run[:-1]], self[run[1:]]) if len(run) > 1 else (0.0, 0.0)
        return (
            1.0,
            one.in_draft,
            in_match,
            one.in_draft and in_match,
            one.in_patch and not in_match,
            one.similarity,
            one.context,
            one.similarity * one.context,
            min(one.votes, 1.0),
            log(one.matches or 1),
            one.rival * (not in_match),
            one.rival * in_match,
            self._best * (not in_match),
            is_seen,
            counts[-1] if is_seen else 0.0,
            counts[-1] - counts[-2] if is_seen and len(run) > 1 else 0.0,
            is_small,
            is_small and in_match,
            is_small and one.in_draft,
            min(parts),
            max(parts),
        )


def _vote(similarity: float, context: float) -> float:
    return exp(_SHARPNESS * _strength(similarity, context))


def _strength(similarity: float, context: float) -> float:
    return (similarity + context) / 2


def _runs(wording: Wording) -> Iterator[tuple[Run, list[int]]]:
    """Each run with no stale word, and a source word for each of its words. A loose one has the next's."""
    tokens, source = wording.tokens, len(wording.context) - 1
    sources = [source]
    for token in reversed(tokens):
        source = token.sources[0] if token.sources else source
        sources.append(source)
    sources = [0, *reversed(sources)]
    ids, start = (0, *(token.id for token in tokens), 0), 0
    for end in range(1, len(ids) + 1):
        if 1 < end < len(ids) and tokens[end - 2].is_stale:
            start = end
        for first in range(max(start, end - ORDER), end):
            yield ids[first:end], sources[first:end]
