"""Finding the rare words that a model has forgotten (after Luong et al. 2015).

It copies such a word, makes one up, or takes it for another that is spelt alike.
"""

from collections.abc import Iterator

import regex

from dragoman.models.lexicon import Dictionary, WordList
from dragoman.text.locales import base_language
from dragoman.text.rewriting import Span, blanked
from dragoman.text.word_lists import COMMON_WORDS
from dragoman.translation.bare import BareTranslator
from dragoman.translation.guards.candidate import Candidate
from dragoman.translation.guards.lexical.lapse import Lapse, shown_words, written_words

_WORD = regex.compile(r"(?<![\w-])\p{L}{3,}(?![\w-])")
_LONE_WORD = regex.compile(r"\W*(\p{L}+)\W*")
_ALL_WORDS = regex.compile(r"\w(?:.*\w)?")
_PART = regex.compile(r"\p{L}{3,}")
_STEM, _ENDING = 4, 3  # Letters.

_Words = list[regex.Match[str]]
_Failures = dict[Span, Span | None]  # For a source word, what the hypothesis has in its place.


def forgotten_words(candidate: Candidate, dictionary: Dictionary, bare: BareTranslator) -> Iterator[Lapse]:
    sources = [
        word
        for word in shown_words(candidate, _WORD)
        if word[0] in dictionary.translations and word[0].islower()
    ]
    written = written_words(candidate, _WORD)
    failures = _lone_word(candidate, bare) or _failures(candidate, sources, written, dictionary, bare)
    for word in sources:
        if word.span() in failures:
            usual, place = dictionary.translations[word[0]], failures[word.span()]
            rest = blanked(candidate.draft.text, [place] if place else [], " ")
            is_same = place and candidate.draft.text[slice(*place)].lower() == usual.lower()
            if not is_same and not has_form_of(usual, rest, dictionary.target):
                yield Lapse(word.span(), place, usual)


def has_form_of(usual: str, text: str, known: WordList) -> bool:
    """Whether the text has each word of `usual`, perhaps with another ending."""
    text = text.lower()

    def is_there(wanted: str) -> bool:
        stem = stem_of(wanted)
        words = _PART.findall(text) if stem in text else []
        return any(word == wanted or (word.startswith(stem) and word in known) for word in words)

    parts = _PART.findall(usual.lower())
    return all(map(is_there, parts)) if parts else usual.lower() in regex.findall(r"\w+", text)


def stem_of(word: str) -> str:
    return word[: max(_STEM, len(word) - _ENDING)]


def _lone_word(candidate: Candidate, bare: BareTranslator) -> _Failures:
    """With no sentence around a rare word, the model has nothing to add to the lexicon."""
    view = candidate.view
    word, written = _LONE_WORD.fullmatch(view.shown.text), _ALL_WORDS.search(candidate.draft.text)
    if not word or not written or view.slots or view.sentence.begun:
        return {}
    return {word.span(1): written.span()} if _is_rare(word[1], bare) else {}


def _failures(
    candidate: Candidate, sources: _Words, written: _Words, dictionary: Dictionary, bare: BareTranslator
) -> _Failures:
    failures = _copied(sources, written, dictionary)
    shown, text = candidate.view.shown.text, candidate.draft.text
    invented = {word.span() for word in written if word[0] not in dictionary.target and word[0] not in shown}
    missing = {
        word.span()
        for word in sources
        if word[0] in dictionary.plain
        and word.span() not in failures
        and not has_form_of(dictionary.translations[word[0]], text, dictionary.target)
        and _is_rare(word[0], bare)
        and not _has_synonym(word[0], written, dictionary)
    }
    if not invented and not missing:
        return failures
    spare = _unaccounted(sources, written, dictionary, bare) if missing else set()
    for link in sorted(bare.links(candidate.draft), key=lambda link: -link.weight):
        is_wrong = link.target in invented or (link.source in missing and link.target in spare)
        if is_wrong and link.target not in failures.values():
            failures.setdefault(link.source, link.target)
    return {**dict.fromkeys(missing), **failures}


def _copied(sources: _Words, written: _Words, dictionary: Dictionary) -> _Failures:
    """A word of both languages may be right as it is, unless it is a plain one."""
    failures: _Failures = {}
    for word in sources:
        if word[0] in dictionary.plain or word[0] not in dictionary.target:
            copies = (one.span() for one in written if one[0].lower() == word[0])
            if copy := next((one for one in copies if one not in failures.values()), None):
                failures[word.span()] = copy
    return failures


def _unaccounted(sources: _Words, written: _Words, dictionary: Dictionary, bare: BareTranslator) -> set[Span]:
    """The words that are no name, no little word, and no source word's usual translation."""
    common = COMMON_WORDS.get(base_language(bare.direction.target), frozenset())
    stems = {dictionary.translations[word[0]][: _STEM + 1] for word in sources}
    return {
        word.span()
        for word in written
        if word[0].lower() not in common
        and word[0].lower()[: _STEM + 1] not in stems
        and (word[0].islower() or word.start() == 0)
    }


def _has_synonym(source: str, written: _Words, dictionary: Dictionary) -> bool:
    """Whether some word translates back into it."""
    stem = source[: max(_STEM, len(source) - _ENDING - 1)]
    return any(dictionary.backwards.get(word[0].lower(), "").startswith(stem) for word in written)


def _is_rare(word: str, bare: BareTranslator) -> bool:
    return len(bare.model.source.cut(word)) > 1
