"""The way of a text: out of its syntax, into sentences, to the memory or the guarded model, and back."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from dragoman.alignment.aligner import Aligner
from dragoman.alignment.links import Link, Span
from dragoman.engines.request import Search
from dragoman.errors import Advice, DragomanError
from dragoman.models.config import Direction
from dragoman.text.rewriting import moved
from dragoman.translation.assembly import assemble
from dragoman.translation.bare import BareTranslator
from dragoman.translation.context import turns
from dragoman.translation.guards.masking import Masker
from dragoman.translation.guards.retry import Guards
from dragoman.translation.options import Options
from dragoman.translation.overlap import overlapped
from dragoman.translation.prefix import starting_with_prefix, with_beginnings
from dragoman.translation.results import Passage, Translation
from dragoman.translation.sentence import TERM, Rendering, Sentence
from dragoman.translation.splitting import SplitPassage, Splitter, Unit, check_passage

log = logging.getLogger(__name__)

# What is translated at a time: enough to fill an engine's batches, and a bound on memory.
WINDOW, _WINDOW_CHARACTERS = 1024, 24_000
_SYNTAX_SIGN = re.compile(r"[<\[{(&_*`|~]|;;")  # Most prose has none, and is spared the search for syntax.


class Pipeline:
    """One model with one set of options. Making it checks the options and reads the files that they name."""

    def __init__(
        self, bare: BareTranslator, masker: Masker, options: Options, target: str | None = None
    ) -> None:
        """`target` is the final language, where that is not the model's own (pivot.py)."""
        self.direction = Direction(source=bare.direction.source, target=target or bare.direction.target)
        search = Search.checked(options.beam, options.n_best, options.length_penalty, bare.model)
        self._bare, self._options = bare, options
        self._splitter = _splitter(bare, masker, options, self.direction)
        self._forbids = bool(self._splitter.glossary and self._splitter.glossary.forbids)
        if self._forbids and target:
            log.warning("The glossary's forbidden terms are not checked in a translation through English.")
            self._forbids = False
        self._guards = {
            align: Guards(bare, masker, search, replace(options, align=align)) for align in (False, True)
        }

    @property
    def files(self) -> list[Path]:
        """Those of the glossary and the memory."""
        read = (self._splitter.glossary, self._splitter.memory)
        return [path for one in read if one for path in one.files]

    def translate(self, texts: Iterable[str | Passage]) -> Iterator[Translation]:
        passages = (text if isinstance(text, Passage) else Passage(text) for text in texts)
        if self._options.prefix:
            passages = (replace(passage, prefix=self._options.prefix) for passage in passages)
        each = overlapped if self._bare.engine.has_threads else map
        for result in chain.from_iterable(each(self._results, _windows(passages))):
            if self._options.summary is not None:
                self._options.summary.add(result)
            yield _with_confidence(result) if self._options.confidence else result

    def _results(self, passages: list[Passage]) -> list[Translation]:
        memory = self._splitter.memory
        stored = [memory.message(one) if memory and one.message else None for one in passages]
        rest = [passage for passage, result in zip(passages, stored, strict=True) if result is None]
        if not self._options.raw and any(_SYNTAX_SIGN.search(passage.text) for passage in rest):
            new = iter(self._around_syntax(rest))
        else:
            new = iter(self.translate_plain(rest, self._options.align))
        return [result or next(new) for result in stored]

    def _around_syntax(self, passages: list[Passage]) -> list[Translation]:
        from dragoman.translation.syntax.plan import Syntax  # Late, since its patterns take time to compile.

        syntax = Syntax(self._bare.model.source, self.direction.target, self._prescribed)
        return syntax.translate(passages, self.translate_plain, self._options.align)

    def _prescribed(self, passage: Passage) -> list[Span]:
        if self._splitter.memory is None and self._splitter.glossary is None:
            return []
        split = self._splitter.split(passage)
        spans = [unit.span for unit in split.units if unit.remembered]
        for unit in split.units:
            spans += [moved(one.span, unit.span[0]) for one in unit.sentence.placeables if one.kind == TERM]
        return [split.tidy.backward(span) for span in spans]

    def translate_plain(self, passages: list[Passage], align: bool) -> list[Translation]:
        """For texts whose syntax has been taken off."""
        splits = [with_beginnings(self._splitter.split(one), self.direction.target) for one in passages]
        units = [(split, unit) for split in splits for unit in split.units]
        found: dict[int, list[Rendering]] = {}
        stored = {
            number: (unit.sentence, unit.remembered)
            for number, (_, unit) in enumerate(units)
            if unit.remembered
        }
        linked = self._with_links(list(stored.values())) if align else [one for _, one in stored.values()]
        found |= {number: [rendering] for number, rendering in zip(stored, linked, strict=True)}
        for numbers in turns(splits, None if self._options.raw else self._bare.direction.source):
            sentences = {
                n: self._filled_in(*units[n], (units[n - 1][1].sentence, found[n - 1][0]) if waits else None)
                for n, waits in numbers
                if n not in found
            }
            found |= zip(sentences, self._known_or_new(list(sentences.values()), align), strict=True)
        each = (found[number] for number in range(len(units)))
        results = [assemble(split, [next(each) for _ in split.units], align) for split in splits]
        return list(map(starting_with_prefix, results, passages))

    def renderings(self, sentences: list[Sentence], align: bool) -> list[list[Rendering]]:
        """The best translations of each sentence."""
        return self._guards[align].translate(sentences)

    def given_links(self, pairs: list[tuple[Sentence, str]]) -> list[Sequence[Link]]:
        """A stored translation has no links of its own, so the model is led through it."""
        if not self._bare.model.heads:
            return [() for _ in pairs]
        aligner = Aligner(self._bare.model, self._bare.direction, self._bare.engine)
        return [one.links for one in aligner.align([(source.revealed, target) for source, target in pairs])]

    def _filled_in(
        self, split: SplitPassage, unit: Unit, before: tuple[Sentence, Rendering] | None
    ) -> Sentence:
        """A unit's sentence with all that is to steer its translation."""
        sentence, glossary, memory = unit.sentence, self._splitter.glossary, self._splitter.memory
        if glossary and self._forbids:
            sentence = replace(sentence, forbidden=tuple(glossary.forbidden_in(sentence.text)))
        if memory and self._options.min_match < 1:
            from dragoman.translation.memory import near_matches

            sentence = replace(
                sentence, matches=near_matches(sentence, memory.stored.indexes, self._options.min_match)
            )
        elif split.passage.matches:
            sentence = replace(sentence, matches=split.passage.matches)
        return replace(sentence, before=(before[0].revealed, before[1].text)) if before else sentence

    def _known_or_new(self, sentences: list[Sentence], align: bool) -> list[list[Rendering]]:
        if (known := self._options.known) is None:
            return self.renderings(sentences, align)
        distinct = list(dict.fromkeys(sentences))
        unlinked = [one for one in distinct if (one, align) not in known and (one, False) in known]
        linked = self._with_links([(one, known[one, False][0]) for one in unlinked])
        known |= {(one, align): [best] for one, best in zip(unlinked, linked, strict=True)}
        new = [one for one in distinct if (one, align) not in known]
        for sentence, ranked in zip(new, self.renderings(new, align), strict=True):
            known[sentence, align] = known[sentence, False] = ranked
        return [known[one, align] for one in sentences]

    def _with_links(self, stored: list[tuple[Sentence, Rendering]]) -> list[Rendering]:
        found = self.given_links([(source, rendering.text) for source, rendering in stored]) if stored else []
        return [
            replace(rendering, links=(*rendering.links, *links))
            for (_, rendering), links in zip(stored, found, strict=True)
        ]


