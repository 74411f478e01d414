"""`dragoman corpus`: what was read, what was dropped, and why."""

import logging
import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from dragoman.cli.options import Columns, Corpora, Encoding, From, Threads, To
from dragoman.errors import DragomanError
from dragoman.files import check_output_file

log = logging.getLogger(__name__)


def corpus(
    corpora: Corpora,
    source_language: From = None,
    target_language: To = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE.tsv|.tmx", help="Add the kept pairs to this.")
    ] = None,
    model: Annotated[
        str | None,
        Option("--model", "-m", metavar="MODEL", help="Also drop the pairs that it finds misaligned."),
    ] = None,
    scores: Annotated[
        Path | None, Option(metavar="FILE.tsv", help="Write the model's score of every pair here.")
    ] = None,
    threads: Threads = None,
    columns: Columns = None,
    encoding: Encoding = None,
) -> None:
    """Show what a corpus holds, what cleaning drops, and why. Prints the kept pairs as TSV."""
    from dragoman.corpus.cleaning import CleaningReport, clean
    from dragoman.corpus.reader import open_corpus
    from dragoman.corpus.saving import write_pairs
    from dragoman.formats.pairs import one_line

    if scores and not model:
        raise DragomanError("--scores needs a model to give them.", "Name one with --model.")
    if scores and output and scores.resolve() == output.resolve():
        raise DragomanError(f"--scores and --output both name {output}.", "Give each a file of its own.")
    opened = open_corpus(corpora, source_language, target_language, columns=columns, encoding=encoding)
    for path in filter(None, (output, scores)):
        check_output_file(path, opened.files)
    report = CleaningReport()
    if model:
        from dragoman.evaluation.filtering import aligned_pairs

        pairs = aligned_pairs(opened, report, model, threads, scores)
    else:
        pairs = clean(opened, report)
    if output is None:
        sys.stdout.writelines(f"{one_line(pair.source)}\t{one_line(pair.target)}\n" for pair in pairs)
        sys.stdout.flush()
    else:
        made_from = [path.resolve() for path in opened.files]
        write_pairs(output, pairs, opened.source_language, opened.target_language, made_from, opened.files)
    log.info(report.summary())
    for warning in report.warnings():
        log.warning(warning)
