"""Putting the translations of a passage's parts together, with every offset in the user's own text."""

from collections.abc import Sequence
from dataclasses import replace

from dragoman.alignment.links import Link, Span
from dragoman.text.rewriting import moved
from dragoman.translation.results import Alternative, Passage, Problem, Translation
from dragoman.translation.sentence import (
    KEPT,
    Rendering,
    as_clause,
    joined_doubts,
    mean_score,
    ranked,
    spliced,
)
from dragoman.translation.splitting import SplitPassage, Unit


def assemble(split: SplitPassage, choices: Sequence[Sequence[Rendering]], align: bool) -> Translation:
    """`choices` has the best renderings of each unit."""
    spans = [split.tidy.backward(unit.span) for unit in split.units]
    parts = [_of_unit(split, *each) for each in zip(split.units, spans, choices, strict=True)]
    return join(split.passage, spans, parts, align)


def join(passage: Passage, spans: Sequence[Span], parts: Sequence[Translation], align: bool) -> Translation:
    """A passage's translation from those of its spans, be they single sentences or long excerpts."""
    text, frames = spliced(passage.text, spans, [part.translation for part in parts])
    placed = list(zip(parts, frames, strict=True))
    score = mean_score(part.score for part in parts if part.score)
    problems = (
        replace(one, source=moved(one.source, at.source[0])) for part, at in placed for one in part.warnings
    )
    links = (link.within(at) for part, at in placed for link in part.alignment or ())
    places = (place and moved(place, at.target[0]) for part, at in placed for place in part.kept)
    kept = dict(zip(passage.kept_in_order, places, strict=False))
    remembered = tuple(link.within(at) for part, at in placed for link in part.remembered)
    recalled = tuple(found for part in parts for found in part.recalled)
    return Translation(
        passage.text,
        text,
        score or 0.0,
        tuple(problems),
        _alternatives(passage, spans, parts),
        tuple(links) if align else None,
        tuple(link.within(at) for part, at in placed for link in part.sentences),
        tuple(kept.get(span) for span in passage.keep),
        from_memory=bool(remembered) and score is None and not any(part.matches for part in parts),
        remembered=remembered,
        recalled=recalled,
        confidence=min((part.confidence for part in parts if part.confidence is not None), default=None),
        doubts=joined_doubts((part.doubts, at.target) for part, at in placed),
    )


def _alternatives(
    passage: Passage, spans: Sequence[Span], parts: Sequence[Translation]
) -> tuple[Alternative, ...]:
    """A part with no alternatives stands in each as it is."""
    if not any(part.alternatives for part in parts):
        return ()
    choices = [
        part.alternatives
        or [Alternative(part.translation, part.score, tuple(one.message for one in part.warnings))]
        for part in parts
    ]
    return tuple(
        Alternative(
            spliced(passage.text, spans, [one.translation for one in chosen])[0],
            mean_score(one.score for one in chosen if one.score) or 0.0,
            tuple(warning for one in chosen for warning in one.warnings),
        )
        for chosen in ranked(choices)
    )


def _of_unit(split: SplitPassage, unit: Unit, span: Span, renderings: Sequence[Rendering]) -> Translation:
    source = split.passage.text[slice(*span)]
    best, *others = (_in_original(split, unit, span, rendering) for rendering in renderings)
    whole = Link((0, len(source)), (0, len(best.text)), best.confidence)
    places = zip(unit.sentence.placeables, best.places, strict=False)
    return Translation(
        source,
        best.text,
        best.score or 0.0,
        tuple(
            Problem(fault.kind, fault.message, whole.source, fault.advice)
            for fault in dict.fromkeys((*unit.faults, *best.faults))
        ),
        tuple(
            Alternative(one.text, one.score or 0.0, tuple(f.message for f in one.faults)) for one in others
        ),
        best.links,
        (whole,),
        tuple(place for placeable, place in places if placeable.kind == KEPT),
        remembered=(whole,) if unit.remembered and best.matches[0].similarity == 1 else (),
        recalled=(best.matches,) if best.matches else (),
        doubts=best.doubts,
    )


def _in_original(split: SplitPassage, unit: Unit, span: Span, rendering: Rendering) -> Rendering:
    """Links count from the start of the tidy sentence; they must count from that of the user's."""
    if unit.is_clause and rendering.score is not None:
        rendering = as_clause(unit.sentence, rendering)
    if split.tidy.text == split.tidy.original:
        return rendering

    def untidy(inner: Span) -> Span:
        return moved(split.tidy.backward(moved(inner, unit.span[0])), -span[0])

    if rendering.score is None and not unit.remembered and rendering.text == unit.sentence.revealed:
        # What was not translated comes back as the user wrote it, and not tidied.
        places = tuple(untidy(placeable.span) for placeable in unit.sentence.placeables)
        links = tuple(Link(place, place) for place in places)
        return replace(rendering, text=split.passage.text[slice(*span)], places=places, links=links)
    links = tuple(replace(link, source=untidy(link.source)) for link in rendering.links)
    return replace(rendering, links=links)
