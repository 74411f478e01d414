"""A sentence as the model is shown it: in its usual case, with a stand-in for each masked placeable."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count

from dragoman.alignment.links import Span
from dragoman.text.capitals import is_in_capitals, shouted_spans, usual_case, without_title_case
from dragoman.text.placeholders import is_numeric
from dragoman.text.protected import Placeable
from dragoman.text.rewriting import Edit, Rewrite, blanked
from dragoman.text.spelling import Alphabet
from dragoman.text.typography import double_quotes
from dragoman.translation.bare import BareTranslator
from dragoman.translation.results import Match
from dragoman.translation.sentence import FOREIGN, KEPT, TERM, Sentence

# A model copies these well, and words their surroundings better for seeing them (docs/faithfulness.md).
NATURAL_KINDS = ("number", "identifier")
_LONGEST_NATURAL = 24  # Characters. Each further token is another chance to miscopy.
_LABELS = [letter + digit for letter in "XYZ" for digit in "123456789"]  # No label begins another.
_NUMBERS = ("37", "52", "68", "94", "26", "41", "79", "83")  # Plural, and too odd to be put into words.
_NAMES = ("Karo", "Tobin", "Selma", "Dario", "Norba", "Pavel", "Lukas", "Odile", "Ruben")


@dataclass(frozen=True)
class Slot:
    """Neighbouring placeables that the model sees as one thing."""

    numbers: range
    """Which of the sentence's placeables they are."""
    span: Span
    shown: str
    """What must be found in the model's output."""
    masked: bool


@dataclass(frozen=True)
class View:
    sentence: Sentence
    shown: Rewrite
    """From the sentence to the text that the model is given."""
    slots: list[Slot]
    capitals: list[Span]
    """The spans of the sentence that were in capitals, and are not shown so."""

    def placeables(self, slot: Slot) -> list[Placeable]:
        return [self.sentence.placeables[number] for number in slot.numbers]

    def with_edits(self, edits: Iterable[Edit]) -> "View":
        """The same, with other words shown for these spans of the sentence."""
        return replace(self, shown=Rewrite(self.sentence.text, self.shown.overruled(list(edits))))

    def as_shown(self, matches: Iterable[Match]) -> list[Match]:
        """Stored pairs with this view's stand-ins, and with the apostrophe that models know."""

        def shown(text: str) -> str:
            for slot in (slot for slot in self.slots if slot.masked):
                text = text.replace(self.sentence.part(*slot.span).revealed, slot.shown, 1)
            return text.replace("’", "'")

        return [replace(one, source=shown(one.source), target=shown(one.target)) for one in matches]


