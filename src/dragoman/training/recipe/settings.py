"""Every setting of a training run, and reading the user's own values for them."""

import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from pydantic import BaseModel, Field, ValidationError, model_validator

from dragoman.errors import Advice, DragomanError, suggestion
from dragoman.networks.config import NetworkConfig, RecurrentConfig, Strict, TransformerConfig
from dragoman.text.decoding import read_lines

Section = TypeVar("Section", bound=BaseModel)
CONFIG_VERSION = 1
_MOST_WEIGHT = 1000


class VocabularySettings(Strict):
    size: int = Field(8000, ge=1, le=1_000_000)


class TrainingSettings(Strict):
    optimizer: Literal["muon", "adamw", "relative_adamw"] = "muon"
    learning_rate: float = Field(0.003, gt=0)
    warmup_steps: int = Field(40, ge=0)
    weight_decay: float = Field(0.1, ge=0)
    block_rows: int = Field(64, ge=16, le=65536)
    label_smoothing: float = Field(0.1, ge=0, lt=1)
    batch_tokens: int = Field(1500, ge=1)
    batches_alike: int = Field(1, ge=1, le=64)
    accumulation: int = Field(1, ge=1, le=4096)
    candidates: int = Field(0, ge=0)
    sampled_until: float = Field(1, ge=0, le=1)
    max_epochs: float | None = Field(None, gt=0)
    max_tokens: int = Field(400, ge=1, le=500)
    copy_share: float = Field(0, ge=0, le=1)
    typing_share: float = Field(0, ge=0, le=1)
    fragment_share: float = Field(0, ge=0, le=1)
    formality: bool | None = None
    teacher_share: float = Field(0.33, ge=0, le=0.9)
    subword_dropout: float = Field(0, ge=0, le=1)
    related_share: float | None = Field(None, ge=0, le=0.9)
    unpaired_from: float = Field(1, ge=0, le=1)
    unpaired_share: float = Field(0.5, gt=0, le=0.95)
    temperature: float = Field(0.8, ge=0, le=2)
    last_stage: float = Field(0, ge=0, le=1)
    first_weight: float | None = Field(None, gt=0, le=_MOST_WEIGHT)
    alignment_weight: float = Field(0, ge=0)
    alignment_tokens: int = Field(1_500_000, ge=1)
    embedding_rate: float = Field(1, ge=0)
    new_pieces_only: bool = False
    precision: Literal["auto", "fp32", "bf16"] = "auto"
    checkpoint_seconds: float | None = Field(None, ge=0)
    save_as: Literal["float32", "float16", "int8"] = "float32"

    @model_validator(mode="after")
    def _new_pieces_are_always_scored(self) -> Self:
        if self.new_pieces_only and self.candidates:
            raise ValueError("new_pieces_only needs the whole softmax, so candidates must be 0")
        return self


class Recipe(Strict):
    network: NetworkConfig
    training: TrainingSettings


class Overrides:
    """The user's values, by dotted key. They are laid over whatever the recipe would choose."""

    def __init__(self, config: Path | None = None, settings: Mapping[str, Any] | None = None) -> None:
        self.values = dict(_flattened(_read_config(config) if config else {})) | dict(
            _flattened(settings or {})
        )

    def check_keys(self, arch: str) -> None:
        known = _keys(TransformerConfig if arch == "transformer" else RecurrentConfig)
        for key in self.values:
            if key in known or key.startswith("weights."):
                continue
            if key in _keys(TransformerConfig) + _keys(RecurrentConfig):
                raise DragomanError(
                    f"{key} is not a setting of a {arch} network.", Advice("Choose another with {arch}.")
                )
            same_ending = [name for name in known if name.endswith("." + key.rpartition(".")[2])]
            advice = f"Did you mean {same_ending[0]}?" if same_ending else suggestion(key, known)
            raise DragomanError(f"There is no setting {key}.", advice)

    def corpus_weights(self) -> dict[str, float]:
        weights = self.section("weights")
        for name, weight in weights.items():
            if type(weight) not in (int, float) or not 0 < weight <= _MOST_WEIGHT:
                raise DragomanError(
                    f"weights.{name} cannot be {weight!r}: it should be over 0 and at most {_MOST_WEIGHT}."
                )
        return weights

    def section(self, name: str) -> dict[str, Any]:
        return {
            key.partition(".")[2]: value for key, value in self.values.items() if key.startswith(name + ".")
        }

    def apply(self, name: str, kind: type[Section], **chosen: Any) -> Section:
        try:
            return kind.model_validate(chosen | self.section(name))
        except ValidationError as error:
            first = error.errors()[0]
            reason = first["msg"].removeprefix("Value error, ").replace("Input should", "it should")
            what = f"{name}.{first['loc'][0]} cannot be {first['input']!r}" if first["loc"] else f"In {name}"
            raise DragomanError(f"{what}: {reason}.") from error


def parse_assignments(assignments: list[str]) -> dict[str, Any]:
    """From ["training.batch_tokens=2000", ...]. A value is TOML, or else a bare word."""
    settings = {}
    for assignment in assignments:
        key, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise DragomanError(
                Advice("{settings} takes KEY=VALUE, such as network.dropout=0.2, not {!r}.", assignment)
            )
        try:
            settings[key] = tomllib.loads(f"value = {value}")["value"]
        except tomllib.TOMLDecodeError:
            settings[key] = value
    return settings


def _keys(network: type[BaseModel]) -> list[str]:
    sections: dict[str, type[BaseModel]] = {
        "network": network,
        "vocabulary": VocabularySettings,
        "training": TrainingSettings,
    }
    return [f"{name}.{field}" for name, kind in sections.items() for field in kind.model_fields]


def _read_config(path: Path) -> dict[str, Any]:
    try:
        table = tomllib.loads("\n".join(read_lines(path)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise DragomanError(f"{path} is not valid TOML: {error}.") from error
    if (version := table.pop("format_version", CONFIG_VERSION)) != CONFIG_VERSION:
        raise DragomanError(f"{path} has format version {version}, and this Dragoman reads {CONFIG_VERSION}.")
    return table


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
