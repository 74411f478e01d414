"""From the paths that the user typed to corpora: stems are expanded, sides paired, formats recognised."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from dragoman.corpus.catalogues import open_catalogues, side_of_catalogue
from dragoman.corpus.parallel import (
    SideFile,
    choose_sides,
    open_parallel,
    side_by_name,
    side_by_suffix,
    sides_of_stem,
)
from dragoman.errors import DragomanError, cannot_read, suggestion
from dragoman.files import resolved
from dragoman.formats.as_pairs import format_of_pairs, open_pairs
from dragoman.formats.bilingual import OpenedCorpus, ReadingOptions
from dragoman.formats.inputs import Input
from dragoman.formats.recognition import ZIP


@dataclass
class FoundCorpus:
    """A corpus that can be opened once the languages are known."""

    files: list[Path]
    open: Callable[[ReadingOptions], OpenedCorpus]


def discover(paths: Sequence[Path], options: ReadingOptions) -> list[FoundCorpus]:
    # In the order of the paths: whole corpora, and groups of one-sided files that may yet gain a partner.
    slots: list[FoundCorpus | list[SideFile]] = []
    for path in paths:
        try:
            item = _identify(path, options)
        except OSError as error:
            raise cannot_read(path, error) from error
        if isinstance(item, list):
            slots += item
        elif (group := _group_for(item, slots)) is not None:
            group.append(item)
        else:
            slots.append([item])
    return [slot if isinstance(slot, FoundCorpus) else _from_sides(slot, options) for slot in slots]


def _identify(path: Path, options: ReadingOptions) -> list[FoundCorpus] | SideFile:
    if not path.exists() or path.is_dir():
        return [_from_stem(path, options)]
    input = Input(path)
    if side := side_of_catalogue(input, options):
        return side
    may_hold_pairs = input.has_suffix_of_pairs or "-" in input.plain_name.suffix  # As train.en-fr does.
    if not may_hold_pairs and (side := side_by_suffix(input, options)):
        return side
    format = format_of_pairs(input, options)
    if format == ZIP:
        return _from_zip(input, options)
    return [_single(input, format, path)] if format else side_by_name(input, options)


def _group_for(side: SideFile, slots: list[FoundCorpus | list[SideFile]]) -> list[SideFile] | None:
    """The sides with the same stem, or else a lone one just before, as in english.en french.fr."""
    groups = [slot for slot in slots if isinstance(slot, list)]
    for group in groups:
        labels = {other.label for other in group}
        if side.label and group[0].stem == side.stem and labels.isdisjoint({None, side.label}):
            return group
    if groups and groups[-1] is slots[-1] and len(groups[-1]) == 1:
        [last] = groups[-1]
        return groups[-1] if not side.label or side.label != last.label else None
    return None


def _from_sides(sides: list[SideFile], options: ReadingOptions) -> FoundCorpus:
    if len(sides) > 1:
        return _parallel(sides, [Path(side.input.name) for side in sides], in_order=True)
    input, path = sides[0].input, Path(sides[0].input.name)
    if sides[0].syntax and (sides[0].language or path.suffix.lower() != ".json"):
        raise DragomanError(f"{path} is a catalogue in one language.", "Name that of the other language too.")
    format = format_of_pairs(input, options)
    if not format and side_by_suffix(input, options) and not options.columns:
        raise DragomanError(f"{path} is one side of a corpus.", "Name the other too, or just their stem.")
    return _single(input, format or "delimited", path)


def _from_stem(stem: Path, options: ReadingOptions) -> FoundCorpus:
    sides = sides_of_stem(stem, options)
    if len(sides) > 1:
        return FoundCorpus([], partial(_open_stem, sides))
    if sides:
        absent = [code for code in options.languages if code != sides[0].language]
        other = f"{stem}.{absent[-1]}" if absent else "its other side"
        raise DragomanError(
            f"Found {sides[0].input.name}, but not {other}.", "A stem needs a file for each language."
        )
    if resolved(stem).is_dir():
        raise DragomanError(
            f"{stem} is a folder.", f"Name the files in it, or a stem such as {stem / 'train'}."
        )
    if not stem.parent.is_dir():
        raise DragomanError(f"Cannot find {stem}: there is no folder {stem.parent}.")
    nearby = {name for path in stem.parent.iterdir() for name in (path.name, path.name.partition(".")[0])}
    hint = suggestion(stem.name, sorted(nearby - {stem.name}))
    fix = hint if hint.startswith("Did") else "Check the path."
    raise DragomanError(f"Cannot find {stem}, as a file or as the stem of two.", fix)


def _open_stem(sides: list[SideFile], options: ReadingOptions) -> OpenedCorpus:
    chosen = choose_sides(sides, options, in_order=False)
    return replace(_open_sides(*chosen, options), files=tuple(side.input.path for side in chosen))


def _from_zip(archive: Input, options: ReadingOptions) -> list[FoundCorpus]:
    """OPUS packs two parallel files with a README, a licence and the ids of the sentences."""
    path = Path(archive.name)
    members = [member for member in archive.members() if not member.plain_name.name.startswith(".")]
    stems: dict[str, list[SideFile]] = {}
    for member in members:
        side = side_by_suffix(member, options) or side_by_name(member, options)
        if side.label and not member.has_suffix_of_pairs:
            stems.setdefault(side.stem, []).append(side)
    found = [_parallel(sides, [path], in_order=False) for sides in stems.values() if len(sides) > 1]
    if not found:
        tables = [
            member for member in members if member.has_suffix_of_pairs or member.plain_name.suffix == ".txt"
        ]
        flat = [member for member in tables if not member.head().startswith(b"PK")]
        found = [
            _single(member, format, path) for member in flat if (format := format_of_pairs(member, options))
        ]
    if not found:
        raise DragomanError(
            f"{path} holds neither two parallel files nor a file of pairs.",
            "From OPUS, take the Moses format.",
        )
    return found


def _single(input: Input, format: str, path: Path) -> FoundCorpus:
    return FoundCorpus([path], partial(open_pairs, format, input))


def _parallel(sides: list[SideFile], files: list[Path], in_order: bool) -> FoundCorpus:
    return FoundCorpus(files, lambda options: _open_sides(*choose_sides(sides, options, in_order), options))


def _open_sides(source: SideFile, target: SideFile, options: ReadingOptions) -> OpenedCorpus:
    if bool(source.syntax) != bool(target.syntax):
        raise DragomanError(
            f"Only one of {source.input.name} and {target.input.name} is a catalogue with keys."
        )
    return (open_catalogues if source.syntax else open_parallel)(source, target, options)
