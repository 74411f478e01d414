"""Keeping what was read from files for as long as the files stay as they are."""

from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from threading import Lock
from typing import Generic, Protocol, TypeVar


class FromFiles(Protocol):
    @property
    def files(self) -> Sequence[Path]: ...


Read = TypeVar("Read", bound=FromFiles)
_MOST_ENTRIES = 4  # Few, since one memory can take hundreds of megabytes.


class FileCache(Generic[Read]):
    def __init__(self) -> None:
        self._entries: dict[Hashable, tuple[Read, object]] = {}
        self._lock = Lock()

    def get(self, key: Hashable, read: Callable[[], Read]) -> Read:
        with self._lock:
            entry = self._entries.pop(key, None)
            if entry is None or entry[1] != state_of(entry[0].files):
                fresh = read()
                entry = fresh, state_of(fresh.files)
            self._entries[key] = entry
            if len(self._entries) > _MOST_ENTRIES:
                del self._entries[next(iter(self._entries))]
            return entry[0]


def state_of(files: Sequence[Path]) -> object:
    """A pipe has none, so it is read once."""
    found = (path.stat() for path in files if path.is_file())
    return [(status.st_ino, status.st_mtime_ns, status.st_size) for status in found]
