"""The product of rows of bytes with a matrix of bytes, in which most of the time goes.

It is done a tile at a time: a few rows by a panel of the matrix's columns, with all the sums in registers.
The matrix is packed once, in the order in which a tile reads it.
"""

from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from dragoman.engines.native.compiler.language import (
    FLOAT,
    INT,
    Array,
    Lanes,
    Value,
    Variable,
    as_long_as,
    full,
    loop,
    minimum,
    multiply_add,
)
from dragoman.engines.native.compiler.processors import Processor
from dragoman.engines.native.kernels.inputs import Rounded
from dragoman.engines.native.rounding import BLOCK, padded, rounded

_ROWS_AT_ONCE = 144  # They stay in the processor's cache while the whole matrix passes.


class Linear(NamedTuple):
    """A matrix [outputs, inputs] and its bias, packed. An int32 holds the bytes for four inputs."""

    panels: Any  # [panels, inputs / 4 · a panel's columns]
    starts: Any  # [panels, blocks, a panel's columns]: what cancels the inputs' `zero` in each sum.
    steps: Any  # [outputs]
    bias: Any  # [outputs]

    @classmethod
    def of(cls, matrix: np.ndarray, bias: np.ndarray, processor: Processor) -> "Linear":
        """`bias` has the padding of the outputs already."""
        whole, steps = rounded(matrix)
        whole, columns = padded(padded(whole, 0), 1), processor.columns
        count, block = len(whole) // columns, BLOCK if processor.widen else whole.shape[1]
        fours = whole.view(np.int32).reshape(count, columns, -1).transpose(0, 2, 1)
        panels = np.ascontiguousarray(fours).reshape(count, -1)

        parts, dtype = (2, np.int16) if processor.widen else (1, np.int32)
        sums = panels.view(np.int8).reshape(count, -1, block // 4, 4 * columns).sum(2, dtype=np.int32)
        sums = sums.reshape(count, -1, columns * parts, 4 // parts).sum(3)
        starts = (-processor.zero * sums).astype(dtype).view(np.int32)  # 16 bits wrap round, and back again.
        return cls(panels, starts, padded(steps, 0), bias.astype(np.float32))


def multiply(rows: Value, x: Rounded, linear: Linear, y: Array, adds: bool, processor: Processor) -> None:
    """y = x Wᵀ + b, or if it `adds`, y + x Wᵀ + b. Here `x.whole` is seen as int32, like the panels."""
    for first in loop(rows, step=_ROWS_AT_ONCE):
        last = minimum(rows, first + _ROWS_AT_ONCE)
        for panel in loop(linear.panels.shape[0]):
            row, ahead = Variable(first), Variable(linear.panels.shape[1])
            for height in (processor.rows, 2, 1):
                for _ in as_long_as(lambda: row + height <= last):  # noqa: B023
                    inputs = [x.whole[row + r] for r in range(height)]
                    sums = _tile(inputs, linear.panels[panel], linear.starts[panel], ahead, processor)
                    for r, of_row in enumerate(sums):
                        _write(of_row, x.steps[row + r], linear, y[row + r], panel * processor.columns, adds)
                    row += height


def _tile(
    inputs: list[Array], panel: Array, starts: Array, ahead: Variable, processor: Processor
) -> list[list[Variable]]:
    """The sums for each row and each vector of columns. Meanwhile it fetches the panels to come."""
    lanes = processor.lanes
    columns = [Lanes(at, lanes) for at in range(0, processor.columns, lanes)]
    totals = [[Variable(full(0, INT, lanes)) for _ in columns] for _ in inputs]
    length = BLOCK // 4 if processor.widen else inputs[0].shape[0]
    for block in loop(starts.shape[0]):
        sums = [[Variable(starts[block][one]) for one in columns] for _ in inputs]
        for k in loop((block + 1) * length, block * length):
            panel.prefetch(ahead)
            ahead += processor.columns // 4  # Spread over four tiles, so that none has to wait.
            weights = [panel[one.after(k * processor.columns)] for one in columns]
            for of_row, x in zip(sums, inputs, strict=True):
                four = x[k].converted(INT).repeated(lanes)
                for one, w in zip(of_row, weights, strict=True):
                    one.set(processor.step(one, four, w))
        for total, one in zip(chain(*totals), chain(*sums), strict=True):
            total += processor.widen(one) if processor.widen else one
    return totals


def _write(sums: list[Variable], step: Value, linear: Linear, y: Array, first: Value, adds: bool) -> None:
    for number, one in enumerate(sums):
        lanes = Lanes(first + number * one.lanes, one.lanes)
        result = multiply_add(one.converted(FLOAT) * step, linear.steps[lanes], linear.bias[lanes])
        y[lanes] = y[lanes] + result if adds else result
        y.prefetch(lanes.start + len(sums) * one.lanes)  # The next panel's place.
