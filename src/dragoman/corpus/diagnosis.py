"""Faults of a whole corpus, found on a sample: sides that are swapped, shifted or the same."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from math import log
from statistics import StatisticsError, correlation, fmean, median, pstdev

from dragoman.corpus.clues import clue_counter
from dragoman.corpus.pairs import Pair
from dragoman.corpus.widths import width
from dragoman.text.languages import name

_RUN_LENGTH = 50
_MAX_RUNS = 128
_MAX_SHIFT = 5

Run = list[Pair]


class Sample:
    """Runs of consecutive pairs, spread evenly over a stream whose length is not known."""

    def __init__(self) -> None:
        self.runs: list[Run] = []
        self.next_wanted = 0
        self._stride = _RUN_LENGTH

    def add(self, pair: Pair) -> None:
        """Take the pair whose position in the stream is `next_wanted`."""
        if self.next_wanted % self._stride == 0:
            if len(self.runs) == _MAX_RUNS:
                self.runs, self._stride = self.runs[::2], self._stride * 2
            self.runs.append([])
        self.runs[-1].append(Pair(pair.source[:1000], pair.target[:1000], pair.origin, pair.line))
        self.next_wanted += 1
        if len(self.runs[-1]) == _RUN_LENGTH:
            self.next_wanted += self._stride - _RUN_LENGTH


def diagnose(sample: Sample, source: str | None, target: str | None) -> Iterator[str]:
    """At most one warning of each kind for each file."""
    files: dict[str, list[Run]] = {}
    for run in sample.runs:
        for origin, pairs in groupby(run, lambda pair: pair.origin):
            files.setdefault(origin, []).append(list(pairs))
    for origin, runs in files.items():
        swapped = _swapped(runs, source, target) if source and target else None
        for finding in (swapped, _shifted(runs) or _unrelated(runs), _copied(runs)):
            if finding:
                yield f"{origin}: {finding}"


def _swapped(runs: list[Run], source: str, target: str) -> str | None:
    as_source, as_target = clue_counter(source, target), clue_counter(target, source)

    def leaning(text: str) -> int:
        return as_source(text) - as_target(text)

    swapped = [run for run in runs if _is_swapped(run, leaning)]
    if not swapped:
        return None
    where = "" if swapped[0] is runs[0] else f" from about line {swapped[0][0].line}"
    return (
        f"the sides look swapped{where}: the source reads like {name(target)} and the target like "
        f"{name(source)}. Check the files' names, or --from, --to and --columns."
    )


def _is_swapped(run: Run, leaning: Callable[[str], int]) -> bool:
    votes = [leaning(pair.source) - leaning(pair.target) for pair in run[:: max(1, len(run) // 20)]]
    against = sum(vote < 0 for vote in votes)
    return against >= max(3, len(votes) / 3, 4 * sum(vote > 0 for vote in votes))


def _shifted(runs: list[Run]) -> str | None:
    """Long sentences have long translations (Gale and Church 1993), so lengths show which line fits which."""
    for place, run in enumerate(runs):
        if shift := _shift(run):
            line = _first_shifted_line(runs[place - 1] + run if place else run, shift)
            distance = f"{abs(shift)} line{'s' if abs(shift) > 1 else ''} {'below' if shift > 0 else 'above'}"
            return (
                f"the sides look shifted from about line {line}: each source fits the target {distance} it. "
                "Look there, or a little earlier, for a missing or extra line."
            )
    return None


def _shift(run: Run) -> int:
    if len(run) < 15:
        return 0
    sources, targets = _ranked_widths(run)
    straight = _agreement(sources, targets, 0)
    if straight > 0.5:
        return 0
    fits = {shift: _agreement(sources, targets, shift) for shift in range(-_MAX_SHIFT, _MAX_SHIFT + 1)}
    best = max(fits, key=fits.__getitem__)
    # In a corpus sorted by length, every shift fits about as well as any other.
    stands_out = fits[best] > max(straight, median(fits.values())) + 0.4
    return best if stands_out and fits[best] > (0.7 if len(run) >= 40 else 0.8) else 0


def _first_shifted_line(pairs: Run, shift: int) -> int:
    """The line from which the shifted reading explains the lengths best."""
    sources = [log(width(pair.source) + 1) for pair in pairs]
    targets = [log(width(pair.target) + 1) for pair in pairs]
    usual = fmean(sources) - fmean(targets)
    gain, best = 0.0, (0.0, pairs[-1].line)
    for place in reversed(range(max(0, -shift), len(pairs) - max(0, shift))):
        expected = sources[place] - usual
        gain += abs(expected - targets[place]) - abs(expected - targets[place + shift])
        best = max(best, (gain, pairs[place].line))
    return best[1]


def _unrelated(runs: list[Run]) -> str | None:
    """Several runs in a row whose lengths vary, but not together: a shift too large to trace."""
    for unrelated, group in groupby(runs, _is_unrelated):
        stretch = list(group)
        if unrelated and len(stretch) >= 3:
            return (
                f"the sides look shifted or unrelated from about line {stretch[0][0].line}: "
                "long sources do not have long targets. Check that each line translates the same line."
            )
    return None


def _is_unrelated(run: Run) -> bool:
    widths = [width(pair.source) for pair in run]
    are_varied_sentences = len(run) >= 40 and fmean(widths) > 20 and pstdev(widths) > 0.2 * fmean(widths)
    return are_varied_sentences and _agreement(*_ranked_widths(run), 0) < 0.3


def _copied(runs: list[Run]) -> str | None:
    same = [pair.source == pair.target for run in runs for pair in run if pair.source]
    if len(same) < 5 or fmean(same) <= 0.5:
        return None
    return f"the target is a copy of the source in {fmean(same):.0%} of the pairs. Is it translated yet?"


def _ranked_widths(run: Run) -> tuple[list[int], list[int]]:
    return _ranks([width(pair.source) for pair in run]), _ranks([width(pair.target) for pair in run])


def _ranks(values: list[int]) -> list[int]:
    """Ranks keep one blank or huge line from deciding a correlation."""
    ordered = sorted(values)
    return [bisect_left(ordered, value) + bisect_right(ordered, value) for value in values]


def _agreement(sources: Sequence[int], targets: Sequence[int], shift: int) -> float:
    """The correlation of each source with the target `shift` lines below it."""
    if shift < 0:
        return _agreement(targets, sources, -shift)
    try:
        return correlation(sources[: len(sources) - shift], targets[shift:])
    except StatisticsError:  # All the lengths are equal.
        return 0.0
