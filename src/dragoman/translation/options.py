"""How to translate: the one record that goes from the command, Python or a request to the translator."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from dragoman.files import StrPath

Terms = Mapping[str, str | None]


@dataclass(frozen=True)
class Options:
    """The fields but `repair` are the keywords of `Translator.translate_detailed`."""

    beam: int | None = None
    n_best: int = 1
    length_penalty: float = 1.0
    align: bool = False
    raw: bool = False
    glossary: StrPath | Terms | None = None
    memory: StrPath | Sequence[StrPath] | None = None
    prefix: str = ""
    confidence: bool = False
    repair: bool = True
    """If false, each sentence is searched once, and a fault is reported with no further try."""

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> "Options":
        """From the keywords of a public function."""
        if "repair" in keywords:
            raise TypeError("got an unexpected keyword argument 'repair'")
        return cls(**{"confidence": True, **keywords})
