"""Opening whatever the user names as a corpus."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path

from dragoman.corpus.discovery import FoundCorpus, discover
from dragoman.errors import DragomanError
from dragoman.files import StrPath, one_or_several
from dragoman.formats.bilingual import OpenedCorpus, ReadingOptions, UnsettledLanguages, stated_language
from dragoman.formats.pairs import Pair, Skipped
from dragoman.text.languages import normalize

EXAMPLES_KEPT = 3
_TURN, _MOST_OPEN = 5000, 30


@dataclass
class Corpus:
    """Pairs that are streamed from their files afresh on each pass, uncleaned."""

    source_language: str | None
    target_language: str | None
    files: list[Path]
    _parts: list[OpenedCorpus] = field(repr=False)
    # Read several corpora in turns, so that a pass which is cut short has seen some of each.
    interleaved: bool = False
    # What the latest pass left out because the file marks it so, by reason.
    skipped: Counter[str] = field(default_factory=Counter)
    skipped_examples: dict[str, list[Pair]] = field(default_factory=dict)

    def __iter__(self) -> Iterator[Pair]:
        self.skipped.clear()
        self.skipped_examples.clear()
        readers = [iter(part.read()) for part in self._parts]
        for entry in _in_turns(readers) if self.interleaved else chain(*readers):
            if isinstance(entry, Pair):
                yield entry
            else:
                self._count(entry)

    def _count(self, entry: Skipped) -> None:
        self.skipped[entry.reason] += 1
        if self.skipped[entry.reason] <= EXAMPLES_KEPT:
            self.skipped_examples.setdefault(entry.reason, []).append(entry.pair)


def _in_turns(readers: list[Iterator[Pair | Skipped]]) -> Iterator[Pair | Skipped]:
    """At most a few are open at once, since there may be hundreds of files."""
    waiting = deque(readers)
    while waiting:
        reader = waiting.popleft()
        turn = list(islice(reader, _TURN))
        yield from turn
        if len(turn) == _TURN:
            waiting.insert(min(len(waiting), _MOST_OPEN), reader)


def open_corpus(
    paths: StrPath | Sequence[StrPath],
    source_language: str | None = None,
    target_language: str | None = None,
    *,
    columns: str | None = None,
    encoding: str | None = None,
) -> Corpus:
    """Find the files, formats, columns and languages of one corpus or several (docs/corpora.md)."""
    named = [Path(path) for path in one_or_several(paths)]
    if not named:
        raise DragomanError("No corpus was named.", "Give a file of pairs, or two parallel files.")
    source, target = (normalize(code) if code else None for code in (source_language, target_language))
    options = ReadingOptions(source, target, columns, encoding)
    return corpus_of(discover(named, options), options)


def corpus_of(found: Sequence[FoundCorpus], options: ReadingOptions) -> Corpus:
    options, parts = _open_all(found, options)
    used = (part.files or corpus.files for corpus, part in zip(found, parts, strict=True))
    files = list(dict.fromkeys(path for paths in used for path in paths))
    return Corpus(options.source, options.target, files, parts)


def _open_all(
    found: Sequence[FoundCorpus], options: ReadingOptions
) -> tuple[ReadingOptions, list[OpenedCorpus]]:
    """The first corpus that states the languages settles them for the others, wherever it stands."""
    parts: dict[int, OpenedCorpus] = {}
    for last_chance in (False, True):
        for place, corpus in enumerate(found):
            try:
                part = parts[place] = parts.get(place) or corpus.open(options)
            except UnsettledLanguages:
                if last_chance:
                    raise
                continue
            source = options.source or stated_language(part.source)
            target = options.target or stated_language(part.target)
            options = replace(options, source=source, target=target)
    return options, [parts[place] for place in sorted(parts)]
