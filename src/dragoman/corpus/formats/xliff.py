"""XLIFF 1.2 and 2."""

from collections.abc import Iterator
from dataclasses import replace

from dragoman.corpus.formats.xml_segments import XML_LANG, Element, details_of, elements, plain_text
from dragoman.corpus.inputs import Input
from dragoman.corpus.pairs import FUZZY, OTHER_LANGUAGES, UNTRANSLATED, Pair, Skipped
from dragoman.corpus.parts import Entries, OpenedCorpus, ReadingOptions, is_reversed, stated_language
from dragoman.errors import DragomanError
from dragoman.text.xml import inherited, local_name

NOT_TO_TRANSLATE = "marked as not to be translated"

_UNITS = ["trans-unit", "unit"]
_UNSTARTED = frozenset({"new", "needs-translation", "initial"})
_CONFIRMED = frozenset({"translated", "reviewed", "signed-off", "final"})
_GUESSES = frozenset({"fuzzy-match", "mt-suggestion", "tm-suggestion", "leveraged-mt"})


def open_xliff(input: Input, options: ReadingOptions) -> OpenedCorpus:
    source, target = _settle(input, options)
    settled = replace(options, source=options.source or source, target=options.target or target)

    def read() -> Entries:
        for unit in elements(input, options, _UNITS):
            try:
                backwards, reason = is_reversed(input.name, *_languages(unit), settled), None
            except DragomanError:  # Each <file> of XLIFF 1.2 has languages of its own.
                backwards, reason = False, OTHER_LANGUAGES
            if inherited(unit, "translate") == "no":
                reason = NOT_TO_TRANSLATE
            for pair, fault in _segments(unit, input.name):
                pair, fault = pair.swapped() if backwards else pair, reason or fault
                yield Skipped(fault, pair) if fault else pair

    return OpenedCorpus(source, target, read)


def context_of(unit: Element) -> str:
    """What tells a unit from others with the same source: its msgctxt, or else its name in the program."""
    for context in unit.iter("{*}context"):
        if context.get("context-type", "").endswith("msgctxt"):
            return context.text or ""
    return unit.get("resname") or unit.get("name") or ""


def _settle(input: Input, options: ReadingOptions) -> tuple[str | None, str | None]:
    """The languages of the first unit that suits the options."""
    refusal = None
    for unit in elements(input, options, _UNITS):
        source, target = _languages(unit)
        try:
            return (target, source) if is_reversed(input.name, source, target, options) else (source, target)
        except DragomanError as error:
            refusal = refusal or error
    if refusal:
        raise refusal
    return None, None


def _languages(unit: Element) -> tuple[str | None, str | None]:
    def stated(side: str, old: str, new: str) -> str | None:
        if code := inherited(unit, old) or inherited(unit, new):
            return stated_language(code)
        element = _child(unit, side)
        return None if element is None else stated_language(element.get(XML_LANG))

    return stated("source", "source-language", "srcLang"), stated("target", "target-language", "trgLang")


def _segments(unit: Element, origin: str) -> Iterator[tuple[Pair, str | None]]:
    """Each segment, with the reason to skip it if there is one."""
    holders = [unit] if local_name(unit) == "trans-unit" else unit.iterchildren("{*}segment")
    for holder in holders:
        target = _child(holder, "target")
        fault = _fault(holder if target is None or local_name(holder) == "segment" else target)
        if holder.get("approved") == "yes":
            fault = None
        for left, right in _marked_segments(holder, target) or [(_child(holder, "source"), target)]:
            details = details_of(left, right, context_of(unit))
            pair = Pair(plain_text(left), plain_text(right), origin, holder.sourceline or 0, details)
            yield pair, fault if pair.target else UNTRANSLATED


def _marked_segments(unit: Element, target: Element | None) -> list[tuple[Element | None, Element | None]]:
    """XLIFF 1.2 marks sentences inside a unit, and numbers them alike on both sides."""
    sources, targets = _marks(_child(unit, "seg-source")), _marks(target)
    if not targets or not targets.keys() <= sources.keys():
        return []
    return [(source, targets.get(number)) for number, source in sources.items()]


def _marks(side: Element | None) -> dict[str | None, Element]:
    if side is None:
        return {}
    return {mark.get("mid"): mark for mark in side.iter("{*}mrk") if mark.get("mtype") == "seg"}


def _fault(element: Element) -> str | None:
    state = element.get("state", "")
    if state in _CONFIRMED:
        return None
    if element.get("state-qualifier") in _GUESSES:
        return FUZZY
    if state in _UNSTARTED:
        return UNTRANSLATED
    return FUZZY if state.startswith("needs-") else None


def _child(element: Element, tag: str) -> Element | None:
    """A direct child only: those deeper down are suggestions, as in <alt-trans>."""
    return next(element.iterchildren(f"{{*}}{tag}"), None)
