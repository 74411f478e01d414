"""The fixed tables behind positions, in NumPy since both engines need the very same ones."""

import math
from functools import cache

import numpy as np

MAX_POSITIONS = 2048


@cache
def sinusoids(width: int, kind: str = "sinusoidal") -> np.ndarray:
    """Row p is sin(p ω_i) for every i, then cos(p ω_i), with ω_i = 10000^(-2i / width).

    Vaswani et al. interleave the two halves, which only renames the dimensions. fairseq spreads the
    frequencies a little wider, to end at exactly 1 / 10000, and counts positions from 2.
    """
    positions, exponents = np.arange(MAX_POSITIONS), np.arange(0, width, 2) / width
    if kind == "fairseq":
        positions, exponents = positions + 2, np.linspace(0, 1, width // 2)
    angles = np.outer(positions, 10000.0**-exponents)
    return np.concatenate([np.sin(angles), np.cos(angles)], axis=1).astype(np.float32)


def relative_buckets(count: int, max_distance: int, two_sided: bool) -> np.ndarray:
    """Item MAX_POSITIONS + n is the bucket of a key that lies n places behind its query."""
    behind = np.arange(-MAX_POSITIONS, MAX_POSITIONS)
    if not two_sided:
        return _bucket(behind.clip(min=0), count, max_distance)
    return _bucket(abs(behind), count // 2, max_distance) + count // 2 * (behind < 0)


def _bucket(distance: np.ndarray, count: int, max_distance: int) -> np.ndarray:
    """Near distances have a bucket each; far ones share buckets that widen logarithmically."""
    near = count // 2
    depth = np.log(distance.clip(min=1) / near) / max(math.log(max_distance / near), 1e-9)
    far = near + (depth * (count - near) + 1e-9).astype(int)
    return np.where(distance < near, distance, far.clip(max=count - 1))
