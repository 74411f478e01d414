"""Finding the attention heads that align words, with no gold links."""

from collections.abc import Sequence

import numpy as np

from dragoman.alignment.cooccurrence import Lexicon, padded
from dragoman.alignment.words import Side, word_attention
from dragoman.engines.choice import open_engine
from dragoman.models.config import AlignmentHeads, Direction
from dragoman.models.model import Model
from dragoman.text.words import word_spans

_MOST_WORDS = 80  # In a sentence that heads are judged on.
_PAIRS_COUNTED = 30  # For co-occurrence, to each pair that the network is run on.
_STEM = 5  # Letters kept of a word, so that its inflections count together.


def choose_heads(
    model: Model,
    direction: Direction,
    pairs: Sequence[tuple[str, str]],
    threads: int,
    judged: int = 200,
    device: str | None = None,
) -> AlignmentHeads:
    """The layer, step and heads whose attention best agrees with word co-occurrence in `pairs`."""
    words = {
        pair: tuple([text[a:b] for a, b in word_spans(text)] for text in pair)
        for pair in pairs[: _PAIRS_COUNTED * judged]
    }
    usable = [pair for pair, sides in words.items() if all(0 < len(side) <= _MOST_WORDS for side in sides)]
    if not usable:
        return model.required_heads()
    links = sure_links([words[pair] for pair in usable], judged)
    return best_heads(
        every_head(model, direction, usable[:judged], threads, device=device), links, model.guided_heads
    )


def sure_links(pairs: Sequence[Sequence[list[str]]], wanted: int) -> list[np.ndarray]:
    """For the first `wanted` pairs, [target words, source words]: where co-occurrence is sure."""
    numbers: dict[str, int] = {}
    numbered = [
        [[numbers.setdefault(w.casefold()[:_STEM], len(numbers)) for w in side] for side in pair]
        for pair in pairs
    ]
    by_length = sorted(numbered, key=lambda pair: len(pair[1]))
    lexicon = Lexicon([padded(by_length[at : at + 100]) for at in range(0, len(pairs), 100)], len(numbers))
    return [lexicon.links(padded([pair]))[0] > 0.5 for pair in numbered[:wanted]]


def every_head(
    model: Model,
    direction: Direction,
    pairs: Sequence[tuple[str, str]],
    threads: int,
    pretokenized: bool = False,
    device: str | None = None,
) -> dict[str, list[np.ndarray]]:
    """For each step, each pair's attention between words: [layers, heads, target words, source words]."""
    frame = model.frame(direction)
    pieces = [(model.source.cut(source), model.target.cut(target)) for source, target in pairs]
    sources = [frame.source(model.source.ids(source)) for source, _ in pieces]
    targets = [frame.target(model.target.ids(target)) for _, target in pieces]
    inspections = open_engine(model, threads=threads, device=device).inspect(sources, targets)
    found = [frame.own_steps(one.attention["cross"], axis=-2) for one in inspections]
    sides = [
        [Side.of(text, cut, pretokenized) for text, cut in zip(*both, strict=True)]
        for both in zip(pairs, pieces, strict=True)
    ]
    return {
        step: [
            word_attention(frame.own_attention(one, step), *both)
            for one, both in zip(found, sides, strict=True)
        ]
        for step in ("input", "output")
    }


def best_heads(
    attention: dict[str, list[np.ndarray]], links: list[np.ndarray], guided: AlignmentHeads | None = None
) -> AlignmentHeads:
    """In each layer, add the head that helps most for as long as one helps, and take the best layer.

    `guided` heads are the start in their layer, and others must beat them.
    """
    best: tuple[float, AlignmentHeads] | None = None
    if guided:
        read = [matrix[guided.layer, list(guided.heads)].mean(0) for matrix in attention[guided.step]]
        best = (_agreement(read, links), guided)
    guided_score = best[0] if best else -1.0
    for step, matrices in attention.items():
        layers, count = matrices[0].shape[:2]
        for layer in range(layers):
            heads, score = list[int](), -1.0
            if guided and (guided.step, guided.layer) == (step, layer):
                heads, score = list(guided.heads), guided_score
            while len(heads) < count:
                trials = [[*heads, head] for head in range(count) if head not in heads]
                gain, trial = max(
                    (_agreement([m[layer, t].mean(0) for m in matrices], links), t) for t in trials
                )
                if gain <= score:
                    break
                heads, score = trial, gain
            if best is None or score > best[0]:
                best = (
                    score,
                    AlignmentHeads.model_validate({"layer": layer, "heads": sorted(heads), "step": step}),
                )
    assert best
    return best[1]


def _agreement(matrices: list[np.ndarray], links: list[np.ndarray]) -> float:
    """How often a sure link is the strongest of its row, plus how often of its column."""
    return sum(
        int((sure & (matrix == matrix.max(axis, keepdims=True))).sum())
        for matrix, sure in zip(matrices, links, strict=True)
        for axis in (0, 1)
    )
