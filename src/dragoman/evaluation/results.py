"""What an evaluation finds."""

from dataclasses import dataclass, field, fields
from typing import Any

from dragoman.evaluation.scores import Measurement


@dataclass(frozen=True)
class Evaluation:
    model: str
    bleu: float
    chrf: float
    signature: str
    chrf_signature: str
    bleu_interval: tuple[float, float]
    chrf_interval: tuple[float, float]
    bleu_p_value: float | None
    """Of the difference from the first model; None for that model itself."""
    chrf_p_value: float | None
    sentences: int
    sentences_per_second: float
    engine: str
    beam: int
    translations: list[str] = field(repr=False)
    raw: bool = False

    def to_json(self) -> dict[str, Any]:
        values = {one.name: getattr(self, one.name) for one in fields(self) if one.name != "translations"}
        return {name: value for name, value in values.items() if value is not None}


@dataclass(frozen=True)
class ScoredModel:
    """A model's result, with the statistics of each sentence that it was summed from."""

    result: Evaluation
    bleu: Measurement
    chrf: Measurement


@dataclass(frozen=True)
class EvaluationSet:
    """The pairs that every model is scored on."""

    name: str
    source_language: str | None
    target_language: str | None
    sources: list[str]
    references: list[str]
    notes: list[str]
    """What was left out, and other cautions."""
