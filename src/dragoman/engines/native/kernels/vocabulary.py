"""Going through a row of logits: for its likeliest tokens, and for those that are worth an exact score."""

from functools import reduce
from typing import Any, NamedTuple

from dragoman.engines.native.compiler.language import (
    FLOAT,
    LANES,
    Array,
    Lanes,
    Value,
    Variable,
    as_long_as,
    full,
    loop,
    lowest_bit,
    maximum,
    minimum,
    multiply_add,
    when,
)
from dragoman.engines.native.kernels.attention import Lists
from dragoman.engines.native.kernels.functions import LOWEST, exp, log
from dragoman.engines.native.kernels.inputs import Rounded
from dragoman.engines.native.rounding import BLOCK

_FETCHED_AHEAD = 4  # Rows of the table, which lie far apart in memory.


class Best(NamedTuple):
    tokens: Any  # [rows, room for one more than `count`]
    log_probabilities: Any  # Likewise. Where there are too few tokens, -∞.
    normalizers: Any  # [rows]: log Σ exp(logits)
    count: Any  # [1]


def find_best(rows: Value, logits: Array, best: Best) -> None:
    """The greatest of log_softmax(logits), in order. Of equals, the first comes first."""
    count = best.count[0]
    for row in loop(rows):
        x, tokens, scores = logits[row], best.tokens[row], best.log_probabilities[row]
        found, bar = Variable(0), Variable(LOWEST)
        for block in loop(x.shape[0], step=BLOCK):
            with when((reduce(maximum, _vectors_of(x, block)) > bar).as_bits() > 0):
                for token in loop(block + BLOCK, block):
                    with when(x[token] > bar):
                        _insert(token, x[token], tokens, scores, found)
                        found.set(minimum(found + 1, count))
                        with when(found >= count):
                            bar.set(scores[count - 1])

        top, total = scores[0], Variable(full(0))
        for block in loop(x.shape[0], step=BLOCK):
            a, b, c, d = (exp(one - top) for one in _vectors_of(x, block))
            total += (a + b) + (c + d)
        best.normalizers[row] = normalizer = top + log(total.sum())
        for place in loop(count):
            scores[place] = scores[place] - normalizer
            with when(place >= found):
                tokens[place], scores[place] = 0, -float("inf")


def refine(
    rows: Value,
    features: Array,
    table: Rounded,
    bias: Array,
    named: Lists | None,
    chosen: Array,
    logits: Array,
) -> None:
    """Puts features · table[token] + bias[token] in the place of estimated logits: of the highest, and of
    the tokens that are `named`. Without such lists, of all. `chosen` is room for a row's tokens."""
    for row in loop(rows):
        count = Variable(0)
        if named is None:
            for token in loop(table.whole.shape[0]):
                _append(token, chosen, count)
        else:
            _choose_highest(logits[row], table.whole.shape[0], chosen, count)
            for place in loop(named.lengths[row]):
                _append(named.items[row][place], chosen, count)
        for place in loop(count):
            token, later = chosen[place], table.whole[chosen[minimum(place + _FETCHED_AHEAD, count - 1)]]
            dot = _dot(features[row], table.whole[token], later)
            logits[row][token] = dot * table.steps[token] + bias[token]


def _choose_highest(x: Array, size: Value, chosen: Array, count: Variable) -> None:
    """Deals the tokens into 64 heaps, and takes all that reach the lowest of the heaps' tops.

    That is at least 64, and on average 64 (1 + 1/2 + ... + 1/64), about 300. It takes no sorting.
    """
    tops = [Variable(full(LOWEST)) for _ in range(BLOCK // LANES)]
    for block in loop(x.shape[0], step=BLOCK):
        for top, one in zip(tops, _vectors_of(x, block), strict=True):
            top.set(maximum(top, one))
    bar = reduce(minimum, tops, full(-LOWEST)).reduced(minimum)
    for block in loop(x.shape[0], step=BLOCK):
        bits = Variable(0)
        for number, one in enumerate(_vectors_of(x, block)):
            bits.set(bits | (one >= bar).as_bits() << number * LANES)
        for _ in as_long_as(lambda: (bits < 0) | (bits > 0)):  # noqa: B023
            _append(minimum(block + lowest_bit(bits), size - 1), chosen, count)
            bits.set(bits & (bits - 1))


def _dot(x: Array, whole: Array, later: Array) -> Value:
    totals = [Variable(full(0)) for _ in range(BLOCK // LANES)]
    for block in loop(x.shape[0], step=BLOCK):
        later.prefetch(block)
        for total, a, b in zip(totals, _vectors_of(x, block), _vectors_of(whole, block), strict=True):
            total.set(multiply_add(a, b.converted(FLOAT), total))
    return sum(totals[1:], Value(totals[0].code)).sum()


def _insert(token: Value, score: Value, tokens: Array, scores: Array, length: Value) -> None:
    place = Variable(length)
    for _ in as_long_as(lambda: (place > 0) & (scores[maximum(place - 1, 0)] < score)):
        tokens[place], scores[place] = tokens[place - 1], scores[place - 1]
        place.set(place - 1)
    tokens[place], scores[place] = token, score


def _append(token: Value, chosen: Array, count: Variable) -> None:
    chosen[count] = token
    count += 1


def _vectors_of(x: Array, block: Value) -> list[Value]:
    return [x[Lanes(block + at)] for at in range(0, BLOCK, LANES)]
