"""`dragoman translate` for documents and folders."""

import logging
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.cli.progress import progress_bar
from dragoman.cli.translate_lines import warn
from dragoman.translation.options import Options

if TYPE_CHECKING:
    from dragoman.documents.document import Original
    from dragoman.documents.provenance import Unsure
    from dragoman.translator import Translator

log = logging.getLogger(__name__)


def original_of(path: Path | None, format: str | None, encoding: str | None) -> "Original":
    from dragoman.documents.document import Original
    from dragoman.documents.formats.registry import MAX_BYTES
    from dragoman.documents.reading import read_file

    data = read_file(path) if path else sys.stdin.buffer.read(MAX_BYTES + 1)
    return Original(data, str(path or "standard input"), format, encoding)


def translated_document(
    translator: "Translator", original: "Original", output: Path | None, options: Options
) -> bytes:
    from dragoman.documents.translate import translate_document

    with progress_bar("Translating") as progress:
        translated = translate_document(translator, original, options, progress, output)
    for warning in translated.warnings:
        warn(warning)
    _list(translated.least_certain)
    return translated.content


def reviewed_document(original: "Original", reviewed: Path, output: Path | None) -> bytes:
    from dragoman.documents.review.applying import with_review

    content, warnings = with_review(original, reviewed, output)
    for warning in warnings:
        warn(warning)
    return content


def translate_folder(
    translator: "Translator",
    input: Path,
    output: Path,
    format: str | None,
    encoding: str | None,
    options: Options,
) -> bool:
    """Returns whether no file failed."""
    from dragoman.documents.folder.run import FolderRun

    with progress_bar("Translating") as progress:
        report = FolderRun(translator, input, output, format, encoding, options).run(progress)
    for warning in (warning for warnings in report.flagged.values() for warning in warnings):
        warn(warning)
    for failure in report.failed.values():
        log.error("%s", failure)
    _list(report.least_certain)
    log.info("%s", report.summary())
    return not report.failed


def _list(least_certain: Sequence["Unsure"]) -> None:
    if least_certain:
        log.info("The least certain sentences:%s", "".join(f"\n  {one}" for one in least_certain))
