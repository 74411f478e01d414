"""`dragoman corpus`: what was read, what was dropped, and why."""

import logging
import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from dragoman.cli.options import Columns, Corpora, Encoding, From, To
from dragoman.files import atomic_file, check_output_file

log = logging.getLogger(__name__)


def corpus(
    corpora: Corpora,
    source_language: From = None,
    target_language: To = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE.tsv", help="Write the kept pairs here.")
    ] = None,
    columns: Columns = None,
    encoding: Encoding = None,
) -> None:
    """Show what a corpus holds, what cleaning drops, and why. Prints the kept pairs as TSV."""
    from dragoman.corpus.cleaning import CleaningReport, clean
    from dragoman.corpus.reader import open_corpus

    opened = open_corpus(corpora, source_language, target_language, columns=columns, encoding=encoding)
    report = CleaningReport()
    lines = (f"{pair.source}\t{pair.target}\n" for pair in clean(opened, report))
    if output is None:
        sys.stdout.writelines(lines)
        sys.stdout.flush()
    else:
        check_output_file(output, opened.files)
        with atomic_file(output) as file:
            file.writelines(line.encode() for line in lines)
    log.info(report.summary())
    for warning in report.warnings():
        log.warning(warning)
