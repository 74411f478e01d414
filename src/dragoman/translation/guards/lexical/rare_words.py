"""Finding the words that a model has forgotten: it copies them, or makes up others (Luong et al. 2015)."""

from collections.abc import Iterator

import regex

from dragoman.models.lexicon import Dictionary, WordList
from dragoman.text.rewriting import Span, blanked, overlap
from dragoman.translation.bare import BareTranslator
from dragoman.translation.guards.candidate import Candidate
from dragoman.translation.guards.lexical.lapse import Lapse, shown_words, written_words

_WORD = regex.compile(r"(?<![\w-])\p{L}{3,}(?![\w-])")
_LONE_WORD = regex.compile(r"\W*(\p{L}+)\W*")
_ALL_WORDS = regex.compile(r"\w(?:.*\w)?")
_PART = regex.compile(r"\p{L}{3,}")
_STEM, _ENDING = 4, 3  # Letters.


def forgotten_words(candidate: Candidate, dictionary: Dictionary, bare: BareTranslator) -> Iterator[Lapse]:
    shown, text = candidate.view.shown.text, candidate.draft.text
    failures = _lone_word(candidate, bare) or _copied(candidate) | _invented(candidate, dictionary, bare)
    for source, written in {source: written for written, source in failures.items()}.items():
        usual = dictionary.translations.get(shown[slice(*source)])
        if usual and not has_form_of(usual, blanked(text, [written], " "), dictionary.target):
            yield Lapse(source, written, usual)


def has_form_of(usual: str, text: str, known: WordList) -> bool:
    """Whether the text has each word of `usual`, perhaps with another ending."""
    words = _PART.findall(text.lower())

    def is_there(wanted: str) -> bool:
        stem = wanted[: max(_STEM, len(wanted) - _ENDING)]
        return any(word == wanted or (word.startswith(stem) and word in known) for word in words)

    return all(map(is_there, _PART.findall(usual.lower()) or [usual]))


def _lone_word(candidate: Candidate, bare: BareTranslator) -> dict[Span, Span]:
    """With no sentence around a rare word, the model has nothing to add to the lexicon."""
    view = candidate.view
    word, written = _LONE_WORD.fullmatch(view.shown.text), _ALL_WORDS.search(candidate.draft.text)
    if not word or not written or view.slots or view.sentence.begun:
        return {}
    return {written.span(): word.span(1)} if len(bare.model.source.cut(word[1])) > 1 else {}


def _copied(candidate: Candidate) -> dict[Span, Span]:
    """For each copy's place in the hypothesis, the place of its source."""
    sources: dict[str, list[Span]] = {}
    for word in shown_words(candidate, _WORD):
        sources.setdefault(word[0], []).append(word.span())
    written = ((word.span(), sources.get(word[0].lower())) for word in written_words(candidate, _WORD))
    return {place: left.pop(0) for place, left in written if left}


def _invented(candidate: Candidate, dictionary: Dictionary, bare: BareTranslator) -> dict[Span, Span]:
    """For each word that the target language lacks, the source word that it is most surely linked to."""
    shown = candidate.view.shown.text
    invented = [
        word.span()
        for word in written_words(candidate, _WORD)
        if word[0] not in dictionary.target and word[0] not in _WORD.findall(shown)
    ]
    if not invented:
        return {}
    (candidate.draft,) = bare.attended([candidate.draft])
    sources = {word.span() for word in shown_words(candidate, _WORD)}
    return {
        place: link.source
        for link in sorted(bare.links(candidate.draft), key=lambda link: link.weight)
        for place in invented
        if overlap(link.target, place) and link.source in sources
    }
