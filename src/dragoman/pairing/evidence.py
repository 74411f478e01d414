"""How much likelier each bead is as a translation than as a chance meeting: logs of likelihood ratios."""

from collections.abc import Iterator, Sequence

import numpy as np

from dragoman.pairing.corridor import Cell, Corridor
from dragoman.pairing.dictionary import Expectation, runs
from dragoman.pairing.paths import LONGEST, SHAPES, Bead
from dragoman.pairing.sides import ENDINGS, Side

# Words are not independent, and each link is met from both sides, so the sum would overstate the case.
_WORD_WEIGHT = 0.5
_LEAST_SURPRISE = 0.15  # However sure the dictionary is, this share of a translation's words may be any.
_PADDING = 8  # Letters that are added to each length: "OK" may well become "D'accord".
_USUAL_SPREAD = 0.17  # Of the log of the ratio of lengths, for sentences of a hundred letters.
_TAILS = 5  # Student's t with these degrees of freedom forgives a free translation.
_PRIOR_PAIRS = 8  # What is assumed at first weighs as much as so many pairs that were found.
_RARE = 15  # Occurrences. A commoner word does not tell where a sentence's translation is.


def weigh(
    source: Side,
    target: Side,
    expected: tuple[list[Expectation], list[Expectation]],
    found: Sequence[Bead],
    corridor: Corridor,
) -> np.ndarray:
    """[shapes, cells]. `found` are the pairs so far, which show how lengths and endings correspond."""
    evidence = np.zeros((len(SHAPES), corridor.size), np.float32)
    for row, by_size in _by_words(expected[0], target, corridor):
        evidence[:, corridor.cells(row)] += [by_size[sources, targets] for sources, targets in SHAPES]
    transposed = corridor.transposed()
    for column, by_size in _by_words(expected[1], source, transposed):
        cells = corridor.number(transposed.columns(column), column)
        evidence[:, cells] += [by_size[targets, sources] for sources, targets in SHAPES]
    evidence *= _WORD_WEIGHT
    rows, columns = corridor.coordinates
    lengths, endings = _Lengths(source, target, found), _Endings(source, target, found)
    for scores, (sources, targets) in zip(evidence, SHAPES, strict=True):
        scores += lengths.ratio(sources, targets, rows, columns) + endings.ratio(
            sources, targets, rows, columns
        )
        scores[_document(source, sources, -1)[rows] != _document(target, targets, -2)[columns]] = -np.inf
    return evidence


def anchors(expected: Sequence[Expectation], target: Side) -> list[Cell]:
    """Pairs that share rare words and are each other's best, wherever in the documents they stand."""
    holders = np.repeat(np.arange(len(target)), np.diff(target.starts))[np.argsort(target.all_words)]
    starts = np.cumsum([0, *target.counts])
    best: dict[int, tuple[float, int]] = {}
    for i, (words, counts, _) in enumerate(expected):
        is_rare = target.counts[words] <= _RARE
        words, counts = words[is_rare], counts[is_rare]
        if len(words):
            sentences, places = np.unique(
                holders[runs(starts[words], starts[words + 1])], return_inverse=True
            )
            worth = np.log1p(counts * _RARE / target.counts[words])
            votes = np.bincount(places, np.repeat(worth, target.counts[words]))
            j = int(sentences[votes.argmax()])
            best[j] = max(best.get(j, (0, 0)), (votes.max(), i))
    return [(i, j) for j, (votes, i) in best.items() if votes > 1]


def _by_words(expected: Sequence[Expectation], other: Side, corridor: Corridor) -> Iterator[tuple[int, dict]]:
    """For each row, the evidence at its columns, by the bead's sentences on this side and on the other.

    This is IBM Model 1 against the words' mere frequencies (Moore 2002).
    """
    rarity = other.counts.sum() / other.counts
    counts = np.zeros(len(rarity))
    for row in range(1, len(corridor.first)):
        columns = corridor.columns(row)
        first = max(columns[0] - LONGEST, 0)
        edges = other.starts[first : columns[-1] + 1]
        words = other.all_words[edges[0] : edges[-1]]
        by_size, size, explained, ends = {}, 0, 0.0, columns - first
        given = [expected[max(row - back, 0)] for back in range(1, LONGEST + 1)]
        for sentences, one in enumerate(given, start=1):
            np.add.at(counts, one.words, one.counts * rarity[one.words])
            size, explained = size + one.size, explained + one.counts.sum()
            ratios = np.log1p((counts[words] - explained) * ((1 - _LEAST_SURPRISE) / size))
            sums = np.concatenate([[0], np.cumsum(ratios)])[edges - edges[0]]
            for others in range(1, LONGEST + 2 - sentences):
                by_size[sentences, others] = sums[ends] - sums[np.maximum(ends - others, 0)]
        for one in given:
            counts[one.words] = 0
        yield row, by_size


