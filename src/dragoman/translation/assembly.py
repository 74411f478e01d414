"""Putting the translations of a passage's sentences together, with every offset in the user's own text."""

from collections.abc import Sequence
from dataclasses import replace

from dragoman.alignment.links import Link, Span
from dragoman.translation.passages import Plan, Unit
from dragoman.translation.results import Alternative, Problem, Translation
from dragoman.translation.sentence import KEPT, Rendering, as_clause, joined, ranked


def assemble(plan: Plan, choices: Sequence[Sequence[Rendering]], align: bool) -> Translation:
    """`choices` has the best renderings of each of the plan's units."""
    text, units = plan.passage.text, plan.units
    spans = [plan.tidy.backward(unit.span) for unit in units]
    best, *others = (
        [_in_original(plan, *each) for each in zip(units, spans, parts, strict=True)]
        for parts in ranked(choices)
    )
    whole, frames = joined(text, spans, best)
    problems = (
        Problem(*fault, span)
        for unit, span, part in zip(units, spans, best, strict=True)
        for fault in dict.fromkeys((*unit.faults, *part.faults))
    )
    remembered = tuple(frame for unit, frame in zip(units, frames, strict=True) if unit.remembered)
    return Translation(
        text,
        whole.text,
        whole.score or 0.0,
        tuple(problems),
        tuple(_alternative(joined(text, spans, parts)[0]) for parts in others),
        whole.links if align else None,
        tuple(frames),
        _kept(plan, whole),
        from_memory=bool(remembered) and whole.score is None,
        remembered=remembered,
    )


def _in_original(plan: Plan, unit: Unit, span: Span, part: Rendering) -> Rendering:
    """Links count from the start of the tidy sentence; they must count from that of the user's."""
    if unit.is_clause and part.score is not None:
        part = as_clause(unit.sentence, part)
    if plan.tidy.text == plan.tidy.original:
        return part

    def untidy(inner: Span) -> Span:
        start, end = plan.tidy.backward((inner[0] + unit.span[0], inner[1] + unit.span[0]))
        return start - span[0], end - span[0]

    pieces = unit.sentence.pieces
    if part.score is None and not unit.remembered and part.text == unit.sentence.revealed:
        places = tuple(untidy(piece.span) for piece in pieces)
        links = tuple(Link(place, place) for place in places)
        return replace(part, text=plan.passage.text[slice(*span)], places=places, links=links)
    return replace(part, links=tuple(replace(link, source=untidy(link.source)) for link in part.links))


def _alternative(whole: Rendering) -> Alternative:
    return Alternative(whole.text, whole.score or 0.0, tuple(fault.message for fault in whole.faults))


def _kept(plan: Plan, whole: Rendering) -> tuple[Span | None, ...]:
    if not plan.passage.keep:
        return ()
    pieces = (piece.moved(unit.span[0]) for unit in plan.units for piece in unit.sentence.pieces)
    places = {piece.span: at for piece, at in zip(pieces, whole.places, strict=True) if piece.kind == KEPT}
    return tuple(places.get(plan.tidy.forward(span)) for span in plan.passage.keep)
