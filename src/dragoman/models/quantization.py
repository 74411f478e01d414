"""Storing a matrix as int8, at a quarter of the size: each row is its own scale times whole numbers."""

import numpy as np

from dragoman.models.model import Weights

_SCALE = ".scale"
_LEAST_SIZE = (
    4096  # Smaller tensors, such as norms and position tables, take no room and need their precision.
)


def quantized(weights: Weights) -> Weights:
    stored: Weights = {}
    for name, array in weights.items():
        if array.ndim == 2 and array.size >= _LEAST_SIZE:
            scale = np.maximum(np.abs(array).max(1, keepdims=True), 1e-12) / 127
            stored[name] = np.rint(array / scale).astype(np.int8)
            stored[name + _SCALE] = scale.astype(np.float32)
        else:
            stored[name] = array.astype(np.float32)
    return stored


def dequantized(stored: Weights) -> Weights:
    """Every tensor in fp32, however it was stored."""
    return {
        name: array * stored[name + _SCALE]
        if array.dtype == np.int8
        else array.astype(np.float32, copy=False)
        for name, array in stored.items()
        if not name.endswith(_SCALE)
    }
