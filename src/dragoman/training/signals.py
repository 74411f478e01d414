"""Turning Ctrl-C and SIGTERM into a request to stop after the present step."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import FrameType


@dataclass
class StopRequest:
    pending: int = 0
    """The signal that this process has received, or 0."""
    signal: int = 0
    """The signal that all ranks have agreed to stop for, or 0."""

    def obey(self) -> None:
        """End as the signal would have ended the program."""
        if self.signal == signal.SIGINT:
            raise KeyboardInterrupt
        raise SystemExit(128 + self.signal)


@contextmanager
def deferred_signals() -> Iterator[StopRequest]:
    stop = StopRequest()

    def note(number: int, _frame: FrameType | None) -> None:
        stop.pending = number

    catchable = (
        (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    )
    former = {number: signal.signal(number, note) for number in catchable}
    try:
        yield stop
    finally:
        for number, handler in former.items():
            signal.signal(number, handler)
