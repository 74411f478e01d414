"""Cutting wordings into phrases: runs of words that say a stretch of the source, all of it and no more."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from dragoman.translation.memory.blending.wordings import Token, Wording

_NOWHERE = 1 << 30


class Phrase(NamedTuple):
    end: int
    """Of its stretch of the source."""
    ids: tuple[int, ...]
    tokens: Sequence[Token]
    unsaid: float
    """How much of the stretch it has no word for, where other wordings have one."""
    once_only: int
    """A bit for each of its words that no wording has twice."""
    starts_cleanly: bool
    ends_cleanly: bool
    """Whether its wording breaks there too: with no word out of order across it, and no loose word left."""


def phrases_of(wordings: Sequence[Wording]) -> list[list[Phrase]]:
    """For each source word, the phrases that start there. Of equal ones, the first wording's is kept.

    The nearest match comes first, and the draft last.
    """
    linked = [{source for token in one.tokens for source in token.sources} for one in wordings]
    found: list[dict[tuple[int, tuple[int, ...]], Phrase]] = [{} for _ in wordings[0].context]
    bits, needs = _bits(wordings), []
    for source in range(len(found)):
        votes = [
            source in own
            for one, own in zip(wordings, linked, strict=True)
            if one.context[source] is not None
        ]
        needs.append(sum(votes) / len(votes))
    for wording, own in zip(wordings, linked, strict=True):
        ids = tuple(token.id for token in wording.tokens)
        unsaid = list(accumulate((need * (at not in own) for at, need in enumerate(needs)), initial=0.0))
        breaks = _breaks(wording)
        for start, end, first, last in _stretches(wording):
            key, missing = (end, ids[first:last]), unsaid[end] - unsaid[start]
            starts, ends = start in breaks[first], end in breaks[last]
            if (known := found[start].get(key)) is None:
                once_only = sum(bits.get(word, 0) for word in set(key[1]))
                found[start][key] = Phrase(*key, wording.tokens[first:last], missing, once_only, starts, ends)
            elif missing < known.unsaid or starts > known.starts_cleanly or ends > known.ends_cleanly:
                edges = starts or known.starts_cleanly, ends or known.ends_cleanly
                found[start][key] = Phrase(*known[:3], min(missing, known.unsaid), known.once_only, *edges)
    return [list(phrases.values()) for phrases in found]


def _bits(wordings: Sequence[Wording]) -> dict[int, int]:
    """Far matches have other things to say twice, and are not asked."""
    bits: dict[int, int] = {}
    for wording in wordings:
        is_far = wording.similarity < wordings[0].similarity and wording is not wordings[-1]
        for word, count in Counter(token.id for token in wording.tokens if not token.is_stale).items():
            bits[word] = bits.get(word, 1 << len(bits)) if count == 1 or is_far else 0
    return bits


def _breaks(wording: Wording) -> list[range]:
    """For each place between words, the places in the source at which a phrase ends there cleanly."""
    tokens, length = wording.tokens, len(wording.context)
    after = list(
        accumulate((min(one.sources, default=length) for one in reversed(tokens)), min, initial=length)
    )
    breaks, before = [range(after[-1] + 1)], -1
    for token, following in zip(tokens, after[-2::-1], strict=True):
        before = max((before, *token.sources))
        is_loose = not (token.sources or token.is_stale or following == length)
        breaks.append(range(0) if is_loose else range(before + 1, following + 1))
    return breaks


def _stretches(wording: Wording) -> Iterator[tuple[int, int, int, int]]:
    """The start and end in the source and in the wording. One that falls in two is left to its parts."""
    tokens, length = wording.tokens, len(wording.context)
    firsts, lasts = [_NOWHERE] * length, [-1] * length
    for place, token in enumerate(tokens):
        for source in token.sources:
            firsts[source], lasts[source] = min(firsts[source], place), place
    later = list(accumulate(reversed(firsts), min, initial=_NOWHERE))[::-1]  # The first word for the rest.
    lowest = [-1 if one.is_stale else min(one.sources, default=_NOWHERE) for one in tokens]
    highest = [max(one.sources, default=-1) for one in tokens]
    for start in range(length):
        first, last = _NOWHERE, -1
        for source in range(start, length):
            if wording.context[source] is None:
                break
            first, last = min(first, firsts[source]), max(last, lasts[source])
            if last < 0:
                continue
            if min(lowest[first : last + 1]) < start:
                break
            is_rest_unsaid = later[source + 1] == _NOWHERE
            if max(highest[first : last + 1]) <= source:
                for edges in _with_loose_words(first, last + 1, lowest, source + 1 == length):
                    yield start, source + 1, *edges
                is_next_unsaid = source + 1 < length and lasts[source + 1] < 0
                if later[source + 1] > last and not (is_rest_unsaid or is_next_unsaid):
                    break
    if all(one is not None for one in wording.context) and -1 not in lowest:
        yield 0, length, 0, len(tokens)


def _with_loose_words(first: int, end: int, lowest: list[int], is_last: bool) -> Iterator[tuple[int, int]]:
    """An unlinked word may go with the phrase after it, and at the end with the one before."""
    starts, stop = [first], end
    while starts[-1] > 0 and lowest[starts[-1] - 1] == _NOWHERE:
        starts.append(starts[-1] - 1)
    while stop < len(lowest) and lowest[stop] == _NOWHERE:
        stop += 1
    ends = {end, stop} if is_last or (stop < len(lowest) and lowest[stop] < 0) else {end}
    return ((start, end) for start in dict.fromkeys((*starts[:2], starts[-1])) for end in ends)
