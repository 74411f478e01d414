"""Keeping what was read from files for as long as the files stay as they are."""

from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from threading import Lock
from typing import Generic, Protocol, TypeVar

from dragoman.cache import stamp


class FromFiles(Protocol):
    @property
    def files(self) -> Sequence[Path]: ...


Read = TypeVar("Read", bound=FromFiles)
_MOST_ENTRIES = 4  # Few, since one memory can take hundreds of megabytes.


class FileCache(Generic[Read]):
    def __init__(self) -> None:
        self._entries: dict[Hashable, tuple[Read, object]] = {}
        self._lock = Lock()

    def get(self, named: Sequence[Path], reading: Hashable, read: Callable[[], Read]) -> Read:
        """`reading` is whatever else decides what the files give, such as the languages."""
        key = *(path.absolute() for path in named), reading
        with self._lock:
            before = stamp(named)  # A file that is saved while it is being read must be read again.
            entry = self._entries.pop(key, None)
            if entry is None or entry[1] != (before, stamp(entry[0].files)):
                fresh = read()
                entry = fresh, (before, stamp(fresh.files))
            self._entries[key] = entry
            if len(self._entries) > _MOST_ENTRIES:
                del self._entries[next(iter(self._entries))]
            return entry[0]
