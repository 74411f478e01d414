"""Finding where a missing or extra line has shifted one side of a corpus against the other.

Long sentences have long translations (Gale and Church 1993). So in a sound corpus the lengths of the two
sides are correlated, and in a shifted one they are correlated only when one side is moved back.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import groupby
from math import log
from statistics import StatisticsError, correlation, fmean, median, pstdev

from dragoman.corpus.lengths import length_in_letters
from dragoman.formats.pairs import Pair

Run = list[Pair]  # Consecutive pairs of one file.

_MAX_SHIFT = 5  # Lines. Each further one tried is another chance of a false alarm.
# By chance alone, n pairs show a correlation of about 1 / sqrt(n), so a short run must show a higher one.
_SHORTEST_RUN, _LONG_RUN = 15, 40
_CONVINCING_IN_SHORT_RUN, _CONVINCING_IN_LONG_RUN = 0.8, 0.7
_SOUND, _UNRELATED = 0.5, 0.3  # Correlations. Real translations are usually above 0.8.
_MARGIN = 0.4  # By which the best shift must beat the others.
_UNRELATED_RUNS = 3  # In a row. One alone may be a list or a table within a sound corpus.
# Lengths say nothing about single words, or about sentences that are all equally long.
_LEAST_MEAN_LENGTH, _LEAST_VARIATION = 20, 0.2


def find_shift(runs: list[Run]) -> str | None:
    for place, run in enumerate(runs):
        if shift := _best_shift(run):
            line = _first_shifted_line(runs[place - 1] + run if place else run, shift)
            distance = f"{abs(shift)} line{'s' if abs(shift) > 1 else ''} {'below' if shift > 0 else 'above'}"
            return (
                f"the sides look shifted from about line {line}: each source fits the target {distance} it. "
                "Look there, or a little earlier, for a missing or extra line."
            )
    return None


def find_unrelated(runs: list[Run]) -> str | None:
    """Several runs in a row whose lengths vary, but not together: a shift too large to trace."""
    for unrelated, group in groupby(runs, _is_unrelated):
        stretch = list(group)
        if unrelated and len(stretch) >= _UNRELATED_RUNS:
            return (
                f"the sides look shifted or unrelated from about line {stretch[0][0].line}: "
                "long sources do not have long targets. Check that each line translates the same line."
            )
    return None


def _best_shift(run: Run) -> int:
    """How many lines below its source each translation stands; 0 unless the evidence is clear."""
    if len(run) < _SHORTEST_RUN:
        return 0
    sources, targets = _ranked_lengths(run)
    unshifted = _correlation(sources, targets, 0)
    if unshifted > _SOUND:
        return 0
    fits = {shift: _correlation(sources, targets, shift) for shift in range(-_MAX_SHIFT, _MAX_SHIFT + 1)}
    best = max(fits, key=fits.__getitem__)
    # In a corpus sorted by length, every shift fits about as well as any other.
    stands_out = fits[best] > max(unshifted, median(fits.values())) + _MARGIN
    convincing = _CONVINCING_IN_LONG_RUN if len(run) >= _LONG_RUN else _CONVINCING_IN_SHORT_RUN
    return best if stands_out and fits[best] > convincing else 0


def _first_shifted_line(pairs: Run, shift: int) -> int:
    """Going up from the end, add up how much better the shifted reading fits. The sum peaks at the fault."""
    sources = [log(length_in_letters(pair.source) + 1) for pair in pairs]
    targets = [log(length_in_letters(pair.target) + 1) for pair in pairs]
    usual_difference = fmean(sources) - fmean(targets)
    gain, best = 0.0, (0.0, pairs[-1].line)
    for place in reversed(range(max(0, -shift), len(pairs) - max(0, shift))):
        expected = sources[place] - usual_difference
        gain += abs(expected - targets[place]) - abs(expected - targets[place + shift])
        best = max(best, (gain, pairs[place].line))
    return best[1]


def _is_unrelated(run: Run) -> bool:
    lengths = [length_in_letters(pair.source) for pair in run]
    mean = fmean(lengths)
    if len(run) < _LONG_RUN or mean <= _LEAST_MEAN_LENGTH or pstdev(lengths) <= _LEAST_VARIATION * mean:
        return False
    return _correlation(*_ranked_lengths(run), 0) < _UNRELATED


def _ranked_lengths(run: Run) -> tuple[list[int], list[int]]:
    sources = _ranks([length_in_letters(pair.source) for pair in run])
    return sources, _ranks([length_in_letters(pair.target) for pair in run])


def _ranks(values: list[int]) -> list[int]:
    """Ranks keep one blank or huge line from deciding a correlation (Spearman's). Ties share a rank."""
    ordered = sorted(values)
    return [bisect_left(ordered, value) + bisect_right(ordered, value) for value in values]


def _correlation(sources: Sequence[int], targets: Sequence[int], shift: int) -> float:
    """Of each source with the target `shift` lines below it."""
    if shift < 0:
        return _correlation(targets, sources, -shift)
    try:
        return correlation(sources[: len(sources) - shift], targets[shift:])
    except StatisticsError:  # All the lengths are equal.
        return 0.0
