"""A sentence as the model is shown it: in its usual case, with a stand-in for each masked placeable."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count

from dragoman.alignment.links import Span
from dragoman.text.capitals import is_in_capitals, shouted_spans, usual_case, without_title_case
from dragoman.text.placeholders import is_numeric
from dragoman.text.protected import Placeable
from dragoman.text.rewriting import Edit, Rewrite
from dragoman.text.spelling import Alphabet
from dragoman.translation.bare import BareTranslator
from dragoman.translation.guards.lexical.truecasing import needless_capitals
from dragoman.translation.sentence import FOREIGN, KEPT, TERM, Sentence

# A model copies these well, and words their surroundings better for seeing them (docs/faithfulness.md).
NATURAL_KINDS = ("number", "identifier")
_LONGEST_NATURAL = 24  # Characters. Each further token is another chance to miscopy.
_LABELS = [letter + digit for letter in "XYZ" for digit in "123456789"]  # No label begins another.
_NUMBERS = ("37", "52", "68", "94", "26", "41", "79", "83")  # Plural, and too odd to be put into words.
MADE_UP_NAMES = ("Karo", "Tobin", "Selma", "Dario", "Norba", "Pavel", "Lukas", "Odile", "Ruben")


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
    lacks_first_capital: bool = False
    """Whether the sentence is shown without it, so that the translation must be given one."""

    def placeables(self, slot: Slot) -> list[Placeable]:
        return [self.sentence.placeables[number] for number in slot.numbers]


class Masker:
    def __init__(self, bare: BareTranslator, raw: bool) -> None:
        self._bare, self._raw = bare, raw

    @cached_property
    def alphabet(self) -> Alphabet:
        return Alphabet(self._bare.model.source, self._bare.direction.source)

    def view(
        self,
        sentence: Sentence,
        masked: Collection[int] = (),
        spelt_out: Collection[int] = (),
        second_try: bool = False,
    ) -> View:
        """The placeables in `masked` get a stand-in too, and the terms in `spelt_out` their target."""
        stand_ins = _StandIns(sentence.text, self.alphabet.has_capitals, second_try)
        slots, edits = [], []
        for numbers, is_masked in self._groups(sentence, masked):
            first, last = sentence.placeables[numbers[0]], sentence.placeables[numbers[-1]]
            shown = stand_ins.next(first) if is_masked else first.text
            slots.append(Slot(numbers, (first.start, last.end), shown, is_masked))
            if is_masked or numbers[0] in spelt_out:
                edits.append(_set_apart(sentence.text, first.start, last.end, shown))
        capitals: list[Span] = []
        lowered: list[Edit] = []
        if not self._raw:
            prose = Rewrite(sentence.text, [Edit(start, end, "0" * (end - start)) for start, end, _ in edits])
            capitals = self._capitals(sentence)
            recased, lowered = self._recasing(sentence, prose.text, capitals)
            edits += recased + self._plainer(prose.text, recased)
        is_first_lowered = any(not any(map(str.isalnum, sentence.text[: one.start])) for one in lowered)
        return View(sentence, Rewrite(sentence.text, edits), slots, capitals, is_first_lowered)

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
        return list(shouted_spans(sentence.prose(), self._bare.model.source, self._bare.direction.source))

    def _plainer(self, unmasked: str, recased: list[Edit]) -> list[Edit]:
        """Characters that the model knows. `unmasked` has zeros under each stand-in."""
        taken = {place for start, end, _ in recased for place in range(start, end)}
        plainer = self.alphabet.plainer(unmasked)
        return [edit for edit in plainer if edit.start not in taken and unmasked[edit.start] != "0"]

    def _recasing(
        self, sentence: Sentence, unmasked: str, capitals: list[Span]
    ) -> tuple[list[Edit], list[Edit]]:
        """The edits that give the usual case, and those of them that are due to the lexicon."""
        has_lexicon = self._bare.model.read_lexicon is not None
        if not self.alphabet.has_capitals or (sentence.text[1:].islower() and not has_lexicon):
            return [], []
        vocabulary, language = self._bare.model.source, self._bare.direction.source
        shown = zip(_with_terms_only(sentence) if capitals else sentence.prose("0"), unmasked, strict=True)
        words = "".join(a if a == b else "0" for a, b in shown)
        if not capitals and not has_lexicon:
            return list(without_title_case(words, vocabulary, language)), []
        unshouted = Rewrite(
            words, (edit for span in capitals for edit in usual_case(words, span, vocabulary, language))
        )
        needless = needless_capitals(unshouted.text, self._bare) if has_lexicon else ()
        lowered = [Edit(*unshouted.backward(edit[:2]), edit.text) for edit in needless]
        return unshouted.overruled(lowered), lowered


class _StandIns:
    """Labels such as X1, small numbers, or on a second try made-up names. None is in the sentence."""

    def __init__(self, text: str, capitals: bool, second_try: bool) -> None:
        self._text, self._capitals, self._second_try = text.lower(), capitals, second_try
        self._labels = chain(_LABELS, (f"X{n}" for n in count(len(_LABELS))))
        self._names = iter(MADE_UP_NAMES)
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
