"""`dragoman.Translator`: one model, one direction, and everything that can be asked of them."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Any, Self, overload

from dragoman.alignment.aligner import Aligner, Alignment
from dragoman.engines.choice import open_engine
from dragoman.engines.engine import Engine, Search
from dragoman.errors import DragomanError
from dragoman.files import StrPath
from dragoman.models.config import Direction
from dragoman.models.loading import load_model
from dragoman.models.model import Model
from dragoman.translation.assembly import assemble
from dragoman.translation.bare import BareTranslator
from dragoman.translation.guards import Guards
from dragoman.translation.passages import Planner, Unit
from dragoman.translation.results import Passage, Translation, TranslationWarning
from dragoman.translation.sentence import Rendering
from dragoman.translation.views import Viewer

if TYPE_CHECKING:
    from dragoman.explain.explanation import Explanation

_WINDOW = 1024  # Texts translated at a time: enough to sort into even batches, and a bound on memory.


class Translator:
    """Make one with `Translator.load`. It may be shared among threads."""

    def __init__(self, model: Model, direction: Direction, engine: Engine) -> None:
        self._bare = BareTranslator(model, direction, engine)
        self._viewers = {raw: Viewer(self._bare, raw) for raw in (False, True)}

    @classmethod
    def load(
        cls,
        model: StrPath | None = None,
        source_language: str | None = None,
        target_language: str | None = None,
        *,
        engine: str = "auto",
        threads: int | None = None,
    ) -> Self:
        """`model` is a folder, a Hugging Face name or "starter". Without it, the languages choose."""
        from dragoman.models.defaults import default_model

        loaded = default_model(source_language, target_language) if model is None else load_model(model)
        return cls(
            loaded, loaded.direction(source_language, target_language), open_engine(loaded, engine, threads)
        )

    @property
    def source_language(self) -> str | None:
        return self._bare.direction.source

    @property
    def target_language(self) -> str | None:
        return self._bare.direction.target

    @property
    def engine(self) -> str:
        return self._bare.engine.name

    @overload
    def translate(self, text: str, **options: Any) -> str: ...
    @overload
    def translate(self, text: Iterable[str], **options: Any) -> list[str]: ...
    def translate(self, text: str | Iterable[str], **options: Any) -> str | list[str]:
        """Text for text, or a list for a list. Takes the options of `translate_detailed`."""
        results = list(self.translate_detailed(text, **options))
        for problem in (problem for result in results for problem in result.warnings):
            warnings.warn(problem.message, TranslationWarning, stacklevel=2)
        return results[0].translation if isinstance(text, str) else [result.translation for result in results]

    def translate_detailed(
        self,
        texts: Iterable[str | Passage],
        *,
        beam: int | None = None,
        n_best: int = 1,
        length_penalty: float = 1.0,
        align: bool = False,
        raw: bool = False,
        glossary: StrPath | Mapping[str, str | None] | None = None,
        memory: StrPath | Sequence[StrPath] | None = None,
    ) -> Iterator[Translation]:
        """One result for each text, in order. Lazy, so the texts may be endless.

        `glossary` is a file or a mapping of terms, and `memory` a corpus or several (docs/faithfulness.md).
        `raw` gives the model's bare output for each line.
        """
        search = Search.checked(beam, n_best, length_penalty, self._bare.model)
        if raw and (glossary or memory):
            raise DragomanError("--raw is the model's bare output, so it takes no glossary or memory.")
        viewer, direction = self._viewers[bool(raw)], self._bare.direction
        planner = Planner(self._bare, viewer, raw)
        if glossary:
            from dragoman.translation.glossary import open_glossary

            planner = replace(planner, glossary=open_glossary(glossary, direction))
        if memory:
            from dragoman.translation.memory import open_memory

            planner = replace(planner, memory=open_memory(memory, direction))
        guards = Guards(self._bare, viewer, search, align, raw)
        return self._translated(
            iter([texts] if isinstance(texts, str | Passage) else texts), planner, guards, align
        )

    def align(
        self,
        pairs: Iterable[tuple[str, str]],
        *,
        reverse: "Translator | None" = None,
        pretokenized: bool = False,
    ) -> Iterator[Alignment]:
        """Word links for given (source, target) pairs. `reverse` is a translator of the other direction."""
        aligner, back, pairs = self._aligner(), reverse._aligner() if reverse else None, iter(pairs)
        while window := list(islice(pairs, _WINDOW)):
            yield from aligner.align(window, back, pretokenized)

    def explain(self, text: str, target: str | None = None) -> "Explanation":
        """The attention behind the model's translation of `text`, or behind `target` if it is given."""
        from dragoman.explain.explanation import explain

        return explain(self._bare.model, self._bare.direction, self._bare.engine, text, target)

    def _aligner(self) -> Aligner:
        return Aligner(self._bare.model, self._bare.direction, self._bare.engine)

    def _translated(
        self, texts: Iterator[str | Passage], planner: Planner, guards: Guards, align: bool
    ) -> Iterator[Translation]:
        while window := list(islice(texts, _WINDOW)):
            plans = [planner.plan(text if isinstance(text, Passage) else Passage(text)) for text in window]
            units = [unit for plan in plans for unit in plan.units]
            fresh = guards.translate([unit.sentence for unit in units if not unit.remembered])
            new, stored = iter(fresh), self._remembered(units, align)
            for plan in plans:
                yield assemble(plan, [next(stored if unit.remembered else new) for unit in plan.units], align)

    def _remembered(self, units: list[Unit], align: bool) -> Iterator[list[Rendering]]:
        """A stored translation has no links of its own, so the model is led through it."""
        stored = [(unit.sentence.revealed, unit.remembered) for unit in units if unit.remembered]
        if not (stored and align and self._bare.model.heads):
            return ([rendering] for _, rendering in stored)
        found = self._aligner().align([(source, rendering.text) for source, rendering in stored])
        return (
            [replace(one, links=tuple(aligned.links))]
            for (_, one), aligned in zip(stored, found, strict=True)
        )
