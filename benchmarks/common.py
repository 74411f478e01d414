"""What the benchmarks share."""

import gzip
import json
import lzma
import os
import platform
import statistics
import subprocess
import sys
import venv
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from sacrebleu import corpus_bleu

from dragoman.files import write_atomically
from dragoman.machine import usable_cores

RUNS = Path(__file__).parent / "runs"
TORCH = "torch==2.13.0"
DRAGOMAN = [sys.executable, "-m", "dragoman"]
# A process's peak memory counts its parent's, so each command is started from this small one.
_STOPWATCH = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print("", time.perf_counter() - started, usage.ru_maxrss, end="")
sys.exit(status != 0)
"""


def machine():
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    name = next(
        (line.partition(": ")[2] for line in lines if line.startswith("model name")), platform.processor()
    )
    return f"{name}, {usable_cores()} cores, Python {platform.python_version()}"


def matrix_product_rate(precision="auto"):
    """The precision, and its operations a second. In a process of its own, to keep this one small."""
    program = (
        "import sys, torch; from dragoman.training.step import hardware; cpu = torch.device('cpu');"
        "dtype = hardware.compute_type(sys.argv[1], cpu);"
        "print(dtype == torch.bfloat16, hardware.matrix_product_rate(cpu, dtype, seconds=2))"
    )
    is_bf16, rate = measured(sys.executable, "-c", program, precision).out.split()
    return "bf16" if is_bf16 == "True" else "fp32", float(rate)


def read_side(path):
    """The lines of a file, which may be there compressed, under a longer name."""
    packed = (
        (unpack, Path(f"{path}{end}")) for end, unpack in ((".gz", gzip.decompress), (".xz", lzma.decompress))
    )
    unpack, file = next((one for one in packed if one[1].exists()), (bytes, path))
    return unpack(file.read_bytes()).decode().removesuffix("\n").split("\n")


def write_lines(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def evenly_spaced(lines, count):
    """`count` of the lines, or all. Neighbouring ones would be of one story or one kind."""
    count = min(count or len(lines), len(lines))
    return [lines[number * len(lines) // count] for number in range(count)]


def bleu(translations, references):
    if len(translations) != len(references):
        raise RuntimeError(f"{len(translations)} translations came back for {len(references)} lines.")
    return corpus_bleu(translations, [references]).score


def kept(path, work):
    """What `work` gives, kept as JSON so that a benchmark can be stopped and continued."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, json.dumps(work()))
    return json.loads(path.read_text())


def spread(values, form=".1f"):
    """The median, and the range if there are repeats."""
    low, middle, high = (format(of(values), f",{form}") for of in (min, statistics.median, max))
    return f"{middle} ({low} to {high})" if len(values) > 1 else middle


def table(header, rows):
    return "\n".join(_table_lines(header, rows))


def print_table(header, rows):
    """Each row is printed as it comes."""
    for line in _table_lines(header, rows):
        print(line, flush=True)
    print(flush=True)


def _table_lines(header, rows):
    return (f"| {' | '.join(map(str, row))} |" for row in chain([header, ["---"] * len(header)], rows))


@dataclass
class Run:
    out: str
    seconds: float
    megabytes: float

    @property
    def lines(self):
        return self.out.removesuffix("\n").split("\n")

    def json(self):
        return json.loads(self.out)


def measured(*command, environment=None, log=None, stdin=None):
    """Run a command, and give its output, wall-clock time and peak memory. `log` takes its messages."""
    environment = os.environ | {name: str(value) for name, value in (environment or {}).items()}
    with ExitStack() as stack:
        done = subprocess.run(
            [sys.executable, "-IS", "-c", _STOPWATCH, *map(str, command)],
            stdin=stack.enter_context(Path(stdin or os.devnull).open()),
            stdout=subprocess.PIPE,
            stderr=stack.enter_context(log.open("w")) if log else None,
            env=environment,
            text=True,
        )
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed." + (f" See {log}." if log else ""))
    out, seconds, memory = done.stdout.rsplit(" ", 2)
    return Run(out, float(seconds), int(memory) / (1e6 if sys.platform == "darwin" else 1e3))


def peer_environment(name, *requirements):
    """The programs' folder of an environment that holds one peer, which Dragoman never imports."""
    home = RUNS / "environments" / name
    if not (home / "ready").exists():
        venv.create(home, with_pip=True, clear=True)
        subprocess.run([home / "bin/pip", "install", "-q", *requirements], check=True)
        (home / "ready").touch()
    return home / "bin"
