"""Which words of a match's translation still hold for the new source, and which are stale."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import product
from typing import NamedTuple

from dragoman.text.locales import base_language
from dragoman.text.negation import is_negation
from dragoman.text.rewriting import overlap
from dragoman.text.word_lists import COMMON_WORDS
from dragoman.translation.memory.blending.linking import Pairs, Said, said_by
from dragoman.translation.memory.blending.wordings import Draft, Token, Wording
from dragoman.translation.memory.entries import Entry
from dragoman.translation.memory.numbers import digits
from dragoman.translation.memory.words import Word, word_id, words_of

_CONTEXT = 3  # Words on each side that count toward a word's context.
_NEGATED = 2  # Words on each side of a negation whose translation may change with it.
_FARTHEST_PART = 4  # Of a word's translation, from the part that is linked.
_NO_WORD = -1

_Same = dict[int, int]  # From the stored source's words to the equal ones of the new source.
_Stale = dict[int, int]  # From the translation's stale words to the stored source's words that they go with.


class Neighbour(NamedTuple):
    """A near match, cut into words."""

    entry: Entry
    similarity: float
    source: list[Word]
    target: list[Word]
    links: Pairs


class Change(NamedTuple):
    """Where a match's source differs from the new one."""

    new: range
    stale: list[int]
    """The places of the match's words that go."""


class Comparer:
    def __init__(self, draft: Draft, language: str | None) -> None:
        self._source, self._tokens, self._language = draft.source, draft.wording.tokens, language
        self._matcher = SequenceMatcher(None, [], list(map(_compared, draft.source)), autojunk=False)
        self._keys = {token.word.key for token in self._tokens}
        self._numbers = {"", *(digits(one.text) for one in (*draft.source, *(t.word for t in self._tokens)))}
        self._placed = [
            (one.source, _spelt(words_of(draft.rendering.text[slice(*one.target)]))) for one in draft.placed
        ]

    def tied(self, match: Neighbour, owner: int) -> tuple[Wording, list[Change]]:
        self._matcher.set_seq1(list(map(_compared, match.source)))
        blocks = self._matcher.get_matching_blocks()
        same = self._unbarred({old + n: new + n for old, new, size in blocks for n in range(size)}, match)
        said = self._with_articles_loose(said_by(match.links, match.source, match.target), same, match)
        stale = self._stale(same, said, match)
        same = _without_unsaid(same, said, stale, len(match.source))
        tokens = [
            Token(word, word_id(word.key), tuple(same[i] for i in own if i in same), owner, at, at in stale)
            for at, (word, own) in enumerate(zip(match.target, said, strict=True))
        ]
        changes = [
            Change(new, sorted(at for at, i in stale.items() if i in old))
            for old, new in _gaps(same, match.source, self._source)
        ]
        return Wording(
            tokens, _context(same, len(match.source), len(self._source)), match.similarity
        ), changes

    def _unbarred(self, same: _Same, match: Neighbour) -> _Same:
        """The model must word a placeable that the match has otherwise, and a negation that came or went."""
        lacking = [span for span, text in self._placed if text not in _spelt(match.target)]
        new = {at for span in lacking for at, word in enumerate(self._source) if overlap(word.span, span)}
        new |= self._around_negations(self._source, set(same.values()))
        old = self._around_negations(match.source, set(same))
        return {here: there for here, there in same.items() if here not in old and there not in new}

    def _around_negations(self, words: list[Word], same: set[int]) -> set[int]:
        forms = ("don't" if word.form == "'t" else word.form for word in words)
        changed = (
            at for at, form in enumerate(forms) if at not in same and is_negation(form, self._language)
        )
        return {near for at in changed for near in range(at - _NEGATED, at + _NEGATED + 1)}

    def _with_articles_loose(self, said: Said, same: _Same, match: Neighbour) -> Said:
        """A little word may stay though its source word was dropped, if the draft has it too."""
        dropped = {
            old[0] for old, new in _gaps(same, match.source, self._source) if len(old) == 1 and not new
        }
        return (
            [
                tuple(i for i in own if i not in dropped)
                if word.key in self._keys and word.is_little
                else own
                for word, own in zip(match.target, said, strict=True)
            ]
            if dropped
            else said
        )

    def _stale(self, same: _Same, said: Said, match: Neighbour) -> _Stale:
        stale = {at: i for at, own in enumerate(said) for i in own if i not in same}
        stale = dict(self._foreign(same, match)) | stale
        stale = dict(self._near_unlinked_changes(same, said, match)) | stale
        stale = dict(self._beside(stale, said, match.target)) | stale
        stale = dict(_hyphenated(stale, match.target)) | stale
        last, ends = len(match.source) - 1, (match.source[-1], self._source[-1])
        has_new_end = same.get(last) != len(self._source) - 1 and any(word.is_stop for word in ends)
        if has_new_end and match.target[-1].is_stop:
            stale[len(match.target) - 1] = last if last not in same else _NO_WORD
        return stale

    def _foreign(self, same: _Same, match: Neighbour) -> Iterator[tuple[int, int]]:
        """The match's own names, numbers and placeholders, whatever they are linked to."""
        names = {
            word.text: i for i, word in enumerate(match.source) if i not in same and word.text != word.key
        }
        for word in self._source:
            names.pop(word.text, None)
        for at, word in enumerate(match.target):
            is_odd = not word.text.isalpha() and (
                digits(word.text) not in self._numbers or (word.key not in self._keys and word.is_placeholder)
            )
            if is_odd or word.text in names:
                yield at, names.get(word.text, _NO_WORD)

    def _near_unlinked_changes(self, same: _Same, said: Said, match: Neighbour) -> Iterator[tuple[int, int]]:
        """A word that has gone, and was linked to nothing, may have been said by any loose word near it."""
        places = {i: at for at, own in enumerate(said) for i in own}
        for i, word in enumerate(match.source):
            if i in same or i in places or not self._may_mean_much(word):
                continue
            anchors = [places[other] for other in range(i - 2, i + 3) if other in places]
            for at in {anchor + step for anchor in anchors for step in range(-2, 3)}:
                if 0 <= at < len(said) and not said[at] and self._is_unvouched(match.target[at]):
                    yield at, i

    def _may_mean_much(self, word: Word) -> bool:
        """Of a source word. "Tax" and "law" are as short as articles."""
        is_common = word.key in COMMON_WORDS.get(base_language(self._language), ())
        return word.has_substance or (len(word.text) == 3 and word.text.isalpha() and not is_common)

    def _is_unvouched(self, word: Word) -> bool:
        return word.has_substance and word.key not in self._keys

    def _beside(self, stale: _Stale, said: Said, target: list[Word]) -> Iterator[tuple[int, int]]:
        """A word may be said by more words than it is linked to: "footnote", "note de bas de page"."""
        for start, way in product((at for at in stale if target[at].has_substance), (-1, 1)):
            at = start + way
            while 0 <= at < len(target) and not said[at] and at not in stale and target[at].text[0].isalpha():
                if abs(at - start) <= _FARTHEST_PART and self._is_unvouched(target[at]):
                    yield from ((place, stale[start]) for place in range(start, at + way, way))
                at += way


