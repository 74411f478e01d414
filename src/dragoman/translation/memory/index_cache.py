"""Indexing a memory once, and finding the index again for as long as its files stay as they are."""

import logging
import shutil
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from dragoman import __version__
from dragoman.errors import DragomanError
from dragoman.files import atomic_folder, remove_drafts
from dragoman.machine import cache_folder
from dragoman.translation.file_cache import state_of
from dragoman.translation.memory.entries import digest
from dragoman.translation.memory.index import Index

log = logging.getLogger(__name__)

_LAYOUT = 1  # Raise it when the arrays, or the words and keys behind them, change.
_SMALLEST_KEPT = 100_000  # Bytes. A smaller memory is indexed in a tenth of a second.
_SMALLEST_ANNOUNCED = 2_000_000
_MOST_KEPT = 12  # So that the indexes of memories that are long gone do not fill the disk.


def cached_index(files: Sequence[Path], reading: Hashable, build: Callable[[], Index]) -> Index:
    """`reading` is whatever else decides what the files give, such as the languages."""
    size = size_of(files)
    if size < _SMALLEST_KEPT or not all(path.is_file() for path in files):
        return build()
    home = cache_folder() / "memories" / f"{digest(ascii(([path.resolve() for path in files], reading))):x}"
    entry = home / f"index-{digest(ascii((state_of(files), _LAYOUT, __version__))):x}"
    if (index := _mapped(entry)) is not None:
        return index
    if size >= _SMALLEST_ANNOUNCED:
        log.info("Indexing the memory %s. This is done once, and again when it changes.", files[0].name)
    index = build()
    try:
        _store(index, entry)
    except (OSError, DragomanError) as error:
        log.warning(
            "The cache in %s cannot keep the memory's index (%s), so each start makes it again. "
            "Make room, or set DRAGOMAN_CACHE to another folder.",
            cache_folder(),
            getattr(error.__cause__ or error, "strerror", None) or error,
        )
    return _mapped(entry) or index


def size_of(files: Sequence[Path]) -> int:
    return sum(path.stat().st_size for path in files if path.is_file())


def _mapped(entry: Path) -> Index | None:
    """None if it is absent or damaged. Only the pages that a search touches are ever read."""
    try:
        index = Index({path.stem: np.asarray(np.load(path, mmap_mode="r")) for path in entry.iterdir()})
    except (OSError, ValueError, KeyError, EOFError):
        return None
    with suppress(OSError):
        entry.parent.touch()  # Its time says when it was last used.
    return index


def _store(index: Index, entry: Path) -> None:
    from filelock import FileLock

    home = entry.parent
    home.mkdir(parents=True, exist_ok=True, mode=0o700)  # It holds the user's text.
    with FileLock(home / "lock"):
        if _mapped(entry) is not None:  # Another process was quicker.
            return
        remove_drafts(home)
        for outdated in home.glob("index-*"):
            shutil.rmtree(outdated, ignore_errors=True)
        with atomic_folder(entry) as draft:
            for name, values in index.arrays.items():
                np.save(draft / name, values)
    for unused in sorted(home.parent.iterdir(), key=lambda one: one.stat().st_mtime)[:-_MOST_KEPT]:
        shutil.rmtree(unused, ignore_errors=True)
