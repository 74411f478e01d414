"""The exponential, the logarithm and the activations, for whole vectors and with no call of a library."""

import math
from collections.abc import Callable

from dragoman.engines.native.compiler.language import FLOAT, INT, Value, maximum, minimum, multiply_add

# A float of this size has no places left for a fraction. So adding it rounds a small number to the nearest
# whole one, which then stands in the lowest bits.
ROUNDER = 1.5 * 2**23
LOWEST = -1e30  # Below any real score, and safe to subtract from.
_NEGLIGIBLE = -60.0  # Smaller powers of e would lead to subnormal floats, which are slow.


def exp(x: Value) -> Value:
    """e^x = 2^n 2^r, with n whole and 2^r from its series. For x up to 87, and right to six in 100,000."""
    power = maximum(x, _NEGLIGIBLE) * math.log2(math.e)
    whole = power + ROUNDER
    rest = power - (whole - ROUNDER)
    first, second, *others = (math.log(2) ** n / math.factorial(n) for n in (4, 3, 2, 1, 0))
    series = multiply_add(rest, first, second)
    for coefficient in others:
        series = multiply_add(series, rest, coefficient)
    return (series.viewed_as(INT) + (whole.viewed_as(INT) << 23)).viewed_as(FLOAT)


def log(x: Value) -> Value:
    """By Newton's method, from the guess that a float's bits give."""
    y = (x.viewed_as(INT) - (127 << 23)).converted(FLOAT) * (math.log(2) / 2**23)
    for _ in range(2):
        y = y + x / exp(y) - 1.0
    return y


def _sigmoid(x: Value) -> Value:
    return 1.0 / (1.0 + exp(minimum(0.0 - x, -_NEGLIGIBLE)))


def _gelu(x: Value) -> Value:
    """In the form with tanh, which is nearer to the other than int8 can tell."""
    return x * _sigmoid(2 * math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x))


ACTIVATIONS: dict[str, Callable[[Value], Value]] = {
    "relu": lambda x: maximum(x, 0.0),
    "gelu": _gelu,
    "gelu_tanh": _gelu,
    "swish": lambda x: x * _sigmoid(x),
}
