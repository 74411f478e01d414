"""All that a run needs to go on exactly where it stopped, in one file that is replaced atomically."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from pydantic import BaseModel, Field
from safetensors import safe_open

from dragoman.models.folder import reading, write_tensors
from dragoman.training.data.store import TokenStore
from dragoman.training.stages.averaging import AveragedNetwork
from dragoman.training.stages.rounds import Round
from dragoman.training.step.learner import Learner


class CurvePoint(BaseModel):
    """One line of metrics.jsonl."""

    step: int
    tokens: int
    epoch: float
    seconds: float
    learning_rate: float
    loss: float
    validation_loss: float | None = None


class RunPosition(BaseModel):
    """The place in the schedule and in the data. The random state follows from the seed and the step."""

    step: int = 0
    pairs: int = 0
    """Of the parallel text."""
    tokens: int = 0
    progress: float = 0.0
    seconds: float = 0.0
    """Of the whole command, summed over its sittings."""
    training_seconds: float = 0.0
    best_loss: float | None = None
    history: list[CurvePoint] = Field(default_factory=list)
    round: Round | None = None


@dataclass
class RunState:
    learner: Learner
    position: RunPosition
    best_weights: dict[str, torch.Tensor]
    """The weights at the lowest validation loss so far."""
    back_translated: TokenStore | None = None
    """The present round's. The weights that wrote them are gone, so they could not be made again."""
    averaged: AveragedNetwork | None = None
    """What writes the back-translations, in a run that has any."""

    def save(self, path: Path) -> None:
        parts = {
            "weights": self.learner.network.state_dict(),
            "optimizer": self.learner.optimizer.state(),
            "best": self.best_weights,
        }
        if self.averaged:
            parts["averaged"] = self.averaged.network.state_dict()
        arrays = {
            f"{part}/{name}": tensor.cpu().numpy()
            for part, named in parts.items()
            for name, tensor in named.items()
        }
        if self.back_translated:
            for place, array in enumerate(self.back_translated.arrays()):
                arrays[f"round/{place}"] = array.astype(np.int32)
        write_tensors(path, arrays, {"position": self.position.model_dump_json()})

    def restore(self, path: Path) -> None:
        parts: dict[str, dict[str, torch.Tensor]] = defaultdict(dict)
        with reading(path, str(path.parents[1])), safe_open(path, "pt", backend="pread") as file:
            for key in list(file.keys()):
                part, name = key.split("/")
                parts[part][name] = file.get_tensor(key)
            self.position = RunPosition.model_validate_json(file.metadata()["position"])
            self.learner.network.load_state_dict(parts["weights"])
            self.learner.optimizer.restore(parts["optimizer"])
            self.best_weights = parts["best"]
            if self.averaged:
                self.averaged.network.load_state_dict(parts["averaged"])
            arrays = [parts["round"][place].numpy().astype(np.uint32) for place in sorted(parts["round"])]
            self.back_translated = TokenStore(*arrays) if arrays else None
