"""Checking a hypothesis against its source: its pieces, its length, and whether it runs in circles."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from unicodedata import east_asian_width

from dragoman.alignment.links import Span
from dragoman.text.missing_letters import HOLE, filled
from dragoman.text.numbers import find_number, runs_on
from dragoman.text.repetition import is_runaway
from dragoman.text.rewriting import overlap
from dragoman.text.subwords import surfaces
from dragoman.translation.bare import BareTranslator, Draft
from dragoman.translation.sentence import TERM, Fault
from dragoman.translation.views import Slot, View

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

_LABEL = re.compile(r"(?<![A-Za-z])(?:[XYZ]+\d[\dXYZ]*[a-z]{0,3}|[xyz]\d+\b)")
_LONG_NUMBER = re.compile(r"\d{3,}(?<!00)(?!\d)")  # A round one may well stand for a number in words.
_LOWER_CASE_WORD = re.compile(r"\b[a-z]+\b")
_ORDERED = re.compile(r"%[^($%]*[a-zA-Z@]|\{(?:[:!].*)?\}")
_OTHER_SCRIPT = re.compile("[^\x00-\u052f\u1e00-\u2bff]")  # Than Latin, Greek and Cyrillic.


@dataclass
class Candidate:
    """A hypothesis, and what the checks found in it."""

    view: View
    draft: Draft
    found: dict[Slot, Span] = field(default_factory=dict)
    strays: list[Span] = field(default_factory=list)
    """Second copies of a piece, and stand-ins that the model garbled or made up."""
    faults: list[Fault] = field(default_factory=list)
    """Those of the sentence as a whole."""

    @property
    def lost(self) -> list[Slot]:
        return [slot for slot in self.view.slots if slot not in self.found]

    @property
    def badness(self) -> int:
        """0 if all is well. A lost piece can be put back, while lost words cannot."""
        whole = sum(1 if fault in (UNKNOWN, ADDED_NUMBER, ADRIFT) else 5 for fault in self.faults)
        return whole + 2 * len(self.lost) + len(self.strays)


def check(view: View, draft: Draft, bare: BareTranslator, pieces_only: bool = False) -> Candidate:
    candidate = Candidate(view, draft)
    if not pieces_only and bare.model.target.unknown in draft.hypothesis.ids:
        _spell_unknown(candidate, bare)
    if view.slots:
        _locate(candidate)
    if pieces_only:
        candidate.faults.clear()
    else:
        candidate.faults += _faults(view.shown.text, candidate.draft, bare)
        candidate.faults += [REORDERED] * _is_reordered(candidate)
    return candidate


def _spell_unknown(candidate: Candidate, bare: BareTranslator) -> None:
    vocabulary, ids = bare.model.target, candidate.draft.hypothesis.ids
    shown = zip(ids, surfaces(vocabulary.pieces_of(ids)), strict=True)
    holed = "".join(HOLE if number == vocabulary.unknown else surface for number, surface in shown)
    text = filled(holed.strip(), bare.direction.target, lambda letter: letter not in vocabulary)
    candidate.draft = replace(candidate.draft, text=" ".join(text.replace(HOLE, "").split()))
    candidate.faults += [UNKNOWN] * (HOLE in text)


def _locate(candidate: Candidate) -> None:
    """Longer pieces choose first, so that 5 does not take a part of 5.5 or of X5."""
    view, text, found = candidate.view, candidate.draft.text, candidate.found
    slots = sorted(view.slots, key=lambda slot: (_is_number(slot, view), -len(slot.shown)))
    places = {slot: list(_occurrences(slot, view, text)) for slot in slots}
    labels = list(_stand_ins(slots, text))

    def is_free(span: Span) -> bool:
        return not any(overlap(span, taken) for taken in (*found.values(), *candidate.strays))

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
    for place in (*made_up, *copies):
        candidate.strays += [place] * is_free(place)
    unclaimed = (one[0] for one in _LONG_NUMBER.finditer(text) if is_free(one.span()))
    if any(number not in view.shown.text for number in unclaimed):
        candidate.faults.append(ADDED_NUMBER)


def _stand_ins(slots: list[Slot], text: str) -> Iterator[Span]:
    """Whatever looks like a stand-in, garbled or not."""
    if any(slot.masked for slot in slots):
        yield from (match.span() for match in _LABEL.finditer(text))
    for slot in slots:
        if slot.masked and slot.shown.isalpha():
            yield from (match.span() for match in re.finditer(rf"\b{slot.shown[:4]}\w*", text))


def _occurrences(slot: Slot, view: View, text: str) -> Iterator[Span]:
    if _is_number(slot, view):
        following = "" if slot.masked else view.sentence.text[slot.span[1] : slot.span[1] + 6]
        yield from find_number(slot.shown, text, following)
        return
    is_term = not slot.masked and view.pieces(slot)[0].kind == TERM
    wanted, folded = (_folded(slot.shown), _folded(text)) if is_term or slot.masked else (slot.shown, text)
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
    return max(pair) < "\u0250" or "\u0370" <= min(pair) <= max(pair) < "\u0590"


def _is_number(slot: Slot, view: View) -> bool:
    return slot.shown.isdecimal() if slot.masked else view.pieces(slot)[0].kind == "number"


def _is_once_only(slot: Slot, view: View) -> bool:
    """A term may also be the right translation of some other word, and "one" may become 1."""
    kind = view.pieces(slot)[0].kind
    return slot.masked or (kind != TERM and (kind != "number" or len(slot.shown) > 1))


def _is_reordered(candidate: Candidate) -> bool:
    """Unnumbered placeholders are filled in order, and a tag must open before its words and close after."""
    view, text = candidate.view, candidate.draft.text
    pieces = sorted((piece, at) for slot, at in candidate.found.items() for piece in view.pieces(slot))
    placeholders = [
        at for piece, at in pieces if piece.kind == "placeholder" and _ORDERED.fullmatch(piece.text)
    ]
    tags = [(piece, at) for piece, at in pieces if piece.kind == "markup" and piece.text[0] != "&"]
    return placeholders != sorted(placeholders) or any(
        here != there
        and view.sentence.text[first.end : second.start].strip()
        and not text[here[1] : there[0]].strip()
        for (first, here), (second, there) in pairwise(tags)
    )


def _is_copied(source: str, text: str) -> bool:
    """Names and titles may rightly stay as they are, so only words in lower case count."""
    words = _LOWER_CASE_WORD.findall(source)
    return len(words) >= 4 and words == _LOWER_CASE_WORD.findall(text)


def _faults(source: str, draft: Draft, bare: BareTranslator) -> Iterator[Fault]:
    wanted, got = _size(source), _size(draft.text)
    # Scripts differ in how many letters a word takes: Hebrew needs two for three of English.
    least = 0.4 if _OTHER_SCRIPT.search(source + draft.text) else 0.6
    if is_runaway(draft.text, source):
        yield REPETITION
    elif not draft.hypothesis.complete:
        yield UNFINISHED
    elif got < least * wanted - 6 or not any(map(str.isalnum, draft.text)):
        yield TOO_SHORT
    elif got > 1.2 / least * wanted + 20:
        yield TOO_LONG
    elif bare.direction.source != bare.direction.target and _is_copied(source, draft.text):
        yield COPIED


def _size(text: str) -> float:
    """The length in letters. A Chinese character or a Korean syllable says as much as several."""
    if max(text, default="") < "\u2e80":
        return len(text)
    return sum(2.5 if east_asian_width(character) == "W" else 1 for character in text)
