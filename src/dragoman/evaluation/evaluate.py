"""`dragoman.evaluate`: score models on a corpus, and compare them."""

import logging
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from os import PathLike
from typing import Any

from dragoman.corpus.pairs import one_line
from dragoman.corpus.reader import open_corpus
from dragoman.engines.choice import open_engine
from dragoman.engines.engine import Search
from dragoman.errors import DragomanError
from dragoman.evaluation.scores import Measurement, interval, measure, p_value
from dragoman.files import StrPath
from dragoman.models.loading import load_model
from dragoman.translation.translator import Translator

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Evaluation:
    model: str
    bleu: float
    chrf: float
    signature: str
    chrf_signature: str
    bleu_interval: tuple[float, float]
    chrf_interval: tuple[float, float]
    bleu_p_value: float | None
    """Of the difference from the first model; None for that model itself."""
    chrf_p_value: float | None
    sentences: int
    sentences_per_second: float
    engine: str
    beam: int
    translations: list[str] = field(repr=False)

    def to_json(self) -> dict[str, Any]:
        return {
            key: value for key, value in asdict(self).items() if key != "translations" and value is not None
        }


def evaluate(
    corpus: StrPath | Sequence[StrPath],
    models: StrPath | Sequence[StrPath],
    source_language: str | None = None,
    target_language: str | None = None,
    *,
    beam: int | None = None,
    engine: str = "auto",
    raw: bool = False,
    threads: int | None = None,
    columns: str | None = None,
    encoding: str | None = None,
) -> list[Evaluation]:
    """One result for each model, in order. Later models are tested against the first."""
    search = Search.checked(beam)
    loaded = [load_model(name) for name in ([models] if isinstance(models, str | PathLike) else models)]
    if not loaded:
        raise DragomanError("Name a model to evaluate with -m.")
    languages = source_language, target_language
    for model in loaded:
        languages = model.implied_languages(*languages)
    pairs = open_corpus(corpus, *languages, columns=columns, encoding=encoding)
    languages = pairs.source_language or languages[0], pairs.target_language or languages[1]
    directions = [model.direction(*languages) for model in loaded]
    sides = [(one_line(pair.source), one_line(pair.target)) for pair in pairs]
    sources, references = _filled(sides, ", ".join(map(str, pairs.files)))
    engines = [open_engine(model, engine, threads) for model in loaded]

    results, first = [], None
    for model, direction, opened in zip(loaded, directions, engines, strict=True):
        log.info("Translating %s sentences with %s on %s.", f"{len(sources):,}", model.name, opened.name)
        started = time.perf_counter()
        detailed = Translator(model, direction, opened).translate_detailed(sources, beam=search.beam, raw=raw)
        translations = [result.translation for result in detailed]
        speed = len(sources) / (time.perf_counter() - started)
        bleu, chrf = scores = [_Resampled(one) for one in measure(translations, references, languages[1])]
        results.append(
            Evaluation(
                model=model.name,
                bleu=bleu.score,
                chrf=chrf.score,
                signature=bleu.signature,
                chrf_signature=chrf.signature,
                bleu_interval=interval(bleu.samples),
                chrf_interval=interval(chrf.samples),
                bleu_p_value=bleu.p_value(first[0]) if first else None,
                chrf_p_value=chrf.p_value(first[1]) if first else None,
                sentences=len(sources),
                sentences_per_second=speed,
                engine=opened.name,
                beam=search.beam,
                translations=translations,
            )
        )
        first = first or scores
    return results


class _Resampled:
    def __init__(self, measurement: Measurement) -> None:
        self.score, self.signature, self.samples = (
            measurement.score,
            measurement.signature,
            measurement.resampled(),
        )

    def p_value(self, other: "_Resampled") -> float:
        return p_value(self.score - other.score, self.samples - other.samples)


def _filled(pairs: list[tuple[str, str]], name: str) -> tuple[list[str], list[str]]:
    filled = [pair for pair in pairs if all(pair)]
    if not filled:
        raise DragomanError(f"There are no pairs in {name} to evaluate on.")
    if len(filled) < len(pairs):
        log.warning("Left out %s pairs with an empty side.", f"{len(pairs) - len(filled):,}")
    return [source for source, _ in filled], [target for _, target in filled]
