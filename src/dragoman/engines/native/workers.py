"""The threads that do an engine's work, for all its callers together.

Each has a batch of its own, which waiting sentences join as others end. So a batch stays full, and a few
sentences from one caller ride along with another's many. A thread ends when nothing is left to do.
"""

import heapq
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from itertools import count
from typing import Any, TypeVar
from weakref import WeakSet

from dragoman.engines.engine import abandoned
from dragoman.engines.native.decoder import NativeDecoder
from dragoman.engines.request import Hypothesis
from dragoman.engines.search import Beam, advance
from dragoman.machine import after_fork

Result = TypeVar("Result")
Task = Callable[[NativeDecoder], Result]

# A product is at full speed well before this many rows. More would take more memory, and no less time.
BATCH_ROWS = 96
_JOINING_TOKENS = 280  # In one pass of the encoder.
_LEAST_ROOM = 1 / 8  # Of a batch. To encode each sentence as soon as it fits would take many small passes.
_PATIENCE = 16  # For each job of a call, so many of later and smaller calls may go before it.
_ALL: "WeakSet[Workers]" = WeakSet()


@after_fork
def _forget_threads() -> None:
    for workers in _ALL:
        workers.reset()


class _Call:
    """The jobs that one caller waits for."""

    def __init__(self, size: int) -> None:
        self._size, self._abandoned, self._is_over = size, abandoned.get(), threading.Event()
        self._results: dict[Any, Any] = {}
        self._error: BaseException | None = None

    def is_wanted(self) -> bool:
        if self._abandoned and self._abandoned.is_set():
            self.end(CancelledError())
        return not self._is_over.is_set()

    def deliver(self, job: Any, result: Any) -> None:
        self._results[job] = result
        if len(self._results) == self._size:
            self.end()

    def end(self, error: BaseException | None = None) -> None:
        self._error = self._error or error
        self._is_over.set()

    def results(self) -> dict[Any, Any]:
        while self._size and not self._is_over.wait(0.2):  # On Windows, Ctrl-C does not end a wait.
            pass
        if self._error:
            raise self._error
        return self._results


class _Queue:
    """Small calls go first, so that a retry or a typed line need not wait for a document. None waits long."""

    def __init__(self) -> None:
        self._heap: list[tuple[int, int, Any, _Call]] = []
        self._arrivals, self._served = count(), 0

    def __len__(self) -> int:
        return len(self._heap)

    def add(self, jobs: Sequence[Any], call: _Call) -> None:
        due = self._served + _PATIENCE * len(jobs)
        for job in jobs:
            heapq.heappush(self._heap, (due, next(self._arrivals), job, call))

    def first(self) -> tuple[Any, _Call]:
        return self._heap[0][2:]

    def pop(self) -> tuple[Any, _Call]:
        self._served += 1
        return heapq.heappop(self._heap)[2:]


_Batch = dict[Beam, _Call]


class Workers:
    def __init__(self, threads: int, batch_tokens: int, new_decoder: Callable[[], NativeDecoder]) -> None:
        """`batch_tokens` limits the sources of a thread's batch."""
        self._threads, self._batch_tokens, self._new_decoder = threads, batch_tokens, new_decoder
        self._idle: list[NativeDecoder] = []
        self.reset()
        _ALL.add(self)

    def reset(self) -> None:
        """A forked process has none of its parent's threads, nor any use for their work."""
        self._lock = threading.Lock()
        self._tasks, self._waiting = _Queue(), _Queue()
        self._batch_sizes: dict[threading.Thread, int] = {}

    def search(self, beams: Sequence[Beam]) -> list[list[Hypothesis]]:
        """Of a few, the longest go first, so that the last steps are soon over. Many are left mixed, or a
        batch's translations would all be at their longest, and take most memory, at the same time."""
        by_length = sorted(beams, key=lambda beam: -len(beam.request.source))
        found = self._results(self._waiting, by_length if len(beams) <= BATCH_ROWS else beams)
        return [found[beam] for beam in beams]

    def run(self, tasks: Sequence[Task[Result]]) -> list[Result]:
        """Each is done whole, between two steps of a batch."""
        found = self._results(self._tasks, tasks)
        return [found[task] for task in tasks]

    def _results(self, queue: _Queue, jobs: Sequence[Any]) -> dict[Any, Any]:
        call = _Call(len(jobs))
        try:
            with self._lock:
                queue.add(jobs, call)
                for _ in range(min(len(jobs), self._threads - len(self._batch_sizes))):
                    thread = threading.Thread(target=self._work, name="engine")
                    thread.start()
                    self._batch_sizes[thread] = 0
            return call.results()
        finally:
            call.end()  # After Ctrl-C, the rest is dropped.

    def _work(self) -> None:
        decoder, batch = None, _Batch()
        while True:
            with self._lock:
                tasks = dict([self._tasks.pop()] if self._tasks else [])
                joining = self._joining(batch)
                decoder = decoder or (self._idle.pop() if self._idle else None)
                if not (tasks or batch or joining):
                    del self._batch_sizes[threading.current_thread()]
                    self._idle += filter(None, [decoder])
                    return
            try:
                decoder = decoder or self._new_decoder()
                for task, call in tasks.items():
                    if call.is_wanted():
                        call.deliver(task, task(decoder))
                if batch or joining:
                    batch = _advanced(decoder, batch, joining)
            except BaseException as error:
                for call in (*tasks.values(), *batch.values(), *joining.values()):
                    call.end(error)
                decoder, batch = None, {}

    def _joining(self, batch: _Batch) -> _Batch:
        """As many as there is room for, but no more than leaves the other threads their share."""
        joining, me = _Batch(), threading.current_thread()
        self._batch_sizes[me] = len(batch)
        if not self._waiting:
            return joining
        share = (len(self._waiting) + sum(self._batch_sizes.values())) / len(self._batch_sizes)
        rows = BATCH_ROWS - sum(beam.width for beam in batch)
        tokens = self._batch_tokens - sum(len(beam.request.source) for beam in batch)
        if min(rows / BATCH_ROWS, tokens / self._batch_tokens) < _LEAST_ROOM:
            return joining
        tokens = min(tokens, _JOINING_TOKENS)
        while self._waiting and len(batch) + len(joining) < share:
            beam, call = self._waiting.first()
            if call.is_wanted():
                rows, tokens = rows - beam.width, tokens - len(beam.request.source)
                if min(rows, tokens) < 0 and (batch or joining):
                    break
                joining[beam] = call
            self._waiting.pop()
        self._batch_sizes[me] += len(joining)
        return joining


def _advanced(decoder: NativeDecoder, batch: _Batch, joining: _Batch) -> _Batch:
    """Takes a step, delivers the results of the beams that end, and gives the others."""
    advance(decoder, list(batch), list(joining))
    going = {}
    for beam, call in (batch | joining).items():
        if not beam.paths:
            call.deliver(beam, beam.best())
        elif call.is_wanted():
            going[beam] = call
    if not going:
        decoder.clear()
    return going
