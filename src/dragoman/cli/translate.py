"""`dragoman translate`"""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

from typer import Argument, Exit, Option

from dragoman.cli.marking import can_mark
from dragoman.cli.options import (
    MODEL_HELP,
    Beam,
    Device,
    Encoding,
    Engine,
    From,
    Json,
    Raw,
    Threads,
    To,
    only_one,
)
from dragoman.cli.translate_files import (
    Stated,
    apply_review,
    check_output,
    original_of,
    translate_document,
    translate_folder,
)
from dragoman.cli.translate_lines import check_is_lines, line_groups, write_lines
from dragoman.errors import DragomanError
from dragoman.files import check_output_file, one_or_several, resolved
from dragoman.text.address import Formality
from dragoman.translation.options import USUAL_MIN_MATCH, Options

if TYPE_CHECKING:
    from dragoman.documents.translate import Languages
    from dragoman.translator import Translator

log = logging.getLogger(__name__)


def translate(
    texts: Annotated[
        list[str] | None, Argument(metavar="[TEXT]...", help="Without it, standard input is read.")
    ] = None,
    models: Annotated[
        list[str] | None,
        Option("--model", "-m", metavar="MODEL", help=f"{MODEL_HELP} Give two to go through English."),
    ] = None,
    source: From = None,
    target: To = None,
    inputs: Annotated[
        list[Path] | None, Option("--input", "-i", metavar="PATH", help="A document, or a folder of them.")
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="PATH", help="Where to write the result. FILE.xlf is for review."),
    ] = None,
    reviewed: Annotated[
        Path | None,
        Option(metavar="FILE.xlf", help="Put this reviewed text into the document, with no model."),
    ] = None,
    check: Annotated[
        bool,
        Option(
            "--check", help="Write nothing. List what is missing or stale in the output, and fail if any is."
        ),
    ] = False,
    force: Annotated[
        bool, Option("--force", help="Replace the output, and keep a copy if a person has worked on it.")
    ] = False,
    confirm: Annotated[
        bool, Option("--confirm", help="Take people's translations in the output as up to date.")
    ] = False,
    document_format: Annotated[
        str | None,
        Option("--format", metavar="NAME", help="The document's format.", show_default="from the file"),
    ] = None,
    beam: Beam = None,
    n_best: Annotated[int, Option(metavar="N", help="Print the N best translations, separated by tabs.")] = 1,
    length_penalty: Annotated[float, Option(metavar="X", help="Above 1 favours long translations.")] = 1.0,
    as_json: Json = False,
    align: Annotated[bool, Option("--align", help="Add word links to the JSON.")] = False,
    glossaries: Annotated[
        list[Path] | None,
        Option("--glossary", metavar="FILE", help="Terms and their translations: CSV, TSV or TBX."),
    ] = None,
    memory: Annotated[
        list[Path] | None, Option(metavar="CORPUS", help="Earlier translations to reuse. May be repeated.")
    ] = None,
    min_match: Annotated[
        float,
        Option(metavar="X", help="The least similarity of a match that is used. 1 means exact ones only."),
    ] = USUAL_MIN_MATCH,
    corrections: Annotated[
        Path | None,
        Option(metavar="FILE", help="Sentences that you have corrected. They outrank the memory."),
    ] = None,
    formality: Annotated[
        Formality | None,
        Option(metavar="FORM", help="formal (vous) or informal (tu).", show_default="the model's usual form"),
    ] = None,
    prefix: Annotated[
        str, Option(metavar="TEXT", help="How the translation starts. It may stop within a word.")
    ] = "",
    confidence: Annotated[
        bool | None,
        Option(
            help="Mark doubtful words, or save the time.", show_default="in a terminal, JSON and documents"
        ),
    ] = None,
    raw: Raw = False,
    engine: Engine = "auto",
    device: Device = "auto",
    threads: Threads = None,
    encoding: Encoding = None,
) -> None:
    """Translate text, standard input, a document or a folder."""
    from dragoman.documents.job import Mode
    from dragoman.engines.request import Search
    from dragoman.text.languages import normalize
    from dragoman.translator import Translator

    Search.checked(beam, n_best, length_penalty)
    input_file, glossary = only_one(inputs, "-i"), only_one(glossaries, "--glossary")
    as_json = as_json or align
    by_line = as_json or n_best > 1 or bool(prefix) or not (input_file or document_format)
    if texts and (input_file or document_format):
        raise DragomanError("Give either TEXT or a document (-i, --format), not both.")
    if reviewed and (by_line or models or glossary or memory or corrections or raw or formality):
        raise DragomanError("--reviewed needs the original, given with -i, and takes no options for a model.")
    mode = Mode(check, force, confirm)
    if (check or confirm) and (by_line or reviewed or not (input_file and output)):
        raise DragomanError(
            "--check and --confirm need a document or a folder, with -i, and its translation, with -o."
        )
    if check and input_file and output:
        languages: Languages = Stated(*(code and normalize(code) for code in (source, target)))
        if models:
            languages = Translator.load(models, source, target, engine=engine, threads=threads, device=device)
        consulted = [path for path in (glossary, corrections, *(memory or ())) if path]
        raise Exit(
            0 if check_output(languages, input_file, output, document_format, encoding, consulted) else 1
        )
    _check_files(input_file, output, [glossary, reviewed], by_line, document_format)
    if reviewed:
        apply_review(original_of(input_file, document_format, encoding), reviewed, output, force)
        return

    if confidence is None:
        confidence = as_json or not by_line or (output is None and can_mark(sys.stdout))
    translator = Translator.load(
        models or None, source, target, engine=engine, threads=threads, device=device
    )
    options = Options(
        beam, n_best, length_penalty, align, raw, glossary, memory, prefix, confidence, formality, min_match
    )
    options, is_whole = _with_memory(options, corrections, translator), True
    if input_file and output and input_file.is_dir():
        is_whole = translate_folder(translator, input_file, output, document_format, encoding, options, mode)
    else:
        _check_request(translator, options, output)
        if by_line:
            with _opened(output, force, input_file) as out:
                write_lines(translator, line_groups(texts, input_file, encoding), out, as_json, options)
        else:
            translate_document(
                translator, original_of(input_file, document_format, encoding), output, options, mode
            )
    if options.summary:
        log.info("%s", options.summary)
    if not is_whole:
        raise Exit(1)


