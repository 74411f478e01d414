"""Keeping what is slow to make from one run to the next: compiled kernels, packed weights, memories' indexes.

A file is a mark, a checksum, the length of its index, the index in JSON, and then the arrays. It is read or
mapped as one block of memory, and the arrays are views of that. A damaged or outdated one is made again.
"""

import hashlib
import json
import logging
import math
import os
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from dragoman.errors import DragomanError
from dragoman.files import atomic_file
from dragoman.machine import cache_folder

log = logging.getLogger(__name__)

Arrays = dict[str, np.ndarray]
_MARK = b"Dragoman cache 1"
_CHECKED, _INDEX = len(_MARK) + 4, len(_MARK) + 8  # Where the checksum ends, and where the index begins.
_CACHE_LINE = 64  # A vector that lies across two is read more slowly.


@dataclass(frozen=True)
class Store:
    """One folder of the cache. It holds one set of arrays for each name, which is good for one key."""

    folder: str
    is_private: bool = False
    """For users' text."""
    is_mapped: bool = False
    """Only the pages that are used are read, so the checksum is not."""
    most: int | None = None
    """Past so many files, those that were used longest ago are deleted."""

    def get(self, name: str, key: str, make: Callable[[], Arrays]) -> Arrays:
        return self.read(name, key) or self.write(name, key, make())

    def read(self, name: str, key: str) -> Arrays | None:
        path = cache_folder() / self.folder / name
        try:
            arrays = _arrays_in(np.memmap(path, mode="r") if self.is_mapped else _checked_block(path), key)
        except (OSError, ValueError, TypeError, KeyError):
            return None
        if self.most:
            with suppress(OSError):
                os.utime(path)
        return arrays

    def write(self, name: str, key: str, arrays: Arrays) -> Arrays:
        """Empties `arrays`, and gives them back as `read` would, whether or not they could be kept."""
        path, block = cache_folder() / self.folder / name, _as_block(arrays, key)
        try:
            if self.is_private:
                make_private(path)
            with atomic_file(path) as file:
                file.write(block.data)
        except (DragomanError, OSError) as error:
            _warn_once(cache_folder(), getattr(error.__cause__ or error, "strerror", None))
        if self.most:
            _delete_oldest(path.parent, self.most)
        return (self.is_mapped and self.read(name, key)) or _arrays_in(block, key)


def make_private(path: Path) -> None:
    """Lets only its owner read a file of the cache, and whatever replaces it. One that is absent is made."""
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    path.touch(0o600)
    path.chmod(0o600)


def stamp(files: Iterable[Path]) -> list[tuple[int, ...]]:
    """What changes when a file does. `cp -p` keeps all but the last time. A pipe has none."""
    found = (path.stat() for path in files if path.is_file())
    return [(one.st_ino, one.st_size, one.st_mtime_ns, one.st_ctime_ns) for one in found]


def digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:16]


def aligned(arrays: Arrays) -> Arrays:
    """The arrays as a store would give them, for those that are not to be kept."""
    return _arrays_in(_as_block(arrays, ""), "")


def aligned_zeros(shape: tuple[int, ...], dtype: type) -> np.ndarray:
    """Memory is taken only as it is first written."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + _CACHE_LINE, np.uint8)
    return raw[-raw.ctypes.data % _CACHE_LINE :][:size].view(dtype).reshape(shape)


def _checked_block(path: Path) -> np.ndarray:
    with path.open("rb") as file:
        block = aligned_zeros((path.stat().st_size,), np.uint8)
        file.readinto(block.data)
    if block[:_CHECKED].tobytes() != _opening(block):
        raise ValueError("damaged")
    return block


def _opening(block: np.ndarray) -> bytes:
    return _MARK + zlib.crc32(block[_CHECKED:].data).to_bytes(4, "little")


def _as_block(arrays: Arrays, key: str) -> np.ndarray:
    """Empties `arrays` as it goes, so that they are never held twice."""
    shapes = {name: (array.dtype.str, array.shape) for name, array in arrays.items()}
    index = json.dumps({"key": key, "arrays": shapes}).encode()
    size = sum(map(_rounded_up, [_INDEX + len(index), *(array.nbytes for array in arrays.values())]))
    block = aligned_zeros((size,), np.uint8)
    block[_CHECKED : _INDEX + len(index)] = np.frombuffer(len(index).to_bytes(4, "little") + index, np.uint8)
    for name, view in _arrays_in(block, key).items():
        view[...] = arrays.pop(name)
    block[:_CHECKED] = list(_opening(block))
    return block


def _arrays_in(block: np.ndarray, key: str) -> Arrays:
    start = _INDEX + int.from_bytes(block[_CHECKED:_INDEX].data, "little")
    index, arrays = json.loads(block[_INDEX:start].tobytes()), {}
    if index["key"] != key:
        raise ValueError("outdated")
    for name, (dtype, shape) in index["arrays"].items():
        arrays[name] = np.ndarray(shape, dtype, block.data, start := _rounded_up(start))
        start += arrays[name].nbytes
    return arrays


def _rounded_up(size: int) -> int:
    return size + -size % _CACHE_LINE


def _delete_oldest(folder: Path, most: int) -> None:
    """Deletes only files with the mark, since the user may have named a folder that holds their own."""
    with suppress(OSError):  # Another process is doing the same.
        own = filter(_has_mark, folder.iterdir())
        for path in sorted(own, key=lambda one: one.stat().st_mtime_ns)[:-most]:
            path.unlink()


def _has_mark(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(len(_MARK)) == _MARK
    return False


@cache
def _warn_once(folder: Path, cause: str | None) -> None:
    log.warning(
        "The cache in %s cannot be written (%s), so each start prepares its models and memories again. "
        "Make room, or set DRAGOMAN_CACHE to another folder.",
        folder,
        cause,
    )
