"""Tuning CTranslate2 as a careful user would, on `valid`. Each choice is kept for later runs."""

import statistics
import sys
from dataclasses import asdict, dataclass, replace
from functools import cache
from importlib.metadata import version

from common import kept, machine

from dragoman.engines.native.compiler.processors import available
from dragoman.engines.native.store import digest
from dragoman.machine import usable_cores
from speed.timing import HOME, Command, Corpora

SMALLEST_BATCH, LARGEST_BATCH = 128, 8192


@dataclass(frozen=True)
class Settings:
    replicas: int
    threads: int
    batch: int = 1024
    avx512: bool = False
    """Its kernels for norms and softmax use these instructions only if they are told to."""

    def applied(self, command: Command) -> Command:
        words = "--replicas", self.replicas, "--threads", self.threads, "--batch", self.batch
        return command.plus(*words, **({"CT2_FORCE_CPU_ISA": "AVX512"} if self.avx512 else {}))

    def __str__(self) -> str:
        return f"{self.replicas} × {self.threads}, {self.batch:,}" + (", AVX-512" if self.avx512 else "")


def for_throughput(command: Command, corpora: Corpora, count: int | None, trial_count: int) -> Settings:
    """The fastest on `count` lines, judged by `trial_count` of them.

    These are the middle ones by length, so that their batches have as little padding as the whole run's.
    """
    lines = sorted(replace(corpora, part="valid").lines(count=count), key=len)
    lines = lines[max(0, len(lines) - trial_count) // 2 :][:trial_count]

    @cache
    def seconds(settings: Settings) -> float:
        return settings.applied(command).translate(lines).seconds

    def choose() -> dict[str, int]:
        print(f"Tuning CTranslate2 on {len(lines):,} lines of valid, once.", file=sys.stderr)
        (best := Settings(usable_cores(), 1)).applied(command).warm()
        while (step := min(_neighbouring_batches(best), key=seconds)) != best:
            best = step
        best = min(best, Settings(1, usable_cores(), best.batch * usable_cores()), key=seconds)
        return asdict(min(_instruction_sets(best, command), key=seconds))

    name = digest(
        machine(), version("ctranslate2"), list(map(str, command.words)), command.environment, lines
    )
    return Settings(**kept(HOME / "tuning" / f"{name}.json", choose))


def for_latency(command: Command, corpora: Corpora) -> Settings:
    """`command` prints the seconds of each line."""
    lines = replace(corpora, part="valid", count=None).lines(count=min(corpora.count or 8, 8))
    arrangements = dict.fromkeys([Settings(1, 1), Settings(1, usable_cores())])
    return min(
        (one for settings in arrangements for one in _instruction_sets(settings, command)),
        key=lambda one: statistics.fmean(map(float, one.applied(command).translate(lines).lines)),
    )


def _neighbouring_batches(settings: Settings) -> list[Settings]:
    sizes = settings.batch, settings.batch // 2, settings.batch * 2
    return [replace(settings, batch=size) for size in sizes if SMALLEST_BATCH <= size <= LARGEST_BATCH]


def _instruction_sets(settings: Settings, command: Command) -> list[Settings]:
    may_widen = "avx512f" in available()[0].features and "CT2_FORCE_CPU_ISA" not in command.environment
    return [settings, replace(settings, avx512=True)] if may_widen else [settings]
