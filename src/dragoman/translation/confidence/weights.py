"""The small logistic models of this folder. `benchmarks/confidence_fit.py` writes their weights."""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

FILE = Path(__file__).with_name("weights.json")
Clues = Mapping[str, np.ndarray | float]
"""By name, a value for each thing that is judged, or one value for them all."""


def log_odds(model: str, clues: Clues) -> np.ndarray:
    weights = _weights()[model]
    return np.asarray(weights["always"] + sum(weights[name] * value for name, value in clues.items()), float)


def chance(odds: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(odds / 2)  # The logistic function, in a form that cannot overflow.


@cache
def _weights() -> dict[str, dict[str, float]]:
    return json.loads(FILE.read_bytes())
