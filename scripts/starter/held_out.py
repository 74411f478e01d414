"""Keeping the lines that judge starter, and their near copies, out of all that it learns from."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import ceil
from pathlib import Path

_JUDGES = Path(__file__).parents[2] / "benchmarks" / "data"
_WORD = re.compile(r"\w+")
_LEAST_LIKENESS = 0.6  # The share of two lines' words that both have.
# Faults of an earlier model, which are tried again on each new one.
_PROBES = [
    "Let me know if that works for you.",
    "The battery drains quickly when the screen is on.",
    "We regret to inform you that your application was unsuccessful.",
    "Il reste quatre-vingt-dix jours.",
]


class HeldOut:
    def __init__(self, lines: Iterable[str]) -> None:
        """A near copy must have one of any 40% of a line's words, so the longest serve as its keys."""
        self._by_word: dict[str, list[frozenset[str]]] = defaultdict(list)
        for words in map(words_of, lines):
            keys = len(words) - ceil(_LEAST_LIKENESS * len(words)) + 1
            for word in sorted(words, key=len, reverse=True)[:keys]:
                self._by_word[word].append(words)

    def is_near(self, *texts: str) -> bool:
        return any(
            is_near_copy(words, other)
            for words in map(words_of, texts)
            for word in words
            for other in self._by_word.get(word, ())
        )


def judging_lines() -> Iterator[str]:
    """In both languages."""
    yield from _PROBES
    for name in ("judged.tsv", "numbers.tsv"):
        for line in (_JUDGES / name).read_text(encoding="utf-8").splitlines():
            if not line.startswith("#"):
                yield from line.split("\t")[-2:]


def words_of(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.lower()))


def is_near_copy(words: frozenset[str], others: frozenset[str]) -> bool:
    shared = len(words & others)
    return shared >= _LEAST_LIKENESS * (len(words) + len(others) - shared)
