"""Attention with no padding and no copying of the past.

Each token's keys and values lie in a slot of a cache, in half precision. A row of the batch has a list of
the slots that it may read. So hypotheses share their common past, and a beam reorders only those lists.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

from dragoman.engines.native.compiler.language import (
    LANES,
    Array,
    Lanes,
    Value,
    Variable,
    full,
    loop,
    maximum,
    minimum,
    multiply_add,
    vectors,
)
from dragoman.engines.native.kernels.functions import LOWEST, exp
from dragoman.networks.position_tables import MAX_POSITIONS

_HALVES_IN_A_LINE = 32


class Lists(NamedTuple):
    """A list of numbers for each row."""

    items: Any  # [rows, the longest]
    lengths: Any  # [rows]


@dataclass(frozen=True)
class Heads:
    count: int
    width: int
    """With its padding, a multiple of `LANES`."""

    def vectors(self, head: Value) -> list[Lanes]:
        return [Lanes(head * self.width + at) for at in range(0, self.width, LANES)]


class Shown(NamedTuple):
    """Where attention's weights are wanted, as N mixtures of the heads."""

    shares: Any  # [N, heads]
    weights: Any  # [rows, N, keys]


def remember(rows: Value, keys_values: Array, positions: Array, slots: Array, cache: Array) -> None:
    """cache[slots[position]] = keys_values"""
    for row in loop(rows):
        slot = cache[slots[row][positions[row]]]
        for lanes in vectors(cache.shape[1]):
            slot[lanes] = keys_values[row][lanes]


def attend(
    rows: Value,
    queries: Array,
    positions: Array,
    seen: Lists,
    keys: Array,
    values: Array,
    bias: Array | None,
    heads: Heads,
    scores: Array,
    mixed: Array,
    shown: Shown | None,
) -> None:
    """mixed = softmax(q Kᵀ + bias[distance]) V, for each head. `scores` is room for [keys, heads]."""
    for row in loop(rows):
        slots, length = seen.items[row], seen.lengths[row]
        _score(queries[row], slots, length, keys, values, heads, scores)
        _softmax(scores, length, bias, positions[row])
        _mix(scores, slots, length, values, heads, mixed[row])
        if shown is not None:
            _show(scores, length, shown.shares, shown.weights[row])


def _score(
    query: Array, slots: Array, length: Value, keys: Array, values: Array, heads: Heads, scores: Array
) -> None:
    for t in loop(length):
        key, value, later = keys[slots[t]], values[slots[t]], keys[slots[minimum(t + 3, length - 1)]]
        for head in loop(heads.count):
            for at in range(0, heads.width, _HALVES_IN_A_LINE):
                later.prefetch(head * heads.width + at)
                value.prefetch(head * heads.width + at)
            first, *others = heads.vectors(head)
            products = query[first] * key[first]
            for lanes in others:
                products = multiply_add(query[lanes], key[lanes], products)
            scores[t][head] = products.sum()


def _softmax(scores: Array, length: Value, bias: Array | None, position: Value) -> None:
    """A vector holds one key's scores for many heads, so any number of keys fills whole vectors."""
    for lanes in vectors(scores.shape[1]):
        top, total = Variable(full(LOWEST)), Variable(full(0))
        for t in loop(length):
            if bias is not None:
                scores[t][lanes] = scores[t][lanes] + bias[MAX_POSITIONS + position - t][lanes]
            top.set(maximum(top, scores[t][lanes]))
        for t in loop(length):
            scores[t][lanes] = weight = exp(scores[t][lanes] - top)
            total += weight
        inverse = 1.0 / total
        for t in loop(length):
            scores[t][lanes] = scores[t][lanes] * inverse


def _mix(weights: Array, slots: Array, length: Value, values: Array, heads: Heads, mixed: Array) -> None:
    for head in loop(heads.count):
        totals = [(lanes, Variable(full(0))) for lanes in heads.vectors(head)]
        for t in loop(length):
            value, weight = values[slots[t]], weights[t][head]
            for lanes, total in totals:
                total.set(multiply_add(weight, value[lanes], total))
        for lanes, total in totals:
            mixed[lanes] = total


def _show(weights: Array, length: Value, shares: Array, shown: Array) -> None:
    for number in loop(shares.shape[0]):
        for t in loop(length):
            total = Variable(full(0))
            for lanes in vectors(weights.shape[1]):
                total += weights[t][lanes] * shares[number][lanes]
            shown[number][t] = total.sum()