def _document(side: Side, size: int, none: int) -> np.ndarray:
    """The document of the `size` sentences before each place, or `none` if they are not all in one."""
    numbers = np.concatenate([np.full(size, none), side.documents])
    return np.where(numbers[: len(side) + 1] == numbers[size - 1 :], numbers[size - 1 :], none)


class _Lengths:
    """A translation is about as long as its source, and the more exactly the longer both are."""

    def __init__(self, source: Side, target: Side, found: Sequence[Bead]) -> None:
        self._sources, self._targets = (
            {size: _log_lengths(side, size) for size in range(1, LONGEST + 1)} for side in (source, target)
        )
        self._shift = self._targets[1].mean() - self._sources[1].mean()
        self._shift *= len(source) / (len(source) + _PRIOR_PAIRS)
        self._spread = _USUAL_SPREAD
        if found:
            lefts = np.array([self._sources[len(one.sources)][one.sources.stop] for one in found])
            rights = np.array([self._targets[len(one.targets)][one.targets.stop] for one in found])
            self._shift = np.median([*(rights - lefts), *[self._shift] * _PRIOR_PAIRS])
            errors = abs(rights - lefts - self._shift) / _looseness(lefts, rights)
            self._spread = np.mean([*errors, *[_USUAL_SPREAD] * _PRIOR_PAIRS])

    def ratio(self, sources: int, targets: int, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        lefts, rights = self._sources[sources], self._targets[targets]
        by_chance = (_unrelated(lefts)[rows] + _unrelated(rights)[columns]) / 2
        lefts, rights = lefts[rows], rights[columns]
        return _student(rights - lefts - self._shift, self._spread * _looseness(lefts, rights)) - by_chance


def _log_lengths(side: Side, size: int) -> np.ndarray:
    """Of the `size` sentences before each place."""
    sums = np.cumsum(np.concatenate([[0], np.pad(side.lengths, (size, 0), "edge")]))
    return np.log(sums[size:] - sums[:-size] + _PADDING).astype(np.float32)


def _looseness(lefts: np.ndarray, rights: np.ndarray) -> np.ndarray:
    return np.sqrt(0.5 + 50 * np.exp(-(lefts + rights) / 2))  # 1 at a hundred letters.


def _unrelated(lengths: np.ndarray) -> np.ndarray:
    variance = (lengths.var() * len(lengths) + 0.3 * _PRIOR_PAIRS) / (len(lengths) + _PRIOR_PAIRS)
    return _student(lengths - lengths.mean(), 0.9 * np.sqrt(variance))


def _student(errors: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """The log of the density, less a constant."""
    return -np.log(spread) - (_TAILS + 1) / 2 * np.log1p((errors / spread) ** 2 / _TAILS)


class _Endings:
    """A question is translated by a question, and a bead seldom runs on over the end of a paragraph."""

    def __init__(self, source: Side, target: Side, found: Sequence[Bead]) -> None:
        self._source, self._target = source.endings, target.endings
        lefts, rights = (_shares(side.endings) for side in (source, target))
        alike = np.outer(lefts, rights) * (1 + 3 * np.eye(ENDINGS))
        together = _PRIOR_PAIRS * alike / alike.sum(1, keepdims=True)
        for one in found:
            together[source.endings[one.sources[-1]], target.endings[one.targets[-1]]] += 1
        self._last = np.log(together / together.sum(1, keepdims=True) / rights)
        self._source_joints = _joints(source, [one.sources for one in found])
        self._target_joints = _joints(target, [one.targets for one in found])

    def ratio(self, sources: int, targets: int, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        ratio = self._last[self._source[rows - 1], self._target[columns - 1]]
        for back in range(2, sources + 1):
            ratio += self._source_joints.take(rows - back, mode="clip")
        for back in range(2, targets + 1):
            ratio += self._target_joints.take(columns - back, mode="clip")
        return ratio


def _shares(endings: np.ndarray) -> np.ndarray:
    counts = np.bincount(endings, minlength=ENDINGS) + 0.1
    return counts / counts.sum()


def _joints(side: Side, found: Sequence[range]) -> np.ndarray:
    """For each sentence, how its ending speaks for a bead going on after it."""
    usual = _shares(side.endings)
    assumed = usual * np.where(np.arange(ENDINGS) % 2, 0.3, 1)
    inner = side.endings[[sentence for sentences in found for sentence in sentences[:-1]]]
    counts = np.bincount(inner, minlength=ENDINGS) + _PRIOR_PAIRS * assumed / assumed.sum()
    return np.log(counts / counts.sum() / usual)[side.endings]
