"""`dragoman.Translator`: one model, one direction, and everything that can be asked of them."""

import warnings
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any, Self, overload

from dragoman.alignment.aligner import Aligner, Alignment
from dragoman.alignment.links import Link, Span
from dragoman.engines.choice import open_engine
from dragoman.engines.engine import Engine, Search
from dragoman.files import StrPath
from dragoman.models.config import Direction
from dragoman.models.loading import load_model
from dragoman.models.model import Model
from dragoman.text.clauses import fitting_parts
from dragoman.translation.bare import BareTranslator, Draft
from dragoman.translation.results import Alternative, Passage, Problem, Translation

if TYPE_CHECKING:
    from dragoman.explain.explanation import Explanation

_WINDOW = 1024  # Texts translated at a time: enough to sort into even batches, and a bound on memory.


class Translator:
    """Make one with `Translator.load`. It may be shared among threads."""

    def __init__(self, model: Model, direction: Direction, engine: Engine) -> None:
        self._bare = BareTranslator(model, direction, engine)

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
    def translate(self, text: str, **options: Any) -> str: ...  # type: ignore[overload-overlap]
    @overload
    def translate(self, text: Iterable[str], **options: Any) -> list[str]: ...
    def translate(self, text: str | Iterable[str], **options: Any) -> str | list[str]:
        """Text for text, or a list for a list. Takes the options of `translate_detailed`."""
        results = list(self.translate_detailed(text, **options))
        for problem in (problem for result in results for problem in result.warnings):
            warnings.warn(problem.message, stacklevel=2)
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
    ) -> Iterator[Translation]:
        """One result for each text, in order. Lazy, so the texts may be endless."""
        search = Search.checked(beam, n_best, length_penalty)
        texts = iter([texts] if isinstance(texts, str) else texts)
        while window := [
            text if isinstance(text, Passage) else Passage(text) for text in islice(texts, _WINDOW)
        ]:
            spans = [fitting_parts(one.text, 0, len(one.text), self._bare.fits) for one in window]
            sentences = [
                one.text[start:end] for one, parts in zip(window, spans, strict=True) for start, end in parts
            ]
            drafts = iter(self._bare.translate(sentences, search, align))
            for passage, parts in zip(window, spans, strict=True):
                yield self._assembled(passage, parts, list(islice(drafts, len(parts))), align)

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

    def _assembled(
        self, passage: Passage, spans: list[Span], drafts: list[list[Draft]], align: bool
    ) -> Translation:
        def joined(rank: int) -> tuple[str, list[Link], float]:
            text, places, position, chosen = "", [], 0, [best[min(rank, len(best) - 1)] for best in drafts]
            for (start, end), draft in zip(spans, chosen, strict=True):
                text += passage.text[position:start]
                places.append(Link((start, end), (len(text), len(text) + len(draft.text))))
                text, position = text + draft.text, end
            score = sum(draft.hypothesis.score for draft in chosen) / max(1, len(chosen))
            return text + passage.text[position:], places, score

        text, places, score = joined(0)
        others = [joined(rank) for rank in range(1, max(map(len, drafts), default=0))]
        links = [
            link.within(place)
            for place, best in zip(places, drafts, strict=True)
            for link in self._bare.links(best[0])
        ]
        problems = [
            Problem("length", "The translation ran into the length limit.", span)
            for span, best in zip(spans, drafts, strict=True)
            if not best[0].hypothesis.complete
        ]
        return Translation(
            passage.text,
            text,
            score,
            tuple(problems),
            tuple(Alternative(other, other_score) for other, _, other_score in others),
            tuple(links) if align else None,
            tuple(places),
            (None,) * len(passage.keep),
        )
