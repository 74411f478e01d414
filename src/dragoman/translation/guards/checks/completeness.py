"""Checking that a translation says all of its source, once, and nothing more."""

import re
from collections.abc import Iterable, Iterator
from itertools import product

from dragoman.alignment.links import Span
from dragoman.corpus.lengths import length_in_letters
from dragoman.languages import facts
from dragoman.text.repetition import is_runaway
from dragoman.text.rewriting import overlap
from dragoman.text.words import word_spans
from dragoman.translation.confidence.omissions import omissions, shortfall, usual_ratio
from dragoman.translation.guards.candidate import Candidate
from dragoman.translation.guards.checks.values import quantities
from dragoman.translation.guards.placing import gap_for
from dragoman.translation.sentence import TERM, Fault, Fix

TOO_SHORT = Fault("length", "The translation is much shorter than its source: a part may be missing.")
CUT_OFF = Fault("length", "The last words of the source seem to be missing from the translation.")
ADRIFT = Fault("placement", "The last piece of the translation stands apart from its words. Check its place.")
TOO_LONG = Fault("length", "The translation is much longer than its source: a part may be made up.")
UNFINISHED = Fault("length", "The translation ran into the length limit.")
REPETITION = Fault("repetition", "The translation repeats itself.")
COPIED = Fault("untranslated", "The model left the sentence untranslated.")

# A translation's length over its source's, in letters. Lower than this, words are likely to be missing.
_LEAST_RATIO = 0.6
_LEAST_RATIO_ACROSS_SCRIPTS = 0.4  # Hebrew needs two letters for three of English.
_ROOM_TO_GROW = 1.2  # Translations tend to be longer than their sources, so the upper bound is looser.
_SPARE_BELOW, _SPARE_ABOVE = 6, 20  # Letters. Of a short sentence a ratio says little: "OK", "D'accord".
_LONG = 150  # Letters. A model that never saw so long a sentence may stop in the middle of it.
_FEWEST_COPIED_WORDS = 4  # Fewer may well be spelt alike in two languages.
_NEAR_WORDS = 3  # A preposition and an article may stand between a placeable and the word that it goes with.
_SUSPICIOUS_SHORTFALL = 1.6  # Only the shortest tenth or so of translations are searched for omissions.
_SHORTEST = 25  # Characters. A shorter sentence is often an idiom, whose words have no counterparts.
_SHORT, _LITTLE = 90, 3  # The characters of a sentence, and of a word.
_UNREAD, _LIKELIER = 0.06, 1.0  # A sum of attention, and a difference of log-probability.

_LOWER_CASE_WORD = re.compile(r"\b[a-z]+\b")
_OPEN_END = re.compile("[a-zß-ÿ\u0100-\u052f]['’,]?$")  # Some other scripts write no full stop.
_OTHER_SCRIPT = re.compile("[^\x00-\u052f\u1e00-\u2bff]")  # Than Latin, Greek and Cyrillic.


def derailment(one: Candidate) -> Iterator[Fault]:
    """Finds the ways in which a model loses a whole sentence. One causes another, so it names the first."""
    source, text = one.source, one.text
    wanted, got = length_in_letters(source), length_in_letters(text)
    least = _LEAST_RATIO_ACROSS_SCRIPTS if _OTHER_SCRIPT.search(source + text) else _LEAST_RATIO
    if is_runaway(text, source):
        yield REPETITION
    elif not one.draft.hypothesis.complete:
        yield UNFINISHED
    elif got < least * wanted - _SPARE_BELOW or not any(map(str.isalnum, text)):
        yield TOO_SHORT
    elif wanted > _LONG and source[-1] in ".!?" and _OPEN_END.search(text[-2:]):
        yield CUT_OFF
    elif got > _ROOM_TO_GROW / least * wanted + _SPARE_ABOVE:
        yield TOO_LONG
    elif one.direction.source != one.direction.target and _is_copied(source, text):
        yield COPIED


