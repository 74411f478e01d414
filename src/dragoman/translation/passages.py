"""From a user's text to the sentences that a model can take, and back with its spacing as it was."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from dragoman.alignment.links import Span
from dragoman.errors import DragomanError
from dragoman.text.clauses import fitting_spans
from dragoman.text.protected import Piece, find_protected
from dragoman.text.rewriting import Edit, Rewrite, blanked, trimmed
from dragoman.text.sentences import sentence_spans
from dragoman.text.spelling import tidying
from dragoman.translation.bare import BareTranslator
from dragoman.translation.results import Passage
from dragoman.translation.sentence import FOREIGN, KEPT, TERM, Fault, Rendering, Sentence
from dragoman.translation.views import Viewer

if TYPE_CHECKING:
    from dragoman.translation.glossary import Glossary
    from dragoman.translation.memory import Memory

IN_PARTS = Fault("split", "The line is too long for the model, so it was translated in parts.")

_OBJECT = "\ufffc"
_LINE = re.compile(r"[^\n\r]+")
_CELL = re.compile(r"[^\n\r\t\v\f\x1c-\x1e\x85\u2028\u2029]+")
_VERBATIM_KINDS = ("code", "url", "email", "path")  # Even the spelling of an accent may matter in these.
_TRIMMING_KINDS = ("emoji", "markup")
_BULLETS = re.compile(r"(?:(?:[-*+>#=•·◦▪‣–—]{1,80}|\(?\d{1,3}[.)]|\(?[a-z]\)|\[[ xX]\]) )*")
_RULE = re.compile(r" [-*=#~]{2,80}$")
_MOST_MASKS, _MOST_PIECES = 12, 48  # In a sentence. Models lose count of more.


@dataclass(frozen=True)
class Unit:
    """A stretch of a passage that is translated on its own."""

    span: Span
    """In the tidy text."""
    sentence: Sentence
    remembered: Rendering | None = None
    faults: tuple[Fault, ...] = ()
    is_clause: bool = False
    """Whether it is a part of a sentence that was too long."""


@dataclass(frozen=True)
class Plan:
    passage: Passage
    tidy: Rewrite
    units: list[Unit]


@dataclass(frozen=True)
class Planner:
    bare: BareTranslator
    viewer: Viewer
    raw: bool
    glossary: "Glossary | None" = None
    memory: "Memory | None" = None

    def plan(self, passage: Passage) -> Plan:
        _check(passage)
        keep = sorted(span for span in passage.keep if span[0] < span[1])
        hidden = blanked(passage.text, keep, _OBJECT)
        tidy = Rewrite(hidden, () if self.raw else tidying(hidden))
        kept = [Piece(*tidy.forward(span), KEPT, passage.text[slice(*span)]) for span in keep]
        whole = Sentence(tidy.text, tuple(kept))
        units = []
        for line in (_LINE if self.raw else _CELL).finditer(tidy.text):
            start, end = trimmed(tidy.text, *line.span())
            if start < end:
                text = whole.part(start, end)
                found = self._raw_units(text) if self.raw else self._units(self._marked(text, tidy, start))
                units += [replace(one, span=(one.span[0] + start, one.span[1] + start)) for one in found]
        return Plan(passage, tidy, units)

    def _raw_units(self, line: Sentence) -> list[Unit]:
        spans = self._fitting(line, (0, len(line.text)))
        notes = [(IN_PARTS,) * (index == 0 and len(spans) > 1) for index in range(len(spans))]
        return [Unit(span, line.part(*span), faults=note) for span, note in zip(spans, notes, strict=True)]

    def _marked(self, line: Sentence, tidy: Rewrite, offset: int) -> Sentence:
        """The line with all its pieces: kept, protected, glossary terms and what the model cannot spell."""
        found = [
            piece._replace(text=tidy.original[slice(*tidy.backward(piece.moved(offset).span))])
            if piece.kind in _VERBATIM_KINDS
            else piece
            for piece in find_protected(line.prose("\n"))
        ]
        line = Sentence(line.text, tuple(sorted((*line.pieces, *found))))
        if self.glossary:
            line = self.glossary.marked(line)
        strange = [
            Piece(*span, FOREIGN, line.text[slice(*span)])
            for span in self.viewer.alphabet.unspellable(line.prose())
        ]
        strange = [piece for piece in strange if not line.within(*piece.span) and line.may_cut(piece.start)]
        return Sentence(line.text, tuple(sorted((*line.pieces, *strange))))

    def _units(self, line: Sentence) -> Iterator[Unit]:
        if unit := self._recalled(line, (0, len(line.text))):
            yield unit
            return
        if not line.has_words and not any(piece.kind == TERM for piece in line.pieces):
            yield Unit((0, len(line.text)), line)
            return
        for span in sentence_spans(_for_splitting(line), self.bare.direction.source):
            core = _core(line, *span)
            if unit := self._recalled(line, span) or self._recalled(line, core):
                yield unit
            elif core[0] < core[1]:
                parts = self._fitting(line, core)
                yield from (Unit(part, line.part(*part), is_clause=len(parts) > 1) for part in parts)

    def _recalled(self, line: Sentence, span: Span) -> Unit | None:
        if self.memory is None:
            return None
        sentence = line.part(*span)
        rendering = self.memory.recall(sentence)
        return Unit(span, sentence, rendering) if rendering else None

    def _fitting(self, line: Sentence, span: Span) -> list[Span]:
        def fits(start: int, end: int) -> bool:
            return len(line.within(start, end)) <= _MOST_PIECES and self._fits(line.part(start, end))

        return list(fitting_spans(line.text, *span, fits, line.may_cut))

    def _fits(self, sentence: Sentence) -> bool:
        if not sentence.pieces and not sentence.text.isupper():
            return self.bare.fits(sentence.text)
        view = self.viewer.view(sentence)
        return sum(slot.masked for slot in view.slots) <= _MOST_MASKS and self.bare.fits(view.shown.text)


def _check(passage: Passage) -> None:
    if not isinstance(passage.text, str):
        raise TypeError(f"Only text can be translated, not {type(passage.text).__name__}.")
    try:
        passage.text.encode()
    except UnicodeEncodeError as error:
        raise DragomanError(
            f"The text is not valid Unicode at character {error.start + 1}. Convert it to UTF-8."
        ) from None
    edges = [0, *(edge for span in sorted(passage.keep) for edge in span), len(passage.text)]
    if edges != sorted(edges):
        raise ValueError("The spans to keep must lie within the text and must not overlap.")


def _for_splitting(line: Sentence) -> str:
    """A piece reads as a plain word, so that no sentence ends in it. Ordinals need their digits: 3. Mai."""

    def disguise(piece: Piece) -> str:
        text = line.text[slice(*piece.span)]
        if piece.kind in ("number", FOREIGN):
            return text.replace(" ", "0")
        return ("Xx" if len(text) > 1 else "0").ljust(len(text), "x")

    return Rewrite(line.text, [Edit(*piece.span, disguise(piece)) for piece in line.pieces]).text


def _core(line: Sentence, start: int, end: int) -> Span:
    """A sentence without its list marker and the emoji or tags around it, which a model would only lose."""
    bullets = _BULLETS.match(line.text, start, end)
    if (
        bullets
        and line.may_cut(bullets.end())
        and all(p.kind == "number" for p in _pieces(line, *bullets.span()))
    ):
        start = bullets.end()
    if (rule := _RULE.search(line.text, max(start, end - 81), end)) and not line.within(*rule.span()):
        end = rule.start() if line.may_cut(rule.start()) else end
    pieces = _pieces(line, start, end)
    for piece in pieces:
        if piece.start == start and piece.kind in _TRIMMING_KINDS:
            start, end = trimmed(line.text, piece.end, end)
    for piece in reversed(pieces):
        if piece.end == end > start and piece.kind in _TRIMMING_KINDS:
            start, end = trimmed(line.text, start, piece.start)
    return start, end


def _pieces(line: Sentence, start: int, end: int) -> Sequence[Piece]:
    return [line.pieces[number] for number in line.within(start, end)]
