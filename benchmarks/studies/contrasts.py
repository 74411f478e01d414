"""Pairs of French sentences that differ in one agreement, and which of the two a model prefers."""

import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations, product
from pathlib import Path

import numpy as np

from dragoman.engines.choice import open_engine
from dragoman.models.model import Model

PARTS = Path(__file__).parent.parent / "data" / "agreement"
GENDERS, NUMBERS = ("masculine", "feminine"), ("singular", "plural")
KINDS = ("number", "gender")
DISTANCES = (0, 3, 6, 9, 12)  # English words between the subject and its predicate.


@dataclass(frozen=True)
class Contrast:
    kind: str
    distance: int
    source: str
    right: str
    wrong: str
    """Agrees with the nouns in between, and not with the subject."""


def contrasts(corpus: str) -> Iterator[Contrast]:
    parts = tomllib.loads((PARTS / f"{corpus}.toml").read_text(encoding="utf-8"))
    for (gender, other_gender), number in product(permutations(GENDERS), (0, 1)):
        phrases = parts["phrases"][other_gender][NUMBERS[1 - number]]
        for forms, distance, kind in product(parts["subjects"][gender].values(), DISTANCES, KINDS):
            between = phrases[: distance // 3]
            english = " ".join([forms[number], *(phrase[0] for phrase in between)])
            french = " ".join([forms[2 + number], *(phrase[1] for phrase in between)])
            for predicate in parts["predicates"][kind]:
                own = predicate.get(gender) or predicate["french"]
                wrong = own[1 - number] if kind == "number" else predicate[other_gender][number]
                source = f"{english} {predicate['english'][number]}."
                yield Contrast(kind, distance, source, f"{french} {own[number]}.", f"{french} {wrong}.")


def prefers_right(model: Model, items: Sequence[Contrast]) -> np.ndarray:
    """For each item, whether the right sentence is the likelier."""
    engine = open_engine(model, "torch", threads=1)
    frame = model.frame(model.direction("en", "fr"))
    sources = [frame.source(model.source.encode(item.source)) for item in items]

    def likelihoods(texts: list[str]) -> np.ndarray:
        found = engine.force(sources, list(map(model.target.encode, texts)))
        return np.array([one.log_probabilities.sum() for one in found])

    return likelihoods([item.right for item in items]) > likelihoods([item.wrong for item in items])


def right_choices(model: Model, corpus: str) -> list[list[float]]:
    """The percentage, for each kind and distance."""
    items = list(contrasts(corpus))
    correct = prefers_right(model, items)

    def share(kind: str, distance: int) -> float:
        return 100 * correct[[(item.kind, item.distance) == (kind, distance) for item in items]].mean()

    return [[share(kind, distance) for distance in DISTANCES] for kind in KINDS]
