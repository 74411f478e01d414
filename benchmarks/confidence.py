"""How well confidence, doubts and omissions agree with people, and what they cost (docs/translating.md).

python benchmarks/confidence.py --data DIR [--part valid] [quality] [omissions] [speed] [completion]
"""

import argparse
import statistics
import time
from pathlib import Path

import numpy as np
from common import DRAGOMAN, RUNS, machine, measured, print_table, read_side, spread
from confidence_data import T5, area_under_roc, judged, news, shortened
from remembering import remembering

from dragoman import Translator
from dragoman.translation.confidence.given import Reviewer
from dragoman.translation.confidence.rating import rate

REPEATS = 3


def quality(options):
    reviewer, rows = Reviewer(*remembering(options.model, "de")), judged(options.data, options.part)
    evidence = reviewer.evidence(reviewer.read([(row.source, row.target) for row in rows]))
    ratings, is_bad = list(map(rate, evidence)), np.concatenate([row.is_bad for row in rows])

    def on_tokens(values):
        sides = zip(rows, evidence, values, strict=True)
        return np.concatenate([row.least_on_tokens(one.target.words, own) for row, one, own in sides])

    ours = [one.confidence for one in ratings], on_tokens(one.words for one in ratings)
    plain = [one.scores.mean() for one in evidence], on_tokens(np.exp(-one.surprise) for one in evidence)
    z_means = [row.z_mean for row in rows]
    print_table(
        ["MLQE-PE, English to German", "Pearson's r with z_mean", "Area under the ROC curve for BAD words"],
        [
            [name, f"{np.corrcoef(sentences, z_means)[0, 1]:.3f}", f"{area_under_roc(is_bad, words):.3f}"]
            for name, (sentences, words) in (("Log-probability", plain), ("Confidence", ours))
        ],
    )
    is_doubt = (
        np.concatenate(
            [
                row.least_on_tokens([doubt.target for doubt in one.doubts], [0] * len(one.doubts))
                for row, one in zip(rows, ratings, strict=True)
            ]
        )
        == 0
    )
    print(f"BAD: {is_bad.mean():.0%} of all words, and {is_bad[is_doubt].mean():.0%} of the doubts.", end=" ")
    print(f"Doubts: {is_doubt.mean():.0%} of all words, and {is_doubt[is_bad].mean():.0%} of the BAD ones.\n")
    bands = np.digitize(ours[0], [0.5, 0.7, 0.85])
    scores, edits = (np.array([getattr(row, name) for row in rows]) for name in ("mean", "hter"))
    print_table(
        ["Confidence", "Sentences", "People's score, of 100", "Words that were edited"],
        [
            [name, inside.sum(), f"{scores[inside].mean():.0f}", f"{edits[inside].mean():.0%}"]
            for band, name in enumerate(["Under 0.5", "0.5 to 0.7", "0.7 to 0.85", "Over 0.85"])
            if (inside := bands == band).any()
        ],
    )


def omissions(options):
    translator = Translator(*remembering(options.model, "fr"))
    sources, references = zip(*news(options.data, options.part, options.lines), strict=True)
    shares = (
        np.mean([bool(one.omitted) for one in translator.align(zip(sources, targets, strict=True))])
        for targets in (shortened(references), references)
    )
    print_table(
        ["References", "Omissions found", "False alarms"], [[len(sources), *map("{:.1%}".format, shares)]]
    )


def speed(options):
    sample = RUNS / "confidence-sample.en"
    sample.write_text("\n".join(read_side(options.data / f"newstest/{options.part}.en")[::6]) + "\n")
    command = [*DRAGOMAN, "translate", "-m", options.model, "--to", "fr", "--json"]
    measured(*command, "Once, so that the cache is filled.")
    seconds = [
        [measured(*command, flag, stdin=sample).seconds for flag in ("--no-confidence", "--confidence")]
        for _ in range(REPEATS)
    ]
    added = [100 * (rated / plain - 1) for plain, rated in seconds]
    print_table(
        [f"translate --json, on {machine()}", "Seconds without", "With confidence", "Added, in %"],
        [[options.model, *map(spread, zip(*seconds, strict=True)), spread(added, ".0f")]],
    )


def completion(options):
    """The user has typed the first half of the reference, which mostly stops within a word."""
    translator, plain, begun = Translator.load("starter"), [], []
    translator.translate("Once, so that it is warm.", prefix="Une f")
    for source, reference in news(options.data, options.part, 200):
        for times, keywords in ((plain, {"beam": 1}), (begun, {"prefix": reference[: len(reference) // 2]})):
            started = time.perf_counter()
            list(translator.translate_detailed(source, confidence=False, **keywords))
            times.append(1000 * (time.perf_counter() - started))
    greedy, completed = map(statistics.median, (plain, begun))
    print_table(
        ["starter, median", "One greedy sentence, ms", "A completion, ms", "Ratio"],
        [[machine(), f"{greedy:.0f}", f"{completed:.0f}", f"{completed / greedy:.1f}"]],
    )


def main():
    parts = {part.__name__: part for part in (quality, omissions, speed, completion)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", nargs="*", metavar="|".join(parts))
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--part", default="test", choices=["valid", "test"])
    parser.add_argument("--model", default=T5)
    parser.add_argument("--lines", type=int, default=1000, help="References for the omissions.")
    options = parser.parse_args()
    for name in options.what or parts:
        parts[name](options)


if __name__ == "__main__":
    main()
