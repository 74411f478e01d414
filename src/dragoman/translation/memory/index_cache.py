"""Indexing a memory once, and finding the index again for as long as its files stay as they are."""

import logging
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path

from dragoman import __version__
from dragoman.cache import Arrays, Store, digest, stamp
from dragoman.translation.memory.index import Index

log = logging.getLogger(__name__)

INDEXES = Store("indexes", is_private=True, is_mapped=True, most=24)
LAYOUT = f"{__version__} 2"  # Raise the number when the arrays, or the words and keys behind them, change.
_SMALLEST_KEPT = 100_000  # Bytes. A smaller memory is indexed in a tenth of a second.
_SMALLEST_ANNOUNCED = 2_000_000


def cached_index(files: Sequence[Path], reading: Hashable, build: Callable[[], Index]) -> Index:
    """`reading` is whatever else decides what the files give, such as the languages."""
    size = size_of(files)
    if size < _SMALLEST_KEPT or not all(path.is_file() for path in files):
        return build()

    def make() -> Arrays:
        if size >= _SMALLEST_ANNOUNCED:
            log.info("Indexing the memory %s. This is done once, and again when it changes.", files[0].name)
        return dict(build().arrays)

    name = digest([path.resolve() for path in files], reading)
    return Index(INDEXES.get(name, digest(stamp(files), LAYOUT), make))


def size_of(files: Sequence[Path]) -> int:
    return sum(path.stat().st_size for path in files if path.is_file())
