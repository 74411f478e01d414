"""The small language in which kernels are written: numbers, vectors, arrays, loops and conditions.

A kernel is a Python function that runs once, when it is compiled. Its values are placeholders, and each
operation on them writes an instruction for LLVM. So `for row in loop(rows)` writes a loop, whereas Python's
own `for` and `if` choose, and repeat, what is written.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from functools import partialmethod
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir

LANES = 16  # The numbers in a vector. A processor with shorter registers takes several for it.
BYTE, SHORT, INT, LONG = (ir.IntType(bits) for bits in (8, 16, 32, 64))
HALF, FLOAT, POINTER = ir.HalfType(), ir.FloatType(), ir.PointerType()
_ELEMENTS = {"int8": BYTE, "int32": INT, "int64": LONG, "float16": HALF, "float32": FLOAT}


class Writing(NamedTuple):
    builder: ir.IRBuilder
    converts_halves: bool
    """Whether the processor has instructions for half precision."""


writing: ContextVar[Writing] = ContextVar("writing")


def builder() -> ir.IRBuilder:
    return writing.get().builder


class Value:
    """A number or a vector. A number that meets a vector is repeated in every lane, as in NumPy."""

    def __init__(self, code: ir.Value) -> None:
        self._code = code

    @property
    def code(self) -> ir.Value:
        return self._code

    @property
    def lanes(self) -> int:
        """0 for a single number."""
        return getattr(self.code.type, "count", 0)

    @property
    def element(self) -> ir.Type:
        return getattr(self.code.type, "element", self.code.type)

    def viewed_as(self, element: ir.Type) -> "Value":
        """The same bits, as NumPy's `view` gives them."""
        lanes = self.lanes * _bits(self.element) // _bits(element)
        return Value(builder().bitcast(self.code, _shaped(element, lanes)))

    def converted(self, element: ir.Type) -> "Value":
        """A whole number as a float, or any number at another width."""
        if element == self.element:
            return self
        is_wider = _bits(element) > _bits(self.element)
        if not isinstance(self.element, ir.IntType):
            operation = "fpext" if is_wider else "fptrunc"
        else:
            operation = "sitofp" if element == FLOAT else "sext" if is_wider else "trunc"
        return Value(getattr(builder(), operation)(self.code, _shaped(element, self.lanes)))

    def picked(self, lanes: Sequence[int]) -> "Value":
        order = ir.Constant(ir.VectorType(INT, len(lanes)), list(lanes))
        return Value(builder().shuffle_vector(self.code, self.code, order))

    def repeated(self, lanes: int = LANES) -> "Value":
        first = builder().insert_element(ir.VectorType(self.element, 1)(None), self.code, INT(0))
        return Value(first).picked([0] * lanes)

    def reduced(self, operation: Callable[["Value", "Value"], "Value"]) -> "Value":
        """One number from all the lanes, by halves."""
        if (half := self.lanes // 2) == 0:
            return Value(builder().extract_element(self.code, INT(0)))
        return operation(self.picked(range(half)), self.picked(range(half, 2 * half))).reduced(operation)

    def sum(self) -> "Value":
        return self.reduced(Value.__add__)

    def max(self) -> "Value":
        return self.reduced(maximum)

    def as_bits(self) -> "Value":
        """The results of comparing vectors as one number, with a bit for each lane."""
        return Value(builder().zext(builder().bitcast(self.code, ir.IntType(self.lanes)), LONG))

    def _apply(self, of_whole: str, of_floats: str, other: "Number", reverse: bool = False) -> "Value":
        left, right = _alike(other, self) if reverse else _alike(self, other)
        operation = of_floats if self.element == FLOAT else of_whole
        return Value(getattr(builder(), operation)(left, right))

    def _compare(self, sign: str, other: "Number") -> "Value":
        compare = builder().fcmp_ordered if self.element == FLOAT else builder().icmp_signed
        return Value(compare(sign, *_alike(self, other)))

    __add__ = __radd__ = partialmethod(_apply, "add", "fadd")
    __mul__ = __rmul__ = partialmethod(_apply, "mul", "fmul")
    __sub__ = partialmethod(_apply, "sub", "fsub")
    __rsub__ = partialmethod(_apply, "sub", "fsub", reverse=True)
    __truediv__ = partialmethod(_apply, "", "fdiv")
    __rtruediv__ = partialmethod(_apply, "", "fdiv", reverse=True)
    __and__ = partialmethod(_apply, "and_", "")
    __or__ = partialmethod(_apply, "or_", "")
    __lshift__ = partialmethod(_apply, "shl", "")
    __rshift__ = partialmethod(_apply, "ashr", "")
    __lt__ = partialmethod(_compare, "<")
    __le__ = partialmethod(_compare, "<=")
    __gt__ = partialmethod(_compare, ">")
    __ge__ = partialmethod(_compare, ">=")

    def __bool__(self) -> bool:
        raise TypeError("This value is not known until the kernel runs. Use `when`.")


Number = Value | int | float


class Variable(Value):
    """A value that changes in a loop or under a condition, by `set` or `+=`."""

    def __init__(self, first: Number) -> None:
        code = _as_value(first).code
        with builder().goto_entry_block():
            self._place = builder().alloca(code.type)
        builder().store(code, self._place)

    @property
    def code(self) -> ir.Value:
        return builder().load(self._place)

    def set(self, value: Number) -> None:
        builder().store(_alike(self, value)[1], self._place)

    def __iadd__(self, other: Number) -> "Variable":  # type: ignore[misc]
        self.set(self + other)
        return self


class Lanes(NamedTuple):
    """An index that takes a whole vector from an array."""

    start: Value | int
    size: int = LANES

    def after(self, places: Value | int) -> "Lanes":
        return Lanes(self.start + places, self.size)


class Array:
    """A NumPy array as a kernel sees it. Halves are read and written as floats."""

    def __init__(self, address: ir.Value, dtype: str, shape: list[Value], strides: list[Value]) -> None:
        """`strides` are in bytes, for every axis but the last, whose numbers lie side by side."""
        self.address, self.dtype, self.shape, self.strides = address, dtype, shape, strides

    def __getitem__(self, index: Lanes | Value | int) -> Any:
        """A row, if there are several axes. Else a vector or a number."""
        if self.strides:
            return Array(self._place(index), self.dtype, self.shape[1:], self.strides[1:])
        value = Value(builder().load(self._place(index), typ=self._type(index), align=1))
        if value.element == HALF:
            return _from_halves(value)
        return value if value.lanes or value.element == FLOAT else value.converted(LONG)

    def __setitem__(self, index: Lanes | Value | int, number: Number) -> None:
        value, element = _as_value(number), _ELEMENTS[self.dtype]
        value = _to_halves(value) if element == HALF else value.converted(element)
        builder().store(value.code, self._place(index), align=1)

    def prefetch(self, index: Value | int) -> None:
        """Asks for memory that will soon be read. Past the array's end, that does no harm."""
        call("llvm.prefetch.p0", ir.VoidType(), *map(Value, (self._place(index), INT(0), INT(2), INT(1))))

    def _type(self, index: Lanes | Value | int) -> ir.Type:
        return _shaped(_ELEMENTS[self.dtype], index.size if isinstance(index, Lanes) else 0)

    def _place(self, index: Lanes | Value | int) -> ir.Value:
        start = _as_value(index.start if isinstance(index, Lanes) else index)
        offset = start * (self.strides[0] if self.strides else np.dtype(self.dtype).itemsize)
        return builder().gep(self.address, [offset.code], source_etype=BYTE)


def loop(stop: Value | int, start: Value | int = 0, step: Value | int = 1) -> Iterator[Value]:
    index = Variable(start)
    for _ in as_long_as(lambda: index < stop):
        yield Value(index.code)
        index.set(index + step)


def vectors(width: Value | int) -> Iterator[Lanes]:
    """A loop over a row whose width is a multiple of `LANES`."""
    return map(Lanes, loop(width, step=LANES))


def as_long_as(condition: Callable[[], Value]) -> Iterator[None]:
    code = builder()
    test, body, end = (code.append_basic_block() for _ in range(3))
    code.branch(test)
    code.position_at_end(test)
    code.cbranch(condition().code, body, end)
    code.position_at_end(body)
    yield
    code.branch(test)
    code.position_at_end(end)


def when(condition: Value) -> AbstractContextManager[Any]:
    return builder().if_then(condition.code)


def full(number: float, element: ir.Type = FLOAT, lanes: int = LANES) -> Value:
    return Value(element(number)).repeated(lanes)


def maximum(first: Value, second: Number) -> Value:
    return Value(builder().select((first > second).code, *_alike(first, second)))


def minimum(first: Value, second: Number) -> Value:
    return Value(builder().select((first < second).code, *_alike(first, second)))


def multiply_add(first: Number, second: Number, third: Number) -> Value:
    return _of_floats("fmuladd", first, second, third)


def absolute(value: Value) -> Value:
    return _of_floats("fabs", value)


def sqrt(value: Value) -> Value:
    return _of_floats("sqrt", value)


def lowest_bit(bits: Value) -> Value:
    """The place of the first bit that is set."""
    return call("llvm.cttz.i64", LONG, bits, Value(ir.IntType(1)(1)))


def call(intrinsic: str, result: ir.Type, *arguments: Value) -> Value:
    codes, module = [one.code for one in arguments], builder().module
    kind = ir.FunctionType(result, [code.type for code in codes])
    return Value(builder().call(module.globals.get(intrinsic) or ir.Function(module, kind, intrinsic), codes))


def _of_floats(name: str, *numbers: Number) -> Value:
    arguments = [Value(code) for code in _alike(*numbers)]
    lanes = arguments[0].lanes
    return call(f"llvm.{name}.{f'v{lanes}' if lanes else ''}f32", _shaped(FLOAT, lanes), *arguments)


def _from_halves(halves: Value) -> Value:
    if writing.get().converts_halves:
        return halves.converted(FLOAT)
    bits = halves.viewed_as(SHORT).converted(INT) << 13  # The sign is repeated upwards, and masked.
    return (bits & (-(2**31) | 0x0FFFE000)).viewed_as(FLOAT) * 2.0**112


def _to_halves(floats: Value) -> Value:
    floats = minimum(maximum(floats, -65504.0), 65504.0)
    if writing.get().converts_halves:
        return floats.converted(HALF)
    bits = (floats * 2.0**-112).viewed_as(INT)
    nearest = (bits + 0xFFF + ((bits >> 13) & 1)) >> 13
    return (((bits >> 16) & 0x8000) | (nearest & 0x7FFF)).converted(SHORT)


def _alike(*numbers: Number) -> list[ir.Value]:
    """Of one type: that of the values among them, with the most lanes."""
    model = max((one for one in numbers if isinstance(one, Value)), key=lambda one: one.lanes)
    values = [one if isinstance(one, Value) else Value(model.element(one)) for one in numbers]
    return [(one if one.lanes == model.lanes else one.repeated(model.lanes)).code for one in values]


def _as_value(number: Number) -> Value:
    if isinstance(number, Value):
        return number
    return Value(FLOAT(number) if isinstance(number, float) else LONG(number))


def _shaped(element: ir.Type, lanes: int) -> ir.Type:
    return ir.VectorType(element, lanes) if lanes else element


def _bits(element: ir.Type) -> int:
    return 16 if element == HALF else 32 if element == FLOAT else element.width
