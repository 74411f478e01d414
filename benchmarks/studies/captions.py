"""Long inputs that are no harder than short ones: Multi30k's captions, joined."""

import random
from collections.abc import Sequence
from pathlib import Path

from common import read_side

from dragoman.files import write_atomically

TRAINED_SIZES = (1, 2, 3, 4)
TESTED_SIZES = (*TRAINED_SIZES, 6)
_WATCHED = 120  # Validation captions for the learning curve. Tuning scores them all.


def captions(data: Path, split: str) -> list[tuple[str, ...]]:
    """Pairs in an order that owes nothing to the file's. Each ends in a stop, to part it from the next."""
    sides = (read_side(data / "multi30k" / f"{split}.{language}") for language in ("en", "fr"))
    pairs = [tuple(map(_with_stop, pair)) for pair in zip(*sides, strict=True)]
    random.Random(1).shuffle(pairs)
    return pairs


def joined(texts: Sequence[str], size: int) -> list[str]:
    return [" ".join(texts[start : start + size]) for start in range(0, len(texts), size)]


def write_corpus(data: Path, folder: Path) -> None:
    """Each caption is there once for each size, so that an epoch is that many passes over the captions."""
    folder.mkdir(parents=True, exist_ok=True)
    for split, pairs in (("train", captions(data, "train")), ("valid", captions(data, "valid")[:_WATCHED])):
        lines = {"en": [], "fr": []}
        for size in TRAINED_SIZES:
            random.Random(size).shuffle(pairs)
            for side, texts in zip(lines.values(), zip(*pairs, strict=True), strict=True):
                side += joined(texts, size)
        for language, side in lines.items():
            write_atomically(folder / f"{split}.{language}", "\n".join(side) + "\n")


def _with_stop(text: str) -> str:
    text = text.strip()
    return text if text.endswith((".", "!", "?")) else text + "."
