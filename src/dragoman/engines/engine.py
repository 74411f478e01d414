"""What the two engines share. An engine serves every direction of its model (see directed.py)."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from threading import Event
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from dragoman.engines.request import Hypothesis, Ids, Request, Search
from dragoman.errors import DragomanError
from dragoman.models.model import Model
from dragoman.networks.position_tables import MAX_POSITIONS

Result = TypeVar("Result")
abandoned: ContextVar[Event | None] = ContextVar("abandoned", default=None)
"""Ctrl-C reaches only the main thread. Another's calls of a busy engine are dropped once its event is set."""


@dataclass(frozen=True)
class Forced:
    """What a network made of a given target. Each array has a row for each of its tokens and for its end."""

    log_probabilities: np.ndarray
    attention: np.ndarray | None
    states: np.ndarray | None = None
    """What a hook would have seen, if that was asked for."""


@dataclass(frozen=True)
class Inspection:
    """All that a network did on one pair. Decoder row t is the step that produced target token t."""

    attention: dict[str, np.ndarray]
    """Those of "encoder" [L, H, S, S], "decoder" [L, H, T, T] and "cross" [L, H, T, S] that exist."""
    log_probabilities: np.ndarray | None
    """[T, V]"""


class Engine(Protocol):
    """Takes any number of sentences, batches them itself, and may be called from several threads."""

    name: str
    has_threads: bool
    """Whether it has several of its own, whose batches take sentences from all its callers."""

    def search(self, requests: Sequence[Request], search: Search) -> list[list[Hypothesis]]:
        """The best hypotheses for each request, best first."""

    def force(self, sources: Sequence[Ids], targets: Sequence[Ids], states: bool = False) -> list[Forced]:
        """Leads the decoder through given targets."""

    def predict(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[np.ndarray]:
        """The log-probability of every token of the vocabulary, as the next after a given target."""

    def inspect(
        self, sources: Sequence[Ids], targets: Sequence[Ids], predicts: bool = False
    ) -> Iterator[Inspection]:
        """Every head's attention on each pair, and if it `predicts`, every token's log-probability."""


class Step(NamedTuple):
    """What a decoder says of each of its rows. The two functions serve until its next step."""

    tokens: list[Ids]
    """The likeliest next tokens, in order."""
    log_probabilities: list[list[float]]
    attention: np.ndarray | None
    """[rows, the longest source]"""
    distribution: Callable[[int], np.ndarray]
    """A row's log-probability of every token, in an array of its own."""
    state: Callable[[int], np.ndarray]
    """A row's features, from which its logits came."""


class Decoder(Protocol):
    """All that the search needs of an engine: a batch of rows, each a partial translation."""

    start: int
    """The token that a row reads first."""

    def add(self, requests: Sequence[Request]) -> int:
        """Encodes sentences. Each gets one more row, which has read nothing yet. Gives the first's number."""

    def step(self, parents: Ids, tokens: Ids, count: int) -> Step:
        """Replaces the rows: each new one goes on from its parent, by a token. Gives the `count` best."""


def check_ids(model: Model, source: Ids, target: Sequence[int], others: Sequence[int] = ()) -> None:
    """Refuses what a network has no row or position for. `others` are further tokens of the target's side."""
    if not source:
        raise DragomanError("A source needs at least one token.")
    if (length := max(len(source), len(target) + 1)) > MAX_POSITIONS:
        raise DragomanError(f"A sentence has {length:,} tokens, and a network takes {MAX_POSITIONS:,}.")
    for ids, vocabulary in ((source, model.source), (target, model.target), (others, model.target)):
        if ids and not 0 <= min(ids) <= max(ids) < len(vocabulary):
            wrong = next(token for token in ids if not 0 <= token < len(vocabulary))
            raise DragomanError(f"{model.name} has no token number {wrong}.")


def batches_by_length(lengths: Sequence[int], most_tokens: int, most_rows: int) -> Iterator[list[int]]:
    """Indices in groups of like length, so that little is padding. The longest, and slowest, go first."""
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    start = 0
    while start < len(order):
        rows = max(1, min(most_rows, most_tokens // max(1, lengths[order[start]])))
        yield order[start : start + rows]
        start += rows


def in_first_order(batches: list[list[int]], results: Iterable[list[Result]]) -> list[Result]:
    """The results of `batches_by_length`'s batches, in the order that the indices had."""
    found = {
        i: one
        for batch, some in zip(batches, results, strict=True)
        for i, one in zip(batch, some, strict=True)
    }
    return [found[index] for index in range(len(found))]
