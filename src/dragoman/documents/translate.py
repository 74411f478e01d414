"""Translating a document, given as bytes or as a file: read it, extract, translate, and merge."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any, Protocol

from dragoman.documents.job import Job, Mode
from dragoman.documents.merging import Extract, Progress, TranslatedDocument, extract, merge
from dragoman.documents.output import SavedMeanwhile
from dragoman.documents.reading import read_file
from dragoman.documents.settings import digest_of_settings
from dragoman.files import StrPath, check_output_file, is_stream, write_atomically
from dragoman.formats.as_document import format_of, read_document
from dragoman.formats.document import Document, Original
from dragoman.translation.options import Options
from dragoman.translation.results import Passage, Translation

_WITH_NOTES = ("po", "xliff")  # Only these can show a confidence to a caller who gets just the warnings.
_TRIES = 3  # At an output that someone saves while the model is at work.


class Languages(Protocol):
    """What a check needs of a translator."""

    @property
    def source_language(self) -> str | None: ...

    @property
    def target_language(self) -> str | None: ...


class Translates(Languages, Protocol):
    """What documents need of a translator."""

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
    check: bool = False,
    force: bool = False,
    confirm: bool = False,
    **options: Any,
) -> list[str]:
    """Write a file's translation or bring it up to date, and return the warnings (docs/updating.md).

    With `check`, nothing is written, and the list says what is missing or stale.
    """
    chosen, mode = Options.from_keywords(options), Mode(check, force, confirm)
    if check:
        return check_file(translator, Original(read_file(input), str(input), format, encoding), Path(output))
    check_output_file(Path(output), inputs=[input, *files_consulted(translator, chosen)])
    original = Original(read_file(input), str(input), format, encoding)
    has_notes = _output_format(original, Path(output)) in _WITH_NOTES
    chosen = replace(chosen, confidence=chosen.confidence and has_notes)
    return update_file(translator, original, Path(output), chosen, mode, progress).warnings


def translate_document(
    translator: Translates, original: Original, options: Options, progress: Progress | None = None
) -> TranslatedDocument:
    """Translate a document's text and change nothing else."""
    document = read_document(with_languages(original, translator))
    return _translated(translator, document, replace(options, known={}), progress)


def update_file(
    translator: Translates,
    original: Original,
    output: Path,
    options: Options,
    mode: Mode,
    progress: Progress | None = None,
) -> TranslatedDocument:
    if is_stream(output):
        translated = translate_document(translator, original, options, progress)
        write_atomically(output, translated.content)
        return translated
    original, format = with_languages(original, translator), _output_format(original, output)
    settings, options = settings_of(translator, options, original), replace(options, known={})
    for remaining in reversed(range(_TRIES)):
        job = Job(original, output, format, mode, settings)
        try:
            translated = TranslatedDocument(b"", [], [])
            if document := job.open(_reader(original, format)):
                translated = _translated(translator, document, options, progress)
                job.save(translated.content, document)
            break
        except SavedMeanwhile:
            if not remaining:
                raise
    return replace(translated, warnings=[*translated.warnings, *job.notices()])


def check_file(languages: Languages, original: Original, output: Path) -> list[str]:
    original, format = with_languages(original, languages), _output_format(original, output)
    return Job(original, output, format, Mode(check=True)).findings(_reader(original, format))


def with_languages(original: Original, languages: Languages) -> Original:
    return replace(
        original, source_language=languages.source_language, target_language=languages.target_language
    )


def files_consulted(translator: Translates, options: Options) -> list[Path]:
    return translator.files_read(options) if options.glossary or options.memory else []


def settings_of(translator: Translates, options: Options, like: Original) -> str:
    others = (translator.source_language, translator.target_language, like.format, like.encoding)
    return digest_of_settings(translator.route, options, files_consulted(translator, options), *others)


def results_of(translator: Translates, extracts: list[Extract], options: Options) -> Iterator[Translation]:
    for align, alike in groupby(extracts, key=lambda one: one.align):
        yield from translator.translate_with([one.passage for one in alike], replace(options, align=align))


def _translated(
    translator: Translates, document: Document, options: Options, progress: Progress | None
) -> TranslatedDocument:
    extracts = extract(document)
    return merge(document, extracts, results_of(translator, extracts, options), progress)


def _output_format(original: Original, output: Path) -> str:
    """The original's own, unless the name asks for a review file."""
    return "xliff" if output.suffix.lower() in (".xlf", ".xliff") else format_of(original)


def _reader(original: Original, format: str) -> Callable[[Original], Document]:
    if format == format_of(original):
        return read_document
    from dragoman.documents.review.export import for_review

    return for_review
