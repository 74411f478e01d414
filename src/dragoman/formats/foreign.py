"""Text that a file's markup says is in another language than the source. It is left as it is.

Labels are often wrong: a template or an author's settings give one language to all the text. So they
are checked against the text itself, wherever there is enough of it.
"""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from dragoman.formats.document import Original
from dragoman.text import languages

_BLANKET = 0.9  # The share of a file's letters past which a label is more likely a default than a choice.
_FEWEST_LETTERS = 15  # Of fewer, the identifier is often sure and wrong.
_CLEAR_ODDS = 100


T = TypeVar("T", bound=Hashable)


@dataclass(frozen=True)
class Labelled(Generic[T]):
    holder: T
    """What the format knows the text by."""
    language: str
    text: str
    where: str


def _names_another(label: str, original: Original) -> bool:
    source = original.source_language
    is_language = languages.is_well_formed(label) and not label.lower().startswith(("und", "mul", "x-"))
    return bool(source and is_language and not languages.matches(label, source))


def foreign_holders(original: Original, labelled: Iterable[Labelled[T]], all_text: str = "") -> set[T]:
    """Which of the labelled texts to leave, with a notice for each language. `all_text` is the file's."""
    by_language: dict[str, list[Labelled[T]]] = {}
    for one in labelled:
        if _names_another(one.language, original) and _letters(one.text):
            by_language.setdefault(one.language.lower(), []).append(one)
    holders: set[T] = set()
    size = _letters(all_text) if by_language else 0
    for language, texts in by_language.items():
        if believed := _believed(texts, language, original.source_language or "", size):
            holders.update(one.holder for one in believed)
            others = f", in {len(believed):,} places from here on" if len(believed) > 1 else ""
            notice = f"Text that is marked as {languages.name(language)} was left as it is{others}."
            original.warn(believed[0].where, notice)
    return holders


def _believed(texts: list[Labelled[T]], language: str, source: str, size: int) -> list[Labelled[T]]:
    """Each text speaks for itself if it can. A short one goes the way of all that have its label."""
    together = " ".join(one.text for one in texts)
    usual = _clear_winner(together, language, source) or (
        source if 0 < _BLANKET * size < _letters(together) else language
    )
    return [one for one in texts if (_clear_winner(one.text, language, source) or usual) == language]


def _clear_winner(text: str, language: str, source: str) -> str | None:
    if _letters(text) < _FEWEST_LETTERS:
        return None
    from dragoman.text.identification import chance_of, is_identifiable, rank_languages

    if not is_identifiable(source):
        return None
    ranking = rank_languages(text)
    ours, theirs = chance_of(source, ranking), chance_of(language, ranking)
    if ours > max(_CLEAR_ODDS * theirs, 0.5):
        return source
    return language if theirs > _CLEAR_ODDS * ours else None


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))
