"""Finding the pairs of a narrow corpus that read most like general text (after Moore and Lewis 2010)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import log

import regex

_WORD = regex.compile(r"\p{L}+")
_PRIOR = 3  # Uses that every word is granted, so that a rare one does not decide alone.
_PADDING = 5  # Neutral words that every line is granted, for the same reason.


def most_general_first(pairs: Sequence[tuple[str, str]], general: Iterable[str]) -> list[tuple[str, str]]:
    """By how much likelier the source's words are in the general text than in their own corpus."""
    wanted, own = _uses(general), _uses(source for source, _ in pairs)
    scale = own.total() / wanted.total()
    gain = {word: log((scale * wanted[word] + _PRIOR) / (count + _PRIOR)) for word, count in own.items()}

    def relevance(pair: tuple[str, str]) -> float:
        words = _words(pair[0])
        return sum(map(gain.__getitem__, words)) / (len(words) + _PADDING)

    return sorted(pairs, key=relevance, reverse=True)


def _uses(lines: Iterable[str]) -> Counter[str]:
    return Counter(word for line in lines for word in _words(line))


def _words(line: str) -> list[str]:
    return _WORD.findall(line.lower())
