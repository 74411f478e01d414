"""A run's folder: what was asked for, how far it got, and the rule that only one run uses it."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import Field

from dragoman.errors import Advice, DragomanError
from dragoman.files import check_writable_folder, fingerprint, remove_drafts
from dragoman.models.config import FORMAT_VERSION, Direction, ModelConfig
from dragoman.models.folder import CONFIG, read_record, write_record
from dragoman.networks.config import Strict
from dragoman.text.address import Formality
from dragoman.training.data.mixture import Section
from dragoman.training.recipe.settings import TrainingSettings

RECORD = "run.json"
_LOCK = ".dragoman.lock"
_WORK = "checkpoint"
_LITTER = (_LOCK, ".DS_Store", "Thumbs.db")


class RunPlan(Strict):
    """What preparing the data settled. A resumed run keeps it, even on a machine of another speed."""

    model: ModelConfig
    training: TrainingSettings
    preset: str | None
    pairs: int
    validation_pairs: int
    new_pieces: int = 0
    sections: tuple[Section, ...] = (Section(),)

    @property
    def wanted_directions(self) -> list[Direction]:
        """All but those that are there to help another."""
        related = {one.direction for one in self.sections if one.related}
        return [one for number, one in enumerate(self.model.directions) if number not in related]


class Quality(Strict):
    """Greedy translation of the validation pairs. With several directions, the mean of their scores."""

    bleu: float
    chrf: float
    pairs: int
    signature: str
    directions: dict[str, tuple[float, float]] = Field(default_factory=dict)
    """BLEU and chrF for each, where there are several."""
    unrelated: dict[str, float] = Field(default_factory=dict)
    """For each direction, the chrF of fluent text that translates nothing: another pair's reference."""

    def of(self, direction: str) -> "Quality":
        bleu, chrf = self.directions.get(direction, (self.bleu, self.chrf))
        return self.model_copy(update={"bleu": bleu, "chrf": chrf, "directions": {}})


class Obedience(Strict):
    """How well a model keeps to the formality that it is asked for, in one language."""

    counts: dict[Formality, tuple[int, int]]
    """For each form asked for, the translations that had it, and those that had either."""
    obeys: bool


class Outcome(Strict):
    steps: int
    epochs: float
    seconds: float
    quality: Quality
    quality_before: Quality | None = None
    improved: bool = True
    has_model: bool = True
    """False if adapting to a new language failed, so that the folder has only the run's records."""
    formality: dict[str, Obedience] = Field(default_factory=dict)

    @property
    def kept_quality(self) -> Quality:
        """Of the weights that the folder holds."""
        return self.quality_before if self.quality_before and not self.improved else self.quality


class RunRecord(Strict):
    format_version: int = FORMAT_VERSION
    request: dict[str, Any]
    """All that the result depends on, by the name that the user knows it by."""
    command: str
    plan: RunPlan | None = None
    outcome: Outcome | None = None


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.work = path / _WORK
        self.checkpoint = self.work / "state.safetensors"

    @contextmanager
    def held(self) -> Iterator[None]:
        """Take the folder for this process. The system frees the lock if the process is killed."""
        is_new = not self.path.exists()
        self._check_is_ours()
        check_writable_folder(self.path, self.path)
        self.path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.path / _LOCK, blocking=False)
        try:
            lock.acquire()
        except Timeout:
            raise DragomanError(
                f"Another run is training in {self.path}.", Advice("Stop it, or choose another {output}.")
            ) from None
        try:
            for place in (self.path, self.work):
                remove_drafts(place)
            yield
        finally:
            self._tidy(lock, is_new)

    def begin(self, asked: RunRecord) -> RunRecord:
        """The record to go on from: the stored one if this is the same run, or a new one."""
        stored = self.read() if (self.path / RECORD).exists() else None
        if stored and (self.checkpoint.exists() or (self.path / CONFIG).exists()):
            self._check_is_same(stored, asked)
            if stored.outcome or self.checkpoint.exists():
                return stored
        self.write(asked)
        self.clear_work()
        self.work.mkdir(0o700)  # It holds the corpus.
        return asked

    def read(self) -> RunRecord:
        return read_record(self.path / RECORD, RunRecord, str(self.path))

    def write(self, record: RunRecord) -> None:
        write_record(self.path / RECORD, record)

    def clear_work(self) -> None:
        shutil.rmtree(self.work, ignore_errors=True)

    def _check_is_ours(self) -> None:
        if self.path.exists() and not self.path.is_dir():
            raise DragomanError(f"Cannot write {self.path}: it is a file.", "Name a folder.")
        with suppress(DragomanError):
            self.read()
            return
        if others := self._contents():
            raise DragomanError(
                f"{self.path} holds something else ({min(others)}), and is left alone.",
                "Choose a new or empty folder.",
            )

    def _check_is_same(self, stored: RunRecord, asked: RunRecord) -> None:
        keys = [
            key for key in stored.request | asked.request if stored.request.get(key) != asked.request.get(key)
        ]
        if keys:
            changes = Advice.joined(
                "; ", (_change(key, stored.request.get(key), asked.request.get(key)) for key in keys)
            )
            state = "a finished" if stored.outcome else "an unfinished"
            raise DragomanError(
                Advice("{} holds {} run that differs from this one: {}.", self.path, state, changes),
                Advice("Repeat its command, or choose another {output}."),
            )

    def _contents(self) -> set[str]:
        names = {entry.name for entry in self.path.glob("*")}
        return {name for name in names if name not in _LITTER and not name.endswith(".draft")}

    def _tidy(self, lock: Any, is_new: bool) -> None:
        """A run that failed before it had trained anything leaves nothing behind."""
        if self._contents() <= {RECORD, _WORK} and not self.checkpoint.exists():
            self.clear_work()
            (self.path / RECORD).unlink(missing_ok=True)
        lock.release()
        if is_new and not self._contents():
            shutil.rmtree(self.path, ignore_errors=True)


def fingerprints(files: Iterable[Path]) -> list[dict[str, str]]:
    return [{"name": path.name, "content": fingerprint(path)} for path in files]


def _change(key: str, old: Any, new: Any) -> str | Advice:
    if isinstance(old, list) and isinstance(new, list) and _shown(old) == _shown(new):
        return f"the content of {_shown([file for file in new if file not in old])} has changed"
    before, now = (_recorded_option(value) if key == "the budget" else _shown(value) for value in (old, new))
    return Advice("{} was {}, and is now {}", _recorded_option(key), before, now)


def _recorded_option(text: str) -> str | Advice:
    """A run's record spells its options as the command line does, whatever started the run."""
    if not text.startswith("--"):
        return text
    flag, _, value = text.removeprefix("--").partition(" ")
    keyword = {"from": "source_language", "to": "target_language"}.get(flag, flag.replace("-", "_"))
    return Advice.option(keyword, value)


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(file["name"] for file in value)
    return "not given" if value is None else str(value)
