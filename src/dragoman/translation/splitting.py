"""From a user's text to the sentences that a model can take, each with its placeables marked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from dragoman.alignment.links import Span
from dragoman.errors import DragomanError
from dragoman.text.clauses import clause_spans, fitting_spans
from dragoman.text.protected import Placeable, find_protected
from dragoman.text.rewriting import OBJECT, Rewrite, blanked, moved, trimmed
from dragoman.text.spelling import tidying
from dragoman.translation.bare import BareTranslator
from dragoman.translation.boundaries import lines_of, sentences_of
from dragoman.translation.guards.masking import Masker
from dragoman.translation.results import Passage
from dragoman.translation.sentence import FOREIGN, KEPT, TERM, Fault, Rendering, Sentence

if TYPE_CHECKING:
    from dragoman.translation.glossary.marking import Glossary
    from dragoman.translation.memory.recalling import Recaller

IN_PARTS = Fault("split", "The line is too long for the model, so it was translated in parts.")

_VERBATIM_KINDS = ("code", "url", "email", "path")  # Even the spelling of an accent may matter in these.
_TRIMMING_KINDS = ("emoji", "markup")
_LITERAL = re.compile(r"(?<=[a-z,] )(?:True|False|None)\b(?![ -][A-Z])")  # Values in a program.
_LONGEST_RULE = 80  # Characters, as in a row of dashes that fills a line. The bound keeps the search linear.
_BULLETS = re.compile(r"(?:(?:[-*+>#=•·◦▪‣–—]{1,80}|\(?\d{1,3}[.)]|\(?[a-z]\)|\[[ xX]\]) )*")
_RULE = re.compile(rf" [-*=#~]{{2,{_LONGEST_RULE}}}$")
_RUN_ON = 1_000  # Characters. No model has learnt from sentences as long.
_MOST_MASKS, _MOST_PLACEABLES = 12, 48  # In a sentence. Models lose count of more.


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
class SplitPassage:
    passage: Passage
    tidy: Rewrite
    """The text with its kept spans blanked, and one spelling for whatever looks the same."""
    units: list[Unit]


@dataclass(frozen=True)
class Splitter:
    bare: BareTranslator
    masker: Masker
    raw: bool
    glossary: "Glossary | None" = None
    memory: "Recaller | None" = None

    def split(self, passage: Passage) -> SplitPassage:
        keep = passage.kept_in_order
        hidden = blanked(passage.text, keep, OBJECT)
        tidy = Rewrite(hidden, () if self.raw else tidying(hidden))
        kept = [Placeable(*tidy.forward(span), KEPT, passage.text[slice(*span)]) for span in keep]
        whole = Sentence(tidy.text, tuple(kept))
        lines, units = list(lines_of(tidy.text, cut_at_tabs=not self.raw)), []
        if len(lines) > 1 and (unit := self._stored_whole(whole, (lines[0][0], lines[-1][1]), passage)):
            return SplitPassage(passage, tidy, [unit])
        for start, end in lines:
            line = whole.part(start, end)
            if self.raw:
                found = self._raw_units(line)
            else:
                found = list(self._units(self._marked(line, tidy, start), passage.context))
            units += [replace(unit, span=moved(unit.span, start)) for unit in found]
        return SplitPassage(passage, tidy, units)

    def _raw_units(self, line: Sentence) -> list[Unit]:
        first, *others = (Unit(span, line.part(*span)) for span in self._fitting(line, (0, len(line.text))))
        return [replace(first, faults=(IN_PARTS,)), *others] if others else [first]

    def _marked(self, line: Sentence, tidy: Rewrite, offset: int) -> Sentence:
        """Adds the protected placeables, the glossary's terms, and the words that the model cannot spell."""
        line = line.with_placeables(
            found._replace(text=tidy.original[slice(*tidy.backward(moved(found.span, offset)))])
            if found.kind in _VERBATIM_KINDS
            else found
            for found in find_protected(line.prose("\n"))
        )
        line = line.with_placeables(
            Placeable(*found.span(), "identifier", found[0]) for found in _LITERAL.finditer(line.prose("\n"))
        )
        if self.glossary:
            line = self.glossary.marked(line)
        return line.with_placeables(
            Placeable(start, end, FOREIGN, line.text[start:end])
            for start, end in self.masker.alphabet.unspellable(line.prose())
            if not line.within(start, end) and line.may_cut(start)
        )

    def _units(self, line: Sentence, context: str) -> Iterator[Unit]:
        """The memory is asked for the whole line, then for each sentence, then for the sentence's core."""
        if unit := self._recalled(line, [(0, len(line.text))], context):
            yield unit
            return
        if not line.has_words and not any(placeable.kind == TERM for placeable in line.placeables):
            yield Unit((0, len(line.text)), line)
            return
        for span in sentences_of(line, self.bare.direction.source):
            core = _core(line, *span)
            if unit := self._recalled(line, [span, core], context):
                yield unit
            elif core[0] < core[1]:
                parts = self._fitting(line, core)
                yield from (Unit(part, line.part(*part), is_clause=len(parts) > 1) for part in parts)

    def _stored_whole(self, text: Sentence, span: Span, passage: Passage) -> Unit | None:
        """A text of several lines, whose stored translation may break them elsewhere."""
        rendering = self.memory.exact(text.part(*span), passage.context) if self.memory else None
        return Unit(span, text.part(*span), rendering) if rendering else None

    def _recalled(self, line: Sentence, spans: list[Span], context: str) -> Unit | None:
        """An exact match for any of the spans, or else one that can be adjusted."""
        for recall in (self.memory.exact, self.memory.adjusted) if self.memory else ():
            for span in dict.fromkeys(spans):
                if rendering := recall(sentence := line.part(*span), context):
                    return Unit(span, sentence, rendering)
        return None

    def _fitting(self, line: Sentence, span: Span) -> list[Span]:
        def fits(start: int, end: int) -> bool:
            return len(line.within(start, end)) <= _MOST_PLACEABLES and self._fits(line.part(start, end))

        # Long parts of a run-on sentence would fail their checks, and each be searched many times over.
        is_run_on = span[1] - span[0] > _RUN_ON and not self.raw
        stretches = clause_spans(line.text, *span, line.may_cut) if is_run_on else [span]
        return [part for one in stretches for part in fitting_spans(line.text, *one, fits, line.may_cut)]

    def _fits(self, sentence: Sentence) -> bool:
        if not sentence.placeables and not sentence.text.isupper():
            return self.bare.fits(sentence.text)
        view = self.masker.view(sentence)
        return sum(slot.masked for slot in view.slots) <= _MOST_MASKS and self.bare.fits(view.shown.text)


