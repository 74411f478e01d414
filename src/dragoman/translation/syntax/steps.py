"""The three ways to make a string plainer: edit it, cut it in pieces, or lift a part out of it."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from dragoman.alignment.links import Link, Span
from dragoman.text.rewriting import OBJECT, Edit, Rewrite, blanked, moved, overlap
from dragoman.translation.assembly import join
from dragoman.translation.results import Passage, Translation
from dragoman.translation.sentence import carried_doubts, joined_doubts


@dataclass(frozen=True)
class Step:
    """Plainer texts that stand for a string, and how to make its translation from theirs."""

    parts: Sequence["Passage | Step"]
    combine: Callable[[list[Translation]], Translation]
    needs_links: bool = False


class Edited:
    """A passage with some of its syntax taken off. `plain` is what is left to translate."""

    def __init__(self, passage: Passage, edits: Iterable[Edit], also_keep: Sequence[Span] = ()) -> None:
        edits = sorted(edits)
        self._passage, self._rewrite = passage, Rewrite(passage.text, edits)
        self._removed = [(edit.start, edit.end) for edit in edits]
        self._keep = [*outside(passage.kept_in_order, self._removed), *also_keep]
        self.plain = Passage(
            self._rewrite.text, tuple(map(self._rewrite.forward, self._keep)), passage.context
        )

    def places(self, result: Translation) -> dict[Span, Span]:
        """Where each span that `plain` keeps came out, by its span in the passage."""
        return {span: place for span, place in zip(self._keep, result.kept, strict=True) if place}

    def copy(self, span: Span, place: Span) -> tuple[Span, Edit]:
        """For `restored`: a span of the passage goes to a place in the translation, as it is."""
        return span, Edit(*place, self._passage.text[slice(*span)])

    def undone(self, result: Translation) -> Translation:
        """For a text that came back as it was."""
        return self.restored(result, list(map(self.copy, self._removed, self._rewrite.spans)))

    def restored(self, result: Translation, edits: Sequence[tuple[Span, Edit]]) -> Translation:
        """The passage's translation. Each edit to `result` comes with the syntax that it puts back."""
        written = Rewrite(result.translation, (edit for _, edit in edits))
        copied = [Link(span, place) for (span, _), place in zip(edits, written.spans, strict=True)]
        kept = {span: written.forward(place) for span, place in self.places(result).items()}
        for link in copied:
            inner = self._passage.part(*link.source).keep
            kept |= {moved(span, link.source[0]): moved(span, link.target[0]) for span in inner}
        carried = carry(result, self._rewrite.backward, written.forward)
        return replace(
            carried,
            source=self._passage.text,
            translation=written.text,
            alignment=in_order([*(carried.alignment or ()), *copied]),
            kept=tuple(map(kept.get, self._passage.keep)),
        )


def in_pieces(passage: Passage, spans: Sequence[Span]) -> Step:
    """Each span is translated by itself, and what lies between them stays. They hold all the kept spans."""
    return Step([passage.part(*span) for span in spans], lambda results: join(passage, spans, results, True))


def lifted(passage: Passage, parts: Mapping[Span, Passage | Step]) -> Step:
    """Each of these spans is translated by itself, and its sentence sees only a stand-in for it."""
    spans = sorted(parts)
    frame = Passage(passage.text, (*spans, *outside(passage.kept_in_order, spans)))

    def combine(results: list[Translation]) -> Translation:
        framed, *inner = results
        found = [each for each in zip(spans, framed.kept, inner, strict=False) if each[1]]
        written = Rewrite(framed.translation, (Edit(*at, one.translation) for _, at, one in found if at))
        whole = carry(framed, lambda span: span, written.forward)
        kept = {span: written.forward(at) for span, at in zip(frame.keep, framed.kept, strict=True) if at}
        lifted_spans = set(spans)
        links = [link for link in whole.alignment or () if link.source not in lifted_spans]
        warnings = list(whole.warnings)
        for (span, _, result), place in zip(found, written.spans, strict=True):
            links += [link.within(Link(span, place)) for link in result.alignment or ()]
            warnings += [replace(one, source=moved(one.source, span[0])) for one in result.warnings]
            places = zip(passage.part(*span).keep, result.kept, strict=True)
            kept |= {moved(own, span[0]): moved(at, place[0]) for own, at in places if at}
        placed = list(zip((result for _, _, result in found), written.spans, strict=True))
        doubts = (*whole.doubts, *joined_doubts((result.doubts, place) for result, place in placed))
        return replace(
            whole,
            sentences=tuple(_no_surer_than(sentence, placed) for sentence in whole.sentences),
            doubts=tuple(sorted(doubts, key=lambda doubt: doubt.target)),
            translation=written.text,
            score=framed.score or min(result.score for result in inner),
            warnings=tuple(warnings),
            alignment=in_order(links),
            kept=tuple(map(kept.get, passage.keep)),
        )

    return Step([frame, *(parts[span] for span in spans)], combine)


def _no_surer_than(sentence: Link, parts: Sequence[tuple[Translation, Span]]) -> Link:
    """A sentence's confidence is at most that of the parts that were lifted out of it."""
    inner = (one.weight for part, at in parts if overlap(at, sentence.target) for one in part.sentences)
    return replace(sentence, weight=min([sentence.weight, *inner]))


def unchanged(passage: Passage) -> Step:
    whole = (0, len(passage.text))
    result = Translation(passage.text, passage.text, alignment=(Link(whole, whole),), kept=passage.keep)
    return Step([], lambda _: result)


def carry(result: Translation, source: Callable[[Span], Span], target: Callable[[Span], Span]) -> Translation:
    """The result with the spans of its links and warnings moved. A link that is left empty is dropped."""

    def carried(links: Iterable[Link]) -> tuple[Link, ...]:
        moved_links = (Link(source(link.source), target(link.target), link.weight) for link in links)
        return tuple(one for one in moved_links if range(*one.source) and range(*one.target))

    return replace(
        result,
        warnings=tuple(replace(one, source=source(one.source)) for one in result.warnings),
        alignment=carried(result.alignment or ()),
        sentences=carried(result.sentences),
        remembered=carried(result.remembered),
        doubts=carried_doubts(result.doubts, target),
    )


def in_order(links: Iterable[Link]) -> tuple[Link, ...]:
    unique = {(link.source, link.target): link for link in links}
    return tuple(unique[key] for key in sorted(unique))


def visible(passage: Passage) -> str:
    """The text in which to look for syntax. What a kept span holds is none."""
    return blanked(passage.text, passage.kept_in_order, OBJECT)


def outside(spans: Iterable[Span], others: Sequence[Span]) -> list[Span]:
    """The spans that start in none of the others, which are in order."""

    def is_outside(span: Span) -> bool:
        before = bisect_right(others, span[0], key=lambda other: other[0])
        return not before or others[before - 1][1] <= span[0]

    return list(filter(is_outside, spans))
