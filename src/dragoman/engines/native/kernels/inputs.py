"""What comes before a product: the embedding, the norm, the activation, and the rounding to bytes."""

from collections.abc import Callable
from typing import Any, NamedTuple

from dragoman.engines.native.compiler.language import (
    FLOAT,
    INT,
    LANES,
    Array,
    Lanes,
    Value,
    Variable,
    absolute,
    full,
    loop,
    maximum,
    multiply_add,
    sqrt,
    vectors,
)
from dragoman.engines.native.kernels.functions import ACTIVATIONS, ROUNDER
from dragoman.engines.native.rounding import BLOCK, LARGEST, LONGEST

Reader = Callable[[Lanes], Value]
_TINY = 1e-20


class Rounded(NamedTuple):
    """Rows of bytes, each with the step that its bytes count in."""

    whole: Any  # [rows, width]
    steps: Any  # [rows]


class Norm(NamedTuple):
    """(x - mean) / √(variance + ε) ⊙ gain + bias. Without a bias it is the RMS norm, which has no mean."""

    gain: Any
    bias: Any
    width: Any
    """Without the padding."""
    epsilon: Any  # [1]

    def reader(self, x: Array) -> Reader:
        width, mean = self.width.converted(FLOAT), full(0)
        if self.bias is not None:
            mean = _total(x, x.__getitem__).repeated() / width
        squares = _total(x, lambda lanes: (x[lanes] - mean) * (x[lanes] - mean))
        of_padding = (x.shape[0] - self.width).converted(FLOAT) * mean * mean
        scale = 1.0 / sqrt(maximum(squares - of_padding, 0.0) / width + self.epsilon[0])
        if self.bias is None:
            return lambda lanes: x[lanes] * scale * self.gain[lanes]
        return lambda lanes: multiply_add((x[lanes] - mean) * scale, self.gain[lanes], self.bias[lanes])


class Activation(NamedTuple):
    """f(x), or when gated, f(the first half of x) ⊙ the second."""

    name: str
    is_gated: bool

    def reader(self, x: Array) -> Reader:
        f = ACTIVATIONS[self.name]
        if self.is_gated:
            return lambda lanes: f(x[lanes]) * x[lanes.after(x.shape[0] >> 1)]
        return lambda lanes: f(x[lanes])


class Scaling(NamedTuple):
    """x ⊙ factors"""

    factors: Any

    def reader(self, x: Array) -> Reader:
        return lambda lanes: x[lanes] * self.factors[lanes]


def embed(
    rows: Value, tokens: Array, positions: Array, table: Rounded, waves: Array | None, x: Array
) -> None:
    """x = table[token] + waves[position]"""
    for row in loop(rows):
        whole, step = table.whole[tokens[row]], table.steps[tokens[row]]
        for lanes in vectors(x.shape[1]):
            embedding = whole[lanes].converted(FLOAT) * step
            x[row][lanes] = embedding if waves is None else embedding + waves[positions[row]][lanes]


def apply(rows: Value, x: Array, f: Norm | Scaling, y: Array) -> None:
    """y = f(x), which may be x itself."""
    for row in loop(rows):
        read = f.reader(x[row])
        for lanes in vectors(y.shape[1]):
            y[row][lanes] = read(lanes)


def quantize(
    rows: Value, x: Array, f: Norm | Activation | None, rounded: Rounded, zero: Value, scratch: Array
) -> None:
    """Rounds f(x) to bytes, with the smallest step that keeps within the limits of rounding.py."""
    width = rounded.whole.shape[1]
    for row in loop(rows):
        read = x[row].__getitem__ if f is None else f.reader(x[row])
        largest, longest = Variable(full(0)), Variable(full(0, lanes=4))
        for block in loop(width, step=BLOCK):
            squares = full(0)
            for lanes in (Lanes(block + at) for at in range(0, BLOCK, LANES)):
                scratch[lanes] = y = read(lanes)
                largest.set(maximum(largest, absolute(y)))
                squares = multiply_add(y, y, squares)
            longest.set(maximum(longest, _of_both_sums(squares)))

        step = maximum(maximum(largest.max() / LARGEST, sqrt(longest.max()) / LONGEST), _TINY)
        rounded.steps[row], inverse, rounder = step, 1.0 / step, zero.converted(FLOAT) + ROUNDER
        for lanes in vectors(width):
            rounded.whole[row][lanes] = multiply_add(scratch[lanes], inverse, rounder).viewed_as(INT)


def _of_both_sums(squares: Value) -> Value:
    """The squares that go to each of a block's two 16-bit sums, each twice."""
    eight = squares.picked(range(8)) + squares.picked(range(8, 16))
    four = eight.picked(range(4)) + eight.picked(range(4, 8))
    return four + four.picked([1, 0, 3, 2])


def _total(x: Array, read: Reader) -> Value:
    total = Variable(full(0))
    for block in loop(x.shape[0], step=BLOCK):
        a, b, c, d = (read(Lanes(block + at)) for at in range(0, BLOCK, LANES))
        total += (a + b) + (c + d)
    return total.sum()