def _windows(passages: Iterable[Passage]) -> Iterator[list[Passage]]:
    window, characters = list[Passage](), 0
    for passage in passages:
        check_passage(passage)
        window.append(passage)
        characters += len(passage.text)
        if len(window) == WINDOW or characters >= _WINDOW_CHARACTERS:
            yield window
            window, characters = [], 0
    if window:
        yield window


def _with_confidence(result: Translation) -> Translation:
    return replace(result, confidence=min((sentence.weight for sentence in result.sentences), default=1.0))


def _splitter(bare: BareTranslator, masker: Masker, options: Options, direction: Direction) -> Splitter:
    """The imports are late, since the readers of corpora would slow every start."""
    if options.raw and (options.glossary or options.memory):
        raise DragomanError(Advice("{raw} is the model's bare output, so it takes no glossary or memory."))
    if not 0 <= options.min_match <= 1:
        raise DragomanError(f"The least similarity of a match must be from 0 to 1, not {options.min_match}.")
    splitter = Splitter(bare, masker, options.raw)
    if options.glossary:
        from dragoman.translation.glossary.marking import open_glossary

        splitter = replace(splitter, glossary=open_glossary(options.glossary, direction))
    if options.memory:
        from dragoman.translation.memory import Recaller, open_memory

        if memory := open_memory(options.memory, direction):
            splitter = replace(splitter, memory=Recaller(memory, direction, options.min_match))
    return splitter
