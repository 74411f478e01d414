"""Rounding a network to int8 so that it translates as nearly as it can like the original.

CTranslate2 multiplies whole numbers: a matrix's rows are rounded once, here, and each vector that meets them
is rounded as it comes. Both get one scale, which their largest number decides.
"""

import numpy as np

# A processor without VNNI adds each two products in 16 bits, and clips the sum. Rows whose numbers have at
# most this root mean square seldom reach that limit.
_MOST_SPREAD = 28
_LARGEST = 127
_ROWS_AT_ONCE = 4096  # So that a large table is never copied whole.
_SHARE_MOVED = 2 / 3  # More than half, since a norm's gains show only part of how uneven its output is.
_WORTH_A_TABLE = 3  # A tied table must be kept twice to be balanced, which milder factors do not repay.


def rounded(matrix: np.ndarray, factors: np.ndarray | float = 1.0) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers, and for each row the scale by which they exceed `matrix * factors`."""
    whole, scales = np.empty(matrix.shape, np.int8), np.empty(len(matrix), np.float32)
    for start in range(0, len(matrix), _ROWS_AT_ONCE):
        at = slice(start, start + _ROWS_AT_ONCE)
        rows = matrix[at] * factors
        step = np.maximum(np.abs(rows).max(1) / _LARGEST, _spread(rows) / _MOST_SPREAD)
        scales[at] = 1 / np.maximum(step, 1e-12)
        whole[at] = np.rint(rows * scales[at, None])
    return whole, scales


def balancing_factors(gains: np.ndarray, table: np.ndarray) -> np.ndarray | None:
    """Factors to take out of the last norm's `gains` and put into the columns of the output `table`.

    The logits stay as they are. But a few of T5's features are ninety times the rest, which would otherwise
    be rounded to almost nothing (SmoothQuant, Xiao et al. 2023). None if the features are even enough.
    """
    factors = (np.maximum(np.abs(gains), 1e-6) / np.maximum(_spread(table.T), 1e-6)) ** _SHARE_MOVED
    factors /= np.median(factors)
    return factors if factors.max() > _WORTH_A_TABLE else None


def _spread(rows: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("ij,ij->i", rows, rows) / rows.shape[1])
