"""Compiling a kernel for the kinds of argument that it is given, keeping the result, and loading it.

Every kernel becomes the same C function, `void kernel(int64 *arguments, int64 rows)`. An array's address,
shape and strides, and any int, are in that table of arguments. Everything else, such as a string, a float,
a bool or None, is a constant of the code, which is compiled anew for each.
"""

import threading
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import llvmlite
import numpy as np
from llvmlite import binding, ir

from dragoman.engines.native.compiler.language import LONG, POINTER, Array, Value, Writing, writing
from dragoman.engines.native.compiler.processors import Processor
from dragoman.engines.native.store import digest, stored
from dragoman.machine import after_fork

Kernel = Callable[..., None]
SIGNATURE = ir.FunctionType(ir.VoidType(), [POINTER, LONG])
_loading = threading.Lock()


@after_fork
def _unlock() -> None:
    global _loading
    _loading = threading.Lock()


class _ArrayKind(NamedTuple):
    dtype: str
    axes: int


def described(argument: Any, table: list[int]) -> Any:
    """What the code must know of an argument. The rest of it is added to `table`."""
    if isinstance(argument, np.ndarray):
        if argument.size and argument.strides[-1] != argument.itemsize:
            raise ValueError("A kernel needs the numbers of a row side by side.")
        table += [argument.ctypes.data, *argument.shape, *argument.strides[:-1]]
        return _ArrayKind(argument.dtype.name, argument.ndim)
    if isinstance(argument, tuple):
        return _rebuilt(argument, [described(part, table) for part in argument])
    if type(argument) is int:
        table.append(argument)
        return int
    return argument


@cache
def address_of(kernel: Kernel, kinds: tuple[Any, ...], processor: Processor) -> int:
    triple = binding.get_process_triple()
    name = f"{kernel.__name__}_{digest(kinds, processor, triple, llvmlite.__version__, source_digest())}"

    def make() -> dict[str, np.ndarray]:
        machine = target_machine(processor, triple)
        code = machine.emit_object(optimized(kernel, kinds, processor, machine, name))
        return {"code": np.frombuffer(code, np.uint8)}

    with _loading:
        linker = _linker(processor)
        if not linker.get_function_address(name):
            code = stored(f"kernels/{name}", name, make)["code"]
            linker.add_object_file(binding.ObjectFileRef.from_data(code.tobytes()))
            linker.finalize_object()
        return linker.get_function_address(name)


def target_machine(processor: Processor, triple: str) -> binding.TargetMachine:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    features = ",".join(f"+{name}" for name in processor.features)
    return binding.Target.from_triple(triple).create_target_machine(features=features, opt=3, jit=True)


def optimized(
    kernel: Kernel, kinds: tuple[Any, ...], processor: Processor, machine: binding.TargetMachine, name: str
) -> binding.ModuleRef:
    module = ir.Module()
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    function = ir.Function(module, SIGNATURE, name)
    function.attributes.add("nounwind")
    builder = ir.IRBuilder(function.append_basic_block())
    places = (builder.gep(function.args[0], [LONG(n)], source_etype=LONG) for n in count())
    token = writing.set(Writing(builder, converts_halves=bool(processor.features)))
    try:
        kernel(Value(function.args[1]), *_placeholder(kinds, builder, places))
    finally:
        writing.reset(token)
    builder.ret_void()

    parsed = binding.parse_assembly(str(module), binding.create_context())
    parsed.verify()
    tuning = binding.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization = tuning.slp_vectorization = tuning.loop_unrolling = False  # Kernels say where.
    passes = binding.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(parsed, passes)
    return parsed


@cache
def source_digest() -> str:
    """It changes with any line of the engine, so that nothing which older code has stored is used."""
    return digest([path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py"))])


@cache
def _linker(processor: Processor) -> binding.ExecutionEngine:
    machine = target_machine(processor, binding.get_process_triple())
    return binding.create_mcjit_compiler(binding.parse_assembly(""), machine)


def _placeholder(kind: Any, builder: ir.IRBuilder, places: Iterator[ir.Value]) -> Any:
    """What stands for an argument while its kernel is written."""

    def numbers(how_many: int) -> list[Value]:
        return [Value(builder.load(next(places), typ=LONG)) for _ in range(how_many)]

    if isinstance(kind, _ArrayKind):
        address = builder.load(next(places), typ=POINTER)
        return Array(address, kind.dtype, numbers(kind.axes), numbers(kind.axes - 1))
    if isinstance(kind, tuple):
        return _rebuilt(kind, [_placeholder(part, builder, places) for part in kind])
    return numbers(1)[0] if kind is int else kind


def _rebuilt(model: Any, parts: list[Any]) -> tuple[Any, ...]:
    return model._make(parts) if hasattr(model, "_make") else tuple(parts)
