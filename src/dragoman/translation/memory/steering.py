"""Translating with near matches so that the new source wins. "Turn on" and "turn off" have like states.

A result must pass two tests, or the model alone words the part around the change, first a narrow one:
- It must be clearly likelier under the new source than it would be if a small change were undone.
- Stored words around a gap can corner the model into a wrong word. So what it writes for the only small
  change must be what it would write if it were free.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq

from dragoman.engines.request import Search
from dragoman.languages import facts
from dragoman.text.words import stem
from dragoman.translation.bare import Ask, BareTranslator, Draft
from dragoman.translation.memory.datastore import datastores
from dragoman.translation.memory.words import words_of
from dragoman.translation.results import Match

_SMALL_CHANGE = 2  # Words. A model does not overlook a longer one.
_ACCOUNTED_FOR, _CLEARLY_BETTER = 3.0, 1.0  # Differences of log-probability.
_NARROW, _WIDE = 1, 4  # Words on either side of a change that is in doubt.


class _Change(NamedTuple):
    words: range
    """Of the new source."""
    undone: str
    """The new source with the stored words in their place."""


class _Result(NamedTuple):
    drafts: list[Draft]
    leads: np.ndarray
    """For each change, how much likelier the best draft is with it than with it undone."""
    new_words: set[str]
    """The stems that no match has."""

    def doubts(self, changes: list[_Change]) -> list[range]:
        may_be_cornered = len(changes) == 1 and self.new_words
        each = zip(changes, self.leads, strict=True)
        return [one.words for one, lead in each if lead < _ACCOUNTED_FOR or may_be_cornered]

    def loses_to(self, free: "_Result") -> bool:
        says_less = any((self.leads < _ACCOUNTED_FOR) & (free.leads > self.leads + _CLEARLY_BETTER))
        return says_less or (len(self.leads) == 1 and not self.new_words <= free.new_words)


def drafts_with_matches(
    bare: BareTranslator, asks: Sequence[Ask], matches: Sequence[Sequence[Match]], search: Search, n_best: int
) -> list[list[Draft]]:
    """`bare.translate`, with each sentence's matches. One that has any gets `n_best` drafts at most."""
    matches = [
        [one for one in some if bare.model.heads and bare.fits(one.source) and bare.fits(one.target)]
        for some in matches
    ]
    stores = datastores(bare, asks, matches)
    steered = [replace(ask, hook=stores[n].hook()) if n in stores else ask for n, ask in enumerate(asks)]
    found = bare.translate(steered, search)

    changes = {n: list(_small_changes(asks[n].source, matches[n][0].source, bare)) for n in stores}
    stored = {n: _stems(" ".join(one.target for one in matches[n]), bare) for n in stores if changes[n]}

    def judged(results: dict[int, list[Draft]]) -> dict[int, _Result]:
        leads = _support(bare, {n: drafts[0] for n, drafts in results.items()}, changes)
        return {
            n: _Result(one, leads[n], _stems(one[0].text, bare) - stored[n]) for n, one in results.items()
        }

    first = judged({n: found[n] for n in stored})
    doubts = {n: some for n, result in first.items() if (some := result.doubts(changes[n]))}

    def freed(numbers: Collection[int], reach: int) -> dict[int, _Result]:
        """With the stored words withheld up to `reach` words from each change that is in doubt."""
        parts = (
            {at for one in doubts[n] for at in range(one.start - reach, one.stop + reach)} for n in numbers
        )
        freer = [replace(asks[n], hook=stores[n].hook(part)) for n, part in zip(numbers, parts, strict=True)]
        return judged(dict(zip(numbers, bare.translate(freer, search), strict=True)))

    free = freed(doubts, _WIDE)
    for n, narrow in freed([n for n in free if first[n].loses_to(free[n])], _NARROW).items():
        found[n] = (free[n] if narrow.loses_to(free[n]) else narrow).drafts
    return [drafts[:n_best] if n in stores else drafts for n, drafts in enumerate(found)]


def _small_changes(source: str, stored: str, bare: BareTranslator) -> Iterator[_Change]:
    """Each short stretch in which two sources differ by more than punctuation or digits, or the only one."""
    new, old = words_of(source), words_of(stored)
    blocks = LCSseq.opcodes(
        *([word.form.casefold() for word in side] for side in (new, old))
    ).as_matching_blocks()
    ends = [(0, 0), *((block.a + block.size, block.b + block.size) for block in blocks)]
    gaps = [
        (range(a, block.a), range(b, block.b))
        for (a, b), block in zip(ends, blocks, strict=False)
        if (a, b) != (block.a, block.b)
    ]
    if len(gaps) > 1 and Counter(word.key for word in new) == Counter(word.key for word in old):
        yield _Change(range(len(new)), stored)  # The same words in other roles: "the buyer pays the seller".
    for here, there in gaps:
        words = [*new[here.start : here.stop], *old[there.start : there.stop]]
        is_small = max(len(here), len(there)) <= _SMALL_CHANGE or len(gaps) == 1
        if is_small and any(word.text[0].isalpha() for word in words):
            head = source[: new[here.start - 1].span[1]] if here.start else ""
            start = old[there.start - 1].span[1] if there.start else 0
            middle = stored[start : old[there.stop].start if there.stop < len(old) else None]
            text = head + middle + (source[new[here.stop].start :] if here.stop < len(new) else "")
            if bare.fits(text):
                yield _Change(here, text)


def _support(
    bare: BareTranslator, drafts: dict[int, Draft], changes: dict[int, list[_Change]]
) -> dict[int, np.ndarray]:
    pairs = [
        (source, draft.hypothesis.ids)
        for n, draft in drafts.items()
        for source in (draft.source, *(one.undone for one in changes[n]))
    ]
    totals = iter([scores.sum() for scores in bare.scores(pairs)])
    return {n: next(totals) - np.array([next(totals) for _ in changes[n]]) for n in drafts}


def _stems(text: str, bare: BareTranslator) -> set[str]:
    common = facts(bare.direction.target).words("common_words")
    return {stem(word.key) for word in words_of(text) if word.key.isalpha() and word.key not in common}