class Masker:
    def __init__(self, bare: BareTranslator, raw: bool) -> None:
        self._bare, self._raw = bare, raw

    @cached_property
    def alphabet(self) -> Alphabet:
        return Alphabet(self._bare.model.source, self._bare.direction.source)

    def view(self, sentence: Sentence, masked: Collection[int] = (), second_try: bool = False) -> View:
        """The placeables in `masked` get a stand-in too."""
        stand_ins = _StandIns(sentence.text, self.alphabet.has_capitals, second_try)
        slots, edits = [], []
        for numbers, is_masked in self._groups(sentence, masked):
            first, last = sentence.placeables[numbers[0]], sentence.placeables[numbers[-1]]
            shown = stand_ins.next(first) if is_masked else first.text
            slots.append(Slot(numbers, (first.start, last.end), shown, is_masked))
            if is_masked:
                edits.append(_set_apart(sentence.text, first.start, last.end, shown))
        capitals: list[Span] = []
        if not self._raw:
            prose = blanked(sentence.text, (edit[:2] for edit in edits), "0")
            capitals = self._capitals(sentence)
            changed = [*self._recasing(sentence, prose, capitals), *double_quotes(prose)]
            edits += changed + self._plainer(prose, changed)
        return View(sentence, Rewrite(sentence.text, edits), slots, capitals)

    def _groups(self, sentence: Sentence, masked: Collection[int]) -> Iterator[tuple[range, bool]]:
        """A mask takes in the placeables that cling to it: a date, or {a}/{b}, is one thing to a model."""
        placeables, first = sentence.placeables, 0
        for end in range(1, len(placeables) + 1):
            if end == len(placeables) or not _cling(placeables[end - 1], placeables[end], sentence.text):
                numbers, first = range(first, end), end
                if any(
                    number in masked or self._needs_mask(placeables[number], sentence) for number in numbers
                ):
                    yield numbers, True
                else:
                    yield from ((range(number, number + 1), False) for number in numbers)

    def _needs_mask(self, placeable: Placeable, sentence: Sentence) -> bool:
        if placeable.kind == TERM:
            return any(self.alphabet.unspellable(sentence.text[slice(*placeable.span)]))
        is_plain = placeable.kind in NATURAL_KINDS and len(placeable.text) <= _LONGEST_NATURAL
        return not is_plain or any(self.alphabet.unspellable(placeable.text))

    def _capitals(self, sentence: Sentence) -> list[Span]:
        words = _with_terms_only(sentence)
        if is_in_capitals(words):
            return [(0, len(words))]
        if words[1:].islower():
            return []
        return list(shouted_spans(sentence.prose(), self._bare.direction.source))

    def _plainer(self, unmasked: str, recased: list[Edit]) -> list[Edit]:
        """Characters that the model knows. `unmasked` has zeros under each stand-in."""
        taken = {place for start, end, _ in recased for place in range(start, end)}
        plainer = self.alphabet.plainer(unmasked)
        return [edit for edit in plainer if edit.start not in taken and unmasked[edit.start] != "0"]

    def _recasing(self, sentence: Sentence, unmasked: str, capitals: list[Span]) -> Iterable[Edit]:
        """The edits that give text in capitals, or a heading in Title Case, its usual case."""
        if not self.alphabet.has_capitals or sentence.text[1:].islower():
            return ()
        vocabulary, language = self._bare.model.source, self._bare.direction.source
        shown = _with_terms_only(sentence) if capitals else sentence.prose("0")
        words = (
            shown
            if shown == unmasked
            else "".join(a if a == b else "0" for a, b in zip(shown, unmasked, strict=True))
        )
        if not capitals:
            return without_title_case(words, vocabulary, language)
        return (edit for span in capitals for edit in usual_case(words, span, vocabulary, language))


class _StandIns:
    """Labels such as X1, small numbers, or on a second try made-up names. None is in the sentence."""

    def __init__(self, text: str, capitals: bool, second_try: bool) -> None:
        self._text, self._capitals, self._second_try = text.lower(), capitals, second_try
        self._labels = chain(_LABELS, (f"X{n}" for n in count(len(_LABELS))))
        self._names = iter(_NAMES)
        self._numbers = iter(_NUMBERS)

    def next(self, placeable: Placeable) -> str:
        choices = chain(self._preferred(placeable), self._labels)
        chosen = next(one for one in choices if one.lower() not in self._text)
        if chosen.isdecimal():  # A kept number may recur, and can stand for itself only once.
            self._text += f" {chosen}"
        return chosen if self._capitals else chosen.lower()

    def _preferred(self, placeable: Placeable) -> Iterable[str]:
        """What is better than a label. A number gives "%d files" the grammar of a count: "37 files"."""
        is_kept_placeholder = placeable.kind == KEPT and placeable.text.startswith(("%", "{", "~"))
        if (placeable.kind == "placeholder" or is_kept_placeholder) and is_numeric(placeable.text):
            return () if self._second_try else self._numbers
        if self._second_try:
            return self._numbers if placeable.kind == "number" else self._names
        if placeable.kind == KEPT and re.fullmatch("[0-9]{1,9}", placeable.text):
            return (placeable.text,)  # As it is, since the words around it must agree with it.
        return ()


def _cling(first: Placeable, second: Placeable, text: str) -> bool:
    between = text[first.end : second.start]
    if TERM in (first.kind, second.kind):
        return False
    if first.kind == second.kind and first.kind in (FOREIGN, "emoji"):
        return len(between) < 4 and not any(map(str.isalnum, between))
    return bool(re.fullmatch(r"[^\w\s]{0,3}", between))


def _set_apart(text: str, start: int, end: int, shown: str) -> Edit:
    """A stand-in that touches a word would be read as a part of it."""
    before, after = (" " if text[at : at + 1].isalnum() else "" for at in (start - 1, end))
    return Edit(start, end, before + shown + after)


def _with_terms_only(sentence: Sentence) -> str:
    others = tuple(placeable for placeable in sentence.placeables if placeable.kind != TERM)
    return Sentence(sentence.text, others).prose("0")
