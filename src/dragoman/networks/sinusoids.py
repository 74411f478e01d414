"""The table of sinusoidal positions, in NumPy since both engines need the very same one."""

from functools import cache

import numpy as np

MAX_POSITIONS = 2048


@cache
def sinusoids(width: int) -> np.ndarray:
    """Row p is sin(p ω_i) for every i, then cos(p ω_i), with ω_i = 10000^(-2i / width).

    Vaswani et al. interleave the two halves, which only renames the dimensions.
    """
    angles = np.outer(np.arange(MAX_POSITIONS), 10000.0 ** (-np.arange(0, width, 2) / width))
    return np.concatenate([np.sin(angles), np.cos(angles)], axis=1).astype(np.float32)
