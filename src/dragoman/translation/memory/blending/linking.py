"""Mending word links, which are sure where they are but leave many words out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from dragoman.translation.memory.numbers import digits
from dragoman.translation.memory.words import NUMBER, Word

Pairs = list[tuple[int, int]]
Said = list[tuple[int, ...]]  # For each target word, the numbers of the source words that it says.

_MOST_GUESSED = 6  # Words on either side of a guessed link.


def said_by(links: Pairs, source: Sequence[Word], target: Sequence[Word]) -> Said:
    said: Said = [()] * len(target)
    for here, there in sorted(set(_anchored(links, source, target))):
        said[there] += (here,)
    _link_gaps(said, source, target)
    return said


def with_none_loose(said: Said, target: Sequence[Word]) -> Said:
    """A word of substance that is still unlinked joins its neighbour, so that it cannot be dropped alone."""
    filled = list(said)
    for run in _runs([not own for own in said]):
        beside = [said[at] for at in (run.start - 1, run.stop) if 0 <= at < len(said)]
        for at in (at for at in run if beside and target[at].has_substance):
            filled[at] = beside[0] if target[run.start - 1].text[0].isalnum() else beside[-1]
    return filled


def _anchored(links: Pairs, source: Sequence[Word], target: Sequence[Word]) -> Pairs:
    """A number, placeholder or name that stands once on each side is linked to itself alone."""
    ours, theirs = _anchors(source), _anchors(target)
    anchors = {ours[one]: theirs[one] for one in ours.keys() & theirs.keys()}
    taken = set(anchors.values())
    return [*anchors.items(), *((i, j) for i, j in links if i not in anchors and j not in taken)]


def _anchors(words: Sequence[Word]) -> dict[str, int]:
    found = [
        (digits(word.text) if word.key == NUMBER else word.text, at)
        for at, word in enumerate(words)
        if word.key == NUMBER or (len(word.text) > 2 and not word.text.islower()) or word.is_placeholder
    ]
    counts = Counter(text for text, _ in found)
    return {text: at for text, at in found if counts[text] == 1}


def _link_gaps(said: Said, source: Sequence[Word], target: Sequence[Word]) -> None:
    """Unlinked words on both sides, beside the same linked ones, are likely to translate each other."""
    linked = {here for own in said for here in own}
    gaps = [
        run for run in _runs([at not in linked for at in range(len(source))]) if len(run) <= _MOST_GUESSED
    ]
    gaps = [run for run in gaps if any(source[at].has_substance for at in run)]
    for run in list(_runs([not own for own in said])) if gaps else ():
        words = [at for at in run if target[at].has_substance]
        beside = {*(said[run.start - 1] if run.start else (-1,))}
        beside.update(said[run.stop] if run.stop < len(said) else (len(source),))
        touching = [(len({gap.start - 1, gap.stop} & beside), gap) for gap in gaps]
        count, gap = max(touching, key=lambda one: one[0], default=(0, range(0)))
        if count and words and len(run) <= _MOST_GUESSED:
            gaps.remove(gap)
            for at in words:
                said[at] = tuple(here for here in gap if source[here].has_substance)


def _runs(flags: Sequence[bool]) -> Iterator[range]:
    for flag, group in groupby(range(len(flags)), key=flags.__getitem__):
        if flag:
            places = list(group)
            yield range(places[0], places[-1] + 1)
