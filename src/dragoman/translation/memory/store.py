"""A translation memory: sentences that the user has translated before."""

from collections.abc import Sequence
from pathlib import Path

from dragoman.alignment.links import Span
from dragoman.corpus.reader import open_corpus
from dragoman.errors import Advice, DragomanError
from dragoman.files import StrPath, one_or_several
from dragoman.models.config import Direction
from dragoman.text.rewriting import Rewrite, overlap
from dragoman.text.spelling import tidying
from dragoman.translation.file_cache import FileCache
from dragoman.translation.memory.corrections import Corrections
from dragoman.translation.results import Match
from dragoman.translation.sentence import KEPT, Rendering, Sentence


class TranslationMemory:
    """Of several translations of one sentence, the last is taken, as memories grow at their end."""

    def __init__(self, paths: Sequence[Path], direction: Direction) -> None:
        corpus = open_corpus(paths, direction.source, direction.target)
        self.files: Sequence[Path] = corpus.files
        self._targets = {
            _key(pair.source): " ".join(pair.target.splitlines()).replace("\t", " ").strip()
            for pair in corpus
            if pair.source.strip() and pair.target.strip()
        }
        if not self._targets:
            names = ", ".join(map(str, paths))
            raise DragomanError(
                f"The memory {names} has no translated pairs.", Advice("{show_corpus} shows why.")
            )

    def recall(self, sentence: Sentence) -> Rendering | None:
        """The stored translation, unless it lacks a span that the caller must have back."""
        target = self._targets.get(_key(sentence.revealed))
        if target is None:
            return None
        places: list[Span | None] = []
        for placeable in sentence.placeables:
            places.append(_free_place(placeable.text, target, places) if placeable.kind == KEPT else None)
            if placeable.kind == KEPT and places[-1] is None:
                return None
        return Rendering(target, tuple(places), matches=(Match(1.0, sentence.revealed, target),))


_cache: FileCache[TranslationMemory] = FileCache()


def open_memory(paths: StrPath | Sequence[StrPath], direction: Direction) -> TranslationMemory | None:
    named = [
        Path(one) for one in one_or_several(paths) if not (isinstance(one, Corrections) and one.is_empty)
    ]
    if not named:
        return None
    key = (*(path.absolute() for path in named), direction.source, direction.target)
    return _cache.get(key, lambda: TranslationMemory(named, direction))


def _key(text: str) -> str:
    tidy = text if text.isascii() else Rewrite(text, tidying(text)).text.replace("’", "'")
    return " ".join(tidy.split())


def _free_place(wanted: str, text: str, taken: list[Span | None]) -> Span | None:
    start = text.find(wanted)
    while start >= 0 and any(place and overlap(place, (start, start + len(wanted))) for place in taken):
        start = text.find(wanted, start + 1)
    return (start, start + len(wanted)) if start >= 0 else None
