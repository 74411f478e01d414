"""All that differs between processors: the step that multiplies bytes, and the shape of a tile of sums.

A step takes two vectors of bytes, and adds their products, four neighbours at a time, to a vector of sums.
Whole numbers are exact, so every processor comes to the same sums.
"""

import os
import platform
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

import numpy as np
from llvmlite import binding

from dragoman.engines.native.compiler.language import BYTE, INT, SHORT, Value, call, full
from dragoman.errors import DragomanError

Step = Callable[[Value, Value, Value], Value]


@dataclass(frozen=True)
class Processor:
    name: str
    features: tuple[str, ...]
    """What it needs, in LLVM's words."""
    lanes: int
    """The 32-bit sums in a register."""
    rows: int
    vectors: int
    """A tile has `rows` times `vectors` registers of sums, and leaves a few for the bytes."""
    step: Step = field(repr=False)
    widen: Callable[[Value], Value] | None = field(default=None, repr=False)
    """If the step keeps each sum as two halves of 16 bits: what adds those up (see rounding.py)."""
    zero: int = 128
    """The byte that stands for an input of 0. Most steps take inputs without a sign."""

    @property
    def columns(self) -> int:
        return self.lanes * self.vectors


def _one_instruction(intrinsic: str) -> Step:
    return lambda sums, x, w: call(intrinsic, sums.code.type, sums, x.viewed_as(BYTE), w.viewed_as(BYTE))


def _avx2_step(sums: Value, x: Value, w: Value) -> Value:
    halves = sums.viewed_as(SHORT)
    pairs = call("llvm.x86.avx2.pmadd.ub.sw", halves.code.type, x.viewed_as(BYTE), w.viewed_as(BYTE))
    return (halves + pairs).viewed_as(INT)


def _avx2_widen(sums: Value) -> Value:
    return call("llvm.x86.avx2.pmadd.wd", sums.code.type, sums.viewed_as(SHORT), full(1, SHORT))


def _plain_step(sums: Value, x: Value, w: Value) -> Value:
    x, w = x.viewed_as(SHORT), w.viewed_as(SHORT)
    pairs = (x & 0xFF) * (w << 8 >> 8) + (x >> 8 & 0xFF) * (w >> 8)
    return (sums.viewed_as(SHORT) + pairs).viewed_as(INT)


def _plain_widen(sums: Value) -> Value:
    return (sums << 16 >> 16) + (sums >> 16)


_AVX2 = ("avx2", "fma", "f16c", "bmi")
_AVX512 = (*_AVX2, "avx512f", "avx512bw", "avx512dq", "avx512vl", "avx512vnni")
_SDOT = _one_instruction("llvm.aarch64.neon.sdot.v4i32.v16i8")
# The fastest first.
PROCESSORS = {
    one.name: one
    for one in (
        Processor("avx512-vnni", _AVX512, 16, 6, 4, _one_instruction("llvm.x86.avx512.vpdpbusd.512")),
        Processor("avx-vnni", (*_AVX2, "avxvnni"), 8, 6, 2, _one_instruction("llvm.x86.avx512.vpdpbusd.256")),
        Processor("avx2", _AVX2, 8, 6, 2, _avx2_step, _avx2_widen),
        Processor("arm-dot", ("dotprod",), 4, 6, 4, _SDOT, zero=0),
        Processor("plain", (), 4, 4, 2, _plain_step, _plain_widen),
    )
}


@cache
def available() -> list[Processor]:
    """Those that this machine can run, the fastest first."""
    if platform.machine().lower() in ("x86_64", "amd64"):
        present = {name for name, is_there in binding.get_host_cpu_features().items() if is_there}
    else:  # LLVM does not report this feature, and NumPy does.
        extensions = np.show_config(mode="dicts")["SIMD Extensions"]
        present = {"dotprod"} if "ASIMDDP" in extensions["baseline"] + extensions.get("found", []) else set()
    return [one for one in PROCESSORS.values() if present.issuperset(one.features)]


def chosen_processor() -> Processor:
    """The fastest, unless DRAGOMAN_KERNELS names another."""
    names = [one.name for one in available()]
    if (name := os.environ.get("DRAGOMAN_KERNELS") or names[0]) not in names:
        raise DragomanError(
            f"This machine cannot run the {name} kernels that DRAGOMAN_KERNELS names.",
            f"Choose from {', '.join(names)}.",
        )
    return PROCESSORS[name]
