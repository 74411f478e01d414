"""The pairs of an XLIFF file of any size."""

from collections.abc import Iterator
from dataclasses import replace

from dragoman.errors import DragomanError
from dragoman.formats.bilingual import Entries, OpenedCorpus, ReadingOptions, is_reversed, stated_language
from dragoman.formats.inputs import Input
from dragoman.formats.pairs import FUZZY, OTHER_LANGUAGES, UNTRANSLATED, Pair, Skipped
from dragoman.formats.xliff.units import (
    UNIT_NAMES,
    context_of,
    is_to_translate,
    languages_of,
    parts_of,
    sentences_of,
    standing_of,
)
from dragoman.formats.xml_segments import details_of, elements, plain_text
from dragoman.text.xml import Element

NOT_TO_TRANSLATE = "marked as not to be translated"

_FAULTS = {"unstarted": UNTRANSLATED, "draft": FUZZY}


def open_xliff(input: Input, options: ReadingOptions) -> OpenedCorpus:
    source, target = _settle(input, options)
    settled = replace(options, source=options.source or source, target=options.target or target)

    def read() -> Entries:
        for unit in elements(input, options, UNIT_NAMES):
            try:
                backwards, reason = is_reversed(input.name, *_languages(unit), settled), None
            except DragomanError:  # Each <file> of XLIFF 1.2 has languages of its own.
                backwards, reason = False, OTHER_LANGUAGES
            if not is_to_translate(unit):
                reason = NOT_TO_TRANSLATE
            for pair, fault in _segments(unit, input.name):
                pair, fault = pair.swapped() if backwards else pair, reason or fault
                yield Skipped(fault, pair) if fault else pair

    return OpenedCorpus(source, target, read)


def _settle(input: Input, options: ReadingOptions) -> tuple[str | None, str | None]:
    """The languages of the first unit that suits the options."""
    refusal = None
    for unit in elements(input, options, UNIT_NAMES):
        source, target = _languages(unit)
        try:
            return (target, source) if is_reversed(input.name, source, target, options) else (source, target)
        except DragomanError as error:
            refusal = refusal or error
    if refusal:
        raise refusal
    return None, None


def _languages(unit: Element) -> tuple[str | None, str | None]:
    source, target = languages_of(unit)
    return stated_language(source), stated_language(target)


def _segments(unit: Element, origin: str) -> Iterator[tuple[Pair, str | None]]:
    """Each segment, with the reason to skip it if there is one."""
    for part in parts_of(unit):
        fault = _FAULTS.get(standing_of(part))
        for left, right in sentences_of(part):
            details = details_of(left, right, context_of(unit))
            pair = Pair(plain_text(left), plain_text(right), origin, part.sourceline or 0, details)
            yield pair, fault if pair.target else UNTRANSLATED