def placeable_at_the_end(one: Candidate) -> Iterator[Fault]:
    """Finds a translation that ends with a placeable where its source goes on.

    The model may have stopped there, or tacked it on. Word order may also put it last, so the links decide.
    """
    if not one.found or one.badness or one.bare.model.heads is None:
        return
    slot, (_, end) = max(one.found.items(), key=lambda found: found[1])
    is_plain_term = not slot.masked and one.view.placeables(slot)[0].kind == TERM
    if is_plain_term or any(map(str.isalnum, one.text[end:])):
        return
    # A unit or a p.m. is a part of its number, and may come before it or go.
    spans = {other: other.span for other in one.view.slots} | {
        pair.slot: pair.wanted.span for pair in quantities(one)
    }
    words = _words(one.source, map(one.view.shown.forward, spans.values()))
    after = [word for word in words if word[0] >= one.view.shown.forward(slot.span)[1]]
    neighbours = words[max(0, len(words) - len(after) - 1) :][:2]
    written = _words(one.text, one.found.values())
    if after and not _are_linked(one, after[-2:], written):
        yield CUT_OFF
    elif len(after) > 1 and not _are_linked(one, neighbours, written[-_NEAR_WORDS:]):
        yield ADRIFT


def omitted_words(one: Candidate) -> Iterator[Fault]:
    """Finds source words that nothing in a short translation accounts for."""
    if one.badness or not one.is_models_own or len(one.source) < _SHORTEST:
        return
    if shortfall(one.source, one.text, usual_ratio(one.direction) or 1.0) <= _SUSPICIOUS_SHORTFALL:
        return
    read = one.bare.word_attention(one.draft)
    spans = map(one.view.shown.backward, omissions(*read, one.direction)) if read else ()
    if quoted := [f"“{one.view.sentence.revealed[start:end]}”" for start, end in spans]:
        yield Fault("omission", f"The translation seems to lack {' and '.join(quoted)}.")


def unread_word(one: Candidate) -> Iterator[Fault]:
    """Finds one lost word of a short sentence, where one word matters most.

    It drew no attention, and the translation would be likelier without it (after Vamvas and Sennrich 2022).
    """
    source, attention = one.source, one.draft.hypothesis.attention
    if one.badness or one.view.sentence.begun or len(source) > _SHORT or attention is None:
        return
    if attention.sum(0).min() > _UNREAD or not (read := one.bare.word_attention(one.draft)):
        return
    common = facts(one.direction.source).words("common_words")
    for (start, end), drawn in zip(read[0].words, read[2].sum(0), strict=True):
        word = source[start:end]
        if (
            drawn < _UNREAD
            and not _is_stored(one, start)
            and len(word) > _LITTLE
            and word.isalpha()
            and word.lower() not in common
        ):
            sources = (source, source[:start] + source[end:].lstrip())
            whole, without = one.bare.scores([(text, one.draft.hypothesis.ids) for text in sources])
            if without.sum() - whole.sum() > _LIKELIER:
                fix = Fix(gap_for(one, one.view.shown.backward((start, end))))
                yield Fault("omission", f"The translation seems to lack “{word}”.", fix=fix)
                return


def _is_stored(one: Candidate, start: int) -> bool:
    """Whether the best match has a source word in the same place. Its translator may have left it out."""
    if not one.draft.ask.hook:
        return False
    from dragoman.translation.memory.near import shared_words  # Late, since a memory's readers slow a start.
    from dragoman.translation.memory.words import words_of

    new, stored = words_of(one.source), words_of(one.view.sentence.matches[0].source)
    shared = shared_words([word.key for word in new], [word.key for word in stored])
    return any(new[place].start == start for place, _ in shared)


def _is_copied(source: str, text: str) -> bool:
    """Names and titles may rightly stay as they are, so only words in lower case count."""
    if (first := _LOWER_CASE_WORD.search(source)) is None or first[0] not in text:
        return False
    words = _LOWER_CASE_WORD.findall(source)
    return len(words) >= _FEWEST_COPIED_WORDS and words == _LOWER_CASE_WORD.findall(text)


def _are_linked(one: Candidate, sources: list[Span], targets: list[Span]) -> bool:
    return any(
        overlap(link.source, source) and overlap(link.target, target)
        for link, source, target in product(one.links, sources, targets)
    )


def _words(text: str, placeables: Iterable[Span]) -> list[Span]:
    taken = {place for span in placeables for place in range(*span)}
    spans = ((start, end) for start, end in word_spans(text) if start not in taken and text[start].isalpha())
    return [(start, end) for start, end in spans if length_in_letters(text[start:end]) > 1]
