"""Finding the pairs in rounds: those of one round teach the next its word pairs, lengths and habits."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from dragoman.pairing.corridor import corridor_along
from dragoman.pairing.dictionary import expectations
from dragoman.pairing.evidence import anchors, weigh
from dragoman.pairing.paths import Bead, Habits, likely_beads
from dragoman.pairing.sides import Side
from dragoman.pairing.spelling import shared_words

Translate = Callable[[list[str]], list[str]]

_MOST_ROUNDS = 8
_SETTLED = 0.02  # The share of the pairs that a round must change for another to be worth its time.
_TRUSTED = 0.5
_MOST_TRANSLATED = 2000  # Sentences. A longer document teaches enough word pairs to place the rest.


def find_beads(source: Side, target: Side, translate: Translate | None = None) -> list[Bead]:
    shared = list(shared_words(source, target))
    if translate and len(source) <= _MOST_TRANSLATED:
        return _rounds(source, target, shared, [], _translated(source, target, [], translate))
    beads = _rounds(source, target, shared, [], {})
    if translate:
        beads = _rounds(source, target, shared, beads, _translated(source, target, beads, translate))
    return beads


def _rounds(
    source: Side,
    target: Side,
    shared: Sequence[tuple[int, int, float]],
    beads: list[Bead],
    translations: Mapping[int, np.ndarray],
) -> list[Bead]:
    ends = (np.cumsum(np.bincount(side.documents)).tolist() for side in (source, target))
    corners = [(0, 0), *zip(*ends, strict=True)]
    for _ in range(_MOST_ROUNDS):
        trusted = [bead for bead in beads if bead.chance > _TRUSTED]
        expected = expectations(source, target, shared, trusted, translations)
        likely = [
            (i, j) for i, j in anchors(expected[0], target) if source.documents[i] == target.documents[j]
        ]
        corridor = corridor_along(likely, corners)
        evidence = weigh(source, target, expected, trusted, corridor)
        beads = likely_beads(corridor, evidence, Habits.seen_in(beads))
        changed = {one[:2] for one in trusted} ^ {one[:2] for one in beads if one.chance > _TRUSTED}
        if len(changed) <= _SETTLED * len(trusted):
            break
    return beads


def _translated(source: Side, target: Side, beads: list[Bead], translate: Translate) -> dict[int, np.ndarray]:
    """The model's time goes to the sentences whose pairs are least sure."""
    chances = np.zeros(len(source))
    for bead in beads:
        chances[bead.sources] = bead.chance
    chosen = np.argsort(chances, kind="stable")[:_MOST_TRANSLATED].tolist()
    texts = translate([source.sentences[i].text for i in chosen])
    return {i: target.known_words(text) for i, text in zip(chosen, texts, strict=True)}
