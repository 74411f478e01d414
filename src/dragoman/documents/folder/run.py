"""`dragoman.translate_folder`"""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from dragoman.documents.folder.finding import files_in, reason_to_skip
from dragoman.documents.folder.ledger import Ledger
from dragoman.documents.folder.links import Links, absolute, is_page, with_links_from
from dragoman.documents.folder.report import FolderReport
from dragoman.documents.job import Job, Mode
from dragoman.documents.merging import Extract, Progress, extract, merge
from dragoman.documents.output import Output, SavedMeanwhile
from dragoman.documents.reading import opened, read_file
from dragoman.documents.record import Record, beside
from dragoman.documents.translate import (
    Languages,
    Translates,
    files_consulted,
    results_of,
    settings_of,
    with_languages,
)
from dragoman.errors import DragomanError
from dragoman.files import StrPath, cannot_write, check_output_file, check_writable_folder, resolved
from dragoman.formats.as_document import format_of
from dragoman.formats.document import Document, Original
from dragoman.formats.provenance import least_certain
from dragoman.formats.registry import named_format
from dragoman.formats.update import Unmergeable, digest_of_file
from dragoman.translation.options import Options
from dragoman.translation.results import Translation

# Small files share the model's batches, up to so many passages or bytes.
_BATCH_PASSAGES, _BATCH_BYTES = 500, 20 * 2**20
_EDITED = "its translation was edited, or is not Dragoman's"


def translate_folder(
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
) -> FolderReport:
    """Translate each document to the same place under `output`. A bad file is reported, and not raised."""
    chosen, mode = Options.from_keywords(options), Mode(check, force, confirm)
    folder = Folder(Path(input), Path(output), format, encoding, mode, files_consulted(translator, chosen))
    return folder.check(translator) if check else FolderRun(folder, translator, chosen).run(progress)


class Folder:
    """The sources in a folder, and the job that each makes."""

    def __init__(
        self,
        input: Path,
        output: Path,
        format: str | None,
        encoding: str | None,
        mode: Mode,
        consulted: Sequence[Path] = (),
    ) -> None:
        check_folders(input, output, mode.check)
        self._input, self._output, self._mode = input, output, mode
        self._consulted = list(map(resolved, consulted))
        self.like = Original(b"", "", format and named_format(format), encoding)
        self.ledger, self.report = Ledger(output), FolderReport()
        self.paths = files_in(input, output)
        if not self.paths:
            raise DragomanError(f"{input} holds no files.")
        self._links = Links(self.paths)

    def begin(self) -> None:
        """Marks the output as one before anything is written into it."""
        self._make_folders(self._input)
        self.ledger.save()

    def check(self, languages: Languages) -> FolderReport:
        for path in self.paths:
            with self.reporting_failure(path):
                if job := self.job(path, languages):
                    self.report.add_stale(path, findings := job.findings())
                    self.report.unchanged += [] if findings else [path]
        self.report_leftovers()
        return self.report

    def job(self, path: Path, languages: Languages, settings: str = "") -> Job | None:
        """None for a file that is not to be translated."""
        is_consulted = resolved(path) in self._consulted
        reason = (
            "the glossary or a memory"
            if is_consulted
            else reason_to_skip(path, self.like.format, languages.source_language)
        )
        if reason and absolute(path) in self._links.targets and path.is_file() and not path.is_symlink():
            self._copy(path)
        elif reason:
            self.report.skipped[path] = reason
        if reason:
            return None
        data, target = read_file(path), self._target(path)
        original = replace(
            with_languages(self.like, languages),
            data=with_links_from(data, path, self._input, target) if is_page(path) else data,
            name=str(path),
            anchors=frozenset(self._links.anchors.get(absolute(path), ())),
        )
        earlier = partial(self.ledger.record, self._name(path), data)
        return Job(original, target, format_of(original), self._mode, settings, earlier)

    @contextmanager
    def reporting_failure(self, path: Path) -> Iterator[None]:
        try:
            yield
        except (Unmergeable, SavedMeanwhile) as error:
            self.report.skipped[path] = _EDITED
            self.report.add_stale(path, [error.cause])
        except DragomanError as error:
            self.report.failed[path] = str(error) if path.name in error.cause else f"{path}: {error}"

    def _copy(self, path: Path) -> None:
        """A picture or the like that a page needs. One that a person has put in its place stays."""
        output = Output(target := self._target(path), True, [path])
        held, record = output.digest() if target.exists() else None, output.record()
        with opened(path) as file:
            now = digest_of_file(file)
            if held and (held == now or not record or record.output != held):
                return
            if self._mode.check:
                self.report.add_stale(path, [f"{target}: {'Out of date' if held else 'Missing'}."])
            else:
                output.save(file, Record(now, now))
                self.report.copied.append(path)

    def report_leftovers(self) -> None:
        """Names the outputs whose source is gone. Their readers would go on seeing them."""
        for target in files_in(self._output, self._input) if self._output.is_dir() else ():
            source = self._input / target.relative_to(self._output)
            if os.path.lexists(beside(target)) and not os.path.lexists(source):
                self.report.add_stale(source, [f"{target}: Stale. Its source is gone. Delete or move it."])

    def _make_folders(self, source: Path) -> None:
        """Those of the output down to the counterpart of `source`, each as private as its own source."""
        inner = source.relative_to(self._input)
        for folder in () if self._mode.check else (*reversed(inner.parents), inner):
            try:
                mode = (self._input / folder).stat().st_mode & 0o777 | 0o700
                (self._output / folder).mkdir(mode, parents=True, exist_ok=True)
            except OSError as error:
                raise cannot_write(self._output / folder, error) from error

    def _name(self, path: Path) -> str:
        return path.relative_to(self._input).as_posix()

    def _target(self, path: Path) -> Path:
        target = self._output / self._name(path)
        input, output, final = map(resolved, (self._input, self._output, target))
        if final.is_relative_to(input) and not (
            output.is_relative_to(input) and final.is_relative_to(output)
        ):
            raise DragomanError(f"Cannot write {target}: it lies among the inputs.")
        if target.exists() and not self._mode.check:
            check_output_file(target, [path, *self._consulted])
        self._make_folders(path.parent)
        return target


