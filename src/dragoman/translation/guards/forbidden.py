"""Keeping out the translations that a glossary forbids."""

import re
from collections.abc import Sequence

import numpy as np

from dragoman.alignment.links import Span
from dragoman.engines.request import Search
from dragoman.text.subwords import locate
from dragoman.text.words import word_spans
from dragoman.translation.bare import BareTranslator, Draft
from dragoman.translation.guards.candidate import Candidate
from dragoman.translation.guards.checks import whole_words
from dragoman.translation.sentence import Fault

_DETOURS = 4  # At each of two places.


def forbidden_word(candidate: Candidate, forbidden: Sequence[str]) -> Span | None:
    return min(_places(candidate, forbidden), default=None)


def forbidden_faults(candidate: Candidate, forbidden: Sequence[str]) -> list[Fault]:
    words = (candidate.draft.text[slice(*place)] for place in sorted(_places(candidate, forbidden)))
    return [
        Fault("term", f"The glossary forbids “{word}”, and the model found no other word.") for word in words
    ]


def detours(draft: Draft, word: Span, bare: BareTranslator, search: Search) -> list[Draft]:
    """Drafts that leave this one at the word, or at the word before, which may be its article. Best first."""
    ids = draft.hypothesis.ids
    pieces = locate(bare.model.target.pieces_of(ids), draft.text)
    before = [start for start, _ in word_spans(draft.text[: word[0]])[-1:]]
    forks = [next((n for n, (_, end) in enumerate(pieces) if end > at), 0) for at in (*before, word[0])]
    beginnings = []
    for fork, scores in zip(forks, bare.next_tokens([(draft.source, ids[:n]) for n in forks]), strict=True):
        likeliest = np.argsort(-scores)[: 4 * _DETOURS].tolist()
        others = [one for one in likeliest if one != ids[fork] and _has_letter(one, bare)]
        beginnings += [[*ids[:fork], other] for other in others[:_DETOURS]]
    found = bare.translate([draft.source] * len(beginnings), search, beginnings=beginnings)
    drafts = [one for some in found for one in some]
    likelihoods = bare.likelihoods([(one.source, one.text) for one in drafts])
    return [one for _, one in sorted(zip(likelihoods, drafts, strict=True), key=lambda pair: -pair[0])]


def _has_letter(token: int, bare: BareTranslator) -> bool:
    return bool(re.search(r"[^\W\d_]", bare.model.target.decode([token])))


def _places(candidate: Candidate, forbidden: Sequence[str]) -> set[Span]:
    """A wanted term may hold such a word: "voiture de location", where "voiture" alone is forbidden."""
    found = (place for word in forbidden for place in whole_words(word, candidate.draft.text))
    return set(filter(candidate.is_free, found))
