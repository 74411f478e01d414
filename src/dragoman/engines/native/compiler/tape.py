"""A list of calls of kernels, recorded once and then run many times.

A pass of the network is some hundred calls. From a tape they cost one call from Python, during which other
threads may use the interpreter.
"""

import ctypes
from typing import Any

import numpy as np

from dragoman.engines.native.compiler.language import POINTER, Array, Value, builder, loop
from dragoman.engines.native.compiler.machine_code import SIGNATURE, Kernel, address_of, described
from dragoman.engines.native.compiler.processors import Processor

_FUNCTION = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int64)


class Tape:
    def __init__(self, processor: Processor) -> None:
        self.processor = processor
        self._calls: list[tuple[int, int]] = []
        self._held: list[Any] = []  # The tape has only addresses, which keep no array alive.
        self._player: tuple[Any, int] | None = None

    def call(self, kernel: Kernel, *arguments: Any) -> None:
        """Records a call. The arrays are read and written when the tape runs."""
        self._calls.append(self._bound(kernel, arguments))
        self._player = None

    def run(self, rows: int) -> None:
        if self._player is None:
            address, table = self._bound(_play, (np.array(self._calls, np.int64),))
            self._player = _FUNCTION(address), table
        function, table = self._player
        function(table, rows)

    def _bound(self, kernel: Kernel, arguments: tuple[Any, ...]) -> tuple[int, int]:
        numbers: list[int] = []
        function = address_of(kernel, described(arguments, numbers), self.processor)
        table = np.array(numbers, np.int64)
        self._held += arguments, table
        return function, table.ctypes.data


def _play(rows: Value, calls: Array) -> None:
    for number in loop(calls.shape[0]):
        function = builder().inttoptr(calls[number][0].code, SIGNATURE.as_pointer())
        builder().call(function, [builder().inttoptr(calls[number][1].code, POINTER), rows.code])
