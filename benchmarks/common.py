"""What the benchmarks share."""

import json
import os
import platform
import subprocess
import sys
import time
import venv
from dataclasses import dataclass
from pathlib import Path

from dragoman.machine import usable_cores

RUNS = Path(__file__).parent / "runs"
DRAGOMAN = [sys.executable, "-m", "dragoman"]


def machine():
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    name = next(
        (line.partition(": ")[2] for line in lines if line.startswith("model name")), platform.processor()
    )
    return f"{name}, {usable_cores()} cores, Python {platform.python_version()}"


@dataclass
class Run:
    out: str
    seconds: float
    megabytes: float

    def json(self):
        return json.loads(self.out)


def measured(*command):
    """Run a command, and give its output, wall-clock time and peak memory."""
    started = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        out = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Run(
        out, time.perf_counter() - started, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    )


def peer_environment(name, *requirements):
    """The programs' folder of an environment that holds one peer, which Dragoman never imports."""
    home = RUNS / "environments" / name
    if not (home / "ready").exists():
        venv.create(home, with_pip=True, clear=True)
        subprocess.run([home / "bin/pip", "install", "-q", *requirements], check=True)
        (home / "ready").touch()
    return home / "bin"
