"""Translating a document, given as bytes or as a file: read it, extract, translate, and merge."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any, Protocol

from dragoman.documents.document import Document, Original
from dragoman.documents.formats.registry import format_of, read_document
from dragoman.documents.merging import Extract, Progress, TranslatedDocument, extract, merge
from dragoman.documents.output_name import check_output_name
from dragoman.documents.reading import read_file, with_existing
from dragoman.files import StrPath, check_output_file, write_atomically
from dragoman.translation.options import Options
from dragoman.translation.results import Passage, Translation

_WITH_NOTES = ("po", "xliff")  # Only these can show a confidence to a caller who gets just the warnings.


class Translates(Protocol):
    """What documents need of a translator."""

    @property
    def source_language(self) -> str | None: ...

    @property
    def target_language(self) -> str | None: ...

    @property
    def route(self) -> list[str]: ...

    def translate_with(self, texts: Iterable[Passage], options: Options) -> Iterator[Translation]: ...

    def files_read(self, options: Options) -> list[Path]: ...


def translate_file(
    translator: Translates,
    input: StrPath,
    output: StrPath,
    *,
    format: str | None = None,
    encoding: str | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> list[str]:
    """Write a file's translation, whole or not at all, and return the warnings."""
    chosen = Options.from_keywords(options)
    consulted = translator.files_read(chosen) if chosen.glossary or chosen.memory else []
    check_output_file(Path(output), inputs=[input, *consulted])
    original = Original(read_file(input), str(input), format, encoding)
    has_notes = format_of(original) in _WITH_NOTES or _is_for_review(Path(output), format_of(original))
    chosen = replace(chosen, confidence=chosen.confidence and has_notes)
    translated = translate_document(translator, original, chosen, progress, Path(output))
    write_atomically(Path(output), translated.content)
    return translated.warnings


def translate_document(
    translator: Translates,
    original: Original,
    options: Options,
    progress: Progress | None = None,
    output: Path | None = None,
) -> TranslatedDocument:
    """Translate a document's text and change nothing else. `output` is where the caller will put it."""
    if output is None:
        document = opened(translator, original)
    elif _is_for_review(output, format := format_of(original)):
        from dragoman.documents.review.export import for_review

        document = for_review(opened(translator, original), format)
    else:
        check_output_name(output, format, original.name)
        document = opened(translator, with_existing(original, output, format))
    extracts = extract(document)
    return merge(document, extracts, results_of(translator, extracts, replace(options, known={})), progress)


def opened(translator: Translates, original: Original) -> Document:
    source, target = translator.source_language, translator.target_language
    return read_document(replace(original, source_language=source, target_language=target))


def results_of(translator: Translates, extracts: list[Extract], options: Options) -> Iterator[Translation]:
    for align, alike in groupby(extracts, key=lambda one: one.align):
        yield from translator.translate_with([one.passage for one in alike], replace(options, align=align))


def _is_for_review(output: Path, format: str) -> bool:
    return format != "xliff" and output.suffix.lower() in (".xlf", ".xliff")
