"""What one more correction costs, in a short file and in a long one: adding it, and opening the memory again.

python benchmarks/corrections.py --data DIR
"""

import argparse
import os
import statistics
import tempfile
import time
from pathlib import Path

from common import machine, print_table, read_side

from dragoman import Corrections
from dragoman.models.config import Direction
from dragoman.translation.memory import open_memory

EN_FR = Direction(source="en", target="fr")


def costs(corrections, pairs):
    """In milliseconds of the processor, so without the wait for the disk."""
    for pair in pairs:
        started = time.process_time()
        corrections.add(*pair)
        open_memory(corrections, EN_FR)
        yield 1000 * (time.process_time() - started)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--added", type=int, default=200)
    arguments = parser.parse_args()
    sides = (read_side(arguments.data / "libreoffice-fr" / f"train.{code}") for code in ("en", "fr"))
    pairs, rows = list(zip(*sides, strict=True)), []
    for size in (200, 2000, 20_000):
        with tempfile.TemporaryDirectory() as folder:
            os.environ["DRAGOMAN_CACHE"] = folder
            corrections = Corrections(Path(folder, "corrections.tsv"), "en", "fr")
            corrections.add(*pairs[0])
            with corrections.path.open("a", encoding="utf-8") as file:
                file.writelines(f"en\tfr\t{source}\t{target}\n" for source, target in pairs[1:size])
            open_memory(corrections, EN_FR)
            taken = list(costs(corrections, pairs[-arguments.added :]))
        rows.append(
            (f"{size:,}", *(f"{one(taken):.0f}" for one in (statistics.median, statistics.mean, max)))
        )
    print(machine())
    print_table(("Rows", "Median ms", "Mean", "Slowest"), rows)


if __name__ == "__main__":
    main()
