"""Scale words, units and currencies: 5 billion must not become 5 millions, nor 12 miles 12 km."""

import re
from collections.abc import Iterator

from dragoman.text.quantities.lexicon import folded, sign_of
from dragoman.text.quantities.reading import Part, Quantity, amounts
from dragoman.translation.guards.candidate import Candidate
from dragoman.translation.guards.checks.values import Compared, changed, quantities
from dragoman.translation.sentence import Fault, Fix

_END_OF_CLAUSE = re.compile(r"[.,;:!?)]*(?:$|(?<=[.,;:!?)]) )")
_UP_TO = re.compile(r" ?[-–—] ?\d| \w{1,5} \d")
_MILLION = 10**6
_NEAR = 20  # Characters, within which an inflected scale word follows its number.


def scales(one: Candidate) -> Iterator[Fault]:
    """Finds a scale word that is changed, lost or made up."""
    source = one.view.sentence.text
    for pair in quantities(one):
        wanted, written, end = pair.wanted.scale, pair.written.scale, pair.written.number[1]
        is_equal = not pair.slot.masked and amounts(source, pair.wanted) & amounts(one.text, pair.written)
        if is_equal or pair.wanted.factor == pair.written.factor:
            continue
        if wanted is None:
            if written and _is_made_up(source, pair, written):
                yield changed(one, pair.slot.span, fix=Fix(written.span))
        elif not wanted.term.is_certain or _is_placeable(one, wanted):
            continue
        elif written and written.term.is_certain:
            name = _name(source, pair, wanted) if pair.target_words.is_exhaustive else None
            yield changed(
                one, pair.slot.span, wanted.span, fix=_after_number(one, pair, name, written.span[1])
            )
        elif not pair.target_words.names_scale(
            wanted.term, one.text[end : None if _UP_TO.match(one.text, end) else end + _NEAR]
        ):
            yield from _lost(one, pair, wanted, _name(source, pair, wanted))


def units(one: Candidate) -> Iterator[Fault]:
    """Finds a unit or a currency that is changed or lost."""
    source = one.view.sentence.text
    for pair in quantities(one):
        wanted, written = pair.wanted.unit, pair.written.unit
        if (
            wanted is None
            or _is_placeable(one, wanted)
            or (written and written.term.meanings & wanted.term.meanings)
        ):
            continue
        spelling = source[slice(*wanted.span)]
        is_copied = re.search(rf"(?<![^\W\d]){re.escape(folded(spelling))}(?![^\W\d])", folded(one.text))
        is_elsewhere = is_copied or pair.target_words.names_unit(wanted.term, one.text)
        # In "12 miles in 12 hours", either 12 may have been taken for the other.
        is_excused = (
            is_elsewhere
            and written
            and (not written.term.is_certain or pair.source_words.names_unit(written.term, source))
        )
        if written and _is_rival(written, wanted) and not is_excused:
            yield changed(one, pair.slot.span, wanted.span, fix=_replacement(one, pair, wanted, written))
        elif wanted.term.is_certain and not is_elsewhere:
            yield from _lost(
                one, pair, wanted, spelling if wanted.term.is_symbol else _name(source, pair, wanted)
            )


def _is_placeable(one: Candidate, part: Part) -> bool:
    """A glossary's term or a masked symbol is seen to already."""
    return bool(one.view.sentence.within(*part.span)) or not one.view.sentence.may_cut(part.span[0])


def _is_made_up(source: str, pair: Compared, scale: Part) -> bool:
    is_large = not scale.term.is_symbol and pair.written.factor >= _MILLION
    return (
        is_large and pair.source_words.is_exhaustive and not pair.source_words.names_scale(scale.term, source)
    )


def _is_rival(written: Part, wanted: Part) -> bool:
    """Whether one unit stands in the place of another: km for miles, or hours for anything."""
    if wanted.term.is_symbol and "duration" in wanted.term.dimensions:  # The 1990s.
        return False
    if written.term.dimensions == {"currency"} and not (written.term.is_certain or wanted.term.is_certain):
        return False
    is_time = written.term.dimensions == {"duration"} and not written.term.is_symbol
    return written.term.dimensions <= wanted.term.dimensions or (is_time and wanted.term.is_certain)


def _replacement(one: Candidate, pair: Compared, wanted: Part, written: Part) -> Fix | None:
    """A symbol is copied, and a word takes the target language's name for it."""
    source, (first, last) = one.view.sentence.text, pair.written.number
    symbol = source[slice(*wanted.span)] if wanted.term.is_symbol else None
    if not one.is_free(written.span):
        return None
    if written.span[0] < first:
        sign = symbol or sign_of(wanted.term.meanings)
        return Fix((written.span[0], last), (sign + one.text[written.span[1] : last],)) if sign else None
    is_word = wanted.term.dimensions == {"currency"} and not written.term.is_symbol
    name = _name(source, pair, wanted) if is_word or not symbol else symbol
    if pair.written.scale:  # The model writes what lies between: "de livres", but "d'euros".
        return Fix(written.span, (name,)) if name else None
    return _after_number(one, pair, name, written.span[1])


def _lost(one: Candidate, pair: Compared, part: Part, name: str | None) -> Iterator[Fault]:
    """A unit is required only where nothing follows the number, since a word there may be a name for it."""
    end = pair.written.number[1]
    is_sure = _END_OF_CLAUSE.match(one.text, end) or (part is pair.wanted.scale and pair.written.unit)
    if name and is_sure and not (pair.written.scale or part.span[0] < pair.slot.span[0]):
        yield changed(one, pair.slot.span, part.span, fix=_after_number(one, pair, name, end))
    elif name and pair.target_words.is_exhaustive:
        yield changed(one, pair.slot.span, part.span)


def _after_number(one: Candidate, pair: Compared, name: str | None, end: int) -> Fix | None:
    first, last = pair.written.number
    return Fix((first, end), (f"{one.text[first:last]} {name}",)) if name else None


def _name(source: str, pair: Compared, part: Part) -> str | None:
    """In the plural form that the number asks for."""
    count = min(amounts(source, Quantity(pair.wanted.number)), default=2)
    is_of_many = part is pair.wanted.unit and pair.wanted.scale is not None
    return pair.target_words.name(part.term.meanings, _MILLION if is_of_many else count)
