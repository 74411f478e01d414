"""Translating new sentences with a memory: its corrections' terms go in, and its near matches are blended."""

from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

from dragoman.text.rewriting import overlap
from dragoman.translation.bare import BareTranslator
from dragoman.translation.glossary.marking import Glossary, open_glossary
from dragoman.translation.memory import NearMatches, TranslationMemory
from dragoman.translation.memory.changed_terms import ChangedTerms, Term
from dragoman.translation.memory.near import Translates
from dragoman.translation.memory.words import shown_similarity
from dragoman.translation.results import Match
from dragoman.translation.sentence import Rendering, Sentence

_LEARNT: WeakKeyDictionary[BareTranslator, ChangedTerms] = WeakKeyDictionary()


def renderings_with_memory(
    sentences: list[Sentence], memory: TranslationMemory, model: Translates, bare: BareTranslator, align: bool
) -> list[list[Rendering]]:
    """`model` translates under its guards, with `bare` inside it."""
    learnt = _LEARNT.setdefault(bare, ChangedTerms())
    terms = learnt.of(sentences, memory.teaching, partial(model.renderings, align=True))
    glossary = open_glossary({term.source: term.target for term in terms}, model.direction)
    marked = [_with_terms(sentence, glossary) if terms else sentence for sentence in sentences]
    found = NearMatches(memory, model).renderings(marked, align)
    return [
        ranked if new == old else [_without_terms(one, new, old, terms) for one in ranked]
        for ranked, new, old in zip(found, marked, sentences, strict=True)
    ]


def _with_terms(sentence: Sentence, glossary: Glossary) -> Sentence:
    """The user's own glossary comes first, and so does what they are typing."""
    found = () if sentence.begun else glossary.marked(Sentence(sentence.text)).placeables
    new = [term for term in found if not any(overlap(term.span, one.span) for one in sentence.placeables)]
    return sentence.with_placeables(new) if new else sentence


def _without_terms(rendering: Rendering, marked: Sentence, plain: Sentence, terms: list[Term]) -> Rendering:
    """With places for the plain sentence's placeables alone, and with the corrections among its matches."""
    placed = zip(marked.placeables, rendering.places, strict=False)
    places = tuple(place for one, place in placed if one in plain.placeables)
    taught = (term.entry for term in terms if term.source.casefold() in plain.text.casefold())
    matches = [Match(shown_similarity(plain.revealed, entry.source), *entry[:3]) for entry in taught]
    return replace(rendering, places=places, matches=tuple(dict.fromkeys((*rendering.matches, *matches))))
