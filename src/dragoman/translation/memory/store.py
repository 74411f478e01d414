"""Opening the files that the user names as a memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path

from dragoman.corpus.discovery import FoundCorpus, discover
from dragoman.corpus.reader import corpus_of
from dragoman.errors import Advice, DragomanError
from dragoman.files import StrPath, one_or_several
from dragoman.formats.bilingual import ReadingOptions
from dragoman.models.config import Direction
from dragoman.translation.file_cache import FileCache
from dragoman.translation.memory.corrections import Corrections
from dragoman.translation.memory.corrections_index import corrections_indexes
from dragoman.translation.memory.entries import entries_of
from dragoman.translation.memory.index import Index
from dragoman.translation.memory.index_cache import cached_index, size_of

_LARGE = 300_000  # Bytes. Large files are indexed apart, so that editing a small one beside them is quick.
_MOST_INDEXES = 4  # Each is searched for each sentence.


@dataclass(frozen=True)
class TranslationMemory:
    indexes: Sequence[Index]
    """In the order of their files. Of two entries, the later wins."""
    files: Sequence[Path]


_memories, _corrections = FileCache[TranslationMemory](), FileCache[TranslationMemory]()


def open_memory(paths: StrPath | Sequence[StrPath], direction: Direction) -> TranslationMemory | None:
    """Corrections come last, wherever they were named. None if there is nothing but corrections to come."""
    given = one_or_several(paths)
    parts = []
    if named := [Path(one) for one in given if not isinstance(one, Corrections)]:
        parts.append(_memories.get(named, direction, partial(_read, named, direction)))
    for one in (one for one in given if isinstance(one, Corrections) and not one.is_empty):
        reading = one.languages, direction
        parts.append(_corrections.get([one.path], reading, partial(_read_corrections, one, direction)))
    if len(parts) < 2:
        return parts[0] if parts else None
    return TranslationMemory(
        [index for part in parts for index in part.indexes],
        [path for part in parts for path in part.files],
    )


def _read(paths: list[Path], direction: Direction) -> TranslationMemory:
    memory = _indexed(paths, direction)
    if not memory.indexes:
        names = ", ".join(map(str, paths))
        raise DragomanError(
            f"The memory {names} has no translated pairs.", Advice("{show_corpus} shows why.")
        )
    return memory


def _read_corrections(corrections: Corrections, direction: Direction) -> TranslationMemory:
    return TranslationMemory(corrections_indexes(corrections, direction), [corrections.path])


def _indexed(paths: list[Path], direction: Direction) -> TranslationMemory:
    options = ReadingOptions(direction.source, direction.target)
    found = discover(paths, options)
    found = [one if one.files else _with_files(one, options) for one in found]
    groups = [list(group) for _, group in groupby(found, key=lambda one: size_of(one.files) >= _LARGE)]
    while len(groups) > _MOST_INDEXES:
        groups[:2] = [groups[0] + groups[1]]
    indexes = (cached_index(_files(one), options, partial(_index, one, options, direction)) for one in groups)
    return TranslationMemory([index for index in indexes if len(index)], _files(found))


def _with_files(stem: FoundCorpus, options: ReadingOptions) -> FoundCorpus:
    """Which files a stem stands for depends on the languages."""
    return FoundCorpus(corpus_of([stem], options).files, stem.open)


def _index(found: list[FoundCorpus], options: ReadingOptions, direction: Direction) -> Index:
    return Index.of(entry for pair in corpus_of(found, options) for entry in entries_of(pair, direction))


def _files(found: list[FoundCorpus]) -> list[Path]:
    return list(dict.fromkeys(path for corpus in found for path in corpus.files))