@dataclass
class _Work:
    path: Path
    job: Job
    document: Document
    extracts: list[Extract]


class FolderRun:
    def __init__(self, folder: Folder, translator: Translates, options: Options) -> None:
        self._folder, self._translator, self._report = folder, translator, folder.report
        self._settings = settings_of(translator, options, folder.like)
        self._options = replace(options, known={})

    def run(self, progress: Progress | None = None) -> FolderReport:
        """`progress` is told how many bytes of the sources are done, of how many."""
        sizes = {path: path.stat().st_size if path.is_file() else 0 for path in self._folder.paths}
        total, done = sum(sizes.values()), 0
        self._folder.begin()
        for paths, batch in self._batches(list(sizes)):
            share = sum(map(sizes.__getitem__, paths))
            for part in self._translate(batch):
                if progress:
                    progress(done + int(share * part), total)
            done += share
        self._folder.ledger.save()
        self._folder.report_leftovers()
        return self._report

    def _batches(self, paths: list[Path]) -> Iterator[tuple[list[Path], list[_Work]]]:
        start, batch, passages, size = 0, [], 0, 0
        for end, path in enumerate(paths, 1):
            with self._folder.reporting_failure(path):
                if work := self._work(path):
                    batch.append(work)
                    passages, size = passages + len(work.extracts), size + len(work.document.original.data)
            if passages >= _BATCH_PASSAGES or size >= _BATCH_BYTES or end == len(paths):
                yield paths[start:end], batch
                start, batch, passages, size = end, [], 0, 0

    def _work(self, path: Path) -> _Work | None:
        if not (job := self._folder.job(path, self._translator, self._settings)):
            return None
        if job.is_unrecorded:
            raise job.refusal_of_unrecorded()
        if document := job.open():
            return _Work(path, job, document, extract(document))
        self._report.add_stale(path, job.notices())
        self._report.unchanged += [] if job.notices() else [path]
        return None

    def _translate(self, batch: list[_Work]) -> Iterator[float]:
        """Yields the share of the work that is done."""
        extracts = sorted((one for work in batch for one in work.extracts), key=lambda one: one.align)
        results: dict[int, Translation] = {}
        yield 0.0
        with suppress(DragomanError):  # The file that is at fault meets it again below, by itself.
            for one, result in zip(
                extracts, results_of(self._translator, extracts, self._options), strict=True
            ):
                results[id(one)] = result
                yield len(results) / len(extracts)
        for work in batch:
            with self._folder.reporting_failure(work.path):
                try:
                    self._write(work, results)
                except SavedMeanwhile:
                    if again := self._work(work.path):
                        self._write(again, {})
        yield 1.0

    def _write(self, work: _Work, results: dict[int, Translation]) -> None:
        rest = [one for one in work.extracts if id(one) not in results]
        results |= zip(map(id, rest), results_of(self._translator, rest, self._options), strict=True)
        translated = merge(work.document, work.extracts, [results[id(one)] for one in work.extracts])
        report, has_written = self._report, work.job.save(translated.content, work.document)
        report.add_stale(work.path, work.job.notices())
        if has_written or not work.job.notices():
            (report.translated if has_written else report.unchanged).append(work.path)
        report.flagged |= {work.path: translated.warnings} if translated.warnings else {}
        report.least_certain = least_certain([*report.least_certain, *translated.least_certain])


def check_folders(input: Path, output: Path, only_reads: bool = False) -> None:
    if not input.is_dir():
        raise DragomanError(f"There is no folder {input}.")
    if output.exists() and not output.is_dir():
        raise DragomanError(
            f"{input} is a folder, and {output} is not.", "Name a folder for the translations."
        )
    if output.exists() and output.samefile(input):
        raise DragomanError(f"Cannot write into {output}: it is also the input.", "Name another folder.")
    if not only_reads:
        check_writable_folder(output, output)
