"""`dragoman translate` for lines of text: its arguments, standard input or a plain file."""

import json
import logging
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from dragoman.cli.marking import can_mark, underlined
from dragoman.cli.wording import on_the_command_line
from dragoman.errors import Advice, DragomanError
from dragoman.translation.options import Options

if TYPE_CHECKING:
    from dragoman.translator import Translator

log = logging.getLogger(__name__)


def check_is_lines(path: Path | None, document_format: str | None) -> None:
    if path and not document_format:
        from dragoman.formats.as_document import detect_format

        document_format = detect_format(path.name, b"")
    if document_format not in (None, "lines"):
        raise DragomanError(
            f"--json, --align, --n-best and --prefix are for lines of text, "
            f"not for {document_format} documents."
        )


def line_groups(texts: list[str] | None, path: Path | None, encoding: str | None) -> Iterable[Iterable[str]]:
    if texts:
        return [texts]
    if path:
        from dragoman.text.decoding import read_lines

        return [read_lines(path, encoding)]
    from dragoman.text.streaming import arriving_lines

    return arriving_lines(sys.stdin.buffer, "standard input", encoding)


def write_lines(
    translator: "Translator", groups: Iterable[Iterable[str]], out: BinaryIO, as_json: bool, options: Options
) -> None:
    number, is_marked = 0, can_mark(out)
    for group in groups:
        for result in translator.translate_with(group, options):
            number += 1
            for problem in result.warnings:
                warn(f"line {number}: {problem.message}", problem.advice)
            first = underlined(result.translation, result.doubts) if is_marked else result.translation
            best = [first, *(other.translation for other in result.alternatives)]
            line = json.dumps(result.to_json(), ensure_ascii=False) if as_json else "\t".join(best)
            out.write(f"{line}\n".encode())
        out.flush()


def warn(warning: str, advice: Advice | None = None) -> None:
    log.warning("%s", f"{warning} {advice.worded(on_the_command_line)}" if advice else warning)
