"""Keeping every core busy while some sentences are checked and repaired.

The guards take turns with the engine: a search, Python's checks, a search for the few that failed, and so on.
All but the first leave cores idle. So the sentences go in parts, and one part's search fills another's gaps.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from threading import Event
from typing import TypeVar

from dragoman.engines.engine import abandoned
from dragoman.translation.sentence import Sentence

Result = TypeVar("Result")

_PARTS_AT_ONCE = 3


def overlapped(
    work: Callable[[Sequence[Sentence]], list[Result]], sentences: Sequence[Sentence], part_size: int
) -> list[Result]:
    """What `work` gives for all the sentences. The longest need most repairs, so they go first."""
    distinct = sorted(dict.fromkeys(sentences), key=lambda sentence: -len(sentence.text))
    if len(distinct) <= part_size:
        return work(sentences)
    is_over = Event()
    pool = ThreadPoolExecutor(_PARTS_AT_ONCE, "part", abandoned.set, (is_over,))
    try:
        parts = pool.map(work, (distinct[at : at + part_size] for at in range(0, len(distinct), part_size)))
        results = dict(zip(distinct, chain.from_iterable(parts), strict=True))
    finally:
        is_over.set()
        pool.shutdown(wait=False, cancel_futures=True)
    return [results[sentence] for sentence in sentences]