def check_passage(passage: Passage) -> None:
    if not isinstance(passage.text, str):
        raise TypeError(f"Only text can be translated, not {type(passage.text).__name__}.")
    try:
        passage.text.encode()
    except UnicodeEncodeError as error:
        raise DragomanError(
            f"The text is not valid Unicode at character {error.start + 1}.", "Convert it to UTF-8."
        ) from None
    edges = [0, *(edge for span in sorted(passage.keep) for edge in span), len(passage.text)]
    if edges != sorted(edges):
        raise ValueError("The spans to keep must lie within the text and must not overlap.")


def _core(line: Sentence, start: int, end: int) -> Span:
    """A sentence without its list marker and the emoji or tags around it, which a model would only lose."""
    bullets = _BULLETS.match(line.text, start, end)
    if bullets and line.may_cut(bullets.end()):
        has_only_numbers = all(one.kind == "number" for one in line.placeables_in(*bullets.span()))
        start = bullets.end() if has_only_numbers else start
    rule = _RULE.search(line.text, max(start, end - _LONGEST_RULE - 1), end)
    if rule and not line.within(*rule.span()) and line.may_cut(rule.start()):
        end = rule.start()
    trimmings = [one for one in line.placeables_in(start, end) if one.kind in _TRIMMING_KINDS]
    for trimming in trimmings:
        if trimming.start == start:
            start, end = trimmed(line.text, trimming.end, end)
    for trimming in reversed(trimmings):
        if trimming.end == end > start:
            start, end = trimmed(line.text, start, trimming.start)
    return start, end
