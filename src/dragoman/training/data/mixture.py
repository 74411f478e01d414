"""How much of each corpus goes into an epoch, and which directions it teaches."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath
from typing import NamedTuple

import numpy as np
from pydantic import Field

from dragoman.errors import DragomanError
from dragoman.networks.config import Strict

# Seen more often than this in one run, a small corpus is memorised and teaches nothing further.
_MOST_PASSES = 8


class Example(NamedTuple):
    """A pair as the network sees it: turned the right way, and with its place in the mixture."""

    source: str
    target: str
    section: int = 0


class Section(Strict):
    """The examples of one corpus in one direction."""

    name: str = ""
    direction: int = Field(default=0, ge=0)
    """Its place among the model's directions."""
    back_translated: bool = False
    unpaired: bool = False
    """Its sources are written during the run, by the network itself."""
    related: bool = False
    """It is there to help another pair of languages, and is left out of the last stage."""
    weight: float = Field(default=1, gt=0)
    """How many times an epoch shows each example."""
    favour: float = Field(default=1, gt=0)
    """What the last stage multiplies that weight by."""


def default_weights(tokens: np.ndarray, budget_tokens: float) -> np.ndarray:
    """Each corpus gets a share in proportion to the square root of its size, and the largest a weight of 1.

    So a corpus of a hundredth the size is shown ten times as often, unless that would wear it out.
    """
    epochs = budget_tokens / tokens.sum()
    return np.minimum(np.sqrt(tokens.max() / np.maximum(tokens, 1)), max(1, _MOST_PASSES / epochs))


def given_weights(names: Sequence[str], weights: Mapping[str, float]) -> np.ndarray:
    """A file takes the weight of the longest key that names it, or else 1."""
    keys = [max((key for key in weights if _names(key, name)), key=len, default="") for name in names]
    return np.array([weights.get(key, 1.0) for key in keys], float)


def check_weight_keys(keys: Iterable[str], files: Sequence[PurePath]) -> None:
    for key in keys:
        if not any(_names(key, str(path)) for path in files):
            listed = ", ".join(map(str, files[:8]))
            raise DragomanError(f"weights.{key} names no file or folder of this run, which reads {listed}.")


def _names(key: str, path: str) -> bool:
    """Whole names only: `europarl` is a folder or a stem, and no part of `europarl-old`."""
    return bool(re.search(rf"(?:^|/){re.escape(key)}(?:$|[/.])", PurePath(path).as_posix()))
