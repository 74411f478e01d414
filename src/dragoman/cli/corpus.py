"""`dragoman corpus`: what was read, what was dropped, and why."""

import logging
import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from dragoman.cli.options import Columns, Corpora, Encoding, From, To
from dragoman.files import check_output_file

log = logging.getLogger(__name__)


def corpus(
    corpora: Corpora,
    source_language: From = None,
    target_language: To = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE.tsv|.tmx", help="Write the kept pairs here.")
    ] = None,
    columns: Columns = None,
    encoding: Encoding = None,
) -> None:
    """Show what a corpus holds, what cleaning drops, and why. Prints the kept pairs as TSV."""
    from dragoman.corpus.cleaning import CleaningReport, clean
    from dragoman.corpus.reader import open_corpus
    from dragoman.corpus.writing import tsv_lines, write_pairs

    opened = open_corpus(corpora, source_language, target_language, columns=columns, encoding=encoding)
    report = CleaningReport()
    pairs = clean(opened, report)
    if output is None:
        sys.stdout.writelines(tsv_lines(pairs))
        sys.stdout.flush()
    else:
        check_output_file(output, opened.files)
        write_pairs(output, pairs, opened.source_language, opened.target_language)
    log.info(report.summary())
    for warning in report.warnings():
        log.warning(warning)
