"""`dragoman.Translator`: one pair of languages, its model or two, and all that can be asked of them."""

import logging
import warnings
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, overload

from dragoman.alignment.aligner import Aligner, Alignment
from dragoman.engines.choice import open_engine
from dragoman.engines.engine import Engine
from dragoman.errors import Advice, DragomanError
from dragoman.files import StrPath, one_or_several
from dragoman.models.config import Direction
from dragoman.models.legs import Leg, legs_among
from dragoman.models.loading import load_model
from dragoman.models.model import Model
from dragoman.text.address import Formality
from dragoman.translation.bare import BareTranslator
from dragoman.translation.confidence.given import Reviewer
from dragoman.translation.guards.masking import Masker
from dragoman.translation.options import USUAL_MIN_MATCH, Options, Terms
from dragoman.translation.pipeline import WINDOW, Pipeline
from dragoman.translation.pivot import Pivot
from dragoman.translation.prefix import NextWord, next_words
from dragoman.translation.results import Passage, Translation, TranslationWarning

if TYPE_CHECKING:
    from dragoman.explain.explanation import Explanation

log = logging.getLogger(__name__)


class Translator:
    """Make one with `Translator.load`. It may be shared among threads."""

    def __init__(self, model: Model, direction: Direction, engine: Engine) -> None:
        self._bare = BareTranslator(model, direction, engine)
        """It asks for no form of address, since a given translation may have either."""
        self._writers: dict[tuple[Formality | None, bool], tuple[BareTranslator, Masker]] = {}
        self._onward: Translator | None = None

    @classmethod
    def load(
        cls,
        model: StrPath | Sequence[StrPath] | None = None,
        source_language: str | None = None,
        target_language: str | None = None,
        *,
        engine: str = "auto",
        threads: int | None = None,
        device: str = "auto",
    ) -> Self:
        """`model` is a folder, a Hugging Face name or "starter", or a list of two that meet in English.

        Without it, the languages choose.
        """
        first, *later = _legs(model, source_language, target_language)
        opened = open_engine(first.model, engine, threads, device)
        if not later:
            return cls(*first, opened)
        [second] = later
        log.info(
            "Translating through English: with %s, and then with %s.", first.model.name, second.model.name
        )
        next_engine = (
            opened if second.model is first.model else open_engine(second.model, engine, threads, device)
        )
        return cls(*first, opened).followed_by(cls(*second, next_engine))

    @property
    def source_language(self) -> str | None:
        return self._bare.direction.source

    @property
    def target_language(self) -> str | None:
        return (self._onward or self)._bare.direction.target

    @property
    def route(self) -> list[str]:
        """The name of the model, or the names of two if the text goes through English."""
        return [self._bare.model.name, *(self._onward.route if self._onward else [])]

    @property
    def engine(self) -> str:
        return self._bare.engine.name

    @property
    def formality(self) -> Formality | None:
        """The form of address that it writes by default. None if it cannot be asked for one."""
        last = (self._onward or self)._bare
        return last.model.usual_formality(last.direction)

    @overload
    def translate(self, text: str, **options: Any) -> str: ...
    @overload
    def translate(self, text: Iterable[str], **options: Any) -> list[str]: ...
    def translate(self, text: str | Iterable[str], **options: Any) -> str | list[str]:
        """Text for text, or a list for a list. Takes the options of `translate_detailed`."""
        results = list(self.translate_detailed(text, **{"confidence": False, **options}))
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
        glossary: StrPath | Terms | None = None,
        memory: StrPath | Sequence[StrPath] | None = None,
        prefix: str | None = None,
        confidence: bool = True,
        formality: Formality | None = None,
        min_match: float = USUAL_MIN_MATCH,
    ) -> Iterator[Translation]:
        """One result for each text, in order. Lazy, so the texts may be endless.

        `glossary` is a file or a mapping of terms, and `memory` a corpus or several (docs/wording.md).
        `raw` gives the model's bare output for each line. Each translation starts with `prefix`.
        Without `confidence`, no time is spent on that or on the doubts (docs/translating.md).
        `formality` is "formal" (vous) or "informal" (tu). A model that cannot obey it raises an error.
        `min_match` is the least similarity of a memory's match that is used. With 1, only exact ones are.
        """
        options = Options(
            beam,
            n_best,
            length_penalty,
            align,
            raw,
            glossary,
            memory,
            prefix or "",
            confidence,
            formality,
            min_match,
        )
        return self.translate_with([texts] if isinstance(texts, str | Passage) else texts, options)

    def align(
        self,
        pairs: Iterable[tuple[str, str]],
        *,
        reverse: "Translator | None" = None,
        pretokenized: bool = False,
        confidence: bool = True,
    ) -> Iterator[Alignment]:
        """Word links for given (source, target) pairs. `reverse` is a translator of the other direction.

        With `confidence`, each pair is also reviewed (docs/translating.md).
        """
        aligner, pairs = self._aligner(Reviewer if confidence else Aligner), iter(pairs)
        back = reverse._aligner(Aligner) if reverse else None
        while window := list(islice(pairs, WINDOW)):
            yield from aligner.align(window, back, pretokenized)

    def explain(self, text: str, target: str | None = None) -> "Explanation":
        """The attention behind the model's translation of `text`, or behind `target` if it is given."""
        from dragoman.explain.explanation import explain

        self._require_one_model("An explanation")
        model, direction = self._bare.model, self._bare.direction
        return explain(
            model if target else model.in_form(direction), direction, self._bare.engine, text, target
        )

    # What follows is for Dragoman's own use, and is not public.

    def followed_by(self, onward: "Translator") -> Self:
        """A translator that hands this one's English on to another."""
        chained = copy(self)
        chained._onward = onward
        return chained

    def translate_with(self, texts: Iterable[str | Passage], options: Options) -> Iterator[Translation]:
        """`translate_detailed`, with its keywords in one record."""
        return self._pipeline(options).translate(texts)

    def next_words(self, source: str, prefix: str, options: Options, count: int = 5) -> list[NextWord]:
        """The likeliest different words after `prefix`, a translation up to the start of a word."""
        return next_words(self._pipeline(replace(options, prefix="")).translate, source, prefix, count)

    def files_read(self, options: Options) -> list[Path]:
        """Checks the options, reads their glossary and memory, and gives the files that these came from."""
        return self._pipeline(options).files

    def require_attention(self) -> None:
        """Refuses a model that cannot give word links."""
        self._bare.model.required_heads()
        if self._onward:
            self._onward.require_attention()

    def _pipeline(self, options: Options) -> Pipeline:
        if self._onward is None:
            return Pipeline(*self._writer(options.formality, bool(options.raw)), options)
        onward = self._onward._pipeline(replace(options, glossary=None, memory=None, known=None))
        return Pivot(*self._writer(None, bool(options.raw)), options, onward)

    def _writer(self, formality: Formality | None, raw: bool) -> tuple[BareTranslator, Masker]:
        """The model in one form of address, and its masker. Both are kept, for what they have worked out."""
        bare = self._bare
        model = bare.model.in_form(bare.direction, formality)
        if (key := (model.formality, raw)) not in self._writers:
            bare = BareTranslator(model, bare.direction, bare.engine) if model.formality else bare
            self._writers[key] = bare, Masker(bare, raw)
        return self._writers[key]

    def _aligner(self, kind: type[Aligner]) -> Aligner:
        self._require_one_model("Aligning given pairs")
        return kind(self._bare.model, self._bare.direction, self._bare.engine)

    def _require_one_model(self, purpose: str) -> None:
        if self._onward:
            raise DragomanError(
                f"{purpose} needs one model, and this goes through English with {' and '.join(self.route)}.",
                "Take one of them at a time, with English as its target or its source.",
            )


def _legs(model: StrPath | Sequence[StrPath] | None, source: str | None, target: str | None) -> list[Leg]:
    if model is None:
        from dragoman.models.defaults import default_legs

        return default_legs(source, target)
    names = list(dict.fromkeys(one_or_several(model)))
    if not names:
        raise DragomanError("The list of models is empty.", Advice("Name one with {model}."))
    return legs_among([load_model(name) for name in names], source, target)
