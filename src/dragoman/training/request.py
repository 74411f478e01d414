"""A request to train, checked and with its inputs opened."""

import shlex
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dragoman.files import StrPath
from dragoman.models.config import Direction
from dragoman.models.model import Model
from dragoman.training.data.corpora import ParallelText
from dragoman.training.data.directions import Languages
from dragoman.training.data.teacher import Lesson
from dragoman.training.data.unpaired import UnpairedText
from dragoman.training.folder import RunRecord, fingerprints
from dragoman.training.recipe.budget import Budget
from dragoman.training.recipe.settings import Overrides, TrainingSettings

# These change how a run is carried out and not what it learns, so they may differ when it resumes.
FREE_SETTINGS = ("accumulation", "checkpoint_seconds", "precision")


@dataclass(frozen=True, kw_only=True)
class TrainingRequest:
    texts: list[ParallelText]
    directions: tuple[Direction, ...]
    initial: Model | None
    teacher: Model | None
    lessons: list[Lesson]
    unpaired: list[UnpairedText]
    """What the run is to back-translate itself, having no teacher."""
    arch: str
    preset: str | None
    budget: Budget
    overrides: Overrides
    seed: int
    threads: int
    progress: bool
    started: float
    reading_options: dict[str, str | None]

    def clock(self) -> float:
        return time.monotonic() - self.started

    def is_before(self, seconds: float) -> bool:
        return self.clock() < seconds

    @property
    def settings(self) -> TrainingSettings:
        """The user's own, over the defaults. The recipe has yet to choose the rest."""
        return self.overrides.apply("training", TrainingSettings)

    @property
    def weights(self) -> dict[str, float]:
        return self.overrides.corpus_weights()

    @property
    def languages(self) -> list[str]:
        return list(dict.fromkeys(code for text in self.texts for code in text.languages))

    @property
    def corpus_files(self) -> list[Path]:
        return list(dict.fromkeys(path for text in self.texts for path in text.corpus.files))

    @property
    def language_pairs(self) -> list[Languages]:
        return [(str(one.source), str(one.target)) for one in self.directions]

    @property
    def unpaired_paths(self) -> list[Path]:
        return [text.path for text in self._all_unpaired()]

    def ways(self, languages: Languages) -> list[tuple[int, bool]]:
        """The directions that pairs in these languages teach, and whether they are turned round for each."""
        return [
            (number, (one.source, one.target) != languages)
            for number, one in enumerate(self.directions)
            if (one.source, one.target) in (languages, languages[::-1])
        ]

    def initial_pieces(self) -> set[str]:
        return {*self.initial.source.pieces, *self.initial.target.pieces} if self.initial else set()

    def record(self) -> RunRecord:
        free = [f"training.{name}" for name in FREE_SETTINGS]
        settings = {key: value for key, value in self.overrides.values.items() if key not in free}
        files = {
            "the corpus": self.corpus_files,
            "--valid": self._validation_files(),
            "--mono": [path for text in self._all_unpaired() for path in text.files],
            "--init": self.initial.files if self.initial else (),
            "--teacher": self.teacher.files if self.teacher else (),
        }
        request: dict[str, Any] = {name: fingerprints(paths) or None for name, paths in files.items()}
        request |= {name: " ".join(codes) for name, codes in self._language_options().items()}
        request |= {"--both-ways": self._is_both_ways() or None, **self._options()}
        request |= {"the budget": str(self.budget), **settings}
        return RunRecord(request=request, command=self._command(settings))

    def _all_unpaired(self) -> list[UnpairedText]:
        texts = [*self.unpaired, *(lesson.text for lesson in self.lessons)]
        return list({text.path: text for text in texts}.values())

    def _validation_files(self) -> list[Path]:
        given = (text.validation for text in self.texts if text.validation)
        return list(dict.fromkeys(path for corpus in given for path in corpus.files))

    def _is_both_ways(self) -> bool:
        return len(self.directions) == 2 * len(self.texts)

    def _language_options(self) -> dict[str, list[str]]:
        sources, targets = zip(
            *([text.languages for text in self.texts] if self._is_both_ways() else self.language_pairs),
            strict=True,
        )
        return {"--from": list(dict.fromkeys(sources)), "--to": list(dict.fromkeys(targets))}

    def _options(self) -> dict[str, Any]:
        arch = None if self.initial else self.arch
        return {**self.reading_options, "--arch": arch, "--preset": self.preset, "--seed": self.seed}

    def _command(self, settings: dict[str, Any]) -> str:
        """For the model card, which gets shared: a path shows only its last two parts."""
        repeated: dict[str, list[Any]] = {
            "--valid": list(map(_short, self._validation_files())),
            "--init": [_short(self.initial.name)] if self.initial else [],
            "--teacher": [_short(self.teacher.name)] if self.teacher else [],
            "--mono": list(map(_short, self.unpaired_paths)),
            **self._language_options(),
            **{name: [value] for name, value in self._options().items() if value is not None},
            "--set": [f"{key}={value}" for key, value in settings.items()],
        }
        words = ["dragoman", "train", *map(_short, self.corpus_files)]
        words += [
            word for name, values in repeated.items() for value in values for word in (name, str(value))
        ]
        words += ["--both-ways"] if self._is_both_ways() else []
        return shlex.join([*words, *str(self.budget).split(), "-o", "DIR"])


def _short(path: StrPath) -> str:
    return "/".join(Path(path).parts[-2:])
