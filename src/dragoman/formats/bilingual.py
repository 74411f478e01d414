"""What every format's reader is asked, and what it answers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from dragoman.errors import Advice, DragomanError
from dragoman.formats.pairs import Pair, Skipped
from dragoman.text.languages import closest, code_named, is_well_formed, matches, normalize

Entries = Iterator[Pair | Skipped]


@dataclass(frozen=True)
class ReadingOptions:
    """What the user said, or another file has settled."""

    source: str | None = None
    target: str | None = None
    columns: str | None = None
    encoding: str | None = None
    others: tuple[str, ...] = ()
    """Further languages that a file's name may give."""

    @property
    def languages(self) -> tuple[str, ...]:
        return tuple(code for code in (self.source, self.target, *self.others) if code)

    @property
    def names_both_languages(self) -> bool:
        return bool(self.source and self.target)


@dataclass(frozen=True)
class OpenedCorpus:
    """One opened corpus: the languages that it states, and a way to start a pass over it."""

    source: str | None
    target: str | None
    read: Callable[[], Entries]
    files: tuple[Path, ...] = ()  # Those that were chosen, where a stem has more.


class UnsettledLanguages(DragomanError):
    """The file does not say which way to translate, though another file still may."""


class OtherLanguages(DragomanError):
    """The file holds other languages than those asked for."""


@lru_cache(maxsize=1024)
def stated_language(text: str | None) -> str | None:
    """The code for what a file gives as its language, which may be a name, or nonsense."""
    if not text:
        return None
    return normalize(text) if is_well_formed(text) else code_named(text)


def choose_languages(
    name: str, offered: Sequence[str], options: ReadingOptions, default_source: str | None = None
) -> tuple[int, int]:
    """The positions of the source and the target among the languages that a file offers."""
    listing = f"{name} holds {', '.join(offered)}"
    source, target = (_only(code, offered, listing) for code in (options.source, options.target))
    if source is None and default_source:
        source = next((place for place in closest(default_source, offered) if place != target), None)
    rest = [place for place in range(len(offered)) if place not in (source, target)]
    if len(rest) == 1 and (source is None) != (target is None):
        source, target = (rest[0], target) if source is None else (source, rest[0])
    if source is None or target is None:
        places = {"source_language": source, "target_language": target}
        missing = [Advice.option(option) for option, place in places.items() if place is None]
        raise UnsettledLanguages(
            f"{listing}.", Advice("Say which to use with {}.", Advice.joined(" and ", missing))
        )
    if source == target:
        raise DragomanError(
            Advice("{}, and {source_language} and {target_language} both mean {}.", listing, offered[source]),
            "Name two of them.",
        )
    return source, target


def is_reversed(name: str, source: str | None, target: str | None, options: ReadingOptions) -> bool:
    """Whether a file with a source and a target of its own has to be read the other way round."""
    if _agrees(source, options.source) and _agrees(target, options.target):
        exact = (options.target, options.source)  # Both ways agree between en-US and en-GB.
        return bool(
            source
            and target
            and source != target
            and (stated_language(source), stated_language(target)) == exact
        )
    if _agrees(target, options.source) and _agrees(source, options.target):
        return True
    holds = " and ".join(code for code in (source, target) if code)
    raise OtherLanguages(
        f"{name} holds {holds}, not {' and '.join(options.languages)}.",
        Advice("Check {source_language} and {target_language}."),
    )


def _agrees(stated: str | None, wanted: str | None) -> bool:
    return not stated or not wanted or matches(stated, wanted)


def _only(wanted: str | None, offered: Sequence[str], listing: str) -> int | None:
    if wanted is None:
        return None
    places = closest(wanted, offered)
    if not places:
        raise OtherLanguages(
            f"{listing}, but no {wanted}.", Advice("Check {source_language} and {target_language}.")
        )
    if len(places) > 1:
        raise UnsettledLanguages(
            f"{listing}, and more than one of them is {wanted}.",
            Advice("Give the full code with {source_language} or {target_language}."),
        )
    return places[0]
