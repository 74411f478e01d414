"""Checking a blend against the new source. Word links can be wrong, so nothing here relies on them."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from dragoman.models.config import Direction
from dragoman.text.negation import negation_change
from dragoman.text.placeholders import IN_PROSE, is_positional
from dragoman.text.rewriting import OBJECT, Span, overlap
from dragoman.translation.memory.blending.comparing import Neighbour
from dragoman.translation.memory.blending.wordings import Draft, Token
from dragoman.translation.memory.numbers import digits
from dragoman.translation.memory.words import NUMBER, Word
from dragoman.translation.sentence import TERM

_NUMBER = re.compile(r"\d+(?:[.,]\d+|[ \u00a0\u202f]\d{3}(?!\d))*")
_PLACEHOLDER = re.compile(f"{IN_PROSE}|{OBJECT}")
_BRACKETS = ("()", "[]", "«»", "“”", "（）", "「」")


class Checker:
    def __init__(self, draft: Draft, matches: Sequence[Neighbour], direction: Direction) -> None:
        self._draft, self._languages = draft, (direction.source, direction.target)
        self._source, self._text = draft.sentence.revealed, draft.rendering.text
        self._numbers = _numbers(self._source), _numbers(self._text)
        # A translator may leave out a cross-reference, and then so may the blend for the number in its place.
        stored = matches[0].entry
        self._implied = (_numbers(stored.source) - _numbers(stored.target) - self._numbers[0]).total()
        known = {word.form.casefold() for match in matches for word in match.source}
        copied = {word.text for word in draft.source} & {token.word.text for token in draft.wording.tokens}
        self._new_names = [one for one in copied if one != one.lower() and one.casefold() not in known]
        nearest = {word.key for word in matches[0].source}
        said = {
            source for token in draft.wording.tokens if token.word.has_substance for source in token.sources
        }
        self._new_words = {
            at for at in said if draft.source[at].has_substance and draft.source[at].key not in nearest
        }
        # A number may be in words in the source.
        self._counting = {at for one in draft.wording.tokens if one.word.key == NUMBER for at in one.sources}
        alike = (one.target for one in matches if _ending(one.source[-1]) == _ending(draft.source[-1]))
        self._endings = {_ending(draft.wording.tokens[-1].word), *(_ending(words[-1]) for words in alike)}
        self._runs = _runs([token.word for token in draft.wording.tokens]) | _runs(matches[0].target)

    def places(self, text: str, tokens: Sequence[Token]) -> tuple[Span | None, ...] | None:
        """Where the sentence's placeables stand in a text, or None if it is untrue to the source."""
        is_sound = (
            bool(tokens)
            and self._has_its_numbers(text)
            and all(name in text for name in self._new_names)
            and _placeholders(text) == _placeholders(self._text)
            and _unpaired(text) in (_unpaired(self._text), _unpaired(self._source), _unpaired(""))
            and self._has_its_negation(text)
            and _ending(tokens[-1].word) in self._endings
            and self._counting.isdisjoint(self.unsaid(tokens))
            and not self._stutters([token.word for token in tokens])
        )
        return self._placeables(text) if is_sound else None

    def unsaid(self, tokens: Sequence[Token]) -> list[int]:
        """The source words that the nearest match lacks, and that the draft says but these do not."""
        return sorted(self._new_words.difference(*(token.sources for token in tokens)))

    def _stutters(self, words: list[Word]) -> bool:
        """Two wordings may each have a stretch under different source words, and then it comes twice."""
        return any(count > max(1, self._runs[run]) for run, count in _runs(words).items())

    def _has_its_numbers(self, text: str) -> bool:
        source, draft = self._numbers
        found = _numbers(text)
        return ((source & draft) - found).total() <= self._implied and found <= source | draft

    def _has_its_negation(self, text: str) -> bool:
        change = negation_change(self._source, text, self._languages)
        return not change or change == negation_change(self._source, self._text, self._languages)

    def _placeables(self, text: str) -> tuple[Span | None, ...] | None:
        """Equal ones are taken in the order that the draft has them."""
        rendering, placeables = self._draft.rendering, self._draft.sentence.placeables
        places: list[Span | None] = [None] * len(placeables)
        for span, number in sorted((at, number) for number, at in enumerate(rendering.places) if at):
            wanted = re.escape(rendering.text[slice(*span)]).replace("'", "['’]")
            pattern = f"(?i:{wanted})" if placeables[number].kind == TERM else wanted
            found = (one.span() for one in re.finditer(rf"(?!(?<=\d)\d){pattern}(?!(?<=\d)\d)", text))
            places[number] = next(
                (at for at in found if not any(one and overlap(at, one) for one in places)), None
            )
            if places[number] is None and placeables[number].kind != "number":
                return None
        return tuple(places)


def _ending(last: Word) -> str:
    return last.form if last.is_stop else ""


def _runs(words: Sequence[Word]) -> Counter[tuple[str, ...]]:
    """Pairs of neighbours among the words of substance."""
    return Counter(pairwise(word.form.casefold() for word in words if word.has_substance))


def _numbers(text: str) -> Counter[str]:
    return Counter(map(digits, _NUMBER.findall(text)))


def _placeholders(text: str) -> tuple[list[str], list[str]]:
    found = _PLACEHOLDER.findall(text)
    return sorted(found), list(filter(is_positional, found))


def _unpaired(text: str) -> list[int]:
    """French law closes a bracket that it never opened, as in "alinéa a)", so only open ones count."""
    lettered = len(re.findall(r"(?<!\()\b[a-z](?:\.\d+)?\)", text))
    counts = [text.count(opening) - text.count(closing) for opening, closing in map(list, _BRACKETS)]
    return [min(0, counts[0] + lettered) or max(0, counts[0]), *counts[1:], text.count('"') % 2]
