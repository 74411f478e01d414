"""What a model folder says about its model, and the version of that format."""

from typing import Literal, Self

from pydantic import Field, model_validator

from dragoman.networks.config import NetworkConfig, Strict
from dragoman.text.address import Formality

# Version 2 added `first_is_default`, `beam`, int8 weights, runs on a mixture, and what M2M-100 needs.
# Version 3 added `formality`.
FORMAT_VERSION = 3
MAX_BEAM = 100


class Direction(Strict):
    """A pair of languages that a model covers (None: the model does not say), and how to ask for it."""

    source: str | None
    target: str | None
    prompt: str = ""
    """Text before every source; {source} and {target} in it stand for the languages' English names."""
    tag: str = ""
    """One whole piece before every source, such as >>fra<<."""
    target_tag: str = ""
    """One whole piece with which the decoder is forced to begin."""


class ModelConfig(Strict):
    format_version: int = FORMAT_VERSION
    network: NetworkConfig
    directions: tuple[Direction, ...]
    """Empty if the model translates between any two languages of `language_tags`."""
    language_tags: dict[str, str] = Field(default_factory=dict)
    """By language code, the piece that begins a source or a target in that language."""
    first_is_default: bool = False
    """Whether the first direction answers when no language is named."""
    formality: dict[str, Formality] = Field(default_factory=dict)
    """The target languages in which it obeys a tag of formality, each with the form to write by default."""
    max_source_tokens: int = Field(default=512, ge=8, le=512)
    """A longer sentence is translated in parts."""
    beam: int | None = Field(default=None, ge=1, le=MAX_BEAM)
    """The beam that suits this model, if it is not the one that its width suggests."""
    decoder_start: str | None = None
    """The piece from which the decoder starts, if that is not the vocabulary's start token."""
    licence: str | None = None
    """A licence that limits the use of the model, and of all that is made from it."""

    @model_validator(mode="after")
    def _has_directions(self) -> Self:
        if not self.directions and not self.language_tags:
            raise ValueError("the model has no direction")
        if any(bool(one.target_tag) != bool(self.language_tags) for one in self.directions):
            raise ValueError("a direction has a target tag if the model has language tags, and only then")
        return self


class AlignmentHeads(Strict):
    """The cross-attention heads whose mean is read as a word alignment."""

    format_version: int = FORMAT_VERSION
    layer: int = Field(ge=0)
    heads: tuple[int, ...] = Field(min_length=1)
    step: Literal["input", "output"]
    """Read a target token's row from the step that takes it in, or from the step that produces it."""
