"""Trains the systems of docs/study.md at equal budgets, and writes that page's tables and pictures.

Every finished model is kept in benchmarks/runs/study, so the same command goes on where it stopped.
"""

import argparse
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch
from common import RUNS, kept, machine, matrix_product_rate
from study_agreement import compare
from study_cost import cost
from study_directions import other_directions
from study_length import gradient_by_position, quality_by_length
from study_page import Page
from study_systems import System, architectures, directions

from dragoman.machine import usable_cores

PAGE = Path(__file__).parent.parent / "docs" / "study.md"


def describe(systems, page, minutes, results):
    where, precision = kept(results / "machine.json", lambda: (machine(), matrix_product_rate()[0]))
    page.write("machine", f"Each had {minutes:g} minutes of one core, in {precision} ({where}).")
    rows = [
        [
            name,
            f"{sum(array.size for array in system.model.read_weights().values()) / 1e6:.1f}",
            f"{system.run()['tokens_per_second']:,.0f}",
            f"{system.run()['epochs']:.2f}",
        ]
        for name, system in systems.items()
    ]
    page.table("systems", ["", "Million weights", "Target tokens/s", "Epochs"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds europarl/, tatoeba-*/ and nepali/")
    parser.add_argument("--minutes", type=float, default=8, help="for each architecture")
    parser.add_argument(
        "--output", type=Path, help="a folder for a copy of the page, to leave docs/ as it is"
    )
    options = parser.parse_args()
    page = Page(options.output / PAGE.name if options.output else PAGE)
    if options.output:
        (options.output / "images").mkdir(parents=True, exist_ok=True)
        shutil.copyfile(PAGE, page.path)
    results = RUNS / "study" / f"{options.minutes:g}m"
    compared, others = (of(options.data, results, options.minutes) for of in (architectures, directions))
    for step in (System.run, System.translations):
        with ThreadPoolExecutor(usable_cores()) as pool:
            list(pool.map(step, [*compared.values(), *others.values()]))

    describe(compared, page, options.minutes, results)
    torch.set_num_threads(1)
    quality_by_length(compared, page)
    gradient_by_position(compared, page)
    compare(compared, page)
    cost(compared, page, results)
    other_directions(others, page)


if __name__ == "__main__":
    main()
