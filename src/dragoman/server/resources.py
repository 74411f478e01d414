"""The memories, the glossary and the corrections that the server was started with.

A server has several pairs of languages, and a file serves those that it holds. One that names no languages
would read alike for all of them, so it serves only the pair that the page opens with.
"""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice
from pathlib import Path

from dragoman.corpus.reader import open_corpus
from dragoman.errors import Advice, DragomanError
from dragoman.files import StrPath, check_output_file
from dragoman.models.config import Direction
from dragoman.models.model import describe_directions
from dragoman.server.catalog import Catalog, Offer
from dragoman.translation.file_cache import FileCache
from dragoman.translation.glossary.reading import read_terms
from dragoman.translation.memory.corrections import Corrections
from dragoman.translation.options import Options, TermList

log = logging.getLogger(__name__)

_SAMPLE = 50  # Entries that are read to see whether a file holds a pair of languages.
_PAIRS_TRIED = 20  # At the start. A multilingual model has thousands, and the rest are tried on first use.


class _Holding:
    """Which pairs of languages a corpus or a glossary holds."""

    def __init__(
        self, paths: Sequence[Path], read: Callable[[Direction], Iterable[object]], first: Direction
    ):
        self.paths, self.name = paths, " and ".join(map(str, paths))
        self._read, self._first = read, first
        self._sample = cache(self._read_sample)

    def serves(self, direction: Direction) -> bool:
        return bool(self._sample(direction)[0]) and (direction == self._first or self._names_languages())

    def refusal(self) -> DragomanError:
        return self._sample(self._first)[1] or DragomanError(
            f"{self.name} has no pairs in the server's languages.", Advice("{show_corpus} shows why.")
        )

    def _names_languages(self) -> bool:
        sample, _ = self._sample(self._first)
        turned = Direction(source=self._first.target, target=self._first.source)
        return not sample or sample != self._sample(turned)[0]

    def _read_sample(self, direction: Direction) -> tuple[list[object], DragomanError | None]:
        try:
            return list(islice(self._read(direction), _SAMPLE)), None
        except DragomanError as error:
            return [], error


@dataclass
class _TermFile:
    terms: TermList
    files: Sequence[Path]


class Resources:
    def __init__(
        self,
        catalog: Catalog,
        memories: Sequence[Path] = (),
        glossary: Path | None = None,
        corrections: Path | None = None,
    ) -> None:
        """Reads the files, so that a fault in one is reported before the server starts."""
        tried = list(dict.fromkeys(map(_direction, catalog.offers[:_PAIRS_TRIED])))
        first = tried[0]
        self._memories = _corpora([path for path in memories if path != corrections], first)
        self._glossaries = [_Holding([glossary], partial(read_terms, glossary), first)] if glossary else []
        self._term_files = FileCache[_TermFile]()
        self.corrections = None
        if corrections:
            check_output_file(corrections, [glossary] if glossary else [])
            self.corrections = Corrections(corrections, first.source, first.target)
        for holding in (*self._memories, *self._glossaries):
            if not (served := [one for one in tried if holding.serves(one)]):
                raise holding.refusal()
            log.info("%s is used for %s.", holding.name, describe_directions(served))
        if memories or glossary or corrections:
            catalog.offers[0].translator().files_read(self.added_to(Options(), catalog.offers[0]))

    def added_to(self, options: Options, offer: Offer) -> Options:
        """This may read files. The corrections come last, and a request's terms first, so that they win."""
        direction = _direction(offer)
        memory: list[StrPath] = [
            path for one in self._memories if one.serves(direction) for path in one.paths
        ]
        options = replace(options, memory=[*memory, self.corrections] if self.corrections else memory or None)
        for glossary in (one.paths[0] for one in self._glossaries if one.serves(direction)):
            own = options.glossary if isinstance(options.glossary, Mapping) else {}
            options = replace(
                options, glossary=self._terms(glossary, direction).overruled_by(own) if own else glossary
            )
        return options

    def _terms(self, glossary: Path, direction: Direction) -> TermList:
        """The page sends its own terms at every keystroke, and a large file takes a while to read."""
        return self._term_files.get(
            [glossary], direction, lambda: _TermFile(read_terms(glossary, direction), [glossary])
        ).terms


def _corpora(paths: Sequence[Path], first: Direction) -> list[_Holding]:
    """Each path by itself, unless they can only be read together, as two parallel files."""

    def holding(named: Sequence[Path]) -> _Holding:
        return _Holding(named, lambda one: open_corpus(named, one.source, one.target), first)

    apart = [holding([path]) for path in paths]
    if len(apart) > 1 and not all(one.serves(first) for one in apart) and holding(paths).serves(first):
        return [holding(paths)]
    return apart


def _direction(offer: Offer) -> Direction:
    return Direction(source=offer.source, target=offer.target)
