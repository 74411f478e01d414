"""Keeping what is slow to make, compiled kernels and packed weights, in the user's cache.

A file is a checksum, the length of its index, the index in JSON, and then the arrays. It is read into one
block of memory, and the arrays are views of that. A file that is damaged or outdated is made again.
"""

import hashlib
import json
import logging
import math
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from dragoman.errors import DragomanError
from dragoman.files import atomic_file
from dragoman.machine import cache_folder

log = logging.getLogger(__name__)

Arrays = dict[str, np.ndarray]
_CACHE_LINE = 64  # A vector that lies across two is read more slowly.


def stored(name: str, key: str, make: Callable[[], Arrays]) -> Arrays:
    """What `make` gives, or gave when it was last asked with this `name`, if that was with this `key`."""
    path = cache_folder() / "native" / name
    with suppress(OSError, ValueError), path.open("rb") as file:
        block = aligned_zeros((path.stat().st_size,), np.uint8)
        file.readinto(block.data)
        if zlib.crc32(block[4:].data) == int.from_bytes(block[:4].data, "little"):
            return _arrays_in(block, key)
    block = _as_block(make(), key)
    try:
        with atomic_file(path) as file:
            file.write(block.data)
    except DragomanError as error:
        _warn_once(cache_folder(), getattr(error.__cause__, "strerror", None))
    return _arrays_in(block, key)


def aligned(arrays: Arrays) -> Arrays:
    """The arrays as `stored` would give them, for those that are not to be kept."""
    return _arrays_in(_as_block(arrays, ""), "")


def aligned_zeros(shape: tuple[int, ...], dtype: type) -> np.ndarray:
    """Memory is taken only as it is first written."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + _CACHE_LINE, np.uint8)
    return raw[-raw.ctypes.data % _CACHE_LINE :][:size].view(dtype).reshape(shape)


def digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:16]


def _as_block(arrays: Arrays, key: str) -> np.ndarray:
    """Empties `arrays` as it goes, so that the weights are never held twice."""
    shapes = {name: (array.dtype.str, array.shape) for name, array in arrays.items()}
    index = json.dumps({"key": key, "arrays": shapes}).encode()
    size = sum(map(_rounded_up, [8 + len(index), *(array.nbytes for array in arrays.values())]))
    block = aligned_zeros((size,), np.uint8)
    block[4 : 8 + len(index)] = np.frombuffer(len(index).to_bytes(4, "little") + index, np.uint8)
    for name, view in _arrays_in(block, key).items():
        view[...] = arrays.pop(name)
    block[:4] = list(zlib.crc32(block[4:].data).to_bytes(4, "little"))
    return block


def _arrays_in(block: np.ndarray, key: str) -> Arrays:
    start = 8 + int.from_bytes(block[4:8].data, "little")
    index, arrays = json.loads(block[8:start].tobytes()), {}
    if index["key"] != key:
        raise ValueError("outdated")
    for name, (dtype, shape) in index["arrays"].items():
        arrays[name] = np.ndarray(shape, dtype, block.data, start := _rounded_up(start))
        start += arrays[name].nbytes
    return arrays


def _rounded_up(size: int) -> int:
    return size + -size % _CACHE_LINE


@cache
def _warn_once(folder: Path, cause: str | None) -> None:
    log.warning(
        "The cache in %s cannot be written (%s), so each start prepares the model again. "
        "Make room, or set DRAGOMAN_CACHE to another folder.",
        folder,
        cause,
    )
