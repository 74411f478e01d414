"""What a training run of the study is, and the record of those that are finished."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from dragoman.files import write_atomically

Findings = dict[str, Any]

FIXED, BAHDANAU, WITH_SELF, TRANSFORMER = SYSTEMS = (
    "Fixed vector",
    "Bahdanau",
    "Bahdanau + self-attention",
    "Transformer",
)
CAPTIONS = "captions"
SEEDS = (1, 2, 3)


@dataclass(frozen=True)
class Run:
    system: str
    corpus: str = CAPTIONS
    source: str = "en"
    target: str = "fr"
    passes: float | None = None
    seconds: int | None = None
    learning_rate: float | None = None
    """Without one, the run is a plain `dragoman train`, in which Dragoman chooses everything."""
    dropout: float | None = None
    change: str | None = None
    seed: int = 1
    split: str = "test"

    @property
    def name(self) -> str:
        words = (f"{key}={value}" for key, value in asdict(self).items() if value is not None)
        return " ".join(words)

    def with_seeds(self) -> list["Run"]:
        return [replace(self, seed=seed) for seed in SEEDS]


class Record:
    """A file with a line of JSON for each finished run. The page is drawn from it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
        self.findings = {Run(**line["run"]): line["found"] for line in map(json.loads, lines)}

    def __getitem__(self, run: Run) -> Findings:
        return self.findings[run]

    def lacking(self, runs: Iterable[Run]) -> list[Run]:
        return [run for run in dict.fromkeys(runs) if run not in self.findings]

    def over_seeds(self, run: Run, key: str) -> np.ndarray:
        """One finding, with a row for each seed."""
        return np.array([self[one][key] for one in run.with_seeds()])

    def add(self, run: Run, found: Findings) -> None:
        self.findings[run] = json.loads(
            json.dumps(found), parse_float=lambda text: float(f"{float(text):.4g}")
        )
        lines = (
            json.dumps({"run": asdict(one), "found": self[one]}, ensure_ascii=False, separators=(",", ":"))
            for one in sorted(self.findings, key=lambda one: one.name)
        )
        self.path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(self.path, "\n".join(lines) + "\n")
