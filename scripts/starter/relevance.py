"""Ranking text by its worth, since there is time for only a part of it."""

import heapq
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import log

import regex

_WORD = regex.compile(r"\p{L}+")
_PRIOR = 3  # Uses that every word is granted, so that a rare one does not decide alone.
_PADDING = 5  # Neutral words that every line is granted, for the same reason.
_NEARLY = 0.9  # Of the best line's worth, which is good enough.


def most_general_first(pairs: Sequence[tuple[str, str]], general: Iterable[str]) -> list[tuple[str, str]]:
    """By how much likelier the source's words are in the general text than in their own corpus.

    After Moore and Lewis 2010.
    """
    wanted, own = _uses(general), _uses(source for source, _ in pairs)
    scale = own.total() / wanted.total()
    gain = {word: log((scale * wanted[word] + _PRIOR) / (count + _PRIOR)) for word, count in own.items()}

    def relevance(pair: tuple[str, str]) -> float:
        words = _words(pair[0])
        return sum(map(gain.__getitem__, words)) / (len(words) + _PADDING)

    return sorted(pairs, key=relevance, reverse=True)


def most_instructive_first(lines: Sequence[str], wanted: Iterable[str], known: Iterable[str]) -> list[str]:
    """By their words, and pairs of words, that are common in the wanted text and rare in the known.

    A line that is taken counts as known, so the next ones bring something else (Biçici and Yuret 2011).
    """
    features = [_features(line) for line in lines]
    own = set().union(*features)
    uses, seen = (Counter(one for line in text for one in _features(line) & own) for text in (wanted, known))
    weights = {feature: log(count) for feature, count in uses.items()}

    def worth(place: int) -> float:
        gain = sum(weights.get(one, 0) / (1 + seen[one]) for one in features[place])
        return gain / (lines[place].count(" ") + _PADDING)

    # A line's worth only falls, so the best is found without judging all the others again.
    heap, ranked = sorted((-worth(place), place) for place in range(len(lines))), []
    while heap:
        _, place = heapq.heappop(heap)
        if heap and (now := worth(place)) < -_NEARLY * heap[0][0]:
            heapq.heappush(heap, (-now, place))
        else:
            ranked.append(lines[place])
            seen.update(features[place])
    return ranked


def _features(line: str) -> set[str]:
    """Names are left out, since they are copied."""
    words = _WORD.findall(line[:1].lower() + line[1:])
    return {one for one in (*words, *map(" ".join, pairwise(words))) if one.islower()}


def _uses(lines: Iterable[str]) -> Counter[str]:
    return Counter(word for line in lines for word in _words(line))


def _words(line: str) -> list[str]:
    return _WORD.findall(line.lower())
