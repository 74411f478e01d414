"""Sorting corpora in several languages by the pair of languages that each holds."""

from collections.abc import Sequence
from pathlib import Path

from dragoman.corpus.discovery import FoundCorpus, discover
from dragoman.corpus.reader import Corpus
from dragoman.errors import DragomanError
from dragoman.files import StrPath, one_or_several
from dragoman.formats.bilingual import OpenedCorpus, OtherLanguages, ReadingOptions


def open_by_language_pair(
    paths: StrPath | Sequence[StrPath],
    wanted: Sequence[tuple[str, str]],
    *,
    columns: str | None = None,
    encoding: str | None = None,
) -> list[Corpus]:
    """One corpus for each wanted pair of languages that some file holds. Every file must hold one."""
    named = [Path(path) for path in one_or_several(paths)]
    languages = [code for pair in wanted for code in pair]
    opened: dict[tuple[str, str], list[tuple[FoundCorpus, OpenedCorpus]]] = {pair: [] for pair in wanted}
    for found in discover(named, ReadingOptions(columns=columns, encoding=encoding, others=tuple(languages))):
        for pair, part in _parts(
            found, [ReadingOptions(*pair, columns, encoding) for pair in wanted], wanted
        ):
            opened[pair].append((found, part))
    return [_joined(pair, parts) for pair, parts in opened.items() if parts]


def _parts(
    found: FoundCorpus, options_by_pair: list[ReadingOptions], wanted: Sequence[tuple[str, str]]
) -> list[tuple[tuple[str, str], OpenedCorpus]]:
    parts, refusals = [], []
    for pair, options in zip(wanted, options_by_pair, strict=True):
        try:
            parts.append((pair, found.open(options)))
        except DragomanError as refusal:
            refusals.append(refusal)
    if not parts:
        # A file in the wrong languages is refused for every pair, so the odd refusal out is the real fault.
        raise next((one for one in refusals if not isinstance(one, OtherLanguages)), refusals[0])
    if len(parts) > 1 and not all(part.source and part.target for _, part in parts):
        name = (parts[0][1].files or found.files)[0]
        raise DragomanError(
            f"{name} does not say which of the languages it holds.",
            f"Name them in its header, or in the files' names, as in train.{wanted[0][0]}.",
        )
    return parts


def _joined(languages: tuple[str, str], parts: list[tuple[FoundCorpus, OpenedCorpus]]) -> Corpus:
    files = dict.fromkeys(path for found, part in parts for path in part.files or found.files)
    return Corpus(*languages, list(files), [part for _, part in parts])
