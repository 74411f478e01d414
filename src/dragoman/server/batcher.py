"""Turning many requests into few calls of a translator, in fair turns.

Whatever arrives while the model is busy goes into its next call together, so there is no delay to tune:
a lone request starts at once, and batches grow with the load. A long request gives one slice to a call
and then goes to the back of the queue. All the bookkeeping is on the event loop, so it needs no lock.
"""

import asyncio
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Any

from dragoman.alignment.links import Span
from dragoman.server.catalog import Offer
from dragoman.server.resources import Resources
from dragoman.translation.assembly import join
from dragoman.translation.boundaries import excerpts
from dragoman.translation.options import Options
from dragoman.translation.results import Passage, Translation

EXCERPT_CHARACTERS = 1_000  # A longer text is cut between sentences, so that it can take turns.
# While one call is in the engine, the other prepares its text or checks its results.
_CALLS_AT_ONCE = 2
_CHARACTERS_PER_THREAD = 1_500  # In a call: enough to fill a batch, and little for a newcomer to wait for.
_LEAST_COST = 24  # A very short text still takes a row of the batch.


@dataclass(frozen=True)
class Task:
    """What is asked of which model. Requests with equal tasks can share a call."""

    offer: Offer
    options: Options
    resources: Resources | None = None

    def asking(self, **options: Any) -> "Task":
        return replace(self, options=replace(self.options, **options))

    def full_options(self) -> Options:
        return self.resources.added_to(self.options, self.offer) if self.resources else self.options

    def run(self, passages: list[Passage]) -> list[Translation]:
        return list(self.offer.translator().translate_with(passages, self.full_options()))


@dataclass(eq=False)
class _Ticket:
    """A request's place in the queue."""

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


_Batch = dict[_Ticket, list[Passage]]


class Batcher:
    def __init__(self, threads: int) -> None:
        self._budget = threads * _CHARACTERS_PER_THREAD
        self._waiting: deque[_Ticket] = deque()
        self._workers: set[asyncio.Task[None]] = set()
        self._threads = ThreadPoolExecutor(_CALLS_AT_ONCE, "translate")

    async def translate(self, task: Task, passages: Sequence[Passage]) -> list[Translation]:
        """One result for each passage. Cancelling this drops whatever has not been started."""
        if all(len(passage.text) <= EXCERPT_CHARACTERS or passage.is_begun for passage in passages):
            results = await self._queued(task, passages)
            return [results[passage] for passage in passages]
        cuts = await asyncio.to_thread(lambda: [_cut(passage, task) for passage in passages])
        results = await self._queued(task, [excerpt for cut in cuts for excerpt in cut.values()])
        wholes = (
            join(passage, list(cut), [results[excerpt] for excerpt in cut.values()], task.options.align)
            for passage, cut in zip(passages, cuts, strict=True)
        )
        return await asyncio.to_thread(list, wholes)

    async def _queued(self, task: Task, passages: Sequence[Passage]) -> dict[Passage, Translation]:
        if not passages:
            return {}
        remaining = sorted(dict.fromkeys(passages), key=_cost, reverse=True)
        ticket = _Ticket(task, remaining, asyncio.get_running_loop().create_future())
        self._waiting.append(ticket)
        if len(self._workers) < _CALLS_AT_ONCE:
            self._workers.add(asyncio.create_task(self._work()))
        try:
            await ticket.finished
        except asyncio.CancelledError:
            if ticket in self._waiting:
                self._waiting.remove(ticket)
            raise
        return ticket.results

    async def _work(self) -> None:
        try:
            while self._waiting:
                await self._run(self._next_batch())
        finally:
            self._workers.discard(asyncio.current_task())

    def _next_batch(self) -> _Batch:
        """The oldest ticket and those that can go with it. None ever has two slices under way."""
        task, budget, batch = self._waiting[0].task, self._budget, {}
        for ticket in [ticket for ticket in self._waiting if ticket.task == task]:
            self._waiting.remove(ticket)
            batch[ticket] = ticket.take(budget)
            budget -= sum(map(_cost, batch[ticket]))
            if budget <= 0:
                break
        return batch

    async def _run(self, batch: _Batch) -> None:
        if not (batch := {ticket: taken for ticket, taken in batch.items() if not ticket.finished.done()}):
            return
        task, passages = next(iter(batch)).task, [passage for taken in batch.values() for passage in taken]
        try:
            found = await asyncio.get_running_loop().run_in_executor(self._threads, task.run, passages)
            results = dict(zip(passages, found, strict=True))
        except Exception as error:
            await self._blame(batch, error)
            return
        for ticket, taken in batch.items():
            ticket.results.update((passage, results[passage]) for passage in taken)
            self._continue(ticket)

    def _continue(self, ticket: _Ticket) -> None:
        if ticket.finished.done():  # Cancelled.
            return
        if ticket.remaining:
            self._waiting.append(ticket)
        else:
            ticket.finished.set_result(None)

    async def _blame(self, batch: _Batch, error: Exception) -> None:
        """Run each request of a failed batch alone, so that only the one at fault fails."""
        for ticket, taken in batch.items():
            if len(batch) > 1:
                await self._run({ticket: taken})
            elif not ticket.finished.done():
                ticket.finished.set_exception(error)


def _cut(passage: Passage, task: Task) -> dict[Span, Passage]:
    return {span: passage.part(*span) for span in excerpts(passage, task.offer.source, EXCERPT_CHARACTERS)}


def _cost(passage: Passage) -> int:
    return max(_LEAST_COST, len(passage.text))
