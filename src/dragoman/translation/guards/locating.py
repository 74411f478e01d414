"""Reading a draft: spelling its unknown tokens, and finding where each placeable of the source stands."""

import re
from collections.abc import Iterator
from dataclasses import replace

from dragoman.alignment.links import Span
from dragoman.languages import facts
from dragoman.models.config import Direction
from dragoman.text.inflection.phrases import is_verb
from dragoman.text.locales import base_language
from dragoman.text.missing_letters import HOLE, filled
from dragoman.text.numbers import find_number, runs_on
from dragoman.text.quantities.reading import equal_numbers
from dragoman.text.rewriting import overlap
from dragoman.text.subwords import surfaces
from dragoman.translation.bare import BareTranslator, Draft
from dragoman.translation.guards.candidate import Candidate
from dragoman.translation.guards.masking import Slot, View
from dragoman.translation.guards.placing import counterpart
from dragoman.translation.sentence import TERM, Fault

UNKNOWN = Fault("unknown", "The model could not spell a character of the translation, which is left out.")

_LABEL = re.compile(r"(?<![A-Za-z])(?:[XYZ]+\d[\dXYZ]*[a-z]{0,3}|[xyz]\d+\b)")
_NUMBERING = re.compile(r"\d+(?:(?:\.\d{1,2}){2,}\.?(?= )|(?:\.\d{1,2})\.?(?= [A-ZÀ-Þ]))")


def located(view: View, draft: Draft, bare: BareTranslator, spells: bool = True) -> Candidate:
    candidate = Candidate(view, draft, bare)
    if spells and bare.model.target.unknown in draft.hypothesis.ids:
        _spell_unknown(candidate)
    if view.slots or draft.text[:1].isdigit():
        _locate(candidate)
    return candidate


def _spell_unknown(candidate: Candidate) -> None:
    """Puts a letter for each unknown token, where a known word shows which it is."""
    vocabulary, ids = candidate.bare.model.target, candidate.draft.hypothesis.ids
    shown = zip(ids, surfaces(vocabulary.pieces_of(ids)), strict=True)
    holed = "".join(HOLE if number == vocabulary.unknown else surface for number, surface in shown)
    sentence = candidate.view.sentence
    known = " ".join([sentence.text, *(match.target for match in sentence.matches)])
    text = filled(holed.strip(), known, candidate.direction.target, lambda letter: letter not in vocabulary)
    candidate.draft = replace(candidate.draft, text=" ".join(text.replace(HOLE, "").split()))
    if HOLE in text:
        candidate.faults.append(UNKNOWN)


def _locate(candidate: Candidate) -> None:
    """Finds the slots and the strays. Longer slots choose first, or 5 could take a part of 5.5 or X5."""
    view, text, found, direction = candidate.view, candidate.text, candidate.found, candidate.direction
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
    for slot in (slot for slot in candidate.lost if view.placeables(slot)[0].choices and not slot.masked):
        if noun := _noun_for_verb(candidate, slot):
            found[slot] = noun
    copies = [at for slot in found if _is_once_only(slot, view) for at in places[slot]]
    made_up = [at for at in labels if text[slice(*at)] not in view.sentence.text]
    for place in (*made_up, *copies, *_made_up_numbering(view, text)):
        if is_free(place):
            candidate.strays.append(place)


def _noun_for_verb(candidate: Candidate, slot: Slot) -> Span | None:
    """The model's noun, where a glossary's verb is used as one (a clean build) and no form of it fits."""
    language, term = base_language(candidate.direction.target), candidate.view.placeables(slot)[0]
    if not any(is_verb(form, language) for form in (term.text, *term.choices)):
        return None
    start, end = counterpart(candidate, slot.span)
    before = candidate.text[:start].lower().replace("'", "' ").split()[-1:]
    has_article = not facts(language).words("before_nouns").isdisjoint(before)
    return (
        (start, end)
        if start < end and has_article and not is_verb(candidate.text[start:end], language)
        else None
    )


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
        if slot.masked:
            yield from find_number(slot.shown, text)
        else:
            yield from equal_numbers(view.sentence.text, slot.span, text, direction.source, direction.target)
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
