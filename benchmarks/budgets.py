"""Does a longer budget give a better model, with no flags, on corpora other than Multi30k?

Scores are on `valid`. Finished runs are kept in benchmarks/runs/budgets.
"""

import argparse
from itertools import pairwise
from pathlib import Path

from common import RUNS, machine, matrix_product_rate, print_table
from training_runs import train_and_score

TARGETS = {"tatoeba-fr": "fr", "europarl": "fr", "nepali": "ne"}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--corpora", nargs="+", choices=TARGETS, default=list(TARGETS))
    parser.add_argument("--times", nargs="+", default=["30s", "90s", "5m"], help="from short to long")
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    precision, rate = matrix_product_rate()
    print(f"{machine()}; {precision} matrix products at {rate / 1e9:.0f} GFLOP/s\n")

    rows, worse = [], []
    for name in options.corpora:
        runs = [
            train_and_score(
                RUNS / "budgets" / f"{name}-{time}-t{options.threads or 'all'}",
                options.data / name,
                *("--time", time),
                target=TARGETS[name],
                split="valid",
                threads=options.threads,
            )
            for time in options.times
        ]
        cells = (
            f"{run['bleu']:.1f} / {run['chrf']:.1f} ({run['preset']}, {run['epochs']:.1f})" for run in runs
        )
        rows.append([name, *cells, f"{max(run['megabytes'] for run in runs):,.0f}"])
        worse += [name] * any(later["chrf"] < earlier["chrf"] for earlier, later in pairwise(runs))
    print_table(["BLEU / chrF (preset, epochs)", *options.times, "Peak MB"], rows)
    if worse:
        raise SystemExit(f"A longer budget gave a lower chrF on {', '.join(worse)}.")
