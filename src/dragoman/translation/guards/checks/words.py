"""Checking single words: negations, acronyms, forbidden terms, and the order of placeholders."""

import re
from collections.abc import Iterator
from itertools import pairwise

from dragoman.languages import facts
from dragoman.text.negation import negation_change
from dragoman.text.placeholders import is_positional
from dragoman.text.words import word_spans
from dragoman.translation.guards.candidate import Candidate
from dragoman.translation.guards.locating import whole_words
from dragoman.translation.sentence import Fault, Fix

NEGATION_LOST = Fault("negation", "The source has a negation that the translation seems to lack.")
NEGATION_ADDED = Fault("negation", "The translation has a negation that its source seems to lack.")
DOUBLED = Fault("repetition", "The translation says a word twice.")
REORDERED = Fault("order", "Placeholders or tags whose order matters have changed places. Check them.")

_ACRONYM = re.compile(r"\b[A-ZÀ-Þ]{3,6}\b")
_ONE_WORD = re.compile(r"[A-Za-zÀ-ɏ]+[.!?]?")
_MISFIT = -4.0  # A log-probability.
_SURE = -1.0  # The log-probability of an acronym that the model has learnt, such as OMC for WTO, is higher.


def negation(one: Candidate) -> Iterator[Fault]:
    """Finds a negation that has vanished or appeared."""
    if any(fault.kind in ("length", "repetition", "untranslated") for fault in one.faults):
        return
    languages, matches = (one.direction.source, one.direction.target), one.view.sentence.matches
    change = negation_change(one.source, one.text, languages)
    # The memory's translator may have put it the other way round too.
    if change and all(
        negation_change(match.source, match.target, languages) != change for match in matches[:1]
    ):
        yield NEGATION_LOST if change < 0 else NEGATION_ADDED


def doubled_word(one: Candidate) -> Iterator[Fault]:
    """Finds a single word whose translation says it twice. Short words are rightly doubled: "peu à peu"."""
    if _ONE_WORD.fullmatch(one.source) and facts(one.direction.target).get("never_doubles_words"):
        words = [word for word in one.text.lower().rstrip(".!?").split() if len(word) > 4]
        if len(set(words)) < len(words):
            yield DOUBLED


def acronyms(one: Candidate) -> Iterator[Fault]:
    """Finds an acronym that has become another. It may, as WTO does OMC, but only if the model is sure."""
    # The same letters in another order are a translation: NATO, OTAN.
    if not (wanted := {"".join(sorted(found)): found for found in _ACRONYM.findall(one.source)}):
        return
    written = {"".join(sorted(found[0])): found for found in _ACRONYM.finditer(one.text)}
    missing = [word for letters, word in wanted.items() if letters not in written and word not in one.text]
    new = [
        found for letters, found in written.items() if letters not in wanted and found[0] not in one.source
    ]
    for right, wrong in zip(missing, (found for found in new if one.is_free(found.span())), strict=False):
        is_stored = any(
            wrong[0] in match.target and right in match.source for match in one.view.sentence.matches
        )
        if not is_stored and one.likelihood(wrong.span()) < _SURE:
            yield Fault(
                "name", f"“{right}” has become “{wrong[0]}”. Check it.", fix=Fix(wrong.span(), (right,))
            )


def misfit_joint(one: Candidate) -> Iterator[Fault]:
    """Finds a stored preposition that does not fit the new word before it: "après d'ouvrir"."""
    if not one.draft.ask.hook or one.badness:
        return
    prepositions = facts(one.direction.target).words("links")
    stored = " ".join(match.target for match in one.view.sentence.matches).replace("’", "'")
    for before, (start, end) in pairwise(word_spans(one.text)):
        is_new = one.text[start:end] in prepositions and one.text[before[0] : end] not in stored
        if is_new and one.text[slice(*before)] not in stored and one.likelihood((start, end)) < _MISFIT:
            message = f"“{one.text[before[0] : end]}” joins new words to the memory's. Check it."
            yield Fault("word", message, fix=Fix((start, start)))


def forbidden_words(one: Candidate) -> Iterator[Fault]:
    """Finds the words that the glossary forbids. A wanted term may hold one: "voiture de location"."""
    places = {place for word in one.view.sentence.forbidden for place in whole_words(word, one.text)}
    for start, end in sorted(filter(one.is_free, places)):
        message = f"The glossary forbids “{one.text[start:end]}”, and the model found no other word."
        yield Fault("term", message, fix=Fix((start, end)))


def placeholder_order(one: Candidate) -> Iterator[Fault]:
    """Unnumbered placeholders are filled in order, and a tag must open before its words and close after."""
    if len(one.found) < 2:
        return
    found = sorted((part, at) for slot, at in one.found.items() for part in one.view.placeables(slot))
    placeholders = [at for part, at in found if part.kind == "placeholder" and is_positional(part.text)]
    tags = [(part, at) for part, at in found if part.kind == "markup" and part.text[0] != "&"]
    has_emptied_tag = any(
        here != there
        and one.view.sentence.text[first.end : second.start].strip()
        and not one.text[here[1] : there[0]].strip()
        for (first, here), (second, there) in pairwise(tags)
    )
    if placeholders != sorted(placeholders) or has_emptied_tag:
        yield REORDERED
