"""Fits the weights of `translation/confidence` on `valid`, and writes them to its `weights.json`.

python benchmarks/confidence_fit.py --data DIR
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from confidence_data import T5, area_under_roc, judged, news, shortened
from remembering import remembering

from dragoman.engines.request import Search
from dragoman.files import write_atomically
from dragoman.translation.bare import Ask, BareTranslator, Draft
from dragoman.translation.confidence import rating, weights
from dragoman.translation.confidence.given import Reviewer
from dragoman.translation.confidence.omissions import suspects

# A sentence's label rises from 0 to 1 around this z_mean, which a quarter of them lie below.
ACCEPTABLE, SOFTNESS = -0.5, 0.5
# The share of whole translations that may be flagged. Below the 5% that is promised, since valid is a sample.
GIVEN_FALSE_ALARMS = 0.045
OWN_FALSE_ALARMS = 0.02


class Examples:
    """Rows of clues. An example is a bag of rows, whose odds add up; most bags have one row."""

    def __init__(self, clues, labels, in_bags=False):
        self.names = list(clues[0])
        blocks = [np.stack(np.broadcast_arrays(*map(np.atleast_1d, one.values())), 1) for one in clues]
        self.rows, self.labels = np.concatenate(blocks, dtype=np.float32), np.array(labels, np.float32)
        sizes = list(map(len, blocks)) if in_bags else 1
        self.bags = np.repeat(np.arange(len(self.labels)), sizes)

    def fit(self, penalty):
        """Logistic regression, with `penalty` on the squared weights of the standardised clues."""
        mean, spread = self.rows.mean(0), self.rows.std(0) + 1e-6
        rows, bags, labels = map(torch.from_numpy, ((self.rows - mean) / spread, self.bags, self.labels))
        slopes, bias = torch.zeros(len(mean), requires_grad=True), torch.zeros(1, requires_grad=True)
        optimizer = torch.optim.LBFGS([slopes, bias], max_iter=150, line_search_fn="strong_wolfe")

        def odds():
            return (
                torch.zeros(len(labels)).index_add(0, bags, (rows @ slopes + bias).clamp(-60, 60).exp()).log()
            )

        def loss():
            optimizer.zero_grad()
            value = torch.nn.functional.binary_cross_entropy_with_logits(odds(), labels)
            value = value + penalty * slopes.square().sum()
            value.backward()
            return value

        optimizer.step(loss)
        found = slopes.detach().numpy() / spread
        fitted = {"always": bias.item() - float(found @ mean)} | dict(
            zip(self.names, found.tolist(), strict=True)
        )
        return fitted, odds().detach().numpy()


def store(name, fitted):
    stored = json.loads(weights.FILE.read_bytes()) if weights.FILE.exists() else {}
    stored[name] = {clue: round(weight, 3) for clue, weight in fitted.items()}
    write_atomically(weights.FILE, json.dumps(stored, indent=2) + "\n")


def fit_ratings(data):
    """The words come first, since their confidence is a clue to the sentence's."""
    reviewer, rows = Reviewer(*remembering(T5, "de")), judged(data, "valid")
    evidence = reviewer.evidence(reviewer.read([(row.source, row.target) for row in rows]))
    is_bad = np.concatenate(
        [row.bad_among(one.target.words) for row, one in zip(rows, evidence, strict=True)]
    )
    fitted, odds = Examples(list(map(rating.word_clues, evidence)), ~is_bad).fit(3e-4)
    store("word", fitted)
    print(f"Words: area under the ROC curve {area_under_roc(is_bad, odds):.3f}")

    scores = np.array([row.z_mean for row in rows])
    clues = [rating.sentence_clues(one, rating.word_confidence(one)) for one in evidence]
    fitted, odds = Examples(clues, weights.chance((scores - ACCEPTABLE) / SOFTNESS * 2)).fit(5e-3)
    store("sentence", fitted)
    print(f"Sentences: Pearson's r {np.corrcoef(weights.chance(odds), scores)[0, 1]:.3f}")


def given_clues(pairs):
    """Of references, whole and with words removed."""
    reviewer = Reviewer(*remembering(T5, "fr"))
    sources, targets = zip(*pairs, strict=True)
    for texts in (targets, shortened(targets)):
        readings = reviewer.read(list(zip(sources, texts, strict=True)))
        yield [
            suspects(one.source, one.target, one.attention, reviewer.direction, evidence).clues
            for one, evidence in zip(readings, reviewer.evidence(readings), strict=True)
        ]


def own_clues(name, pairs):
    """Of a model's translations. To make it omit something fluently, it is not shown those words."""
    bare, sources = BareTranslator(*remembering(name, "fr")), [source for source, _ in pairs]
    for shown in (sources, list(shortened(sources))):
        search = Search(beam=1)
        found = [best for (best,) in bare.translate(list(map(Ask, shown)), search)]
        read = bare.force([(source, one.hypothesis.ids) for source, one in zip(sources, found, strict=True)])
        drafts = [
            Draft(Ask(source), one.text, replace(one.hypothesis, attention=forced.attention))
            for source, one, forced in zip(sources, found, read, strict=True)
        ]
        yield [suspects(*bare.word_attention(one), bare.direction).clues for one in drafts]


def fit_omissions(name, whole, lacking, false_alarms):
    """The bias is then moved, so that odds above even mean an omission."""
    fitted, odds = Examples(whole + lacking, [0] * len(whole) + [1] * len(lacking), in_bags=True).fit(2e-3)
    bar = float(np.quantile(odds[: len(whole)], 1 - false_alarms))
    store(name, fitted | {"always": fitted["always"] - bar})
    print(f"{name}: {(odds[len(whole) :] > bar).mean():.1%} found, at {false_alarms:.0%} false alarms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    fit_ratings(data)
    pairs = news(data, "valid", 1400)
    fit_omissions("given omission", *given_clues(pairs), GIVEN_FALSE_ALARMS)
    small, large = own_clues("starter", pairs[:600]), own_clues(T5, pairs[:300])
    fit_omissions("own omission", *(a + b for a, b in zip(small, large, strict=True)), OWN_FALSE_ALARMS)


if __name__ == "__main__":
    main()
