"""Cleaning a corpus with a model's help. Each pass reads it anew, so that it need not fit in memory."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path

from dragoman.corpus.cleaning import clean
from dragoman.corpus.reader import Corpus
from dragoman.corpus.report import CleaningReport
from dragoman.engines.choice import open_engine
from dragoman.errors import DragomanError
from dragoman.evaluation.misalignment import Judgement, judge
from dragoman.files import atomic_file, check_output_file
from dragoman.formats.pairs import Pair, one_line
from dragoman.formats.tables.rows import written_row
from dragoman.models.loading import load_model
from dragoman.translation.bare import BareTranslator

log = logging.getLogger(__name__)

_PAIRS_BETWEEN_REPORTS = 20_000


def aligned_pairs(
    corpus: Corpus, report: CleaningReport, model_name: str, threads: int | None, scores: Path | None
) -> Iterator[Pair]:
    """What `clean` gives, less the pairs that the model finds misaligned."""
    model, languages = load_model(model_name), (corpus.source_language, corpus.target_language)
    backwards = model.is_backwards(*languages)
    if scores:
        check_output_file(scores, model.files)
    direction = model.direction(*languages[:: -1 if backwards else 1])
    translator = BareTranslator(model, direction, open_engine(model, threads=threads))
    judgement = judge(_counted(clean(corpus, CleaningReport())), translator, backwards)
    if scores:
        _write_scores(scores, clean(corpus, CleaningReport()), judgement, corpus.files)
    if not judgement.is_clear:
        raise DragomanError(
            f"{model.name} finds most of these pairs no likelier than shuffled ones. Either the corpus is "
            "misaligned as a whole, or the model is too weak to judge it.",
            "Check a few pairs from its end, and its languages, or name a better model.",
        )
    reason = f"whose sides do not seem to translate each other (a score under {judgement.cut:.1f})"
    return _kept(clean(corpus, report), judgement, report, reason)


def _kept(pairs: Iterable[Pair], judgement: Judgement, report: CleaningReport, reason: str) -> Iterator[Pair]:
    for pair, score in zip(pairs, judgement.scores, strict=True):
        if score >= judgement.cut:
            yield pair
        else:
            report.kept -= 1
            report.drop(reason, pair)


def _counted(pairs: Iterable[Pair]) -> Iterator[Pair]:
    for count, pair in enumerate(pairs, 1):
        if count % _PAIRS_BETWEEN_REPORTS == 0:
            log.info("Scoring: %s pairs so far.", f"{count:,}")
        yield pair


def _write_scores(path: Path, pairs: Iterable[Pair], judgement: Judgement, sources: Iterable[Path]) -> None:
    with atomic_file(path, sources) as file:
        file.write(b"score\tverdict\tfile\tline\tsource\ttarget\n")
        for pair, score in zip(pairs, judgement.scores, strict=True):
            verdict = "kept" if score >= judgement.cut else "dropped"
            texts = one_line(Path(pair.origin).name), str(pair.line), pair.source, pair.target
            row = f"{score:.1f}\t{verdict}\t" + written_row(texts, "\t")
            file.write(row.encode(errors="replace"))
