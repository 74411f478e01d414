"""Keeping every core busy while some sentences are checked and repaired.

The guards take turns with the engine: a search, Python's checks, a search for the few that failed, and so on.
All but the first leave cores idle. So the first search goes in parts, and one part's fills another's gaps.
A search for two sentences reads all the weights at each step, just as one for thirty does. So the repairs of
many parts are made together: those of the longest sentences, which need most, while the rest are searched.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from dragoman.translation.sentence import Sentence

Attempt = TypeVar("Attempt")
Result = TypeVar("Result")

_PARTS_AT_ONCE = 2
_EARLY_SHARE = 1 / 3  # Of the parts. They hold about half of the text.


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
    attempts, repairs = ThreadPoolExecutor(_PARTS_AT_ONCE, "attempt"), ThreadPoolExecutor(1, "repair")
    try:
        starts = range(0, len(distinct), part_size)
        parts = [attempts.submit(attempt, distinct[at : at + part_size]) for at in starts]
        early = max(1, round(len(parts) * _EARLY_SHARE))
        longest = repairs.submit(completed, parts[:early])
        rest = completed(parts[early:])
        results = dict(zip(distinct, longest.result() + rest, strict=True))
    finally:
        for pool in (attempts, repairs):
            pool.shutdown(wait=False, cancel_futures=True)
    return [results[sentence] for sentence in sentences]
