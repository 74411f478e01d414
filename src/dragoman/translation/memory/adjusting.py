"""Fitting a stored translation to a source that differs only in case, punctuation, numbers or placeholders.

No model is asked. Wherever the rules cannot be sure, there is no result, and the pair counts as a near match.
"""

import re
from typing import NamedTuple

import regex

from dragoman.languages import facts
from dragoman.models.config import Direction
from dragoman.text.capitals import is_in_capitals, upper
from dragoman.text.numbers import NUMBER, find_number, runs_on
from dragoman.text.placeholders import IN_PROSE
from dragoman.text.rewriting import OBJECT, Edit, Rewrite, Span, blanked, overlap
from dragoman.text.words import UNSPACED
from dragoman.translation.memory.entries import Entry
from dragoman.translation.memory.numbers import agree_alike, renumbered
from dragoman.translation.memory.punctuation import is_same_gap, repunctuation

_PLACEHOLDER = re.compile(f"{IN_PROSE}|{OBJECT}")
_NUMBER = re.compile(NUMBER, re.VERBOSE)
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
_SPACED_LETTER = regex.compile(rf"(?!{UNSPACED})\p{{L}}")


class Adjusted(NamedTuple):
    entry: Entry
    """With the new source, its translation, and the codes at their places in both."""
    kept: list[Span]


class _Item(NamedTuple):
    span: Span
    kind: str
    text: str


def adjusted(entry: Entry, source: str, kept: list[Span], direction: Direction) -> Adjusted | None:
    """`kept` are spans of `source`, each of which may stand for a stored code, placeholder or number."""
    old, new = _items(entry.source, []), _items(source, kept)
    if len(old) != len(new) or not all(map(_may_replace, old, new)):
        return None
    old_gaps, new_gaps = _gaps(entry.source, old), _gaps(source, new)
    if not all(map(is_same_gap, old_gaps[1:-1], new_gaps[1:-1])):
        return None
    filled = _filled(entry, old, new, direction.target)
    ends = repunctuation(entry.target, old_gaps, new_gaps, direction.target)
    if filled is None or ends is None:
        return None
    if any(overlap(one[:2], other[:2]) for one in ends for other in filled.values()):
        return None
    recased = _recasing(entry.target, old, new, [*filled.values(), *ends], direction.target)
    if recased is None:
        return None
    written = Rewrite(entry.target, [*filled.values(), *ends, *recased])
    places = dict(zip(filled, written.spans, strict=False))
    moved = Rewrite(entry.source, _source_edits(entry.source, old, new, new_gaps))
    codes = tuple((moved.forward(here), written.forward(there)) for here, there in entry.codes)
    return Adjusted(
        entry._replace(source=source, target=written.text, codes=codes), [places[one] for one in kept]
    )


def _items(text: str, kept: list[Span]) -> list[_Item]:
    """The words, numbers and placeholders in order. What lies between them is punctuation or space."""
    items = [_Item(span, "kept", text[slice(*span)]) for span in kept]
    for kind, pattern in (("placeholder", _PLACEHOLDER), ("number", _NUMBER), ("word", _LETTERS)):
        rest = blanked(text, (item.span for item in items), "\n")
        items += [_Item(one.span(), kind, one[0]) for one in pattern.finditer(rest)]
    return sorted(items)


def _gaps(text: str, items: list[_Item]) -> list[str]:
    starts, ends = [0, *(item.span[1] for item in items)], [*(item.span[0] for item in items), len(text)]
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]


def _may_replace(old: _Item, new: _Item) -> bool:
    if new.kind == "kept":
        return old.kind != "word"
    return old.kind == new.kind and (old.kind != "word" or old.text.casefold() == new.text.casefold())


def _filled(
    entry: Entry, old: list[_Item], new: list[_Item], language: str | None
) -> dict[Span, Edit] | None:
    """By its span in the new source, the edit that puts each number and placeholder into the translation."""
    edits: dict[Span, Edit] = {}
    target, coded = entry.target, dict(entry.codes)
    placeholders = [one.span() for one in _PLACEHOLDER.finditer(target)]
    prose = blanked(target, placeholders, "\n")
    for before, now in zip(old, new, strict=True):
        if now.kind == "word":
            continue
        if before.kind == "number":
            places = [at for at in find_number(before.text, prose) if not any(runs_on(prose, at))]
        else:
            places = [at for at in placeholders if target[slice(*at)] == before.text]
        is_coded = coded.get(before.span) in places
        twins = {two.text for one, two in zip(old, new, strict=True) if one.text == before.text}
        if before.kind == "number" and len(twins) > 1:  # "5 of 5" does not tell which is which.
            return None
        free = (at for at in places if not any(overlap(at, edit[:2]) for edit in edits.values()))
        place = coded[before.span] if is_coded else next(free, None)
        text = place and _replacement(before, now, target, place, language)
        if place and text:
            edits[now.span] = Edit(*place, text)
        elif now.kind == "kept" or now.text != before.text:
            return None
    return edits


def _replacement(old: _Item, new: _Item, target: str, place: Span, language: str | None) -> str | None:
    if old.kind != "number":
        return new.text
    if new.text != old.text:
        is_ordinal = _SPACED_LETTER.match(target, place[1])  # The 1 of 1er.
        counts = regex.match(r"\s\p{L}", target[place[1] :])
        is_disagreeing = counts and new.text[-1].isdecimal() and not agree_alike(old.text, new.text, language)
        if is_ordinal or is_disagreeing:
            return None
    return new.text if new.kind == "kept" else renumbered(new.text, old.text, target[slice(*place)])


def _recasing(
    target: str, old: list[_Item], new: list[_Item], taken: list[Edit], language: str | None
) -> list[Edit] | None:
    """Capitals throughout, or another first letter. Title Case is a habit of the source language alone."""
    pairs = [(one.text, two.text) for one, two in zip(old, new, strict=True) if two.kind == "word"]
    if all(before == now for before, now in pairs):
        return []
    spans = [edit[:2] for edit in taken] + [one.span() for one in _PLACEHOLDER.finditer(target)]
    words = [one for one in _LETTERS.finditer(target) if not any(overlap(one.span(), at) for at in spans)]
    if is_in_capitals(" ".join(now for _, now in pairs)):
        return [Edit(word.start(), word.end(), upper(word[0], language)) for word in words]
    if any(len(now) > 1 and before.isupper() != now.isupper() for before, now in pairs):  # US is not us.
        return None
    before, now = pairs[0]
    if before[0] == now[0] or not words or any(map(str.isalnum, target[: words[0].start()])):
        return []
    first = words[0]
    if now[0].isupper():
        return [Edit(first.start(), first.start() + 1, upper(first[0][0], language))]
    is_name = first[0] in (now for _, now in pairs) or first[0][1:] != first[0][1:].lower() or first[0] == "I"
    if is_name or facts(language).get("capitalises_nouns"):
        return []
    return [Edit(first.start(), first.start() + 1, first[0][0].lower()[0])]


def _source_edits(source: str, old: list[_Item], new: list[_Item], new_gaps: list[str]) -> list[Edit]:
    """From the stored source to the new one."""
    edges = [0, *(edge for item in old for edge in item.span), len(source)]
    texts = [text for gap, item in zip(new_gaps, new, strict=False) for text in (gap, item.text)] + new_gaps[
        -1:
    ]
    edits = (Edit(start, end, text) for start, end, text in zip(edges, edges[1:], texts, strict=False))
    return [edit for edit in edits if source[edit.start : edit.end] != edit.text]
