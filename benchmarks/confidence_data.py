"""The data on which confidence is fitted and measured."""

import random
from dataclasses import dataclass

import numpy as np
from common import read_side

from dragoman.text.rewriting import overlap
from dragoman.text.subwords import locate

T5 = "google-t5/t5-small"
FEWEST_REMOVED, MOST_REMOVED = 4, 8


@dataclass
class Judged:
    """A machine translation of MLQE-PE, with what people made of it."""

    source: str
    target: str
    mean: float
    z_mean: float
    hter: float
    tokens: list[tuple[int, int]]
    is_bad: list[bool]

    def bad_among(self, words):
        bad = [token for token, is_bad in zip(self.tokens, self.is_bad, strict=True) if is_bad]
        return [any(overlap(word, token) for token in bad) for word in words]

    def least_on_tokens(self, spans, values):
        """For each token that people tagged, the least value of the spans that touch it, or 1."""
        found = list(zip(spans, values, strict=True))
        return [min((value for at, value in found if overlap(at, token)), default=1) for token in self.tokens]


def judged(data, part):
    sides = (read_side(data / f"mlqe-en-de/{part}.{end}") for end in ("en", "mt", "mt-tok", "tags"))
    scores = read_side(data / f"mlqe-en-de/{part}.scores.tsv")[1:]
    return [
        Judged(
            source,
            target,
            *map(float, row.split("\t")[:3]),
            locate(tokens.split(), target),
            [tag == "BAD" for tag in tags.split()],
        )
        for source, target, tokens, tags, row in zip(*sides, scores, strict=True)
    ]


def news(data, part, count):
    """A sample of the pairs whose reference is long enough to lose a few words."""
    pairs = zip(*(read_side(data / f"newstest/{part}.{end}") for end in ("en", "fr")), strict=True)
    usable = [pair for pair in pairs if min(len(side.split()) for side in pair) >= 2 * FEWEST_REMOVED]
    return random.Random(1).sample(usable, len(usable))[:count]


def shortened(texts):
    """Each without a run of words, anywhere in it. Over half lose four, the hardest case."""
    chance = random.Random(2)
    for words in map(str.split, texts):
        most = min(MOST_REMOVED, len(words) // 2)
        count = chance.randint(FEWEST_REMOVED, most) if chance.random() < 0.6 else FEWEST_REMOVED
        start = chance.randint(0, len(words) - count)
        yield " ".join(words[:start] + words[start + count :])


def area_under_roc(is_bad, confidence):
    """The chance that a bad word has less confidence than a good one, with ties counted as half."""
    is_bad, confidence = np.array(is_bad), np.array(confidence)
    good = np.sort(confidence[~is_bad])
    below, not_above = (np.searchsorted(good, confidence[is_bad], side) for side in ("left", "right"))
    return 1 - (below + not_above).mean() / 2 / len(good)
