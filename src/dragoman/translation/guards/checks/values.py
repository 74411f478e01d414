"""Comparing numbers, times and dates as values. What is right is also spelt as the target language does."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dragoman.alignment.links import Span
from dragoman.text.dates import dates_in
from dragoman.text.numbers import NUMBER, in_separators_of, is_section_number, is_well_spelt
from dragoman.text.quantities.lexicon import QuantityLexicon, lexicon_of
from dragoman.text.quantities.number_words import numbers_written_out
from dragoman.text.quantities.reading import Quantity, Time, amounts, read_quantity, spelt_time
from dragoman.text.rewriting import Edit, overlap
from dragoman.translation.guards.candidate import Candidate
from dragoman.translation.guards.masking import Slot
from dragoman.translation.guards.placing import counterpart
from dragoman.translation.sentence import Fault, Fix

ADDED_NUMBER = Fault("number", "The translation has a number that is not in its source.")

_NUMBER = re.compile(NUMBER, re.VERBOSE)
_PRICE = re.compile(r"\$\d+")  # Taken for a placeholder, which it may be too.
_HALF = re.compile(r" ?[ap]\.? ?m\b", re.IGNORECASE)
_LONG_NUMBER = re.compile(r"\d{3,}(?<!00)(?!\d)")  # A round one may well stand for a number in words.
_OFTEN_PARAPHRASED = re.compile(r"1?\d|10+")  # "Both", "a dozen", "a fortnight", "a billion".
_JOINT = len(" and ") + 1


class Compared(NamedTuple):
    """A quantity of the source, beside what the model wrote for it."""

    slot: Slot
    wanted: Quantity
    written: Quantity
    source_words: QuantityLexicon
    target_words: QuantityLexicon


def quantities(one: Candidate) -> Iterator[Compared]:
    """Those whose numbers came through, between languages that CLDR has."""
    for slot, place in one.found.items():
        last = one.view.placeables(slot)[-1]
        if last.kind != "number" and not _PRICE.fullmatch(last.text):
            continue
        source_words, target_words = lexicon_of(one.direction.source), lexicon_of(one.direction.target)
        if source_words and target_words:
            number = (last.start + last.text.startswith("$"), last.end)
            wanted = read_quantity(one.view.sentence.text, number, one.direction.source)
            written = read_quantity(one.text, place, one.direction.target)
            yield Compared(slot, wanted, written, source_words, target_words)


def changed(one: Candidate, *spans: Span, fix: Fix | None = None, kind: str = "quantity") -> Fault:
    """The warning quotes the stretch of the sentence that holds these spans."""
    quoted = one.view.sentence.text[min(spans)[0] : max(end for _, end in spans)]
    return Fault(kind, f"The quantity “{quoted}” seems to have changed. Check it.", fix=fix)


def added_number(one: Candidate) -> Iterator[Fault]:
    """Finds a long number that the source lacks. With no digits there, it may have been there in words."""
    if one.view.slots:
        unclaimed = (found[0] for found in _LONG_NUMBER.finditer(one.text) if one.is_free(found.span()))
        if any(number not in one.source for number in unclaimed):
            yield ADDED_NUMBER


def separators(one: Candidate) -> Iterator[Fault]:
    """Finds a number whose marks say something else in the target language: 1,250 in French."""
    source = one.view.sentence.text
    for slot, wanted, written, *_ in quantities(one):
        number, text = source[slice(*slot.span)], one.text[slice(*written.number)]
        if (
            slot.masked
            or text.isdecimal()
            or wanted.factor != written.factor
            or (wanted.time and wanted.time.is_marked)
        ):
            continue
        has_comma = text == number.replace(".", ",") != number
        if has_comma and not wanted.is_measure and is_section_number(source, slot.span, one.direction.source):
            yield changed(one, slot.span, fix=Fix(written.number, (number,)), kind="spelling")
        elif right := respelt(one, slot, text):
            yield changed(one, slot.span, fix=Fix(written.number, (right,)), kind="spelling")


def respelt(one: Candidate, slot: Slot, written: str) -> str | None:
    """The slot's number with the target's separators, if it needs them. A bare 4.2 may be a version."""
    source, language, target = one.view.sentence.text, one.direction.source, one.direction.target
    number = source[slice(*slot.span)]
    if one.bare.model.has_house_style or is_well_spelt(written, target):
        return None
    is_plain = (
        written != number
        or re.search(r"\D\d{3}", number)
        or read_quantity(source, slot.span, language).is_measure
    )
    return in_separators_of(target, number, language) if is_plain else None


def numbers_in_words(one: Candidate) -> Iterator[Fault]:
    """Finds a number in words that is lost or changed. The model is then shown digits, which it can copy."""
    if not (wanted := numbers_written_out(one.source, one.direction.source)):
        return
    written = numbers_written_out(one.text, one.direction.target)
    for found in _NUMBER.finditer(one.text):
        if one.is_free(found.span()):
            quantity = read_quantity(one.text, found.span(), one.direction.target)
            written |= {
                found.span(): next((n for n in wanted.values() if n in amounts(one.text, quantity)), 0)
            }
    others = sorted(
        span for span, value in written.items() if value not in wanted.values() and one.is_free(span)
    )
    # Another number right beside it is a part of it: "seventy-one and eleven".
    whole = [
        value
        for (start, end), value in written.items()
        if not any(overlap((start - _JOINT, end + _JOINT), other) for other in others)
    ]
    missing = [(span, value) for span, value in wanted.items() if value not in whole]
    for number, (span, value) in enumerate(missing):
        span, own = one.view.shown.backward(span), others[number :: len(missing)]
        if own or not _OFTEN_PARAPHRASED.fullmatch(str(value)):
            starts, ends = zip(*own, counterpart(one, span), strict=True)
            fix = Fix((min(starts), max(ends)), (str(value),), Edit(*span, str(value)))
            yield changed(one, span, fix=fix)


def times(one: Candidate) -> Iterator[Fault]:
    """Finds a time of day that has changed, as 9 p.m. does into 9 heures, or that is on no real clock.

    The sentence's other times are then written alike.
    """
    faults, wrong = [], []
    for slot, wanted, written, _, target_words in quantities(one):
        if not (time := wanted.time) or not time.is_marked or (hour := hour_of(one, time)) is None:
            continue
        if slot.masked:  # The hour is the source's, so it needs its p.m.
            if hour != time.hour and not _HALF.match(one.text, written.number[1]):
                yield changed(one, time.span)
        elif written.time and (written.time.is_marked or not written.unit or written.unit.term.is_symbol):
            faults.append(changed(one, time.span, fix=time_fix(one, written.span, time, hour)))
            wrong.append(not _is_right(one, written.time, hour, time.minute, target_words))
    if any(wrong):
        yield from faults


def time_fix(one: Candidate, wrong: Span, time: Time, hour: int) -> Fix:
    """The model is shown the right form too, or it would add the source's p.m. to 21 h."""
    right = spelt_time(hour, time.minute, one.direction.target)
    return Fix(wrong, (right,), Edit(*time.span, right.removesuffix(".")))


