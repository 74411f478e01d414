"""The checks that need a model's lexicon. A small network forgets names and rare words, and a list does not.

It copies such a word, makes one up, or takes it for another that is spelt alike (after Luong et al. 2015).
"""

from collections.abc import Callable, Container, Iterator
from functools import partial

import regex
from rapidfuzz.distance import Indel

from dragoman.languages import facts
from dragoman.models.lexicon import Dictionary
from dragoman.text.inflection.words import possible_forms
from dragoman.text.locales import base_language
from dragoman.text.words import stem, word_spans
from dragoman.translation.guards.candidate import Candidate
from dragoman.translation.guards.placing import counterpart
from dragoman.translation.sentence import Fault, Fix

_WORD = regex.compile(r"(?<![\w-])\p{L}{3,}(?![\w-])")
_LETTERS = regex.compile(r"\p{L}+")
_NAME = regex.compile(r"(?<!\w)(?:O'|Ma?c)?\p{Lu}\p{Ll}{2,}(?!\w)")
_OPENING = regex.compile(r"(?<=(?:^|[.!?:\"“«(])\W*)")
_ALIKE = 0.6  # The share of two words' letters that match.
_SHORT = 60  # Characters.


def names(one: Candidate) -> Iterator[Fault]:
    """Finds a name that is misspelt, or that follows a title and is translated or lost.

    A name that the lexicon has may rightly change, as London does, but not into a word that it lacks.
    """
    kept = set(_NAME.findall(one.text.replace("’", "'")))
    missing = [name for name in _NAME.finditer(one.source) if name[0] not in kept]
    if not missing or not (dictionary := _dictionary(one)):
        return
    language, known = facts(one.direction.source), dictionary.source
    titles, offices = language.words("titles"), language.words("offices")
    new = [
        word for word in _NAME.finditer(one.text) if word[0] not in one.source and one.is_free(word.span())
    ]
    for name in (name for name in missing if _is_open(name, one) and name[0] not in titles | offices):
        has_title = one.source[: name.start()].rstrip(". ").rpartition(" ")[2] in titles
        is_sure = has_title or (name[0] not in known and not _OPENING.match(one.source, name.start()))
        if not is_sure and (known.is_ordinary(name[0]) or not known.is_name(name[0])):
            continue
        alike = [word for word in new if Indel.normalized_similarity(name[0], word[0]) >= _ALIKE]
        is_translated = alike[0][0] in dictionary.target if alike else name[0].lower() in one.text
        if is_translated and not has_title:
            continue
        if alike:
            new.remove(alike[0])
            right = name[0] if is_sure else dictionary.translations.get(name[0], name[0])
            yield _fault("name", name, Fix(alike[0].span(), (right,)))
        elif is_sure:
            yield _fault("name", name, partial(_in_its_place, name, (name[0],), one))


def non_words(one: Candidate) -> Iterator[Fault]:
    """Finds a word that the target language lacks, where the lexicon can translate its source."""
    if not (dictionary := _dictionary(one)):
        return
    words = [word for word in _WORD.findall(one.text) if word.islower() or one.text.startswith(word)]
    if not (strange := {word for word in words if word not in dictionary.target}):
        return
    sources = {word.span(): word for word in _untranslated(one, dictionary, dictionary.translations)}
    for link in sorted(one.links if sources else (), key=lambda link: -link.weight):
        written = one.text[slice(*link.target)]
        if written in strange and one.is_free(link.target) and (word := sources.pop(link.source, None)):
            strange.remove(written)
            # If it is the right word in a wrong form, only the model can inflect it.
            is_begun = stem(written) == stem(dictionary.translations[word[0].lower()])
            yield _fault("word", word, Fix(link.target, () if is_begun else _forms(word, one, dictionary)))


def rare_words(one: Candidate) -> Iterator[Fault]:
    """Finds a rare word that seldom has any translation but one, and that has not got it."""
    if not (dictionary := _dictionary(one)):
        return
    for word in _untranslated(one, dictionary, dictionary.plain):
        if len(one.bare.model.source.cut(word[0])) > 1:
            fault = _fault("word", word, partial(_in_its_place, word, _forms(word, one, dictionary), one))
            if all(fault.message != other.message for other in one.faults):
                yield fault


def _dictionary(one: Candidate) -> Dictionary | None:
    """None too for a short sentence of common words, which is spared the time to read it."""
    model = one.bare.model
    if not model.read_lexicon:
        return None
    if len(one.source) < _SHORT:
        pieces = len(model.source.cut(one.source)) + len(one.draft.hypothesis.ids)
        if pieces <= len(word_spans(one.source)) + len(word_spans(one.text)):
            return None
    return one.bare.dictionary


def _untranslated(
    one: Candidate, dictionary: Dictionary, among: Container[str]
) -> Iterator[regex.Match[str]]:
    """The source's words of which the draft has no usual translation, nor a word that translates back.

    Only the first may have a capital.
    """
    written = [word for word in _LETTERS.findall(one.text.lower()) if word in dictionary.target]
    spaced = f" {' '.join(written)}"
    for word in _WORD.finditer(one.source):
        lower = word[0].lower()
        if lower not in among or not (usual := dictionary.translations.get(lower)):
            continue
        if f" {stem(max(usual.split(), key=len))}" in spaced or not _is_open(word, one):
            continue
        is_name = dictionary.source.is_name(lower) and dictionary.target.is_name(lower)
        is_ordinary = word[0] == lower or not (word.start() or word[0].isupper() or is_name)
        sources = (stem(dictionary.backwards.get(found, "")) for found in written)
        if is_ordinary and stem(lower) not in sources:
            yield word


def _is_open(word: regex.Match[str], one: Candidate) -> bool:
    """Not a placeable, nor a word that the memory has translated: that wording is the user's own."""
    if one.draft.ask.hook and any(
        stem(word[0]) in match.source.lower() for match in one.view.sentence.matches
    ):
        return False
    if not one.view.sentence.placeables:
        return True
    start, end = one.view.shown.backward(word.span())
    return one.view.sentence.may_cut(start) and not one.view.sentence.within(start, end)


def _forms(word: regex.Match[str], one: Candidate, dictionary: Dictionary) -> tuple[str, ...]:
    """Those of its usual translation that the lexicon has. The model chooses among them."""
    usual, language = dictionary.translations[word[0].lower()], base_language(one.direction.target)
    return usual, *sorted(form for form in possible_forms(usual, language) if form in dictionary.target)


def _in_its_place(word: regex.Match[str], right: tuple[str, ...], one: Candidate) -> Fix:
    return Fix(counterpart(one, one.view.shown.backward(word.span())), right)


def _fault(kind: str, word: regex.Match[str], fix: Fix | Callable[[], Fix]) -> Fault:
    return Fault(kind, f"“{word[0]}” seems to be mistranslated. Check it.", fix=fix)
