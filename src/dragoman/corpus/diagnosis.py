"""Faults of a whole corpus, found on a sample: sides that are swapped, shifted or the same."""

from collections.abc import Iterator
from itertools import groupby
from statistics import fmean

from dragoman.corpus.shifts import Run, find_shift, find_unrelated
from dragoman.errors import Advice
from dragoman.formats.pairs import Pair
from dragoman.text.identification import chance_of, rank_languages
from dragoman.text.languages import matches, name

_RUN_LENGTH = 50  # Enough consecutive pairs for a correlation of their lengths to mean something.
_MAX_RUNS = 128
_KEPT_CHARACTERS = 1000  # Of each side, which bounds the sample's memory.

_FEWEST_PAIRS = 3  # In fewer, a name or a borrowed word could decide the language.
_IDENTIFIED_CHARACTERS = 300  # Of each side of a run: enough to tell two languages apart, and quick.
_SWAP_ODDS = 100  # How much likelier the swapped reading must be than the stated one.
_LEAST_CHANCE = 0.1  # Below it the text is in neither language, and the odds mean nothing.
_FEWEST_COPIES = 5  # A handful of names may rightly be the same in both languages.


class RunSample:
    """Runs of consecutive pairs, spread evenly over a stream whose length is not known.

    Whenever it is full, every other run is dropped, and the distance between runs doubles.
    """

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
        source, target = pair.source[:_KEPT_CHARACTERS], pair.target[:_KEPT_CHARACTERS]
        self.runs[-1].append(pair._replace(source=source, target=target))
        self.next_wanted += 1
        if len(self.runs[-1]) == _RUN_LENGTH:
            self.next_wanted += self._stride - _RUN_LENGTH


def diagnose(sample: RunSample, source: str | None, target: str | None) -> Iterator[Advice]:
    """At most one warning of each kind for each file."""
    files: dict[str, list[Run]] = {}
    for run in sample.runs:
        for origin, pairs in groupby(run, lambda pair: pair.origin):
            files.setdefault(origin, []).append(list(pairs))
    for origin, runs in files.items():
        swap = _find_swap(runs, source, target) if source and target else None
        for finding in (swap, find_shift(runs) or find_unrelated(runs), _find_copies(runs)):
            if finding:
                yield Advice("{}: {}", origin, finding)


def _find_swap(runs: list[Run], source: str, target: str) -> Advice | None:
    if matches(source, target):
        return None
    first = next(
        (run for run in runs if len(run) >= _FEWEST_PAIRS and _is_swapped(run, source, target)), None
    )
    if first is None:
        return None
    where = "" if first is runs[0] else f" from about line {first[0].line}"
    looks = f"the source reads like {name(target)} and the target like {name(source)}"
    advice = Advice("Check the files' names, or {source_language}, {target_language} and {columns}.")
    return Advice("the sides look swapped{}: {}. {}", where, looks, advice)


def _is_swapped(run: Run, source: str, target: str) -> bool:
    """One language that the identifier knows is enough, since it then fits one side and not the other."""
    of_sources = rank_languages(" ".join(pair.source for pair in run)[:_IDENTIFIED_CHARACTERS])
    of_targets = rank_languages(" ".join(pair.target for pair in run)[:_IDENTIFIED_CHARACTERS])
    as_stated = chance_of(source, of_sources) + chance_of(target, of_targets)
    swapped = chance_of(source, of_targets) + chance_of(target, of_sources)
    return swapped > max(_LEAST_CHANCE, _SWAP_ODDS * as_stated)


def _find_copies(runs: list[Run]) -> str | None:
    same = [pair.source == pair.target for run in runs for pair in run if pair.source]
    if len(same) < _FEWEST_COPIES or fmean(same) <= 0.5:
        return None
    return f"the target is a copy of the source in {fmean(same):.0%} of the pairs. Is it translated yet?"
