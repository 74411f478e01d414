"""How well and how quickly `dragoman pair` finds the sentence pairs of two damaged documents.

python benchmarks/pairing.py --data DIR [--part valid] [quality] [unrelated] [speed]
"""

import argparse
import logging
import random
import tempfile
from itertools import accumulate
from pathlib import Path

from common import DRAGOMAN, machine, measured, print_table, read_side, write_lines

import dragoman

T5 = "google-t5/t5-small"
# The corpus, its other language, the lines of each document, whether a passage is cut, and the models.
CASES = (
    ("newstest", "fr", 3000, False, ("none", "starter", T5)),
    ("newstest", "fr", 1000, True, ("none", "starter")),
    ("newstest", "fr", 30, False, ("none", "starter")),
    ("tatoeba-he", "he", 1000, False, ("none",)),
    ("nepali", "ne", 300, False, ("none",)),
)
MOST_DOCUMENTS = 20


def read_pairs(data, corpus, part, language):
    def side(code):
        path = data / corpus / f"{part}.{code}"
        return [" ".join(line.split()) for line in read_side(path)]

    return list(zip(side("en"), side(language), strict=True))


def damaged(pairs, chance, cuts_passages=False):
    """Two documents and their true pairs, each as the line numbers of its two sides.

    Each side loses a tenth of its lines. A tenth of the pairs are joined to the next on one side.
    """
    sides, truth, at = ([], []), set(), 0
    is_lost = [[chance.random() < 0.1 for _ in pairs] for _ in sides]
    for side, lost in enumerate(is_lost if cuts_passages else ()):
        start = chance.randrange(len(pairs) * 4 // 10) + side * len(pairs) // 2
        lost[start : start + len(pairs) // 10] = [True] * (len(pairs) // 10)
    while at < len(pairs):
        is_whole = at + 1 < len(pairs) and not any(lost[at] or lost[at + 1] for lost in is_lost)
        size = 2 if is_whole and chance.random() < 0.1 / 0.8**2 else 1
        merging, numbers = chance.randrange(2), []
        for side, lines in enumerate(sides):
            texts = [] if is_lost[side][at] else [pair[side] for pair in pairs[at : at + size]]
            if size == 2 and side == merging:  # As a translator would, with no full stop between them.
                texts = [f"{texts[0].rstrip('.।!? ')}, {texts[1]}"]
            numbers.append(tuple(range(len(lines) + 1, len(lines) + 1 + len(texts))))
            lines += texts
        if all(numbers):
            truth.add(tuple(numbers))
        at += size
    return sides, truth


def written(sides, folder):
    names = "source.txt", "target.txt"
    return [write_lines(Path(folder) / name, lines) for name, lines in zip(names, sides, strict=True)]


def as_line_numbers(found, sides):
    """Pairs that share a line count as one, since a short document's lines are cut into sentences."""
    groups = []
    for one in found:
        numbers = []
        for lines, text, place in zip(
            sides, (one.source, one.target), (one.source_place, one.target_place), strict=True
        ):
            first = int(place.rpartition(" ")[2])
            ahead = [" ".join(line.split()) for line in lines[first - 1 : first + 3]]
            text = " ".join(text.split())
            start = max(" ".join(ahead).find(text), 0)
            ends = accumulate(len(line) + 1 for line in ahead)
            numbers.append(set(range(first, first + 1 + sum(end < start + len(text) - 2 for end in ends))))
        if groups and any(old & new for old, new in zip(groups[-1], numbers, strict=True)):
            numbers = [old | new for old, new in zip(groups.pop(), numbers, strict=True)]
        groups.append(numbers)
    return {tuple(tuple(sorted(side)) for side in group) for group in groups}


def paired(sides, language, model):
    with tempfile.TemporaryDirectory() as folder:
        try:
            return dragoman.pair(*written(sides, folder), "en", language, model=model, threads=1).pairs
        except dragoman.DragomanError as error:
            if "translations of each other" not in error.cause:
                raise
            return []


def scores(pairs, language, size, cuts_passages, model):
    right = given = wanted = 0
    for start in range(0, len(pairs) - size + 1, size)[: 1 if size > 100 else MOST_DOCUMENTS]:
        sides, truth = damaged(pairs[start : start + size], random.Random(start), cuts_passages)
        found = as_line_numbers(paired(sides, language, model), sides)
        right, given, wanted = right + len(found & truth), given + len(found), wanted + len(truth)
    return [f"{value:.3f}" for value in (right / max(given, 1), right / wanted, 2 * right / (given + wanted))]


def quality(data, part):
    rows = []
    for corpus, language, size, cuts_passages, models in CASES:
        pairs = read_pairs(data, corpus, part, language)
        what = f"`{corpus}`, {size:,} lines" + (", and a tenth cut out of each side" if cuts_passages else "")
        rows += [(what, model, *scores(pairs, language, size, cuts_passages, model)) for model in models]
    print_table(("Documents", "Model", "Precision", "Recall", "F1"), rows)


def unrelated(data, part):
    """Distant stretches of one corpus, so that only their meaning tells them from a translation."""
    pairs, rows = read_pairs(data, "newstest", part, "fr"), []
    for size in (5, 10, 30, 100):
        for model in ("none", "starter"):
            refused = [0, 0]
            for start in range(0, 1400, 1400 // MOST_DOCUMENTS):
                own, other = (pairs[at : at + size] for at in (start, start + 1500))
                refused[0] += not paired(([one[0] for one in own], [one[1] for one in other]), "fr", model)
                refused[1] += not paired(damaged(own, random.Random(start))[0], "fr", model)
            rows.append((size, model, *(f"{count} of {MOST_DOCUMENTS}" for count in refused)))
    print_table(("Lines", "Model", "Unrelated, refused", "Translations, refused"), rows)


def speed(data, part):
    pairs, rows = read_pairs(data, "europarl", "train", "fr"), []
    for size, model in ((10_000, "none"), (10_000, "starter"), (20_000, "none")):
        with tempfile.TemporaryDirectory() as folder:
            paths = written(damaged(pairs[: size * 6 // 5], random.Random(0))[0], folder)
            run = measured(*DRAGOMAN, "pair", *paths, "--from", "en", "--to", "fr", "-m", model)
        rows.append((f"{size:,}", model, f"{run.seconds:.0f}", f"{run.megabytes:.0f}"))
    print(machine())
    print_table(("Sentences", "Model", "Seconds", "Peak MB"), rows)


def main():
    parts = {one.__name__: one for one in (quality, unrelated, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--part", default="test", choices=("valid", "test"))
    parser.add_argument("only", nargs="*", metavar="|".join(parts))
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.WARNING)
    for name in arguments.only or parts:
        parts[name](arguments.data, arguments.part)


if __name__ == "__main__":
    main()
