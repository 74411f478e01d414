"""Keeping every core busy while Python splits, checks and assembles.

A text takes turns with the engine: splitting, a search, the checks, a search for the few that failed, and so
on. All but the first search leave cores idle. So texts go in windows, and one's search fills another's gaps.
"""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from threading import Event
from typing import TypeVar

from dragoman.engines.engine import abandoned

Window = TypeVar("Window")
Result = TypeVar("Result")

_AT_ONCE = 3


def overlapped(work: Callable[[Window], Result], windows: Iterator[Window]) -> Iterator[Result]:
    """`map(work, windows)`, with the next few windows under way. One alone needs no thread."""
    first = list(islice(windows, 2))
    if len(first) < 2:
        yield from map(work, first)
        return
    is_over = Event()
    pool = ThreadPoolExecutor(_AT_ONCE, "window", abandoned.set, (is_over,))
    try:
        futures = (pool.submit(work, window) for window in chain(first, windows))
        begun = deque(islice(futures, _AT_ONCE))
        while begun:
            begun.extend(islice(futures, 1))  # It starts when any of the others ends.
            yield begun.popleft().result()
    finally:
        is_over.set()
        pool.shutdown(wait=False, cancel_futures=True)