def hour_of(one: Candidate, time: Time) -> int | None:
    """On the 24-hour clock. A language that uses that clock says so if 9 h is in the evening."""
    words = lexicon_of(one.direction.source)
    if time.of_24 is None and words and words.counts_to_24 and time.has_clock_word:
        return None if words.names_half("pm", one.view.sentence.text) else time.hour
    return time.of_24


def _is_right(one: Candidate, time: Time, hour: int, minute: int, words: QuantityLexicon) -> bool:
    is_foreign = time.has_am_or_pm and (
        time.hour > 12 or (words.counts_to_24 and not one.bare.model.has_house_style)
    )
    if is_foreign or time.is_broken or time.minute != minute:
        return False
    if time.of_24 is not None:
        return time.of_24 == hour and (time.is_marked or words.counts_to_24)
    return time.hour % 24 == hour or words.names_half("am" if hour < 12 else "pm", one.text)


def dates(one: Candidate) -> Iterator[Fault]:
    """Finds a date whose month has changed, or that is in the source language's order."""
    if not one.found or not (wanted := dates_in(one.view.sentence.text, one.direction.source)):
        return
    for date in dates_in(one.text, one.direction.target):
        alike = [other for other in wanted if other.day == date.day and date.year in (None, other.year)]
        right = next((other for other in alike if other.month == date.month), alike[0] if alike else None)
        if right and (right.month != date.month or not date.is_usual):
            spelt = right._replace(year=date.year).spelt(one.direction.target)
            yield changed(one, right.span, fix=Fix(date.span, (spelt,)))
