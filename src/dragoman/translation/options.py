"""How to translate: the one record that goes from the command, Python or a request to the translator."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from dragoman.files import StrPath

if TYPE_CHECKING:
    from dragoman.text.address import Formality
    from dragoman.translation.memory.summary import Summary

Terms = Mapping[str, str | None]
USUAL_MIN_MATCH = 0.3


class TermList(NamedTuple):
    """A glossary as it was read from a file."""

    wanted: tuple[tuple[str, str | None], ...]
    forbidden: tuple[tuple[str, str], ...] = ()
    """Translations that must not be used for a term, or with no term, for anything."""

    def overruled_by(self, terms: Terms) -> "TermList":
        return self._replace(wanted=tuple({**dict(self.wanted), **terms}.items()))


@dataclass(frozen=True)
class Options:
    """The fields before `repair` are the keywords of `Translator.translate_detailed`."""

    beam: int | None = None
    n_best: int = 1
    length_penalty: float = 1.0
    align: bool = False
    raw: bool = False
    glossary: StrPath | Terms | TermList | None = None
    memory: StrPath | Sequence[StrPath] | None = None
    prefix: str = ""
    confidence: bool = False
    formality: "Formality | None" = None
    min_match: float = USUAL_MIN_MATCH
    repair: bool = True
    """If false, each sentence is searched once, and a fault is reported with no further try."""
    summary: "Summary | None" = field(default=None, compare=False)
    """If given, it counts the matches of each result."""
    known: dict[Any, Any] | None = field(default=None, compare=False)
    """If given, it keeps each sentence's translations, for later calls with this translator and options."""

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> "Options":
        """From the keywords of a public function."""
        for private in keywords.keys() & {"repair", "summary", "known"}:
            raise TypeError(f"got an unexpected keyword argument {private!r}")
        return cls(**{"confidence": True, **keywords})
