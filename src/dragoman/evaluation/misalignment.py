"""Finding the pairs of a corpus whose two sides do not translate each other.

A pair's score says how much likelier a model finds its target after its own source than after a decoy,
another source of the corpus. That takes out how hard the target is by itself. A misaligned pair's own source
is only one more decoy, so such pairs score around zero, as often below it as above.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import NormalDist

import numpy as np

from dragoman.errors import DragomanError
from dragoman.formats.pairs import Pair
from dragoman.translation.bare import BareTranslator

_BLOCK = 2000  # Pairs that are scored together, and lend each other decoys.
_LEAST_PAIRS = 3  # A pair and its two decoys.
_NEIGHBOURS = 6  # In length. The two that share fewest words with a source are its decoys.
_CHANCE_PAIRS = 500
_MOST_NATS = 6  # For one token, so that no single copied name decides.
_LONGEST_SIDE = 400  # Tokens. So much of a sentence is enough to know it by.
_HARM = 5  # Keeping a misaligned pair counts as losing so many good ones.
_HIGHEST_CUT = 3.0  # Chance reaches this once in some hundreds of times.
_CLEAR_SCORE = 2.0  # A model that cannot lift the middle pair above this tells too little.


@dataclass(frozen=True)
class Judgement:
    scores: np.ndarray
    """For each pair, in units of the spread that chance gives."""
    cut: float
    """Pairs that score less are taken to be misaligned."""

    @property
    def is_clear(self) -> bool:
        return bool(np.median(self.scores) >= _CLEAR_SCORE)


def judge(pairs: Iterable[Pair], translator: BareTranslator, backwards: bool) -> Judgement:
    """`backwards` is for a model that translates from the corpus's target language."""
    evidence: list[float] = []
    by_chance: list[float] = []
    for block in _blocks(pairs):
        sources, targets = [pair[backwards] for pair in block], [pair[not backwards] for pair in block]
        ids = [translator.model.target.encode(str(target))[:_LONGEST_SIDE] for target in targets]
        decoys, second_decoys = zip(*_decoys(list(map(str, sources))), strict=True)
        own, decoyed = (
            translator.scores(list(zip(map(str, texts), ids, strict=True))) for texts in (sources, decoys)
        )
        evidence += map(_evidence, own, decoyed)
        wanted = list(zip(second_decoys, ids, strict=True))[: _CHANCE_PAIRS - len(by_chance)]
        by_chance += map(_evidence, translator.scores(wanted), decoyed)
    scores = np.array(evidence) / max(1e-6, np.sqrt(np.mean(np.square(by_chance))))
    return Judgement(scores, _best_cut(scores))


def _evidence(own: np.ndarray, decoyed: np.ndarray) -> float:
    """A sum of n chance differences spreads as √n, so this spreads alike at every length."""
    return float(np.clip(own - decoyed, -_MOST_NATS, _MOST_NATS).sum() / np.sqrt(len(own)))


def _best_cut(scores: np.ndarray) -> float:
    """Half of the misaligned pairs score below zero, which tells how many lie below any other cut.

    So the cut is low in a clean corpus, where the pairs that score little are mostly hard ones.
    """
    misaligned, cuts = 2 * np.sum(scores < 0) + 1, np.linspace(0, _HIGHEST_CUT, 31)
    caught = misaligned * np.array([NormalDist().cdf(cut) for cut in cuts])
    lost = np.searchsorted(np.sort(scores), cuts) - caught
    return float(cuts[np.argmax(_HARM * caught - lost)])


def _decoys(sources: Sequence[str]) -> list[list[str]]:
    """Two for each source. A near copy, of which a memory has many, would be no decoy."""
    order = sorted(range(len(sources)), key=lambda index: len(sources[index]))
    words, found = [set(source.lower().split()) for source in sources], {}
    for place, index in enumerate(order):
        first = max(0, min(place - _NEIGHBOURS // 2, len(order) - _NEIGHBOURS - 1))
        others = [other for other in order[first : first + _NEIGHBOURS + 1] if other != index]
        unlike = sorted(
            (2 * len(words[index] & words[other]) // len(words[index]), other) for other in others
        )
        found[index] = [sources[other] for _, other in unlike[:2]]
    return [found[index] for index in range(len(sources))]


def _blocks(pairs: Iterable[Pair]) -> Iterator[list[Pair]]:
    """A short last block is joined to the one before, so that every pair has decoys."""
    pairs = iter(pairs)
    block = list(islice(pairs, _BLOCK))
    if len(block) < _LEAST_PAIRS:
        raise DragomanError(f"A model judges each pair against others, and needs at least {_LEAST_PAIRS}.")
    while len(following := list(islice(pairs, _BLOCK))) == _BLOCK:
        yield block
        block = following
    yield block + following
