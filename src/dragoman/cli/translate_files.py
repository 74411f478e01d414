"""`dragoman translate` for documents and folders."""

import logging
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dragoman.cli.progress import progress_bar
from dragoman.cli.translate_lines import warn
from dragoman.cli.wording import printable
from dragoman.translation.options import Options

if TYPE_CHECKING:
    from dragoman.documents.job import Mode
    from dragoman.documents.translate import Languages
    from dragoman.formats.document import Original
    from dragoman.formats.provenance import Unsure
    from dragoman.translator import Translator

log = logging.getLogger(__name__)


def original_of(path: Path | None, format: str | None, encoding: str | None) -> "Original":
    from dragoman.documents.reading import read_file
    from dragoman.formats.document import Original
    from dragoman.formats.registry import MAX_BYTES

    data = read_file(path) if path else sys.stdin.buffer.read(MAX_BYTES + 1)
    return Original(data, str(path or "standard input"), format, encoding)


def translate_document(
    translator: "Translator", original: "Original", output: Path | None, options: Options, mode: "Mode"
) -> None:
    from dragoman.documents import translate

    with progress_bar("Translating") as progress:
        if output:
            translated = translate.update_file(translator, original, output, options, mode, progress)
        else:
            translated = translate.translate_document(translator, original, options, progress)
    _finish(None if output else translated.content, translated.warnings)
    _list(translated.least_certain)


def apply_review(original: "Original", reviewed: Path, output: Path | None, force: bool) -> None:
    from dragoman.documents.review.applying import with_review

    content, warnings = with_review(original, reviewed, output, force)
    _finish(None if output else content, warnings)


def translate_folder(
    translator: "Translator",
    input: Path,
    output: Path,
    format: str | None,
    encoding: str | None,
    options: Options,
    mode: "Mode",
) -> bool:
    """Returns whether no file failed."""
    from dragoman.documents.folder.run import Folder, FolderRun
    from dragoman.documents.translate import files_consulted

    folder = Folder(input, output, format, encoding, mode, files_consulted(translator, options))
    with progress_bar("Translating") as progress:
        report = FolderRun(folder, translator, options).run(progress)
    _finish(None, [line for lines in (*report.flagged.values(), *report.stale.values()) for line in lines])
    for failure in report.failed.values():
        log.error("%s", failure)
    _list(report.least_certain)
    log.info("%s", report.summary())
    return not report.failed


class Stated(NamedTuple):
    """The languages of a check, which needs no model. Those that are not given come from the record."""

    source_language: str | None
    target_language: str | None


def check_output(
    languages: "Languages",
    input: Path,
    output: Path,
    format: str | None,
    encoding: str | None,
    consulted: Sequence[Path],
) -> bool:
    """Prints what is missing or stale, and returns whether nothing is."""
    from dragoman.documents.folder.run import Folder
    from dragoman.documents.job import Mode
    from dragoman.documents.translate import check_file

    if input.is_dir():
        report = Folder(input, output, format, encoding, Mode(check=True), consulted).check(languages)
        findings = [*(line for lines in report.stale.values() for line in lines), *report.failed.values()]
    else:
        findings = check_file(languages, original_of(input, format, encoding), output)
    sys.stdout.writelines(f"{printable(line)}\n" for line in findings)
    if not findings:
        log.info("%s is up to date.", output)
    return not findings


def _finish(content: bytes | None, warnings: Sequence[str]) -> None:
    for warning in warnings:
        warn(warning)
    if content is not None:
        sys.stdout.buffer.write(content)
        sys.stdout.buffer.flush()


def _list(least_certain: Sequence["Unsure"]) -> None:
    if least_certain:
        log.info("The least certain sentences:%s", "".join(f"\n  {one}" for one in least_certain))
