"""`dragoman translate` for documents."""

import logging
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from dragoman.cli.progress import progress_bar
from dragoman.cli.translate_lines import warn
from dragoman.translation.options import Options

if TYPE_CHECKING:
    from dragoman.translator import Translator

log = logging.getLogger(__name__)


def translated_document(
    translator: "Translator",
    path: Path | None,
    output: Path | None,
    format: str | None,
    encoding: str | None,
    options: Options,
) -> bytes:
    from dragoman.documents.document import Original
    from dragoman.documents.formats.registry import MAX_BYTES, detect_format
    from dragoman.documents.output_name import check_output_name
    from dragoman.documents.translate import read_file, translate_document

    data = read_file(path) if path else sys.stdin.buffer.read(MAX_BYTES + 1)
    original = Original(data, str(path or "standard input"), format, encoding)
    if output:
        check_output_name(output, format or detect_format(original.name, data), original.name)
    with progress_bar("Translating") as progress:
        translated = translate_document(translator, original, options, progress)
    for warning in translated.warnings:
        warn(warning)
    if translated.least_certain:
        log.info("The least certain sentences:%s", "".join(f"\n  {one}" for one in translated.least_certain))
    return translated.content
