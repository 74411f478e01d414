"""Which terms a line has, and what may and may not stand for each in its translation."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.files import StrPath
from dragoman.models.config import Direction
from dragoman.text.inflection.phrases import forms_of, is_verb
from dragoman.text.inflection.words import changes_for_number_only
from dragoman.text.locales import base_language
from dragoman.text.protected import Placeable
from dragoman.translation.file_cache import FileCache
from dragoman.translation.glossary.index import TermIndex, TermMatch, are_verbs, tidy_term
from dragoman.translation.options import TermList, Terms
from dragoman.translation.sentence import KEPT, TERM, Sentence

_CLOSED_KINDS = (KEPT, "code", "placeholder", "markup")


class Glossary:
    def __init__(self, terms: TermList, direction: Direction, files: Sequence[Path] = ()) -> None:
        self.files, self.forbids = files, bool(terms.forbidden)
        self._source, self._target = base_language(direction.source), base_language(direction.target)
        self._wanted = TermIndex(terms.wanted, self._source, self._target)
        self._forbidden = TermIndex(terms.forbidden, self._source, self._target)
        self._never = [tidy_term(target) for source, target in terms.forbidden if not source]

    def marked(self, line: Sentence) -> Sentence:
        """The line with its terms as placeables. A term takes in a number that it covers: Windows 11."""
        taken = bytearray(len(line.text))  # 1 for each character that a longer term has.
        terms = []
        for match in sorted(self._wanted.matches(line.text), key=lambda one: _precedence(one, line.text)):
            if not any(taken[match.start : match.end]) and _is_free(line, match.start, match.end):
                taken[match.start : match.end] = b"\1" * (match.end - match.start)
                terms.append(self._placeable(match, line.text[match.start : match.end]))
        others = (placeable for placeable in line.placeables if not taken[placeable.start])
        return Sentence(line.text, tuple(sorted((*others, *terms))))

    def forbidden_in(self, source: str) -> list[str]:
        """Every form of the words that the translation of this text must do without."""
        terms = dict.fromkeys([*(match.target for match in self._forbidden.matches(source)), *self._never])
        forms = (forms_of(term, self._target, is_verb(term, self._target)).sure for term in terms)
        return [*terms, *(form for some in forms for form in some)]

    def _placeable(self, match: TermMatch, written: str) -> Placeable:
        if not match.target:
            return Placeable(match.start, match.end, TERM, written)
        as_verb = are_verbs(match.source, match.target, self._source, self._target)
        sure, doubtful = forms_of(match.target, self._target, as_verb)
        if not as_verb and all(map(changes_for_number_only, (self._source, self._target))):
            # The source alone tells which form is right.
            form = sure[0] if match.is_inflected and sure else match.target
            others = tuple(one for one in (match.target, *sure, *doubtful) if one != form)
            return Placeable(match.start, match.end, TERM, form, also=others)
        choices = (*sure, match.target) if match.is_inflected else (match.target, *sure)
        return Placeable(match.start, match.end, TERM, choices[0], (*choices, *doubtful), choices[1:])


_cache: FileCache[Glossary] = FileCache()


def open_glossary(glossary: StrPath | Terms | TermList, direction: Direction) -> Glossary:
    if isinstance(glossary, Mapping):
        if not all(isinstance(key, str) and isinstance(value, str | None) for key, value in glossary.items()):
            raise DragomanError(
                "A glossary maps each term to its translation, or to None.", "Give them as text."
            )
        glossary = TermList(tuple(glossary.items()))
    if isinstance(glossary, TermList):
        return _indexed(glossary, direction.source, direction.target)
    from dragoman.translation.glossary.reading import read_terms

    path = Path(glossary)
    return _cache.get([path], direction, lambda: Glossary(read_terms(path, direction), direction, [path]))


@lru_cache(maxsize=8)  # A server's clients send the same terms with each request.
def _indexed(terms: TermList, source: str | None, target: str | None) -> Glossary:
    return Glossary(terms, Direction(source=source, target=target))


def _precedence(match: TermMatch, text: str) -> tuple[int, bool, bool, bool]:
    """The longest, then one that has a row of its own, then the one in the text's case."""
    written = text[match.start : match.end]
    return match.start - match.end, match.is_inflected, match.source != written, not match.source.islower()


def _is_free(line: Sentence, start: int, end: int) -> bool:
    inside = (line.placeables[number].kind for number in line.within(start, end))
    return line.may_cut(start) and line.may_cut(end) and not any(kind in _CLOSED_KINDS for kind in inside)
