"""Writing files so that a reader sees the old content or the new, never a part."""

import errno
import hashlib
import os
import secrets
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import reduce
from operator import and_
from pathlib import Path
from typing import BinaryIO, NoReturn, TypeVar

from dragoman.errors import DragomanError

StrPath = str | os.PathLike[str]
_Named = TypeVar("_Named", bound=StrPath)
_CREATE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
_BLOCK, _BLOCKS_READ = 1 << 20, 256
_MOST_LINKS = 40  # Linux gives up there too, since links can go round in a circle.
_DESCRIPTORS = Path("/dev/fd")  # It has an entry for each file that this process holds open.
# What `kill`, `timeout` and a closed terminal send. Windows has no SIGHUP.
_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def one_or_several(given: _Named | Iterable[_Named] | None) -> list[_Named]:
    """A list, from an argument that takes one path or name, or several."""
    return [given] if isinstance(given, str | os.PathLike) else list(given or ())


def resolved(path: Path) -> Path:
    """The path without symbolic links. It need not exist."""
    try:
        path.stat()
    except OSError as error:
        if error.errno == errno.ELOOP:
            raise DragomanError(f"{path} is a symbolic link that leads round in a circle.") from None
    return Path(os.path.realpath(path))


def check_output_file(path: Path, inputs: Iterable[StrPath] = ()) -> None:
    """Refuse, before any long work, an output that cannot be written or that is also an input."""
    resolved(path)
    if path.is_dir():
        raise DragomanError(f"Cannot write {path}: it is a folder.", "Name a file.")
    if path.is_file() and any(Path(source).exists() and path.samefile(source) for source in inputs):
        raise DragomanError(f"Cannot write {path}: it is also an input.", "Name another file.")
    if not is_stream(path):
        check_writable_folder(path.parent, path)


def check_writable_folder(folder: Path, wanted: Path) -> None:
    """Try the nearest folder that exists, since permission bits miss read-only mounts."""
    resolved(folder)
    try:
        tempfile.TemporaryFile(dir=nearest_folder(folder)).close()
    except OSError as error:
        raise cannot_write(wanted, error) from error


def nearest_folder(folder: Path) -> Path:
    """The folder, or if it is yet to be made, the nearest one above it that exists."""
    return next(place for place in (folder, *folder.absolute().parents) if place.exists())


@contextmanager
def atomic_file(path: Path, sources: Iterable[StrPath] = ()) -> Iterator[BinaryIO]:
    """Open a file that replaces `path` only once the block has ended well. See `new_file` for `sources`."""
    if is_stream(path):
        with _open_stream(path) as stream:
            yield stream
        return
    final = resolved(path)  # Write through a symbolic link, not over it.
    with _draft_of(final, path) as draft:
        final.parent.mkdir(parents=True, exist_ok=True)
        with new_file(draft, final, sources) as file:
            yield file
        draft.replace(final)


@contextmanager
def new_file(path: Path, replacing: Path, sources: Iterable[StrPath] = ()) -> Iterator[BinaryIO]:
    """Create a file that is on the disk when the block ends.

    It has the mode of the file that it is `replacing`. Without one, it is as private as its `sources`.
    """
    statuses = [Path(source).stat() for source in sources if Path(source).is_file()]
    mode = 0o600 if replacing.exists() else reduce(and_, (one.st_mode | 0o600 for one in statuses), 0o666)
    with os.fdopen(os.open(path, _CREATE, mode | (mode & 0o044) >> 1), "wb") as file:
        own = os.fstat(file.fileno())
        if replacing.exists():
            shutil.copymode(replacing, path)
        elif not own.st_mode & 0o004 and any(one.st_gid != own.st_gid for one in statuses):
            path.chmod(own.st_mode & 0o700)  # The source's group may read it, but this is another group.
        yield file
        file.flush()
        os.fsync(file.fileno())


