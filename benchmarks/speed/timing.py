"""Which lines are translated, and timing whole commands on them."""

import statistics
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import NamedTemporaryFile

from common import DRAGOMAN, RUNS, Run, evenly_spaced, measured, read_side, spread, write_lines

HOME = RUNS / "translating"
STARTER, T5, T5_BASE = "starter", "google-t5/t5-small", "google-t5/t5-base"
MOST_TURNS, ENOUGH_SECONDS = 3, 20


@dataclass(frozen=True)
class Corpora:
    folder: Path
    part: str
    count: int | None
    """The number of lines for every row, in place of each one's own."""

    def lines(self, side: str = "en", count: int | None = None, corpus: str = "newstest") -> list[str]:
        return evenly_spaced(read_side(self.folder / corpus / f"{self.part}.{side}"), self.count or count)


@dataclass(frozen=True)
class Command:
    words: Sequence[object]
    environment: Mapping[str, object] = field(default_factory=dict)

    def plus(self, *words: object, **environment: object) -> "Command":
        return replace(self, words=[*self.words, *words], environment={**self.environment, **environment})

    def run(self, lines: Sequence[str] = ()) -> Run:
        """In a fresh process, with the lines on standard input."""
        HOME.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile() as file:
            source = write_lines(Path(file.name), lines)
            return measured(*self.words, environment=self.environment, stdin=source, log=HOME / "last.log")

    def translate(self, lines: Sequence[str]) -> Run:
        """`run`, for a command that must print a line for each line."""
        if len((run := self.run(lines)).lines) != len(lines):
            raise RuntimeError(f"{len(run.lines)} lines came back for {len(lines)}, from {self.words}.")
        return run

    def warm(self) -> None:
        """Fills the disk's cache, and Dragoman's own."""
        self.translate(["Where is the station?"])


def dragoman(model: str, target: str = "fr", subcommand: str = "translate", device: str = "cpu") -> Command:
    return Command([*DRAGOMAN, subcommand, *model_options(model, target, device)])


def model_options(model: str, target: str = "fr", device: str = "cpu") -> list[str]:
    return ["-m", model, "--from", "en", "--to", target, "--device", device]


def program(name: str, *words: object) -> Command:
    return Command([sys.executable, Path(__file__).with_name(name), *words])


def by_turns(commands: Sequence[Command], lines: Sequence[str], turns: int = MOST_TURNS) -> list[list[Run]]:
    """Each command's runs. They take turns, since a machine's speed drifts. Slow ones get fewer."""
    for command in commands:
        command.warm()
    done: list[list[Run]] = []
    while len(done) < turns and sum(run.seconds for turn in done for run in turn) < ENOUGH_SECONDS:
        done.append([command.translate(lines) for command in commands])
    return [list(runs) for runs in zip(*done, strict=True)]


def lines_a_second(runs: Sequence[Run]) -> str:
    rate = statistics.median(len(run.lines) / run.seconds for run in runs)
    return format(rate, ".1f" if rate < 100 else ",.0f")


def time_ratio(runs: Sequence[Run], others: Sequence[Run]) -> str:
    """How many times as long `runs` took as `others`, turn by turn."""
    return spread([run.seconds / other.seconds for run, other in zip(runs, others, strict=True)], ".2f")


def short_name(model: str) -> str:
    return "`starter`" if model == STARTER else Path(model).name
