"""Answering from the memory alone: with an exact match, or with one that a few rules can adjust."""

import re
from collections.abc import Iterable
from itertools import islice

from dragoman.alignment.links import Link
from dragoman.models.config import Direction
from dragoman.text.placeholders import IN_MESSAGE
from dragoman.text.rewriting import OBJECT, Span, overlap
from dragoman.translation.memory.adjusting import adjusted
from dragoman.translation.memory.entries import Entry, exact_key, skeleton
from dragoman.translation.memory.store import TranslationMemory
from dragoman.translation.results import Match, Passage, Translation
from dragoman.translation.sentence import KEPT, TERM, Rendering, Sentence

NEARLY = 0.99  # The similarity of an adjusted match.
_CODE_WEIGHT = 10.0  # Where a stored code stands is known, so its link outweighs any of the aligner's.
_MOST_ADJUSTED, _LONGEST_ADJUSTED = 50, 5000  # Entries that are tried, and characters.
_BREAK = re.compile(r"[\t-\r\x1c-\x1e\x85\u2028\u2029]")
_ARGUMENT = re.compile(r"(?<=%)\d+\$|(?<=\{)\d+")


class Recaller:
    def __init__(self, memory: TranslationMemory, direction: Direction, least: float = 0) -> None:
        """`least` is the similarity that a match must have."""
        self.stored, self.files = memory, memory.files
        self._indexes, self._direction, self._least = memory.indexes, direction, least

    def exact(self, sentence: Sentence, context: str) -> Rendering | None:
        """The stored translation, unless it lacks a span that the caller must have back."""
        entries = self._equal(sentence.revealed, context)
        is_lines = any(one in sentence.text for one in "\n\t")
        if not entries or (is_lines and entries[0].has_parts):  # Line by line, its breaks stay its own.
            return None
        for entry in (_as_text(one, is_lines) for one in entries[:_MOST_ADJUSTED]):
            places = _kept_places(sentence, entry)
            if places is not None and entry.target.count(OBJECT) <= sentence.revealed.count(OBJECT):
                return _rendering(sentence, entry, places, _match(entry, entries, context))
        return None

    def adjusted(self, sentence: Sentence, context: str) -> Rendering | None:
        source = sentence.revealed
        kept = [one.span for one in sentence.placeables if one.kind == KEPT]
        key = skeleton(sentence.text)  # Its kept spans are blank.
        if not key or self._least > NEARLY or len(source) > _LONGEST_ADJUSTED:
            return None
        found = (islice(index.with_key("skeleton", key), _MOST_ADJUSTED) for index in reversed(self._indexes))
        terms = [one.text.casefold() for one in sentence.placeables if one.kind == TERM]
        entries = best_first(
            (_as_text(entry, keeps_lines=False) for some in found for entry in some), context
        )
        for entry in sorted(
            entries, key=lambda one: (one.context != context, -_likeness(one.source, source))
        ):
            new = adjusted(entry, source, kept, self._direction)
            if new is None or new.entry.target.count(OBJECT) > source.count(OBJECT):
                continue
            if all(term in new.entry.target.casefold() for term in terms):
                match = Match(NEARLY, entry.source, entry.target, entry.origin)
                return _rendering(sentence, new.entry, new.kept, match)
        return None

    def message(self, passage: Passage) -> Translation | None:
        """A catalogue's string, letter for letter, with a translation that the program can use as it is."""
        entries = self._equal(passage.message, passage.context)
        if not entries or entries[0].source != passage.message or entries[0].is_part:
            return None
        (ours, theirs) = (
            (
                sorted(re.findall(f"%%|{IN_MESSAGE}", _ARGUMENT.sub("", text))),
                text[0] == "\n",
                text[-1] == "\n",
            )
            for text in entries[0][:2]
        )
        if ours != theirs:
            return None
        match = _match(entries[0], entries, passage.context)
        whole = (Link((0, len(passage.text)), (0, len(match.target))),)
        return Translation(
            passage.text,
            match.target,
            sentences=whole,
            from_memory=match.similarity == 1,
            remembered=whole if match.similarity == 1 else (),
            recalled=((match,),),
            is_message=True,
        )

    def _equal(self, source: str, context: str) -> list[Entry]:
        key = exact_key(source)
        found = (entry for index in reversed(self._indexes) for entry in index.with_key("exact", key))
        return best_first((entry for entry in found if exact_key(entry.source) == key), context)


def best_first(last_first: Iterable[Entry], context: str) -> list[Entry]:
    """The same context comes first. Then a newer date beats an older, and otherwise the later entry wins."""
    entries = list(last_first)
    dated = iter(sorted((one for one in entries if one.date), key=lambda one: one.date, reverse=True))
    by_age = [next(dated) if one.date else one for one in entries]
    general = {one.origin for one in entries if not one.context}  # These files have one for any context.
    return sorted(by_age, key=lambda one: (not context or one.context != context, _is_special(one, general)))


def _is_special(entry: Entry, general: set[str]) -> bool:
    return bool(entry.context) and entry.origin in general


def _match(entry: Entry, rivals: list[Entry], context: str) -> Match:
    """A translation for another context is no sure one, if the memory has several."""
    is_guess = context and entry.context not in ("", context) and len({one.target for one in rivals}) > 1
    return Match(NEARLY if is_guess else 1.0, entry.source, entry.target, entry.origin)


def _as_text(entry: Entry, keeps_lines: bool) -> Entry:
    """Without the space around a catalogue's string. One line of a source must give one line."""
    target = entry.target.strip()
    if not keeps_lines:
        target = _BREAK.sub(" ", target) if entry.codes else " ".join(filter(None, _BREAK.split(target)))
    return entry._replace(source=entry.source.strip(), target=target)


def _likeness(first: str, second: str) -> int:
    """Of entries that differ only in case and the like, the one with the most to keep."""
    return len(set(first.split()) & set(second.split()))


def _kept_places(sentence: Sentence, entry: Entry) -> list[Span] | None:
    """By the stored codes, and otherwise in order."""
    coded = dict(_codes(sentence, entry))
    kept = [one for one in sentence.placeables if one.kind == KEPT]
    places = {
        one: coded[one.span]
        for one in kept
        if one.span in coded and entry.target[slice(*coded[one.span])] == one.text
    }
    for one in (one for one in kept if one not in places):
        found = (found.span() for found in re.finditer(re.escape(one.text), entry.target))
        free = next((at for at in found if not any(overlap(at, taken) for taken in places.values())), None)
        if free is None:
            return None
        places[one] = free
    return [places[one] for one in kept]


def _codes(sentence: Sentence, entry: Entry) -> list[tuple[Span, Span]]:
    """The entry's codes, with their sources in this sentence, whose spaces may differ."""
    here, there = (
        [place for place, one in enumerate(text) if not one.isspace()]
        for text in (sentence.text, entry.source)
    )
    if not entry.codes or len(here) != len(there):
        return []
    moved = dict(zip(there, here, strict=True))
    return [
        ((moved[start], moved[end - 1] + 1), target)
        for (start, end), target in entry.codes
        if start in moved and end - 1 in moved
    ]


def _rendering(sentence: Sentence, entry: Entry, kept: list[Span], match: Match) -> Rendering:
    found = iter(kept)
    places = tuple(next(found) if one.kind == KEPT else None for one in sentence.placeables)
    links = tuple(Link(*code, _CODE_WEIGHT) for code in _codes(sentence, entry))
    return Rendering(entry.target, places, links=links, matches=(match,))
