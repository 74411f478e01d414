"""Word alignment. `fit` tunes the method on the Hansards trial set; `eflomal` compares with that aligner."""

import argparse
from itertools import combinations, islice
from pathlib import Path

import numpy as np
from common import DRAGOMAN, RUNS, machine, measured, peer_environment

from dragoman.alignment.extraction import WEIGHTS, clues, extract
from dragoman.alignment.gold import Gold, Tally, read_gold
from dragoman.alignment.heads import choose_heads, every_head
from dragoman.corpus.reader import open_corpus
from dragoman.machine import usable_cores
from dragoman.models.loading import load_model
from dragoman.text.words import word_spans

T5 = "google-t5/t5-small"
# Good, middling and poor heads of t5-small, so that the weights suit models other than the best.
VIEWS = [("input", 1, heads) for heads in ([1, 5, 6], [5, 6, 7], [1, 5, 6, 7], list(range(8)))]
VIEWS += [("input", 0, [1, 3]), ("input", 2, [6]), ("output", 3, [0, 1, 4, 6]), ("output", 4, [1, 3, 7])]


def fit(data):
    pairs = [pair[:2] for pair in open_corpus(data / "hansards/trial", "en", "fr")]
    words = [(source.split(), target.split()) for source, target in pairs]
    gold = read_gold(data / "hansards/trial.align", [tuple(map(len, both)) for both in words])
    model = load_model(T5)
    direction = model.direction("en", "fr")
    attention = every_head(model, direction, pairs, usable_cores(), pretokenized=True)

    def view(step, layer, heads):
        return zip((one[layer, list(heads)].mean(0) for one in attention[step]), words, gold, strict=True)

    def aer(*heads):
        tally = Tally()
        for matrix, both, truth in view(*heads):
            tally.add([link[:2] for link in extract(matrix, *both)], truth)
        return round(tally.aer, 2)

    examples = [  # A link that is possible but not sure is neither right nor wrong.
        (found[j, i], (i, j) in truth.sure)
        for heads in VIEWS
        for matrix, both, truth in view(*heads)
        for found in [clues(matrix, *both)]
        for j, i in np.ndindex(matrix.shape)
        if (i, j) in truth.sure or (i, j) not in truth.possible
    ]
    WEIGHTS.update(
        zip(
            WEIGHTS,
            logistic_regression(*map(np.array, zip(*examples, strict=True))).round(1).tolist(),
            strict=True,
        )
    )
    print("Weights:", WEIGHTS)
    _, step, layer = min(
        (aer(step, layer, range(8)), step, layer) for step in attention for layer in range(6)
    )
    best = min(
        (aer(step, layer, heads), heads) for size in range(1, 5) for heads in combinations(range(8), size)
    )
    print(f"Best on the gold links: {step} step, layer {layer}, heads {best[1]}; trial AER {best[0]}")
    blind = choose_heads(
        model, direction, [p[:2] for p in open_corpus(data / "hansards/train", "en", "fr")], usable_cores()
    )
    print(f"Chosen without gold links: {blind}; trial AER {aer(blind.step, blind.layer, blind.heads)}")


def logistic_regression(x, y, ridge=0.5):
    """By Newton's method."""
    w = np.zeros(x.shape[1])
    for _ in range(12):
        p = 1 / (1 + np.exp(-x @ w))
        w -= np.linalg.solve(x.T * (p * (1 - p)) @ x + ridge * np.eye(len(w)), x.T @ (p - y) + ridge * w)
    return w


def against_eflomal(data, minutes):
    eflomal, work = peer_environment("eflomal", "eflomal") / "eflomal-align", RUNS / "alignment"
    work.mkdir(parents=True, exist_ok=True)
    training = ["--from", "en", "--to", "he", "--time", f"{minutes}m", "-o", work / "en-he"]
    measured(
        *DRAGOMAN, "train", data / "tatoeba-he/train", *training
    )  # Does nothing if it has finished before.
    print(
        machine(),
        "| Pair | Model | Precision | Recall | F1 | Dragoman, s | eflomal, s |",
        "|---" * 7 + "|",
        sep="\n",
    )
    for folder, target, model in (("multi30k", "de", T5), ("tatoeba-he", "he", work / "en-he")):
        test, train = (
            list(map(in_words, open_corpus(data / folder / part, "en", target))) for part in ("test", "train")
        )
        (work / "test.txt").write_text("".join(test), encoding="utf-8")
        (work / "all.txt").write_text("".join(test + train).lower(), encoding="utf-8")
        ours = measured(
            *DRAGOMAN,
            "align",
            work / "test.txt",
            "-m",
            model,
            "--from",
            "en",
            "--to",
            target,
            "--pretokenized",
        )
        theirs = measured(
            eflomal, "-i", work / "all.txt", "-f", work / "forward", "-r", work / "backward", "--overwrite"
        )
        tally, sides = Tally(), ((work / name).read_text().split("\n") for name in ("forward", "backward"))
        for lines in islice(zip(ours.out.split("\n"), *sides, strict=False), len(test)):
            links, forward, backward = ({tuple(link.split("-")) for link in line.split()} for line in lines)
            tally.add(links, Gold(forward & backward, forward & backward))
        scores = f"{tally.precision:.1f} | {tally.recall:.1f} | {100 - tally.aer:.1f}"
        print(
            f"| en-{target} | {Path(model).name} | {scores} | {ours.seconds:.1f} | {theirs.seconds:.1f} |",
            flush=True,
        )


def in_words(pair):
    return (
        " ||| ".join(" ".join(text[start:end] for start, end in word_spans(text)) for text in pair[:2]) + "\n"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["fit", "eflomal"])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--minutes", type=float, default=1, help="to train the English-Hebrew model for")
    options = parser.parse_args()
    if options.part == "fit":
        fit(options.data)
    else:
        against_eflomal(options.data, options.minutes)