def _hyphenated(stale: _Stale, target: list[Word]) -> Iterator[tuple[int, int]]:
    """A compound goes whole: "quatre-vingt-dix"."""
    for start, way in product(stale, (-1, 1)):
        at = start + way
        while (
            0 <= at + way < len(target)
            and target[at].form == "-"
            and not target[at].before + target[at].after
        ):
            yield from ((at, stale[start]), (at + way, stale[start]))
            at += 2 * way


def _compared(word: Word) -> str:
    """Without case, unless it is in capitals throughout."""
    return word.form if len(word.form) > 1 and word.form.isupper() else word.form.casefold()


def _spelt(words: list[Word]) -> str:
    return "".join(word.form for word in words).casefold()


def _without_unsaid(same: _Same, said: Said, stale: _Stale, length: int) -> _Same:
    """A word counts as changed if a stale word said it, or if it has no link and is beside a change."""
    kept = {i for at, own in enumerate(said) if at not in stale for i in own}
    lost = {i for at in stale for i in said[at]} - kept
    left = {old: new for old, new in same.items() if old not in lost}
    for start, way in product({stale[at] for at in stale if not said[at]} - {_NO_WORD}, (-1, 1)):
        at = start + way
        while 0 <= at < length and (at not in kept or at not in left):
            left.pop(at, None)
            at += way
    return left


def _context(same: _Same, old_length: int, new_length: int) -> list[float | None]:
    context: list[float | None] = [None] * new_length
    for old, new in same.items():
        agreeing = 0
        for way in (-1, 1):
            for step in range(way, way * (_CONTEXT + 1), way):
                is_past_ends = not (0 <= old + step < old_length or 0 <= new + step < new_length)
                if not is_past_ends and same.get(old + step) != new + step:
                    break
                agreeing += 1
        context[new] = agreeing / (2 * _CONTEXT)
    return context


def _gaps(same: _Same, stored: list[Word], source: list[Word]) -> Iterator[tuple[range, range]]:
    """The words of the two sources between those that they share. A last stop is a change of its own."""
    old_start = new_start = 0
    for old, new in [*sorted(same.items()), (len(stored), len(source))]:
        if old == len(stored):
            old_cut = old - (old > old_start and stored[-1].is_stop)
            new_cut = next((at for at in range(max(new_start, new - 2), new) if source[at].is_stop), new)
            if old_cut > old_start or new_cut > new_start:
                yield range(old_start, old_cut), range(new_start, new_cut)
            old_start, new_start = old_cut, new_cut
        if old > old_start or new > new_start:
            yield range(old_start, old), range(new_start, new)
        old_start, new_start = old + 1, new + 1
