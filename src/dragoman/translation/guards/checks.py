"""Checking a hypothesis against its source: its placeables, its length, and whether it runs in circles."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from unicodedata import east_asian_width

from dragoman.alignment.links import Span
from dragoman.models.config import Direction
from dragoman.text.missing_letters import HOLE, filled
from dragoman.text.numbers import find_number, runs_on
from dragoman.text.placeholders import is_positional
from dragoman.text.repetition import is_runaway
from dragoman.text.rewriting import overlap
from dragoman.text.subwords import surfaces
from dragoman.translation.bare import BareTranslator, Draft
from dragoman.translation.guards.candidate import Candidate
from dragoman.translation.guards.clock import garbled_time
from dragoman.translation.guards.masking import Slot, View
from dragoman.translation.guards.quantities.check import check_quantities, equal_numbers
from dragoman.translation.guards.scripts import leaked_letters
from dragoman.translation.guards.wording import as_label, changed_negation, doubled_word, edge_quotes
from dragoman.translation.sentence import TERM, Fault

TOO_SHORT = Fault("length", "The translation is much shorter than its source: a part may be missing.")
CUT_OFF = Fault("length", "The last words of the source seem to be missing from the translation.")
ADRIFT = Fault("placement", "The last piece of the translation stands apart from its words. Check its place.")
TOO_LONG = Fault("length", "The translation is much longer than its source: a part may be made up.")
UNFINISHED = Fault("length", "The translation ran into the length limit.")
REPETITION = Fault("repetition", "The translation repeats itself.")
COPIED = Fault("untranslated", "The model left the sentence untranslated.")
ADDED_NUMBER = Fault("number", "The translation has a number that is not in its source.")
UNKNOWN = Fault("unknown", "The model could not spell a character of the translation, which is left out.")
REORDERED = Fault("order", "Placeholders or tags whose order matters have changed places. Check them.")

# A translation's length over its source's, in letters. Lower than this, words are likely to be missing.
_LEAST_RATIO = 0.6
_LEAST_RATIO_ACROSS_SCRIPTS = 0.4  # Hebrew needs two letters for three of English.
_ROOM_TO_GROW = 1.2  # Translations tend to be longer than their sources, so the upper bound is looser.
_SPARE_BELOW, _SPARE_ABOVE = 6, 20  # Letters. Of a short sentence a ratio says little: "OK", "D'accord".
_LONG = 150  # Letters. A model that never saw so long a sentence may stop in the middle of it.
_FEWEST_COPIED_WORDS = 4  # Fewer may well be spelt alike in two languages.

_LABEL = re.compile(r"(?<![A-Za-z])(?:[XYZ]+\d[\dXYZ]*[a-z]{0,3}|[xyz]\d+\b)")
_LONG_NUMBER = re.compile(r"\d{3,}(?<!00)(?!\d)")  # A round one may well stand for a number in words.
_NUMBERING = re.compile(r"\d+(?:(?:\.\d{1,2}){2,}\.?(?= )|(?:\.\d{1,2})\.?(?= [A-ZÀ-Þ]))")
_LOWER_CASE_WORD = re.compile(r"\b[a-z]+\b")
_OPEN_END = re.compile("[a-zß-ÿ\u0100-\u052f]['’,]?$")  # Some other scripts write no full stop.
_OTHER_SCRIPT = re.compile("[^\x00-\u052f\u1e00-\u2bff]")  # Than Latin, Greek and Cyrillic.


def check(view: View, draft: Draft, bare: BareTranslator, placeables_only: bool = False) -> Candidate:
    candidate = Candidate(view, draft)
    if placeables_only:
        _locate(candidate, bare.direction)
        return candidate
    if bare.model.target.unknown in draft.hypothesis.ids:
        _spell_unknown(candidate, bare)
    candidate.mend(as_label(view.shown.text, candidate.draft.text, bare.direction.target))
    candidate.mend(edge_quotes(view.shown.text, candidate.draft.text))
    _locate(candidate, bare.direction)
    check_quantities(candidate, bare.direction)
    for find_fault in _CHECKS:
        if fault := find_fault(candidate, bare.direction):
            candidate.faults.append(fault)
    return candidate


def _spell_unknown(candidate: Candidate, bare: BareTranslator) -> None:
    """Puts a letter for each unknown token, where a known word shows which it is."""
    vocabulary, ids = bare.model.target, candidate.draft.hypothesis.ids
    shown = zip(ids, surfaces(vocabulary.pieces_of(ids)), strict=True)
    holed = "".join(HOLE if number == vocabulary.unknown else surface for number, surface in shown)
    text = filled(
        holed.strip(),
        candidate.view.sentence.text,
        bare.direction.target,
        lambda letter: letter not in vocabulary,
    )
    candidate.draft = replace(candidate.draft, text=" ".join(text.replace(HOLE, "").split()))
    if HOLE in text:
        candidate.faults.append(UNKNOWN)


def _locate(candidate: Candidate, direction: Direction) -> None:
    """Finds the slots and the strays. Longer slots choose first, or 5 could take a part of 5.5 or X5."""
    view, text, found = candidate.view, candidate.draft.text, candidate.found
    slots = sorted(view.slots, key=lambda slot: (_is_number(slot, view), -len(slot.shown)))
    places = {slot: list(_occurrences(slot, view, text, direction)) for slot in slots}
    labels, is_free = list(_stand_ins(slots, text)), candidate.is_free
    for slot in slots:
        barred = labels if _is_number(slot, view) else []
        free = (at for at in places[slot] if is_free(at) and not any(overlap(at, one) for one in barred))
        if place := next(free, None):
            found[slot] = place
    for slot, place in list(found.items()):
        if _is_number(slot, view) and any(is_free((at, at + 1)) for at in runs_on(text, place)):
            del found[slot]
    copies = [at for slot in found if _is_once_only(slot, view) for at in places[slot]]
    made_up = [at for at in labels if text[slice(*at)] not in view.sentence.text]
    for place in (*made_up, *copies, *_made_up_numbering(view, text)):
        if is_free(place):
            candidate.strays.append(place)


def _made_up_numbering(view: View, text: str) -> Iterator[Span]:
    """A model that has read many reports gives a heading a section number."""
    numbering = _NUMBERING.match(text)
    if numbering and not any(map(str.isdigit, view.shown.text)):
        yield numbering.span()


def _stand_ins(slots: list[Slot], text: str) -> Iterator[Span]:
    """Whatever looks like a stand-in, garbled or not."""
    if any(slot.masked for slot in slots):
        yield from (match.span() for match in _LABEL.finditer(text))
    for slot in slots:
        if slot.masked and slot.shown.isalpha():
            yield from (match.span() for match in re.finditer(rf"\b{slot.shown[:4]}\w*", text))


def _occurrences(slot: Slot, view: View, text: str, direction: Direction) -> Iterator[Span]:
    if _is_number(slot, view):
        yield from (
            find_number(slot.shown, text) if slot.masked else equal_numbers(slot, view, text, direction)
        )
        return
    first = view.placeables(slot)[0]
    is_term = not slot.masked and first.kind == TERM
    for form in (slot.shown, *first.also) if is_term else (slot.shown,):
        yield from whole_words(form, text, in_any_case=is_term or slot.masked)


def whole_words(wanted: str, text: str, in_any_case: bool = True) -> Iterator[Span]:
    wanted, folded = (_folded(wanted), _folded(text)) if in_any_case else (wanted, text)
    start = folded.find(wanted)
    while start >= 0:
        end = start + len(wanted)
        if not _continues(text, start) and not _continues(text, end):
            yield start, end
        start = folded.find(wanted, start + 1)


def _folded(text: str) -> str:
    return text.replace("İ", "i").lower().replace("’", "'").replace("\u00a0", " ").replace("\u202f", " ")


def _continues(text: str, place: int) -> bool:
    """Whether one word goes on across this offset. Only alphabets that space their words can tell."""
    pair = text[max(0, place - 1) : place + 1]
    if len(pair) < 2 or not all(one.isalnum() or one == "_" for one in pair):
        return False
    is_latin = max(pair) < "\u0250"
    return is_latin or "\u0370" <= min(pair) <= max(pair) < "\u0590"  # From Greek to Armenian.


def _is_number(slot: Slot, view: View) -> bool:
    return slot.shown.isdecimal() if slot.masked else view.placeables(slot)[0].kind == "number"


def _is_once_only(slot: Slot, view: View) -> bool:
    """A term may also be the right translation of some other word, and "one" may become 1."""
    kind = view.placeables(slot)[0].kind
    return slot.masked or (kind != TERM and (kind != "number" or len(slot.shown) > 1))


def _added_number(candidate: Candidate, _: Direction) -> Fault | None:
    if not candidate.view.slots:  # With no digits in the source, a number may have been there in words.
        return None
    unclaimed = (
        one[0] for one in _LONG_NUMBER.finditer(candidate.draft.text) if candidate.is_free(one.span())
    )
    return ADDED_NUMBER if any(number not in candidate.view.shown.text for number in unclaimed) else None


def _derailment(candidate: Candidate, direction: Direction) -> Fault | None:
    """The ways in which a model loses a whole sentence. One causes another, so only the first is named."""
    source, text = candidate.view.shown.text, candidate.draft.text
    wanted, got = _size(source), _size(text)
    least = _LEAST_RATIO_ACROSS_SCRIPTS if _OTHER_SCRIPT.search(source + text) else _LEAST_RATIO
    if is_runaway(text, source):
        return REPETITION
    if not candidate.draft.hypothesis.complete:
        return UNFINISHED
    if got < least * wanted - _SPARE_BELOW or not any(map(str.isalnum, text)):
        return TOO_SHORT
    if wanted > _LONG and source[-1] in ".!?" and _OPEN_END.search(text[-2:]):
        return CUT_OFF
    if got > _ROOM_TO_GROW / least * wanted + _SPARE_ABOVE:
        return TOO_LONG
    return COPIED if direction.source != direction.target and _is_copied(source, text) else None


def _reordering(candidate: Candidate, _: Direction) -> Fault | None:
    """Unnumbered placeholders are filled in order, and a tag must open before its words and close after."""
    view, text = candidate.view, candidate.draft.text
    found = sorted((one, at) for slot, at in candidate.found.items() for one in view.placeables(slot))
    placeholders = [at for one, at in found if one.kind == "placeholder" and is_positional(one.text)]
    tags = [(one, at) for one, at in found if one.kind == "markup" and one.text[0] != "&"]
    has_emptied_tag = any(
        here != there
        and view.sentence.text[first.end : second.start].strip()
        and not text[here[1] : there[0]].strip()
        for (first, here), (second, there) in pairwise(tags)
    )
    return REORDERED if placeholders != sorted(placeholders) or has_emptied_tag else None


_CHECKS = (
    _added_number,
    garbled_time,
    _derailment,
    changed_negation,
    doubled_word,
    _reordering,
    leaked_letters,
)


def _is_copied(source: str, text: str) -> bool:
    """Names and titles may rightly stay as they are, so only words in lower case count."""
    words = _LOWER_CASE_WORD.findall(source)
    return len(words) >= _FEWEST_COPIED_WORDS and words == _LOWER_CASE_WORD.findall(text)


def _size(text: str) -> float:
    """The length in letters. A Chinese character or a Korean syllable says as much as several."""
    if max(text, default="") < "\u2e80":  # The East Asian scripts start here.
        return len(text)
    return sum(2.5 if east_asian_width(character) == "W" else 1 for character in text)
