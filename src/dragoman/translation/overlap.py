"""Keeping every core busy while some sentences are checked and repaired.

The guards take turns with the engine: a search, Python's checks, a search for the few that failed, and so on.
All but the first leave cores idle. So the first search goes in parts, and one part's fills another's gaps.
A search for two sentences reads all the weights at each step, just as one for thirty does. So the repairs of
a group of parts are made together. The longest sentences need most, and go first.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain
from typing import TypeVar

from dragoman.translation.sentence import Sentence

Attempt = TypeVar("Attempt")
Item = TypeVar("Item")
Result = TypeVar("Result")

_AT_ONCE = 2
_PARTS_IN_A_GROUP = 2


def overlapped(
    attempt: Callable[[Sequence[Sentence]], list[Attempt]],
    complete: Callable[[Sequence[Attempt]], list[Result]],
    sentences: Sequence[Sentence],
    part_size: int,
) -> list[Result]:
    """What `complete(attempt(sentences))` would give. A sentence that recurs is worked on once."""

    def completed(parts: list[Future[list[Attempt]]]) -> list[Result]:
        return complete([one for part in parts for one in part.result()])

    distinct = sorted(dict.fromkeys(sentences), key=lambda sentence: -len(sentence.text))
    attempts, repairs = (ThreadPoolExecutor(_AT_ONCE, name) for name in ("attempt", "repair"))
    try:
        parts = [attempts.submit(attempt, part) for part in _cut(distinct, part_size)]
        groups = repairs.map(completed, _cut(parts, _PARTS_IN_A_GROUP))
        results = dict(zip(distinct, chain.from_iterable(groups), strict=True))
    finally:
        for pool in (attempts, repairs):
            pool.shutdown(wait=False, cancel_futures=True)
    return [results[sentence] for sentence in sentences]


def _cut(items: list[Item], size: int) -> list[list[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
