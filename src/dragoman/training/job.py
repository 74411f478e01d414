"""A request to train, checked and with its inputs opened."""

import shlex
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dragoman.corpus.reader import Corpus
from dragoman.errors import DragomanError
from dragoman.files import StrPath
from dragoman.models.config import Direction
from dragoman.models.model import Model, filled_in
from dragoman.training.budget import Budget
from dragoman.training.run import RunRecord, fingerprints
from dragoman.training.settings import Overrides

# These change how a run is carried out and not what it learns, so they may differ when it resumes.
FREE_SETTINGS = ("accumulation", "checkpoint_seconds", "precision")


@dataclass(frozen=True)
class Job:
    corpus: Corpus
    validation: Corpus | None
    direction: Direction
    initial: Model | None
    arch: str
    preset: str | None
    budget: Budget
    overrides: Overrides
    seed: int
    threads: int
    started: float
    options: dict[str, str | None]
    """How the corpus is read, by command-line option."""

    def clock(self) -> float:
        return time.monotonic() - self.started

    def initial_pieces(self) -> set[str]:
        return {*self.initial.source.pieces, *self.initial.target.pieces} if self.initial else set()

    def record(self) -> RunRecord:
        free = [f"training.{name}" for name in FREE_SETTINGS]
        settings = {key: value for key, value in self.overrides.values.items() if key not in free}
        options: dict[str, Any] = {
            "--from": self.direction.source,
            "--to": self.direction.target,
            **self.options,
            "--arch": None if self.initial else self.arch,
            "--preset": self.preset,
            "--seed": self.seed,
        }
        files = {
            "the corpus": fingerprints(self.corpus.files),
            "--valid": fingerprints(self.validation.files) if self.validation else None,
            "--init": fingerprints(self.initial.files) if self.initial else None,
        }
        request = files | options | {"the budget": str(self.budget)} | settings
        return RunRecord(request=request, command=self._command(options, settings))

    def _command(self, options: dict[str, Any], settings: dict[str, Any]) -> str:
        """For the model card, which gets shared: a path shows only its last two parts."""
        words = ["dragoman", "train", *map(_short, self.corpus.files)]
        for path in self.validation.files if self.validation else ():
            words += ["--valid", _short(path)]
        if self.initial:
            words += ["--init", _short(self.initial.name)]
        words += [str(word) for option in options.items() if option[1] is not None for word in option]
        words += str(self.budget).split()
        words += [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]
        return shlex.join([*words, "-o", "DIR"])


def settle_direction(corpus: Corpus, initial: Model | None) -> Direction:
    """A model may be adapted to languages that it does not cover, so those are no error here."""
    source, target = corpus.source_language, corpus.target_language
    if initial and initial.covering(source, target):
        return initial.direction(source, target)
    if source is None or target is None:
        raise DragomanError("The corpus does not say which languages it holds. Give --from and --to.")
    like = initial and (
        initial.covering(None, target) or [initial.config.directions[0].model_copy(update={"tag": ""})]
    )
    return filled_in(like[0], source, target) if like else Direction(source=source, target=target)


def _short(path: StrPath) -> str:
    return "/".join(Path(path).parts[-2:])
