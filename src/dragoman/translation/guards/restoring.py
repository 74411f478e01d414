"""From a checked hypothesis to the final text: placeables and capitals put back, links carried over."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from dragoman.alignment.links import Link, Span
from dragoman.text.capitals import is_in_capitals, upper
from dragoman.text.protected import Placeable
from dragoman.text.repetition import loops
from dragoman.text.rewriting import Edit, Rewrite, blanked, moved, overlap
from dragoman.text.words import word_spans
from dragoman.translation.guards.candidate import Candidate
from dragoman.translation.guards.checks.completeness import REPETITION
from dragoman.translation.guards.checks.values import respelt
from dragoman.translation.guards.locating import whole_words
from dragoman.translation.guards.masking import Slot, View
from dragoman.translation.guards.placing import place_lost
from dragoman.translation.sentence import KEPT, TERM, Fault, Rendering, Sentence, as_it_is

_OPENING = "\"'«“„‘([¿¡—– "


def needs_links(candidate: Candidate) -> bool:
    """Links take time to extract, so only a lost placeable or a few words in capitals get them."""
    view = candidate.view
    return bool(candidate.lost) or (bool(view.capitals) and not _is_all_capitals(view))


def restore(candidate: Candidate, links: Sequence[Link], language: str | None) -> Rendering:
    """`links` join the text that the model saw to the text that it wrote."""
    view, draft = candidate.view, candidate.draft
    if (
        not (view.slots or view.capitals or candidate.faults or candidate.strays)
        and view.shown.text == view.sentence.text
    ):
        return Rendering(draft.text, (), draft.hypothesis.score, tuple(links))
    links = candidate.source_links(links)
    places, strays, guessed = place_lost(candidate, links)
    filled = {slot: _filling(candidate, slot, places[slot], language) for slot in view.slots}
    edits = [_fitted(candidate, slot, places, filled[slot].text) for slot in view.slots]
    edits += _removals(candidate, strays, edits)
    edits += list(_capitals(candidate, links, edits, language))
    written = Rewrite(draft.text, edits)

    placeable_places, own_links = [], []
    for slot, edit, (start, _) in zip(view.slots, edits, written.spans, strict=False):
        start += edit.text.find(filled[slot].text)
        inner = [moved(at, start) for at in filled[slot].places if at]
        placeable_places += inner
        if slot.masked or slot not in candidate.found:
            own_links += [Link(one.span, at) for one, at in zip(view.placeables(slot), inner, strict=True)]
    faults = [
        *(fault._replace(fix=None) for fault in candidate.faults),
        *(_put_back(view, slot) for slot in guessed),
    ]
    carried = _carried(links, written, own_links)
    return Rendering(written.text, tuple(placeable_places), draft.hypothesis.score, carried, tuple(faults))


def _filling(candidate: Candidate, slot: Slot, place: Span, language: str | None) -> Rendering:
    """What goes in a slot's place, and where its placeables are in that."""
    view, text = candidate.view, candidate.draft.text
    placeable = view.placeables(slot)[0]
    if placeable.kind == TERM:
        is_first = view.sentence.text.lstrip(_OPENING)[:1].isupper() and not text[: place[0]].strip(_OPENING)
        written = view.sentence.text[slice(*slot.span)]
        if not slot.masked and slot in candidate.found:
            placeable = _in_form(placeable, text[slice(*place)])
        term = _cased(placeable, written, _is_all_capitals(view), is_first, language)
        return Rendering(term, ((0, len(term)),))
    if not slot.masked and slot in candidate.found:  # A number has the model's separators.
        return Rendering(text[slice(*place)], ((0, place[1] - place[0]),))
    is_number = placeable.kind == "number" and len(slot.numbers) == 1
    if is_number and (number := respelt(candidate, slot, placeable.text)):
        return Rendering(number, ((0, len(number)),))
    return as_it_is(view.sentence.part(*slot.span))


def _in_form(term: Placeable, found: str) -> Placeable:
    """The form that the model chose, spelt as the glossary spells it."""
    forms = (form for form in (term.text, *term.also) if (0, len(found)) in whole_words(form, found))
    return term._replace(text=next(forms, found))


def without_model(sentence: Sentence, language: str | None) -> Rendering:
    """For a sentence that has no words but its placeables. A term takes the case that its source has."""
    placeables = []
    for placeable in sentence.placeables:
        if placeable.kind == TERM:
            written = sentence.text[slice(*placeable.span)]
            is_first = written[0].isupper() and not sentence.text[: placeable.start].strip(_OPENING)
            term = _cased(placeable, written, is_in_capitals(written), is_first, language)
            placeable = placeable._replace(text=term)
        placeables.append(placeable)
    return as_it_is(Sentence(sentence.text, tuple(placeables)))


