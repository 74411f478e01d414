"""Finding the place, in a draft, of source words that the model lost or changed."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import Indel

from dragoman.alignment.links import Link, Span
from dragoman.text.rewriting import overlap
from dragoman.text.words import word_spans
from dragoman.translation.guards.candidate import Candidate
from dragoman.translation.guards.masking import Slot
from dragoman.translation.sentence import TERM

_DIGITS = re.compile(r"\d+(?:[.,]\d+| \d{3}\b)*")
_JOINED = re.compile(r"\w+(?:[._/-]\w+)+")
_EMPTY_QUOTES = re.compile("(?<=«) (?=»)")
# A word is taken for a garbled placeable if its spelling is this like it.
_ALIKE = 0.6
_NUMBER_BONUS = _ALIKE  # Any number that the source lacks will do for a lost number.
_LINK_BONUS = _ALIKE / 2  # A link alone is not enough: an article is linked to its noun too.
_LONGEST_ARTICLE = 3  # Letters: les, der, una.


def counterpart(candidate: Candidate, span: Span) -> Span:
    """The words that the model wrote for a span of the sentence, or else the gap where they belong."""
    links, taken = candidate.source_links(candidate.links), [*candidate.found.values(), *candidate.strays]
    return _counterpart(candidate, span, links, taken) or gap_for(candidate, span)


def gap_for(candidate: Candidate, span: Span) -> Span:
    """The empty span of the draft where the words for a span of the sentence belong."""
    place = _expected_place(candidate, span, candidate.source_links(candidate.links))
    return (_outside(place, [*candidate.found.values(), *candidate.strays]),) * 2


def place_lost(
    candidate: Candidate, links: Sequence[Link]
) -> tuple[dict[Slot, Span], list[Span], list[Slot]]:
    """The span of the output that each slot replaces, the strays still left, and the slots placed by guess.

    `links` join the sentence itself to the output. Without them, a placeable keeps its relative position.
    """
    places, strays, guessed = dict(candidate.found), sorted(candidate.strays), []
    lost = candidate.lost
    shown = {slot.shown for slot in candidate.found}
    is_garbled = len(lost) == len(strays) == 1 and candidate.draft.text[slice(*strays[0])] not in shown
    if is_garbled and lost[0].masked:  # X11 for X1: the model did mean that place.
        return places | {lost[0]: strays[0]}, [], []
    for slot in lost:
        expected = _expected_place(candidate, slot.span, links)
        if strays and slot.masked:
            places[slot] = min(strays, key=lambda stray: abs(stray[0] - expected))
            strays.remove(places[slot])
        else:
            taken = [*places.values(), *strays]
            gap = _outside(expected, taken)
            garbled = _empty_quotes(candidate, taken) or _garbled_form(candidate, slot, links, taken)
            places[slot] = garbled or (gap, gap)
        guessed.append(slot)
    return places, strays, guessed


def _empty_quotes(candidate: Candidate, taken: list[Span]) -> Span | None:
    """A model that drops a quoted placeable may keep the quotation marks."""
    gaps = (gap.span() for gap in _EMPTY_QUOTES.finditer(candidate.draft.text))
    return next((gap for gap in gaps if gap not in taken and not any(overlap(gap, at) for at in taken)), None)


def _garbled_form(candidate: Candidate, slot: Slot, links: Sequence[Link], taken: list[Span]) -> Span | None:
    """The words that the model wrote for the placeable. A word that stands for anything else stays."""
    text, source = candidate.draft.text, candidate.view.sentence.text
    kind = candidate.view.placeables(slot)[0].kind
    words = [match.span() for match in _DIGITS.finditer(text)] if slot.shown[-1].isdigit() else []
    words = [word for word in words if not text[word[0] - 1 : word[0]].isalpha()] + word_spans(text)
    words += [] if slot.shown.isalnum() else [match.span() for match in _JOINED.finditer(text)]
    free = [word for word in words if not any(overlap(word, other) for other in taken)]
    linked = [link.target for link in links if overlap(link.source, slot.span)]
    if kind == TERM and (own := _counterpart(candidate, slot.span, links, taken)):
        return own

    def likeness(word: Span) -> float:
        written = text[slice(*word)]
        if written in source or not written[0].isalnum():
            return 0
        both_numbers = written[0].isdigit() and slot.shown[-1].isdigit()
        is_linked = any(overlap(word, target) for target in linked)
        bonus = (_NUMBER_BONUS if both_numbers else 0, _LINK_BONUS if is_linked else 0)
        return sum(bonus, start=Indel.normalized_similarity(written, slot.shown))

    best = max(free, key=likeness, default=None)
    return best if best and likeness(best) >= _ALIKE else None


def _counterpart(candidate: Candidate, span: Span, links: Sequence[Link], taken: list[Span]) -> Span | None:
    """The run of words that are linked to a span more strongly than to anything else."""
    text = candidate.draft.text
    strongest = {link.target: link for link in sorted(links, key=lambda link: link.weight)}
    own = [
        word
        for word, link in sorted(strongest.items(), key=lambda item: item[0])
        if overlap(link.source, span)
        and text[word[0]].isalnum()
        and not any(overlap(word, at) for at in taken)
    ]
    # The model's article is linked to its noun too, and is to stay.
    long = [word for word in own if word[1] - word[0] > _LONGEST_ARTICLE] or own
    is_phrase = not candidate.view.sentence.text[slice(*span)].isalnum()
    return _first_run(own[own.index(long[0]) :] if is_phrase else long, text) if own else None


def _first_run(words: list[Span], text: str) -> Span:
    start, end = words[0]
    for word in words[1:]:
        if any(map(str.isalnum, text[end : word[0]])):
            break
        end = word[1]
    return start, end


def _expected_place(candidate: Candidate, span: Span, links: Sequence[Link]) -> int:
    """After the counterpart of the word before the placeable, or else before that of the word after it."""
    text, source = candidate.draft.text, candidate.view.sentence.text
    start, end = span
    ends = [word[1] for word in word_spans(text) if text[word[0]].isalnum()]
    if not ends or not any(map(str.isalnum, source[:start])):
        return len(text) - len(text.lstrip("\"'«“‘([¿¡ "))
    if not any(map(str.isalnum, source[end:])):
        return ends[-1]
    wordy = [link for link in links if source[link.source[0]].isalnum() and text[link.target[0]].isalnum()]
    before = max((one for one in wordy if one.source[1] <= start), key=_by_source_and_weight, default=None)
    after = min((one for one in wordy if one.source[0] >= end), key=lambda link: link.source, default=None)
    if before and (not after or start - before.source[1] <= after.source[0] - end + 1):
        return before.target[1]
    if after:
        return after.target[0]
    return min(ends[:-1] or ends, key=lambda place: abs(place / len(text) - start / len(source)))


def _by_source_and_weight(link: Link) -> tuple[Span, float]:
    return link.source, link.weight


def _outside(place: int, taken: list[Span]) -> int:
    return next((end for start, end in taken if start < place < end), place)
