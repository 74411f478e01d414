"""`dragoman.evaluate`: score models on a corpus, and compare them."""

import logging
import time
from collections.abc import Sequence
from pathlib import Path

from dragoman.corpus.reader import Corpus, open_corpus
from dragoman.engines.choice import open_engine
from dragoman.engines.request import Search
from dragoman.errors import Advice, DragomanError
from dragoman.evaluation.results import Evaluation, EvaluationSet, ScoredModel
from dragoman.evaluation.saving import check_saving_folder, save_translations
from dragoman.evaluation.scores import interval, measure
from dragoman.files import StrPath, check_output_file, one_or_several, write_atomically
from dragoman.formats.pairs import one_line
from dragoman.models.loading import load_model
from dragoman.translator import Translator

log = logging.getLogger(__name__)

_FEW_PAIRS = 30  # A bootstrap over fewer is too sure of itself.


def evaluate(
    corpus: StrPath | Sequence[StrPath],
    models: StrPath | Sequence[StrPath],
    source_language: str | None = None,
    target_language: str | None = None,
    *,
    report: StrPath | None = None,
    save: StrPath | None = None,
    beam: int | None = None,
    engine: str = "auto",
    raw: bool = False,
    threads: int | None = None,
    device: str = "auto",
    columns: str | None = None,
    encoding: str | None = None,
) -> list[Evaluation]:
    """One result for each model, in order. Later models are tested against the first.

    `report` names an .html file for a page that compares them, and `save` a new folder for the translations.
    """
    Search.checked(beam)
    loaded = [load_model(name) for name in one_or_several(models)]
    if not loaded:
        raise DragomanError("There is no model to evaluate.", Advice("Name one with {models}."))
    languages = source_language, target_language
    for model in loaded:
        languages = model.implied_languages(*languages)
    pairs = open_corpus(corpus, *languages, columns=columns, encoding=encoding)
    if report is not None:
        _check_report(Path(report), pairs)
    if save is not None:
        check_saving_folder(Path(save))
    languages = pairs.source_language or languages[0], pairs.target_language or languages[1]
    directions = [model.direction(*languages) for model in loaded]
    test_set = _read(pairs, *languages)
    engines = [open_engine(model, engine, threads, device) for model in loaded]

    scored: list[ScoredModel] = []
    for model, direction, opened in zip(loaded, directions, engines, strict=True):
        translator, first = Translator(model, direction, opened), scored[0] if scored else None
        own_beam = Search.checked(beam, model=model).beam
        scored.append(_score(model.name, translator, test_set, own_beam, raw, first))
    if save is not None:
        save_translations(Path(save), test_set, [one.result for one in scored])
        log.info("Wrote the translations to %s.", save)
    if report is not None:
        from dragoman.evaluation.report import report_page

        write_atomically(Path(report), report_page(test_set, scored))
        log.info("Wrote %s.", report)
    return [one.result for one in scored]


def _check_report(path: Path, corpus: Corpus) -> None:
    check_output_file(path, corpus.files)
    if path.suffix.lower() not in (".html", ".htm"):
        raise DragomanError(f"The report is a web page, and {path} is not named as one.", "End it in .html.")


def _read(corpus: Corpus, source_language: str | None, target_language: str | None) -> EvaluationSet:
    """Nothing is cleaned away, so that the scores can be set beside published ones."""
    pairs = [(one_line(pair.source), one_line(pair.target)) for pair in corpus]
    filled = [pair for pair in pairs if all(pair)]
    left_out = {**corpus.skipped, "with an empty side": len(pairs) - len(filled)}
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in left_out.items() if count)
    notes = [f"Left out {reasons}."] if reasons else []
    name = ", ".join(path.name for path in corpus.files)
    if not filled:
        raise DragomanError(" ".join([f"There are no pairs in {name} to evaluate on.", *notes]))
    if len(filled) < _FEW_PAIRS:
        notes.append(f"With fewer than {_FEW_PAIRS} pairs, the intervals and p-values cannot be trusted.")
    for note in notes:
        log.warning("%s", note)
    sources, references = map(list, zip(*filled, strict=True))
    return EvaluationSet(name, source_language, target_language, sources, references, notes)


def _score(
    name: str,
    translator: Translator,
    test_set: EvaluationSet,
    beam: int,
    raw: bool,
    first: ScoredModel | None,
) -> ScoredModel:
    count = len(test_set.sources)
    log.info("Translating %s sentences with %s on %s.", f"{count:,}", name, translator.engine)
    started = time.perf_counter()
    translations = [
        one.translation
        for one in translator.translate_detailed(test_set.sources, beam=beam, raw=raw, confidence=False)
    ]
    speed = count / (time.perf_counter() - started)
    bleu, chrf = measure(translations, test_set.references, test_set.target_language)
    result = Evaluation(
        model=name,
        bleu=bleu.score,
        chrf=chrf.score,
        signature=bleu.signature,
        chrf_signature=chrf.signature,
        bleu_interval=interval(bleu.samples),
        chrf_interval=interval(chrf.samples),
        bleu_p_value=bleu.p_value(first.bleu) if first else None,
        chrf_p_value=chrf.p_value(first.chrf) if first else None,
        sentences=count,
        sentences_per_second=speed,
        engine=translator.engine,
        beam=beam,
        translations=translations,
        raw=raw,
    )
    return ScoredModel(result, bleu, chrf)