def _check_files(
    input: Path | None, output: Path | None, others: list[Path | None], by_line: bool, format: str | None
) -> None:
    """Refuse what cannot be done before a model is loaded."""
    if input and not resolved(input).exists():
        raise DragomanError(f"There is no file {input}.")
    if input and input.is_dir():
        from dragoman.documents.folder.run import check_folders

        if output is None or by_line:
            raise DragomanError(
                f"{input} is a folder.",
                "Name a folder for its translations with -o, and no options for lines.",
            )
        return check_folders(input, output)
    if output:
        check_output_file(output, [path for path in (input, *others) if path])
    if by_line:
        check_is_lines(input, format)
    if by_line and output:
        from dragoman.documents.output_name import check_output_name

        check_output_name(output, "lines")
    return None


@contextmanager
def _opened(output: Path | None, force: bool, input: Path | None) -> Iterator[BinaryIO]:
    from dragoman.documents.guarding import guarded_file

    with (
        guarded_file(output, force, [input or "/dev/stdin"])
        if output
        else nullcontext(sys.stdout.buffer) as out
    ):
        yield out
        out.flush()


def _with_memory(options: Options, corrections: Path | None, translator: "Translator") -> Options:
    if not (options.memory or corrections):
        return options
    from dragoman.translation.memory.corrections import Corrections
    from dragoman.translation.memory.summary import Summary

    memory = one_or_several(options.memory or [])
    if corrections and not resolved(corrections).exists():
        log.warning("There is no file %s yet, so no corrections are used.", corrections)
    elif corrections:
        memory.append(Corrections(corrections, translator.source_language, translator.target_language))
    return replace(options, memory=memory, summary=Summary())


def _check_request(translator: "Translator", options: Options, output: Path | None) -> None:
    """Refuse what cannot be done before waiting for any input."""
    if options.align:
        translator.require_attention()
    inputs = translator.files_read(options)
    if output:
        check_output_file(output, inputs)
