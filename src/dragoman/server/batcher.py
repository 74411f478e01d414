"""Turning many requests into few calls of a translator, in fair turns.

Whatever arrives while the model is busy goes into its next call together, so there is no delay to tune:
a lone request starts at once, and batches grow with the load. A long request gives one slice to a call
and then goes to the back of the queue. All the bookkeeping is on the event loop, so it needs no lock.
"""

import asyncio
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from dragoman.server.catalog import Pair
from dragoman.server.pieces import PIECE_CHARACTERS, cut, join
from dragoman.translation.results import Passage, Translation

# While one call is in the engine, the other prepares its text or checks its results.
_CALLS_AT_ONCE = 2
_CHARACTERS_PER_THREAD = 1_500
_LEAST_COST = 24  # A very short text still takes a row of the batch.


@dataclass(frozen=True)
class Task:
    """What is asked of which model. Requests with equal tasks can share a call."""

    pair: Pair
    n_best: int = 1
    align: bool = False
    glossary: tuple[tuple[str, str | None], ...] = ()

    def run(self, passages: list[Passage]) -> list[Translation]:
        translate = self.pair.translator().translate_detailed
        return list(translate(passages, n_best=self.n_best, align=self.align, glossary=dict(self.glossary)))


@dataclass(eq=False)
class _Job:
    task: Task
    remaining: list[Passage]
    """The shortest is last, so that the passages of a slice are of like length."""
    finished: asyncio.Future[None]
    results: dict[Passage, Translation] = field(default_factory=dict)

    def take(self, budget: int) -> list[Passage]:
        taken = []
        while self.remaining and budget > 0:
            taken.append(self.remaining.pop())
            budget -= _cost(taken[-1])
        return taken


_Batch = dict[_Job, list[Passage]]


class Batcher:
    def __init__(self, threads: int) -> None:
        self._budget = threads * _CHARACTERS_PER_THREAD
        self._waiting: deque[_Job] = deque()
        self._workers: set[asyncio.Task[None]] = set()
        self._threads = ThreadPoolExecutor(_CALLS_AT_ONCE, "translate")

    async def translate(self, task: Task, passages: Sequence[Passage]) -> list[Translation]:
        """One result for each passage. Cancelling this drops whatever has not been started."""
        if all(len(passage.text) <= PIECE_CHARACTERS for passage in passages):
            results = await self._queued(task, passages)
            return [results[passage] for passage in passages]
        cuts = await asyncio.to_thread(lambda: [cut(passage, task.pair.source) for passage in passages])
        results = await self._queued(task, [piece.passage for pieces in cuts for piece in pieces])
        wholes = (join(passage, pieces, results) for passage, pieces in zip(passages, cuts, strict=True))
        return await asyncio.to_thread(list, wholes)

    async def _queued(self, task: Task, passages: Sequence[Passage]) -> dict[Passage, Translation]:
        if not passages:
            return {}
        remaining = sorted(dict.fromkeys(passages), key=_cost, reverse=True)
        job = _Job(task, remaining, asyncio.get_running_loop().create_future())
        self._waiting.append(job)
        if len(self._workers) < _CALLS_AT_ONCE:
            self._workers.add(asyncio.create_task(self._work()))
        try:
            await job.finished
        except asyncio.CancelledError:
            if job in self._waiting:
                self._waiting.remove(job)
            raise
        return job.results

    async def _work(self) -> None:
        try:
            while self._waiting:
                await self._run(self._next_batch())
        finally:
            self._workers.discard(asyncio.current_task())

    def _next_batch(self) -> _Batch:
        """The oldest job and those that can go with it. A job never has two slices under way."""
        task, budget, batch = self._waiting[0].task, self._budget, {}
        for job in [job for job in self._waiting if job.task == task]:
            self._waiting.remove(job)
            batch[job] = job.take(budget)
            budget -= sum(map(_cost, batch[job]))
            if budget <= 0:
                break
        return batch

    async def _run(self, batch: _Batch) -> None:
        if not (batch := {job: taken for job, taken in batch.items() if not job.finished.done()}):
            return
        task, passages = next(iter(batch)).task, [passage for taken in batch.values() for passage in taken]
        try:
            found = await asyncio.get_running_loop().run_in_executor(self._threads, task.run, passages)
            results = dict(zip(passages, found, strict=True))
        except Exception as error:
            await self._blame(batch, error)
            return
        for job, taken in batch.items():
            job.results.update((passage, results[passage]) for passage in taken)
            self._continue(job)

    def _continue(self, job: _Job) -> None:
        if job.finished.done():  # Cancelled.
            return
        if job.remaining:
            self._waiting.append(job)
        else:
            job.finished.set_result(None)

    async def _blame(self, batch: _Batch, error: Exception) -> None:
        """Run each request of a failed batch alone, so that only the one at fault fails."""
        for job, taken in batch.items():
            if len(batch) > 1:
                await self._run({job: taken})
            elif not job.finished.done():
                job.finished.set_exception(error)


def _cost(passage: Passage) -> int:
    return max(_LEAST_COST, len(passage.text))
