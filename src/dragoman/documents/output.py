"""An output and its record, which change together or not at all, wherever a run is killed.

Both are first written in full under other names: the output's draft, and then the next record. Then the draft
takes the output's name, and last the record takes its own. So a next record whose draft is gone is true.
"""

import logging
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from dragoman.documents.reading import opened
from dragoman.documents.record import Record, beside, in_cache, read_record
from dragoman.errors import DragomanError, cannot_read
from dragoman.files import (
    StrPath,
    cannot_write,
    check_writable_folder,
    cleaning_up_before_ending,
    new_file,
    resolved,
)
from dragoman.formats.update import digest_of_file

log = logging.getLogger(__name__)


class SavedMeanwhile(DragomanError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} was saved while it was being translated, and is left as it is.", "Run again."
        )


class Output:
    def __init__(self, path: Path, keeps_record_beside: bool, sources: Iterable[StrPath] = ()) -> None:
        """Otherwise the record is in the cache, unless it lies beside already or the cache is read-only.

        `sources` are as for `new_file`.
        """
        self.path, self._final, self._sources = path, resolved(path), list(sources)
        own = beside(self._final)
        self._is_cached = not (keeps_record_beside or own.exists() or _next(own).exists())
        self._record_path = in_cache(self._final) if self._is_cached else own
        self._draft = beside(self._final, ".dragoman-draft")
        self._stamp = self._stamp_now()

    def record(self) -> Record | None:
        """Writes nothing, even after a kill."""
        if not self._final.exists():
            return None
        if self._has_next_record():
            return read_record(_next(self._record_path))
        try:
            return read_record(self._record_path) or read_record(in_cache(self._final))
        except DragomanError:
            if self._record_path.exists() and not self._is_cached:
                raise
            return None

    def has_record_in_place(self) -> bool:
        """Not while it is in the cache, and is yet to move beside the output."""
        return self._has_next_record() or (
            self._record_path.is_file() and self._record_path.stat().st_size > 0
        )

    def digest(self) -> str:
        with opened(self.path) as file:
            return digest_of_file(file)

    def save(self, content: BinaryIO | None, record: Record, keeps_copy: bool = False) -> None:
        """With no `content`, the output stays as it is."""
        if self._is_cached and not _is_writable(self._record_path.parent):
            self._record_path, self._is_cached = beside(self._final), False
        try:
            self._final.parent.mkdir(parents=True, exist_ok=True)
            with cleaning_up_before_ending(), _locked(self._final.parent):
                self._settle()
                try:
                    self._write(content, record, keeps_copy)
                finally:
                    self._settle()
        except OSError as error:
            raise cannot_write(self.path, error) from error

    def _write(self, content: BinaryIO | None, record: Record, keeps_copy: bool) -> None:
        with new_file(self._draft, self._final, self._sources) as file:
            if content is not None:
                content.seek(0)
                shutil.copyfileobj(content, file)
        self._write_next(record)
        if keeps_copy:
            self._keep_copy()
        if self._stamp_now() != self._stamp:
            raise SavedMeanwhile(self.path)
        if content is None:
            self._draft.unlink()
        else:
            self._draft.replace(self._final)

    def _write_next(self, record: Record) -> None:
        following = _next(self._record_path)
        following.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with new_file(following, self._draft) as file:
            file.write(record.as_bytes())

    def _keep_copy(self) -> None:
        """Named as `cp --backup=numbered` would, which build tools and Git's usual rules pass over."""
        names = (self._final.with_name(f"{self._final.name}.~{number}~") for number in count(1))
        copy = next(name for name in names if not os.path.lexists(name))
        try:
            with new_file(copy, self._final) as file, self._final.open("rb") as old:
                shutil.copyfileobj(old, file)
        except OSError:
            copy.unlink(missing_ok=True)
            raise
        log.info("What %s held is kept in %s.", self.path, copy.name)

    def _has_next_record(self) -> bool:
        return os.path.isfile(_next(self._record_path)) and not self._draft.exists()  # noqa: PTH113

    def _settle(self) -> None:
        """Finish or undo what was begun, by this run or by one that was killed."""
        following = _next(self._record_path)
        if self._has_next_record():
            following.replace(self._record_path)
        elif os.path.lexists(following):
            following.unlink()
        self._draft.unlink(missing_ok=True)

    def _stamp_now(self) -> object:
        try:
            status = self._final.stat()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise cannot_read(self.path, error) from error
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _is_writable(folder: Path) -> bool:
    try:
        check_writable_folder(folder, folder)
    except DragomanError:
        return False
    return True


def _next(record: Path) -> Path:
    return record.with_name(f"{record.name}-next")


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Keeps two runs from saving into one folder at once, with no file left. Windows has no such lock."""
    if os.name == "nt":
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # Nor have some network file systems.
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