def write_atomically(path: Path, content: str | bytes) -> None:
    with atomic_file(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """As `atomic_file`, for a library that wants a name. Any files of its own are in a draft's folder too."""
    final = resolved(path)
    with _draft_of(final, path) as draft:
        draft.mkdir(parents=True)
        (written := draft / final.name).touch()
        mode = (final if final.exists() else written).stat().st_mode
        yield written
        with written.open("r+b") as file:
            os.fsync(file.fileno())
        written.chmod(mode)
        written.replace(final)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Fill a folder that appears at `path`, which must be absent or empty, whole or not at all."""
    final = resolved(path)
    with _draft_of(final, path) as draft:
        draft.mkdir(parents=True)
        yield draft
        if final.exists():
            final.rmdir()
        draft.rename(final)


def remove_drafts(folder: Path) -> None:
    """Clear what a killed writer left. The caller must be the folder's only writer."""
    for draft in folder.glob(".*.draft"):
        _remove(draft)


def fingerprint(path: Path, most_megabytes: int = _BLOCKS_READ) -> str:
    """A digest of the whole file, or past so many megabytes, of its size and of blocks spread over it."""
    if not path.is_file():
        return "a pipe"
    size = path.stat().st_size
    digest = hashlib.sha256(str(size).encode())
    with path.open("rb") as file:
        for place in range(0, size, max(_BLOCK, size // most_megabytes)):
            file.seek(place)
            digest.update(file.read(_BLOCK))
    return digest.hexdigest()[:32]


@contextmanager
def _draft_of(final: Path, named: Path) -> Iterator[Path]:
    """A hidden name beside `final`. Whatever still has that name when the block ends is removed."""
    draft = final.with_name(f".{final.name[:100]}.{secrets.token_hex(4)}.draft")
    with cleaning_up_before_ending():
        try:
            yield draft
        except OSError as error:
            raise cannot_write(named, error) from error
        finally:
            _remove(draft)


def _remove(draft: Path) -> None:
    with suppress(OSError):
        if draft.is_dir():
            shutil.rmtree(draft)
        else:
            draft.unlink()


class _Ended(BaseException):
    """Carries the number of a signal up through the `finally` blocks."""


@contextmanager
def cleaning_up_before_ending() -> Iterator[None]:
    """SIGTERM ends Python without running `finally` blocks. This runs them, then lets the signal do its work.

    A program that handles the signal itself is left to do so, and only the main thread can handle one.
    """

    def unwind(number: int, _frame: object) -> NoReturn:
        raise _Ended(number)

    is_main = threading.current_thread() is threading.main_thread()
    taken = [number for number in _ENDING_SIGNALS if is_main and signal.getsignal(number) == signal.SIG_DFL]
    try:
        for number in taken:
            signal.signal(number, unwind)
        yield
    except _Ended as ended:
        if ended.args[0] in taken:
            signal.signal(ended.args[0], signal.SIG_DFL)
            signal.raise_signal(ended.args[0])
        raise
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


def is_stream(path: Path) -> bool:
    """A device, a pipe, or a file that the shell has opened, is written in place."""
    return path.is_char_device() or path.is_fifo() or _descriptor(path) is not None


@contextmanager
def _open_stream(path: Path) -> Iterator[BinaryIO]:
    """Opening /dev/stdout afresh would empty the file behind it, even after the shell's `>>`."""
    descriptor = _descriptor(path)
    try:
        with path.open("wb") if descriptor is None else os.fdopen(os.dup(descriptor), "wb") as stream:
            yield stream
    except BrokenPipeError:  # The reader has had enough, which is no fault of the output.
        raise
    except OSError as error:
        raise cannot_write(path, error) from error


def _descriptor(path: Path) -> int | None:
    """The number of the open file that a path such as /dev/stdout or /dev/fd/3 stands for."""
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath(_DESCRIPTORS):
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def cannot_write(path: Path, error: OSError) -> DragomanError:
    return DragomanError(f"Cannot write {path}: {(error.strerror or str(error)).lower()}.")
