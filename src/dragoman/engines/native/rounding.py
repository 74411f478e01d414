"""Rounding a network to int8 so that it translates as nearly as it can like the original.

The engine multiplies whole numbers: a matrix's rows are rounded once, here, and each vector that meets them
is rounded as it comes (kernels/inputs.py). Each gets one scale.

A processor without a dot product for bytes is fastest if it keeps its sums in 16 bits. It takes a row in
blocks of 64 numbers, and has two such sums for a block: one for the pairs 0, 2, 4... and one for the others.
A sum is at most the product of the lengths of its two vectors (Cauchy and Schwarz), so the scales hold
those lengths down, and no sum can overflow. That seldom costs any precision.
"""

import numpy as np

BLOCK = 64
LARGEST = 127
# The square root of 2^15, less what rounding 32 numbers can add to a length.
LONGEST = 178
_ROWS_AT_ONCE = 256
_SHARE_MOVED = 2 / 3  # More than half, since a norm's gains show only part of how uneven its output is.


def rounded(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers, and for each row the step that they count in."""
    steps = np.concatenate([_least_steps(padded(matrix[part], 1)) for part in parts_of(matrix)])
    return _counted_in(steps, matrix), steps


def rounded_for_lookup(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As `rounded`, but padded, for rows that meet floats and so may use the whole range."""
    steps = np.maximum(np.maximum(table.max(1), -table.min(1)) / LARGEST, 1e-12)
    return padded(_counted_in(steps, table), 1), steps


def balancing_factors(gains: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """Factors to take out of a norm's `gains` and put into the columns of the `matrix` that follows it.

    The product stays as it is. But a few of T5's features are ninety times the rest, which would otherwise
    be rounded to almost nothing (SmoothQuant, Xiao et al. 2023).
    """
    spread = np.sqrt(np.einsum("ij,ij->j", matrix, matrix) / len(matrix))
    factors = (np.maximum(np.abs(gains), 1e-6) / np.maximum(spread, 1e-6)) ** _SHARE_MOVED
    return factors / np.median(factors)


def padded(array: np.ndarray, axis: int, multiple: int = BLOCK, filling: float = 0) -> np.ndarray:
    """Filled up along an axis, so that no kernel meets a part of a vector."""
    widths = [(0, -size % multiple if number == axis else 0) for number, size in enumerate(array.shape)]
    return np.pad(array, widths, constant_values=filling) if widths[axis][1] else array


def parts_of(matrix: np.ndarray) -> list[slice]:
    """Its rows, a few at a time, so that a large table is never copied whole."""
    return [slice(start, start + _ROWS_AT_ONCE) for start in range(0, len(matrix), _ROWS_AT_ONCE)]


def _counted_in(steps: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    whole = np.empty(matrix.shape, np.int8)
    for part in parts_of(matrix):
        whole[part] = np.rint(matrix[part] / steps[part, None])
    return whole


def _least_steps(rows: np.ndarray) -> np.ndarray:
    first, second = rows[:, ::2], rows[:, 1::2]
    # Two neighbours' products with bytes of up to 255 are added before anything else, also in 16 bits.
    largest = np.maximum(np.abs(rows).max(1), np.abs(first + second).max(1))
    squares = (first * first + second * second).reshape(len(rows), -1, BLOCK // 4, 2)
    longest = np.sqrt(np.einsum("rbps->rbs", squares).max((1, 2)))
    return np.maximum(np.maximum(largest / LARGEST, longest / LONGEST), 1e-12)
