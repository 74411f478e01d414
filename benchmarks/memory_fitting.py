"""Fits the weights by which near matches are blended, on the `valid` parts of two memories.

python benchmarks/memory_fitting.py --data DIR

It starts from the weights of `translation/memory/blending/weights.py`, and prints those to put there.
"""

import argparse
from collections import Counter
from pathlib import Path
from pprint import pp

import numpy as np
from alignment import logistic_regression
from common import read_side
from memory import MEMORIES, T5
from remembering import remembering

from dragoman import Translator
from dragoman.translation.memory import NearMatches, open_memory
from dragoman.translation.memory.blending import evidence
from dragoman.translation.memory.blending.blend import Blend
from dragoman.translation.memory.blending.search import Gains, best_rows
from dragoman.translation.memory.blending.weights import CLUES, PHRASE_SCORES, WORD_SCORES
from dragoman.translation.memory.statistics import ORDER
from dragoman.translation.memory.words import word_id, words_of
from dragoman.translation.options import Options
from dragoman.translation.sentence import Sentence

ROUNDS, ROWS = 4, 12


def runs_of(words):
    return Counter(tuple(words[at : at + n]) for n in range(1, ORDER + 1) for at in range(len(words) - n + 1))


def fit_clues(examples):
    """The shortest runs first, since their odds are clues to the longer ones."""
    weighed = []
    for blend, reference in examples:
        best_rows(blend.phrases, Gains(blend.evidence))
        right = runs_of([0, *(word_id(word.key) for word in words_of(reference)), 0])
        weighed.append((blend.evidence, list(blend.evidence), right))
    for size in range(1, ORDER + 1):
        rows = [
            (one.clues(run), run in right) for one, runs, right in weighed for run in runs if len(run) == size
        ]
        clues, labels = (np.array(part, float) for part in zip(*rows, strict=True))
        evidence.WEIGHTS[size - 1] = logistic_regression(clues, labels).round(2).tolist()
        for one, _, _ in weighed:
            one.clear()
    CLUES.update(zip(CLUES, zip(*evidence.WEIGHTS, strict=True), strict=True))


def features(row, gains):
    words = (0, *(word for phrase in row.phrases for word in phrase.ids), 0)
    of_words = np.sum([gains.parts(words[max(0, end - ORDER) : end]) for end in range(2, len(words) + 1)], 0)
    seen = repeats = 0
    for phrase in row.phrases:
        repeats, seen = repeats + (seen & phrase.once_only).bit_count(), seen | phrase.once_only
    ends = [True, *(phrase.ends_cleanly for phrase in row.phrases)]
    rough = sum(not (end and phrase.starts_cleanly) for end, phrase in zip(ends, row.phrases, strict=False))
    return [*of_words, len(row.phrases), sum(phrase.unsaid for phrase in row.phrases), repeats, rough]


def bleu_counts(forms, right, length):
    """The right runs of each size, all the runs of each size, and the reference's length."""
    shared = Counter()
    for run, count in (runs_of(forms) & right).items():
        shared[len(run)] += count
    sizes = range(1, ORDER + 1)
    return [*(shared[n] for n in sizes), *(max(0, len(forms) - n + 1) for n in sizes), length]


def fit_scores(examples):
    """Searches, and then moves the weights to raise the BLEU to be expected of all the rows found so far."""
    pools = [{} for _ in examples]
    for _ in range(ROUNDS):
        best = []
        for (blend, reference), pool in zip(examples, pools, strict=True):
            gains, wanted = Gains(blend.evidence), [word.form.lower() for word in words_of(reference)]
            right = runs_of(wanted)
            for rank, row in enumerate(best_rows(blend.phrases, gains)[:ROWS]):
                forms = tuple(token.word.form.lower() for phrase in row.phrases for token in phrase.tokens)
                if forms not in pool:
                    pool[forms] = features(row, gains), bleu_counts(forms, right, len(wanted))
                best += [] if rank else [pool[forms][1]]
        print(f"BLEU on words in lower case: {100 * np.exp(log_bleu(np.sum(best, 0))):.1f}", flush=True)
        weights = climbed(np.array([*WORD_SCORES.values(), *PHRASE_SCORES.values()]), pools).round(2).tolist()
        WORD_SCORES.update(zip(WORD_SCORES, weights, strict=False))
        PHRASE_SCORES.update(zip(PHRASE_SCORES, weights[len(WORD_SCORES) :], strict=True))


def log_bleu(counts):
    return np.log(counts[:ORDER] / counts[ORDER:-1]).mean() + min(0, 1 - counts[-1] / counts[ORDER])


def climbed(start, pools, steps=150, rate=0.02, sharpness=2.0, pull=0.002):
    """Adam on the expected log BLEU (Smith and Eisner 2006), pulled toward where the search has looked."""
    rows = [row for pool in pools for row in pool.values()]
    found, counts = (np.array(part, float) for part in zip(*rows, strict=True))
    sizes = [len(pool) for pool in pools if pool]
    firsts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    weights, mean, square = start.copy(), 0.0, 0.0
    for step in range(1, steps + 1):
        scores = sharpness * found @ weights
        shares = np.exp(scores - np.maximum.reduceat(scores, firsts)[owner])
        shares /= np.add.reduceat(shares, firsts)[owner]
        total = shares @ counts
        worth = counts @ [log_bleu(total + nudge) - log_bleu(total) for nudge in np.eye(len(total))]
        advantage = worth - np.add.reduceat(shares * worth, firsts)[owner]
        slope = sharpness * (shares * advantage) @ found - pull * (weights - start)
        mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
        weights += rate * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-9)
    return weights


def examples_of(folder):
    """Each blend with its reference. Every third comes again as if from a small memory, with no counts."""
    pipeline = Translator(*remembering(T5, "fr"))._pipeline(Options())
    memory, direction = open_memory(folder / "train", pipeline.direction), pipeline.direction
    near = NearMatches(memory, pipeline)
    sentences = map(Sentence, read_side(folder / "valid.en"))
    references = dict(zip(sentences, read_side(folder / "valid.fr"), strict=True))
    matched = {sentence: found for sentence in references if (found := near.nearest(sentence))}
    for number, (draft, neighbours) in enumerate(
        near.drafted(matched, pipeline.renderings(list(matched), True))
    ):
        yield Blend(draft, neighbours, memory.indexes[0].phrasing, direction), references[draft.sentence]
        if number % 3 == 0:
            yield Blend(draft, neighbours[:2], None, direction), references[draft.sentence]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    examples = [example for name in MEMORIES for example in examples_of(data / name)]
    fit_clues(examples)
    fit_scores(examples)
    for weights in (CLUES, WORD_SCORES, PHRASE_SCORES):
        pp(weights)


if __name__ == "__main__":
    main()
