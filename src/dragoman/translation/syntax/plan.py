"""Taking a string's syntax off, one kind after another, until only plain texts are left for the model."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import partial
from itertools import accumulate

from dragoman.alignment.links import Span
from dragoman.text.rewriting import Edit, Rewrite
from dragoman.text.subwords import Vocabulary
from dragoman.translation.results import Alternative, Passage, Problem, Translation
from dragoman.translation.sentence import ranked
from dragoman.translation.syntax.access_keys import read_access_keys
from dragoman.translation.syntax.choices import read_choices
from dragoman.translation.syntax.pieces import mend_brackets, read_pieces
from dragoman.translation.syntax.steps import Step, carry
from dragoman.translation.syntax.tags import read_lone_tags, read_pairs

Reader = Callable[[Passage], Step | None]
Translate = Callable[[list[Passage], bool], list[Translation]]  # With word links, or without.


@dataclass(frozen=True)
class Syntax:
    vocabulary: Vocabulary
    target_language: str | None
    prescribed: Callable[[Passage], list[Span]]
    """The spans whose translation the user has given, in a memory or a glossary."""

    def translate(self, passages: list[Passage], translate: Translate, align: bool) -> list[Translation]:
        plans = [self._plan(passage) for passage in passages]
        results = _carry_out(plans, partial(_with_brackets_mended, translate), align)
        return results if align else [replace(result, alignment=None) for result in results]

    def _readers(self) -> list[Reader]:
        """From the outside in: a branch may hold tags, and a tag may hold a menu's label."""
        return [
            partial(read_choices, language=self.target_language),
            read_pairs,
            read_pieces,
            read_lone_tags,
            partial(read_access_keys, vocabulary=self.vocabulary),
        ]

    def _plan(self, passage: Passage) -> Passage | Step:
        """What a memory or glossary has with its syntax on must be shown to it so."""
        if passage.is_begun:  # The user types the syntax too, and it cannot be told which part they are in.
            return passage
        plan = _expanded(passage, self._readers())
        stored = (passage.part(*span) for span in self.prescribed(passage)) if plan is not passage else ()
        return passage if any(_expanded(one, self._readers()) is not one for one in stored) else plan


def _with_brackets_mended(translate: Translate, passages: list[Passage], align: bool) -> list[Translation]:
    results = translate(passages, align)
    steps = list(map(mend_brackets, passages, results))
    mended = iter(_carry_out([step for step in steps if step], translate, align))
    return [next(mended) if step else result for step, result in zip(steps, results, strict=True)]


def _expanded(item: Passage | Step, readers: Sequence[Reader]) -> Passage | Step:
    """A tree of steps, whose leaves are passages in which no reader finds anything."""
    if isinstance(item, Step):
        return replace(item, parts=[_expanded(part, readers) for part in item.parts])
    for done, read in enumerate(readers, start=1):
        if step := read(item):
            return _expanded(step, readers[done:])
    return item


def _carry_out(plans: list[Passage | Step], translate: Translate, align: bool) -> list[Translation]:
    """Word links cost time, so the texts that need them go in a batch of their own."""
    leaves = [leaf for plan in plans for leaf in _leaves(plan, align)]
    batches = {
        linked: iter(translate([passage for passage, needs in leaves if needs == linked], linked))
        for linked in (False, True)
    }
    results = (next(batches[linked]) for _, linked in leaves)
    return [_combined(plan, results) for plan in plans]


def _leaves(item: Passage | Step, needs_links: bool) -> Iterator[tuple[Passage, bool]]:
    if isinstance(item, Passage):
        yield item, needs_links
    else:
        for part in item.parts:
            yield from _leaves(part, needs_links or item.needs_links)


def _combined(item: Passage | Step, results: Iterator[Translation]) -> Translation:
    if isinstance(item, Passage):
        return next(results)
    parts = [_combined(part, results) for part in item.parts]
    best = item.combine(parts)
    if not any(part.alternatives for part in parts):
        return best
    choices = [[_as_result(part, other) for other in part.alternatives] or [part] for part in parts]
    others = [item.combine(chosen) for chosen in ranked(choices)]
    alternatives = (
        Alternative(other.translation, other.score, tuple(problem.message for problem in other.warnings))
        for other in others
    )
    return replace(best, alternatives=tuple(alternatives))


def _as_result(best: Translation, other: Alternative) -> Translation:
    """A runner-up has no links of its own, so it borrows the best one's through the words that they share."""
    ours, theirs = (re.findall(r"\w+|\W", text) for text in (best.translation, other.translation))
    starts = list(accumulate(map(len, ours), initial=0))
    changes = (one for one in SequenceMatcher(None, ours, theirs).get_opcodes() if one[0] != "equal")
    change = Rewrite(
        best.translation, (Edit(starts[a], starts[b], "".join(theirs[c:d])) for _, a, b, c, d in changes)
    )

    def kept(place: Span) -> Span | None:
        text, expected = best.translation[slice(*place)], change.forward(place)[0]
        found = [match.span() for match in re.finditer(re.escape(text), other.translation)]
        return min(found, key=lambda span: abs(span[0] - expected), default=None)

    return replace(
        carry(best, lambda span: span, change.forward),
        translation=other.translation,
        score=other.score,
        warnings=tuple(Problem("", message, (0, len(best.source))) for message in other.warnings),
        alternatives=(),
        kept=tuple(place and kept(place) for place in best.kept),
    )
