"""A translation that the user has begun, on its way to the model and back."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from dragoman.engines.request import Ids
from dragoman.text.capitals import is_in_capitals, usual_case
from dragoman.text.rewriting import Edit, Rewrite, Span, blanked
from dragoman.text.spelling import Alphabet, tidying
from dragoman.translation.bare import BareTranslator
from dragoman.translation.completion.retyping import retyped
from dragoman.translation.completion.tokens import Opening, beginnings
from dragoman.translation.guards.candidate import Candidate
from dragoman.translation.guards.masking import Slot, View
from dragoman.translation.sentence import TERM, Rendering, as_it_is

_FINAL_SIGNS = re.compile(r"[\s.!?…。！？]*$")
_alphabet = lru_cache(maxsize=8)(Alphabet)


def forced_tokens(views: Sequence[View], bare: BareTranslator) -> list[Ids]:
    """What each view's hypotheses must start with."""
    return beginnings(bare, [_opening(view, bare) for view in views]) if views else []


def as_typed(rendering: Rendering, candidate: Candidate) -> Rendering:
    """The rendering with the user's own characters at its start."""
    if (begun := candidate.view.sentence.begun) is None:
        return rendering

    written = retyped(rendering.text, begun.text)
    if written.text == begun.text:  # A space after the whole sentence lies between it and the next.
        written = retyped(rendering.text, begun.text.rstrip())
    places = [place and written.forward(place) for place in rendering.places]
    links = (replace(link, target=written.forward(link.target)) for link in rendering.links)
    text = written.text
    # A lost placeable that was put back among the user's words has just been overwritten: it goes last.
    for number in (number for slot in candidate.lost for number in slot.numbers):
        old, new = rendering.places[number], places[number]
        if old and new and (lost := rendering.text[slice(*old)]) != written.text[slice(*new)]:
            end = max(len(begun.text.rstrip()), len(_FINAL_SIGNS.sub("", text)))
            text, places[number] = f"{text[:end]} {lost}{text[end:]}", (end + 1, end + 1 + len(lost))
    return replace(
        rendering, text=text, places=tuple(places), links=tuple(one for one in links if range(*one.target))
    )


def _opening(view: View, bare: BareTranslator) -> Opening:
    """The user's text as the model would have written it, with the stand-ins of this view."""
    source, begun = view.shown.text, view.sentence.begun
    if begun is None:
        return Opening(source)
    text = Rewrite(begun.text, tidying(begun.text)).text
    stand_ins, unfound = _stand_ins(view, text)
    shown = _as_shown(text, stand_ins, view, bare)
    if begun.choice is not None:
        return Opening(source, shown, choice=begun.choice)
    free = max((edit.end for edit in stand_ins), default=0)
    if stand_ins and free == len(text):
        return Opening(source, closed=shown)
    started = (_started(_written(view, slot), slot, text, free) for slot in unfound)
    if last := min(filter(None, started), default=None):
        # Letters may also be the start of some other word.
        closed = _as_shown(text, [*stand_ins, last], view, bare)
        return Opening(source, shown if text[last.start :].isalpha() else "", closed)
    return Opening(source, shown)


def _stand_ins(view: View, text: str) -> tuple[list[Edit], list[Slot]]:
    """The edits that mask what the user has typed in full, and the masked slots that are still to come."""
    edits, unfound = list[Edit](), []
    masked = [slot for slot in view.slots if slot.masked]
    for slot in sorted(masked, key=lambda slot: -len(_written(view, slot))):
        written, free = _written(view, slot), blanked(text, (edit[:2] for edit in edits), "\0")
        before = r"(?<![A-Za-z\d])" if written[0].isalnum() else ""
        after = r"(?![A-Za-z\d])" if written[-1].isalnum() else ""
        flags = re.IGNORECASE if view.placeables(slot)[0].kind == TERM else 0
        if found := re.search(before + re.escape(written) + after, free, flags):
            edits.append(_stand_in(slot, text, found.span()))
        else:
            unfound.append(slot)
    return edits, unfound


def _started(written: str, slot: Slot, text: str, free: int) -> Edit | None:
    """The stand-in for a placeable whose first characters end the text."""
    for start in range(max(free, len(text) - len(written)), len(text)):
        is_within_word = start > 0 and text[start - 1 : start + 1].isalnum() and text[start].isascii()
        if written.lower().startswith(text[start:].lower()) and not is_within_word:
            return _stand_in(slot, text, (start, len(text)))
    return None


def _written(view: View, slot: Slot) -> str:
    return as_it_is(view.sentence.part(*slot.span)).text


def _stand_in(slot: Slot, text: str, span: Span) -> Edit:
    before, after = (" " if text[at : at + 1].isalnum() else "" for at in (span[0] - 1, span[1]))
    return Edit(*span, before + slot.shown + after)


def _as_shown(text: str, stand_ins: list[Edit], view: View, bare: BareTranslator) -> str:
    """In the usual case if the source is shown so, and with only the characters that the model knows."""
    vocabulary, alphabet = bare.model.target, _alphabet(bare.model.target)
    words = blanked(text, (edit[:2] for edit in stand_ins), "0")
    is_shouted = view.capitals and is_in_capitals(words)
    recased = usual_case(words, (0, len(words)), vocabulary, bare.direction.target) if is_shouted else ()
    text = Rewrite(text, [*stand_ins, *recased]).text
    text = Rewrite(text, alphabet.plainer(text)).text
    return "".join(one for one in text if vocabulary.unknown not in vocabulary.encode(one))
