"""The whole engine on other processors: those that this machine has, and ARM's under an emulator."""

import re
import shutil
import subprocess

import numpy as np
import pytest
from llvmlite import binding

from dragoman.engines.native import forward
from dragoman.engines.native.compiler.machine_code import described, optimized, target_machine
from dragoman.engines.native.compiler.processors import PROCESSORS, available, chosen_processor
from dragoman.engines.native.engine import NativeEngine, packed_weights
from dragoman.engines.request import Request, Search
from dragoman.errors import DragomanError
from tests.engines.variants import VARIANTS
from tests.tiny import assert_near_in_int8, ids_of, tiny_model

ARM, X86 = "aarch64-unknown-linux-gnu", "x86_64-unknown-linux-gnu"
FUSES = [one for one in available() if one.features]  # Their multiplication and addition round only once.


def results(model, processor):
    engine, (sources, targets) = NativeEngine(model, 1, packed_weights(model, processor)), ids_of(model)
    [found] = engine.search([Request(sources[0], limit=2)], Search(3, 3))
    parts = [(one.log_probabilities, one.attention) for one in (*engine.force(sources, targets), *found)]
    return np.concatenate([array.ravel() for pair in parts for array in pair])


def test_processors_agree_to_the_last_bit_and_the_plain_one_nearly():
    model = tiny_model(**VARIANTS["t5"])
    expected, forced = results(model, available()[0]), 200
    for processor in FUSES:
        np.testing.assert_array_equal(results(model, processor), expected)
    assert_near_in_int8(results(model, PROCESSORS["plain"])[:forced], expected[:forced], 0.02)


def test_a_processor_can_be_named_if_the_machine_has_it(monkeypatch):
    monkeypatch.setenv("DRAGOMAN_KERNELS", "plain")
    assert chosen_processor().name == "plain"
    monkeypatch.setenv(
        "DRAGOMAN_KERNELS", next(name for name, one in PROCESSORS.items() if one not in available())
    )
    with pytest.raises(DragomanError, match=r"cannot run .* Choose from .*plain"):
        chosen_processor()


class Recorder:
    """In the place of a tape: compiles for a given system, and runs nothing."""

    def __init__(self, processor, triple, compiled):
        binding.initialize_all_targets()
        binding.initialize_all_asmprinters()
        self.processor, self.machine = processor, target_machine(processor, triple)
        self.calls, self.compiled = [], compiled

    def call(self, kernel, *arguments):
        key = kernel, described(arguments, [])
        if key not in self.compiled:
            name = f"kernel{len(self.compiled)}"
            module = optimized(*key, self.processor, self.machine, name)
            self.compiled[key] = name, self.machine.emit_assembly(module)
        self.calls.append((self.compiled[key][0], arguments))

    def run(self, rows):
        pass


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "triple", "instruction"),
    [
        ("avx512-vnni", X86, r"vpdpbusd.*zmm"),
        ("avx-vnni", X86, r"\{vex\}\s+vpdpbusd"),
        ("avx2", "x86_64-pc-windows-msvc", "vpmaddubsw"),
        ("plain", X86, "pmullw"),
        ("arm-dot", "arm64-apple-darwin", "sdot"),
        ("plain", ARM, "mla"),
    ],
)
def test_the_code_has_its_instruction_and_needs_no_library(monkeypatch, name, triple, instruction):
    compiled, model = {}, tiny_model(**VARIANTS["marian"])
    monkeypatch.setattr(forward, "Tape", lambda processor: Recorder(processor, triple, compiled))
    NativeEngine(model, 1, packed_weights(model, PROCESSORS[name])).force(*ids_of(model))
    code = "\n".join(text for _, text in compiled.values())
    assert re.search(instruction, code) and not re.search(r"^\s+(callq?|blr?)\s", code, re.MULTILINE)


class Emulated(Recorder):
    """Makes a program of its calls and a copy of their arrays, runs that under QEMU, and reads them back."""

    folder = None

    def run(self, rows):
        blocks, size, program, tables = {}, 0, [".globl _start", "_start:"], []
        for number, (name, arguments) in enumerate(self.calls):
            described(arguments, table := [])
            places = {}
            for array in arrays_in(arguments):
                block = whole_block(array)
                if block.ctypes.data not in blocks:
                    blocks[block.ctypes.data], size = (block, size), size + block.nbytes + -block.nbytes % 64
                places[array.ctypes.data] = (
                    blocks[block.ctypes.data][1] + array.ctypes.data - block.ctypes.data
                )
            words = (f"memory+{places[one]}" if one in places else str(one) for one in table)
            tables.append(f"table{number}: .quad {', '.join(words)}")
            program += f"ldr x0, =table{number}", f"ldr x1, ={rows}", f"bl {name}"
        program += "mov x0, 1", "ldr x1, =memory", f"ldr x2, ={size}", "mov x8, 64", "svc 0"  # write
        program += "mov x0, 0", "mov x8, 93", "svc 0", ".data", *tables, 'memory: .incbin "before"'  # exit

        memory = np.zeros(size, np.uint8)
        for block, start in blocks.values():
            memory[start : start + block.nbytes] = block
        memory.tofile(self.folder / "before")
        sources = dict([("main", "\n".join(program) + "\n"), *self.compiled.values()])
        for name, text in sources.items():
            command = ["aarch64-linux-gnu-as", "-march=armv8.2-a+dotprod", "-o", f"{name}.o"]
            subprocess.run(command, input=text.encode(), cwd=self.folder, check=True)
        subprocess.run(
            ["aarch64-linux-gnu-ld", *(f"{name}.o" for name in sources)], cwd=self.folder, check=True
        )
        with (self.folder / "after").open("wb") as after:
            subprocess.run(
                ["qemu-aarch64", "-cpu", "max", "a.out"], cwd=self.folder, stdout=after, check=True
            )
        memory = np.fromfile(self.folder / "after", np.uint8)
        for block, start in blocks.values():
            block[:] = memory[start : start + block.nbytes]


def arrays_in(argument):
    if isinstance(argument, tuple):
        return [array for part in argument for array in arrays_in(part)]
    return [argument] if isinstance(argument, np.ndarray) else []


def whole_block(array):
    """The bytes of the array that owns a view's memory."""
    while isinstance(base := getattr(array.base, "obj", array.base), np.ndarray):
        array = base
    return array.reshape(-1).view(np.uint8)


@pytest.mark.slow
@pytest.mark.skipif(
    not (FUSES and shutil.which("qemu-aarch64") and shutil.which("aarch64-linux-gnu-ld")),
    reason="needs QEMU and a linker for ARM",
)
@pytest.mark.parametrize("variant", ["t5", "marian"])
def test_arm_agrees_to_the_last_bit(monkeypatch, tmp_path, variant):
    compiled, model = {}, tiny_model(**VARIANTS[variant], width=96, feed_forward=200)
    expected = results(model, FUSES[0])
    monkeypatch.setattr(Emulated, "folder", tmp_path)
    monkeypatch.setattr(forward, "Tape", lambda processor: Emulated(processor, ARM, compiled))
    np.testing.assert_array_equal(results(model, PROCESSORS["arm-dot"]), expected)
