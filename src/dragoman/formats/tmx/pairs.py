"""TMX translation memories."""

import re
from functools import lru_cache

from dragoman.errors import DragomanError
from dragoman.formats.bilingual import (
    Entries,
    OpenedCorpus,
    ReadingOptions,
    choose_languages,
    stated_language,
)
from dragoman.formats.inputs import Input
from dragoman.formats.pairs import UNTRANSLATED, Pair, Skipped
from dragoman.formats.xml_segments import details_of, elements, plain_text
from dragoman.text.languages import closest, matches
from dragoman.text.xml import XML_LANG, Element

MAX_LANGUAGES = 500  # Far above the few dozen of the largest public memories.

_SAMPLE_UNITS = 1000  # Enough to meet the languages that only some units have.
_CONTEXT = re.compile(r"(?:x-)?(?:context|(?:gettext-)?msgctxt|resname|key|id)", re.IGNORECASE)


def open_tmx(input: Input, options: ReadingOptions) -> OpenedCorpus:
    offered, stated_source = _survey(input, options)
    if not offered:
        return OpenedCorpus(None, None, lambda: iter(()))
    source, target = _settle(input.name, offered, stated_source, options)

    def read() -> Entries:
        for unit in elements(input, options, ["tu"]):
            variants = list(unit.iterchildren("{*}tuv"))
            places = _places(tuple(map(_language, variants)), source, target)
            left, right = (None if place is None else _segment(variants[place]) for place in places)
            details = details_of(left, right, _context(unit), _date(unit, left, right))
            pair = Pair(plain_text(left), plain_text(right), input.name, unit.sourceline or 0, details)
            yield pair if pair.source and pair.target else Skipped(UNTRANSLATED, pair)

    return OpenedCorpus(source, target, read)


def _survey(input: Input, options: ReadingOptions) -> tuple[list[str], str | None]:
    """The languages of the first units, or of as many as it takes to meet the requested ones."""
    offered: dict[str, None] = {}
    source: str | None = None
    for count, element in enumerate(elements(input, options, ["tu", "header"]), 1):
        source = source or stated_language(element.get("srclang"))  # None for "*all*".
        offered.update(dict.fromkeys(filter(None, map(_language, element.iterchildren("{*}tuv")))))
        if len(offered) > MAX_LANGUAGES:
            raise DragomanError(
                f"{input.name} is past the limit of {MAX_LANGUAGES} languages.", "Export two."
            )
        may_stop = count % _SAMPLE_UNITS == 0 and len(offered) > 1
        if may_stop and all(closest(wanted, list(offered)) for wanted in options.languages):
            break
    return list(offered), source


def _settle(
    name: str, offered: list[str], stated_source: str | None, options: ReadingOptions
) -> tuple[str, str]:
    """Regional variants count as one language, unless the memory is between two of them."""
    if len(offered) == 1:
        raise DragomanError(f"{name} holds only {offered[0]}.", "Export it again with the translations.")
    merged: list[str] = []
    for code in offered:
        if not any(matches(code, other) for other in merged):
            merged.append(code)
    if len(merged) == 1 or (options.names_both_languages and matches(*options.languages)):
        merged = offered
    default = stated_source or (merged[0] if len(merged) == 2 else None)
    source, target = (merged[place] for place in choose_languages(name, merged, options, default))
    return options.source or source, options.target or target


@lru_cache(maxsize=1024)
def _places(codes: tuple[str | None, ...], source: str, target: str) -> tuple[int | None, int | None]:
    left = next(iter(closest(source, codes)), None)
    others = [None if place == left else code for place, code in enumerate(codes)]
    return left, next(iter(closest(target, others)), None)


def _language(variant: Element) -> str | None:
    return stated_language(variant.get(XML_LANG) or variant.get("lang"))  # TMX 1.1 has the second.


def _segment(variant: Element) -> Element | None:
    return next(variant.iterchildren("{*}seg"), None)


def _context(unit: Element) -> str:
    """TMX has no place for it, so each tool names a property of its own."""
    named = (one for one in unit.iterchildren("{*}prop") if _CONTEXT.fullmatch(one.get("type", "")))
    return next(((one.text or "").strip() for one in named), "")


def _date(unit: Element, *segments: Element | None) -> str:
    """When the unit, or either side of it, was last changed."""
    holders = [unit, *(segment.getparent() for segment in segments if segment is not None)]
    dates = (one.get("changedate") or one.get("creationdate") for one in holders)
    return max((re.sub(r"\D", "", date)[:14] for date in dates if date), default="")
