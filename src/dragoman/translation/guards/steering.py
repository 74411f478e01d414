"""From what is wrong with a draft to the request for a better one.

The draft's own words stand up to its first fault. Each right wording is then required where the wrong one
stood, and the model writes the rest: the article, the ending, and all that agrees with them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from dragoman.engines.request import SLACK, Requirement
from dragoman.languages import facts
from dragoman.text.capitals import upper
from dragoman.text.numbers import in_separators_of
from dragoman.text.quantities.reading import read_quantity
from dragoman.text.rewriting import Edit, Span, overlap
from dragoman.text.subwords import Vocabulary
from dragoman.translation.bare import Ask
from dragoman.translation.guards.candidate import Candidate
from dragoman.translation.guards.checks.values import hour_of, time_fix
from dragoman.translation.guards.masking import Slot
from dragoman.translation.guards.placing import place_lost
from dragoman.translation.sentence import TERM, Fix

_BARRED_LETTERS = 4  # A word is barred by its first pieces, since to bar its last would only misspell it.

_Tokens = tuple[int, ...]


def fixes_for(one: Candidate) -> list[Fix]:
    """Those that the checks gave, and one for each placeable that has become something else. In order."""
    fixes = [fault.fix() if callable(fault.fix) else fault.fix for fault in one.faults if fault.fix]
    if one.lost:
        places = place_lost(one, one.source_links(one.links))[0]
        fixes[:0] = filter(None, (_fix_of_lost(one, slot, places[slot]) for slot in one.lost))
    kept: list[Fix] = []
    for fix in fixes:
        is_spelt = all(map(one.bare.model.target.can_spell, fix.right[:1]))
        if is_spelt and not any(overlap(fix.wrong, other.wrong) for other in kept):
            kept.append(fix)
    return sorted(kept, key=lambda fix: fix.wrong)


def steered(one: Candidate, fixes: Sequence[Fix], typed: int) -> Ask | None:
    """None if all the faults lie in the first `typed` tokens, which are the user's."""
    ids, pieces = one.draft.hypothesis.ids, one.bare.target_side(one.draft).tokens
    places = [_tokens_of(fix.wrong, pieces) for fix in fixes]
    if not (
        open_ones := [(fix, place) for fix, place in zip(fixes, places, strict=True) if place.start >= typed]
    ):
        return None
    required = []
    barred: list[_Tokens] = [(token,) for fix, _ in open_ones for token in fix.barred]
    for fix, place in open_ones:
        forms = tuple(dict.fromkeys(_spellings(one, fix, place, pieces)))
        required += [Requirement(forms, place)] if forms else []
        if place:
            barred += _opening(one, place, forms)
        elif not (forms or fix.barred):  # Something is missing, so the words on either side may not meet.
            barred.append((*ids, one.bare.model.target.end)[max(0, place.start - 1) : place.start + 1])
        barred += _wrong_articles(one, fix)
    prefix = tuple(ids[: max(typed, open_ones[0][1].start - SLACK)])
    return replace(
        one.draft.ask, prefix=prefix, required=tuple(required), barred=(*one.draft.ask.barred, *barred)
    )


def _fix_of_lost(one: Candidate, slot: Slot, place: Span) -> Fix | None:
    """A placeable that left no trace is better shown anew, unless a person's wording is to stay around it."""
    first, source, direction = one.view.placeables(slot)[0], one.view.sentence.text, one.direction
    if first.kind == TERM and not slot.masked:
        return Fix(
            place, (first.text, *first.choices), None if first.choices else Edit(*slot.span, first.text)
        )
    if not range(*place) and one.is_models_own:
        return None
    if slot.masked or first.kind != "number":
        return Fix(place, (slot.shown,))
    time = read_quantity(source, slot.span, direction.source).time
    if time and time.is_marked and (hour := hour_of(one, time)) is not None:
        written = read_quantity(one.text, place, direction.target).time
        return time_fix(one, written.span if written else place, time, hour)
    return Fix(place, (in_separators_of(direction.target, slot.shown, direction.source) or slot.shown,))


def _tokens_of(span: Span, pieces: list[Span]) -> range:
    first = sum(end <= span[0] for _, end in pieces)
    return range(first, max(first, sum(start < span[1] for start, _ in pieces)) if range(*span) else first)


def _spellings(one: Candidate, fix: Fix, place: range, pieces: list[Span]) -> Iterator[_Tokens]:
    """The tokens of each right wording: after a space, an apostrophe, or the sign before the wrong one."""
    text, vocabulary, (start, end) = one.text, one.bare.model.target, fix.wrong
    first, last = (
        (min(start, pieces[place.start][0]), max(end, pieces[place[-1]][1])) if place else (start, end)
    )
    first += text.startswith(" ", first)
    sign = text[first - 1 : first].strip() if place else ""
    for right in fix.right:
        form = text[first:start] + (right.removesuffix(".") if text[end:] == "." else right) + text[end:last]
        if not any(map(str.isalnum, text[:start])) and text[start:end][:1].isupper():
            yield tuple(vocabulary.encode(upper(form[0], one.direction.target) + form[1:]))
        if not sign or sign in "'’":
            yield tuple(vocabulary.encode(form))
        elif tokens := _after(sign, form, vocabulary):
            yield tokens if sign.isalnum() else (one.draft.hypothesis.ids[place.start - 1], *tokens)
        if form[0].lower() in facts(one.direction.target).get("elision", {}).get("may_come_before", ""):
            yield from filter(None, [_after("", f"'{form}", vocabulary)])


def _after(sign: str, text: str, vocabulary: Vocabulary) -> _Tokens:
    """The tokens of a text that follows a sign with no space. Empty if a piece would join the two."""
    lead, whole = vocabulary.encode(f"l{sign}"), vocabulary.encode(f"l{sign}{text}")
    return tuple(whole[len(lead) :]) if whole[: len(lead)] == lead else ()


def _opening(one: Candidate, place: range, forms: Sequence[_Tokens]) -> list[_Tokens]:
    """The first tokens of a wrong word, unless the right one or the rest of the draft needs them too."""
    ids, vocabulary = one.draft.hypothesis.ids, one.bare.model.target
    letters = accumulate(
        sum(map(str.isalpha, piece)) for piece in vocabulary.pieces_of(ids[place.start : place.stop])
    )
    count = 1 + sum(total < _BARRED_LETTERS for total in letters)
    opening = tuple(ids[place.start : place.stop][:count])
    is_needed = any(
        tuple(tokens[at : at + len(opening)]) == opening
        for tokens in ([*forms, ids[place.stop :]] if forms else [])
        for at in range(len(tokens))
    )
    return [] if is_needed or not any(map(str.isalpha, vocabulary.decode(opening))) else [opening]


def _wrong_articles(one: Candidate, fix: Fix) -> list[_Tokens]:
    """Bars "le animal" and "la camion". A model that has seldom met a word knows neither sound nor gender."""
    if not fix.right:
        return []
    language, vocabulary, right = facts(one.direction.target), one.bare.model.target, fix.right[0]
    elision, dictionary, words = language.get("elision", {}), one.bare.dictionary, list[str]()
    if right[0].lower() in elision.get("must_come_before", ""):
        words += elision["words"].split()
    if gender := dictionary and len(fix.right) == 1 and dictionary.genders.get(right.split()[0]):
        words += sorted(language.words("feminine_articles" if gender > 0 else "masculine_articles"))
    tokens = vocabulary.encode(right)
    first = tokens[: 1 if vocabulary.decode(tokens[:1]) else 2]
    return [(*vocabulary.encode(form), *first) for word in words for form in (word, word.capitalize())]