def _cased(term: Placeable, written: str, in_capitals: bool, is_first: bool, language: str | None) -> str:
    """A term is as the glossary has it, except in text in capitals and at the start of a sentence."""
    if term.text == written:
        return term.text
    if in_capitals:
        return upper(term.text, language)
    may_change = is_first and term.text.split()[0].islower()
    return upper(term.text[0], language) + term.text[1:] if may_change else term.text


def _fitted(candidate: Candidate, slot: Slot, places: dict[Slot, Span], filling: str) -> Edit:
    """Adds the spaces that an inserted placeable needs, and removes those that only set a stand-in apart."""
    text, source = candidate.draft.text, candidate.view.sentence.text
    start, end = places[slot]
    if start == end:
        before = " " if start > 0 and text[start - 1] not in " ('’" else ""
        after = " " if start == 0 or text[end : end + 1].isalnum() else ""
        return Edit(start, end, before + filling + after)
    if slot.masked and candidate.view.placeables(slot)[0].kind != TERM:
        others = [place for other, place in places.items() if other != slot] + candidate.strays
        first, last = slot.span
        if source[first - 1 : first].isalnum() and _is_spare_space(text, start - 1, others):
            start -= 1
        if source[last : last + 1].isalnum() and _is_spare_space(text, end, others):
            end += 1
    return Edit(start, end, filling)


def _is_spare_space(text: str, place: int, others: list[Span]) -> bool:
    is_between_words = place > 0 and text[place : place + 1] == " " and text[place - 1].isalnum()
    touches_another = any(start - 1 <= place <= end for start, end in others)
    return is_between_words and text[place + 1 : place + 2].isalnum() and not touches_another


def _removals(candidate: Candidate, strays: list[Span], edits: list[Edit]) -> list[Edit]:
    """Takes out stray stand-ins and needless rounds of a loop, where no placeable stands in them."""
    text, removals = candidate.draft.text, list[Edit]()
    rounds = list(loops(text)) if REPETITION in candidate.faults else []
    wanted = [[span] for span in rounds] + [[_with_space(text, *span), span] for span in strays]
    for choices in wanted:
        free = (span for span in choices if not any(overlap(span, edit[:2]) for edit in (*edits, *removals)))
        if span := next(free, None):
            removals.append(Edit(*span, ""))
    return removals


def _with_space(text: str, start: int, end: int) -> Span:
    if text[start - 1 : start] == " " and not text[end : end + 1].isalnum():
        return start - 1, end
    if text[end : end + 1] == " " and not text[start - 1 : start].isalnum():
        return start, end + 1
    return start, end


def _capitals(
    candidate: Candidate, links: list[Link], edits: list[Edit], language: str | None
) -> Iterator[Edit]:
    view = candidate.view
    if not view.capitals:
        return
    text = blanked(candidate.draft.text, (edit[:2] for edit in edits), " ")
    words = word_spans(text)
    if _is_all_capitals(view):
        stretches = [(0, len(text))]
    else:
        stretches = [one for span in view.capitals for one in _counterparts(span, links, words)]
    for start, end in words:
        is_split = any(start < edit.start < end for edit in edits)
        if not is_split and any(overlap((start, end), stretch) for stretch in stretches):
            yield Edit(start, end, upper(text[start:end], language))


def _counterparts(span: Span, links: list[Link], words: list[Span]) -> list[Span]:
    """The words linked to a span, and those between them that are linked to nothing else."""
    own = [link.target for link in links if overlap(link.source, span)]
    if not own:
        return []
    extent, others = (min(own)[0], max(own)[1]), {link.target for link in links} - set(own)
    return [word for word in words if overlap(word, extent) and word not in others]


def _is_all_capitals(view: View) -> bool:
    return view.capitals == [(0, len(view.sentence.text))]


def _carried(links: list[Link], written: Rewrite, own: list[Link]) -> tuple[Link, ...]:
    """The model's links in the final text. A masked placeable is linked to its copy and to nothing else."""
    carried = {(link.source, link.target): link for link in own}
    for link in links:
        source, target = link.source, written.forward(link.target)
        is_taken = any(overlap(source, one.source) or overlap(target, one.target) for one in own)
        if not is_taken and source[0] < source[1] and target[0] < target[1]:
            carried.setdefault((source, target), replace(link, target=target))
    return tuple(carried[key] for key in sorted(carried))


def _put_back(view: View, slot: Slot) -> Fault:
    text = " ".join(view.sentence.part(*slot.span).revealed.split())
    what = f"“{text[:59]}…”" if len(text) > 60 else f"“{text}”"
    if view.placeables(slot)[0].kind == KEPT and not any(map(str.isalnum, text)):
        what = "an inline object"
    return Fault("placement", f"The model lost or changed {what}. It was put back: check its place.")
