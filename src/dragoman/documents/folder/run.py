"""`dragoman.translate_folder`"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from time import monotonic
from typing import Any

from dragoman.documents.document import Document, Original
from dragoman.documents.folder.finding import files_in, reason_to_skip
from dragoman.documents.folder.ledger import Ledger, Record, digest
from dragoman.documents.folder.report import FolderReport
from dragoman.documents.formats.registry import CATALOGUES, format_of, named_format
from dragoman.documents.merging import Extract, Progress, extract, merge
from dragoman.documents.provenance import least_certain
from dragoman.documents.reading import read_file, with_existing
from dragoman.documents.translate import Translates, opened, results_of
from dragoman.errors import DragomanError
from dragoman.files import StrPath, check_output_file, check_writable_folder, fingerprint, write_atomically
from dragoman.translation.options import Options
from dragoman.translation.results import Translation

# Small files share the model's batches, up to so many passages or bytes.
_BATCH_PASSAGES, _BATCH_BYTES = 500, 20 * 2**20
_SECONDS_BETWEEN_SAVES = 2.0  # The ledger is written whole, which after each of many files would add up.
_EDITED = "its translation was edited, or is not Dragoman's"


def translate_folder(
    translator: Translates,
    input: StrPath,
    output: StrPath,
    *,
    format: str | None = None,
    encoding: str | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> FolderReport:
    """Translate each document to the same place under `output`. A bad file is reported, and not raised."""
    chosen = Options.from_keywords(options)
    return FolderRun(translator, Path(input), Path(output), format, encoding, chosen).run(progress)


@dataclass
class _Job:
    path: Path
    document: Document
    extracts: list[Extract]
    before: str | None
    """The digest of the output that is there."""


class FolderRun:
    def __init__(
        self,
        translator: Translates,
        input: Path,
        output: Path,
        format: str | None,
        encoding: str | None,
        options: Options,
    ) -> None:
        check_folders(input, output)
        self._translator, self._input, self._output = translator, input, output
        self._format, self._encoding = format and named_format(format), encoding
        self._options = replace(options, known={})
        self._consulted = translator.files_read(options) if options.glossary or options.memory else []
        self._ledger, self._report, self._saved_at = Ledger(output), FolderReport(), monotonic()
        self._settings = self._digest_of_settings()

    def run(self, progress: Progress | None = None) -> FolderReport:
        """`progress` is told how many bytes of the sources are done, of how many."""
        sizes = {
            path: path.stat().st_size if path.is_file() else 0 for path in files_in(self._input, self._output)
        }
        if not sizes:
            raise DragomanError(f"{self._input} holds no files.")
        total, done = sum(sizes.values()), 0
        try:
            for paths, jobs in self._batches(list(sizes)):
                share = sum(map(sizes.__getitem__, paths))
                for part in self._translate(jobs):
                    if progress:
                        progress(done + int(share * part), total)
                done += share
        finally:
            self._ledger.save()
        return self._report

    def _batches(self, paths: list[Path]) -> Iterator[tuple[list[Path], list[_Job]]]:
        start, jobs, passages, size = 0, [], 0, 0
        for end, path in enumerate(paths, 1):
            with self._reporting_failure(path):
                if job := self._job(path):
                    jobs.append(job)
                    passages, size = passages + len(job.extracts), size + len(job.document.original.data)
            if passages >= _BATCH_PASSAGES or size >= _BATCH_BYTES or end == len(paths):
                yield paths[start:end], jobs
                start, jobs, passages, size = end, [], 0, 0

    def _job(self, path: Path) -> _Job | None:
        """None for a file that needs no work, or must not be touched."""
        is_consulted = any(path.resolve() == one.resolve() for one in self._consulted)
        if reason := "the glossary or a memory" if is_consulted else reason_to_skip(path, self._format):
            self._report.skipped[path] = reason
            return None
        original, target = (
            Original(read_file(path), str(path), self._format, self._encoding),
            self._target(path),
        )
        record, before = self._ledger.records.get(self._name(path)), _digest_of(target)
        is_current = bool(
            record and (record.source, record.settings) == (digest(original.data), self._settings)
        )
        is_ours = before is None or bool(record and record.output == before and not record.has_human_work)
        if before and is_current:
            self._report.unchanged.append(path)
            return None
        if not is_ours and format_of(original) not in CATALOGUES:
            self._report.skipped[path] = _EDITED
            return None
        original = original if is_ours else with_existing(original, target, format_of(original))
        document = opened(self._translator, original)
        return _Job(path, document, extract(document), before)

    def _translate(self, jobs: list[_Job]) -> Iterator[float]:
        """Yields the share of the work that is done."""
        extracts = sorted((one for job in jobs for one in job.extracts), key=lambda one: one.align)
        results: dict[int, Translation] = {}
        yield 0.0
        with suppress(DragomanError):  # The file that is at fault meets it again below, by itself.
            for one, result in zip(
                extracts, results_of(self._translator, extracts, self._options), strict=True
            ):
                results[id(one)] = result
                yield len(results) / len(extracts)
        for job in jobs:
            with self._reporting_failure(job.path):
                rest = [one for one in job.extracts if id(one) not in results]
                results |= zip(map(id, rest), results_of(self._translator, rest, self._options), strict=True)
                self._write(job, [results[id(one)] for one in job.extracts])
        yield 1.0

    def _write(self, job: _Job, results: Sequence[Translation]) -> None:
        translated, report = merge(job.document, job.extracts, results), self._report
        target, original = self._target(job.path), job.document.original
        if _digest_of(target) != job.before:  # Someone saved it while the model was at work.
            report.skipped[job.path] = _EDITED
            return
        write_atomically(target, translated.content)
        self._ledger.records[self._name(job.path)] = Record(
            digest(original.data), self._settings, digest(translated.content), original.existing is not None
        )
        report.translated.append(job.path)
        report.flagged |= {job.path: translated.warnings} if translated.warnings else {}
        report.least_certain = least_certain([*report.least_certain, *translated.least_certain])
        if monotonic() - self._saved_at > _SECONDS_BETWEEN_SAVES:
            self._ledger.save()
            self._saved_at = monotonic()

    @contextmanager
    def _reporting_failure(self, path: Path) -> Iterator[None]:
        try:
            yield
        except DragomanError as error:
            self._report.failed[path] = str(error) if path.name in error.cause else f"{path}: {error}"

    def _name(self, path: Path) -> str:
        return path.relative_to(self._input).as_posix()

    def _target(self, path: Path) -> Path:
        target = self._output / self._name(path)
        input, output, final = self._input.resolve(), self._output.resolve(), target.resolve()
        if final.is_relative_to(input) and not (
            output.is_relative_to(input) and final.is_relative_to(output)
        ):
            raise DragomanError(f"Cannot write {target}: it lies among the inputs.")
        if target.exists():
            check_output_file(target, [path, *self._consulted])
        return target

    def _digest_of_settings(self) -> str:
        """All that decides a translation besides its source."""
        translator, options = self._translator, self._options
        models = [path for name in translator.route for path in sorted(Path(name).glob("*.safetensors"))]
        settings = (
            (
                translator.route,
                translator.source_language,
                translator.target_language,
                self._format,
                self._encoding,
            ),
            (
                options.beam,
                options.length_penalty,
                options.raw,
                list(map(fingerprint, models + self._consulted)),
            ),
            options.glossary if isinstance(options.glossary, dict) else None,
            *filter(None, [options.formality]),
        )
        return digest(ascii(settings).encode())


def check_folders(input: Path, output: Path) -> None:
    if not input.is_dir():
        raise DragomanError(f"There is no folder {input}.")
    if output.exists() and not output.is_dir():
        raise DragomanError(
            f"{input} is a folder, and {output} is not.", "Name a folder for the translations."
        )
    if output.exists() and output.samefile(input):
        raise DragomanError(f"Cannot write into {output}: it is also the input.", "Name another folder.")
    check_writable_folder(output, output)


def _digest_of(path: Path) -> str | None:
    return digest(read_file(path)) if path.exists() else None
