"""A beam search along the source, for the row of phrases whose runs of words are likeliest to be right."""

from collections.abc import Callable, Sequence
from math import exp, inf, log
from operator import itemgetter, mul
from typing import NamedTuple

from dragoman.translation.memory.blending.evidence import SEAM, Evidence, Run
from dragoman.translation.memory.blending.phrases import Phrase
from dragoman.translation.memory.blending.weights import (
    ASTRAY,
    AT_A_SEAM,
    PHRASE_SCORES,
    STRANDED,
    WORD_SCORES,
)
from dragoman.translation.memory.statistics import ORDER

_BEAM, _MARGIN = 5, 5.0  # The rows that go on from a source word, and how far one may be behind the best.


class Row(NamedTuple):
    score: float
    last: Run
    once_only: int
    phrases: tuple[Phrase, ...]

    @property
    def words(self) -> Run:
        return tuple(word for phrase in self.phrases for word in phrase.ids)


class Gains(dict[Run, float]):
    """What the last word of a run adds to a row's score."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self._weights = evidence, list(WORD_SCORES.values())

    def __missing__(self, run: Run) -> float:
        self[run] = gain = sum(map(mul, self.parts(run), self._weights)) + self._penalty(run)
        return gain

    def _penalty(self, run: Run) -> float:
        evidence, pair = self.evidence, run[-2:]
        if evidence.has_wrong_article(pair):
            return -inf
        clumsiness = STRANDED * evidence.is_stranded(pair) + AT_A_SEAM * evidence.is_seam(run[-SEAM:])
        return clumsiness + ASTRAY * evidence.straying(pair)

    def parts(self, run: Run) -> list[float]:
        """In the order of `WORD_SCORES`. A sentence's first runs are short, and stand for longer ones too."""
        chances = [1 / (1 + exp(-self.evidence[run[-size:]])) for size in range(1, ORDER + 1)]
        is_new = [self.evidence.is_new(run[-size:]) for size in (2, 3)]
        return [1.0, *chances, *map(log, chances), *is_new]


class AllowedGains(dict[Run, float]):
    """Those of a search that must avoid certain seams."""

    def __init__(self, gains: Gains, is_allowed: Callable[[Run], bool]) -> None:
        self.evidence, self._gains, self._is_allowed = gains.evidence, gains, is_allowed

    def __missing__(self, run: Run) -> float:
        self[run] = gain = self._gains[run] if self._is_allowed(run[-SEAM:]) else -inf
        return gain


def best_rows(
    phrases: Sequence[Sequence[Phrase]], gains: Gains | AllowedGains, beam: int = _BEAM
) -> list[Row]:
    """The best first. Of two rows that end in the same words at the same place, only the better goes on."""
    rows: list[dict[Run, Row]] = [{} for _ in phrases]
    rows[0][0,] = Row(0.0, (0,), 0, ())
    finished, (each, unsaid, repeated, rough) = [], PHRASE_SCORES.values()
    for start, choices in enumerate(phrases):
        best = sorted(rows[start].values(), key=itemgetter(0), reverse=True)[:beam]
        for row in (row for row in best if row.score > best[0].score - _MARGIN):
            for phrase in choices:
                is_rough = not (phrase.starts_cleanly and (not row.phrases or row.phrases[-1].ends_cleanly))
                if is_rough and gains.evidence.is_unheard_of((row.last[-1], phrase.ids[0])):
                    continue
                repeats = (row.once_only & phrase.once_only).bit_count()
                score = row.score + each + unsaid * phrase.unsaid + repeated * repeats + rough * is_rough
                last, is_last = row.last, phrase.end == len(phrases)
                for word in (*phrase.ids, 0) if is_last else phrase.ids:
                    score += gains[run := (*last, word)]
                    last = run[1 - ORDER :]
                rival = None if is_last else rows[phrase.end].get(last)
                if score > (rival.score if rival else -inf):
                    longer = Row(score, last, row.once_only | phrase.once_only, (*row.phrases, phrase))
                    if is_last:
                        finished.append(longer)
                    else:
                        rows[phrase.end][last] = longer
    distinct = {row.words: row for row in sorted(finished, key=itemgetter(0))}
    return sorted(distinct.values(), key=itemgetter(0), reverse=True)
