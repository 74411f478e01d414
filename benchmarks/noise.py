"""How well `dragoman corpus -m` finds misaligned pairs: python benchmarks/noise.py --data DIR

A share of each corpus's pairs have their targets shuffled among themselves. Pairs that plain cleaning drops,
for their lengths, count as found.
"""

import argparse
import tempfile
from pathlib import Path
from random import Random

from common import DRAGOMAN, measured, print_table, read_side

from dragoman.formats.pairs import one_line


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", default="starter")
    parser.add_argument("--to", default="fr")
    parser.add_argument("--shares", type=float, nargs="+", default=[0.1])
    parser.add_argument(
        "corpora", nargs="*", default=["europarl/test", "newstest/test", "libreoffice-fr/test"]
    )
    options = parser.parse_args()
    rows = [
        [corpus, f"{share:.0%}", *trial(options.data / corpus, options.to, options.model, share)]
        for corpus in options.corpora
        for share in options.shares
    ]
    print_table(["Corpus", "Shuffled", "Of those, dropped", "Of the others, dropped", "Pairs a second"], rows)


def trial(stem, language, model, share):
    sides = (map(one_line, read_side(Path(f"{stem}.{code}"))) for code in ("en", language))
    pairs = list(dict.fromkeys(zip(*sides, strict=True)))
    chosen = Random(1).sample(range(len(pairs)), round(share * len(pairs)))
    planted = {row: (pairs[row][0], pairs[chosen[place - 1]][1]) for place, row in enumerate(chosen)}
    noisy = [planted.get(row, pair) for row, pair in enumerate(pairs)]
    with tempfile.TemporaryDirectory() as folder:
        for code, lines in zip(("en", language), zip(*noisy, strict=True), strict=True):
            Path(folder, f"noisy.{code}").write_text("\n".join(lines) + "\n")
        command = "corpus", Path(folder, "noisy"), "--from", "en", "--to", language, "-m", model
        run = measured(*DRAGOMAN, *command, log=Path(folder, "log"))
    kept = {tuple(line.split("\t")) for line in run.out.split("\n")}
    groups = planted.values(), [pair for row, pair in enumerate(pairs) if row not in planted]
    dropped = [sum(pair not in kept for pair in group) / max(1, len(group)) for group in groups]
    return *(f"{part:.1%}" for part in dropped), f"{len(pairs) / run.seconds:.0f}"


if __name__ == "__main__":
    main()
