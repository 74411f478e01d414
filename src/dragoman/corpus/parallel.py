"""Parallel files: line N of one translates line N of the other."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.formats.bilingual import Entries, OpenedCorpus, ReadingOptions, choose_languages, is_reversed
from dragoman.formats.inputs import Input
from dragoman.formats.pairs import Pair
from dragoman.text.languages import code_named, is_known, is_well_formed, matches, normalize

# Files up to this size are counted on opening, since a reader that stops early would miss a mismatch.
_COUNTED_AT_ONCE = 64 << 20
_ROLES = {"src": "source", "source": "source", "tgt": "target", "trg": "target", "target": "target"}
# Common endings that happen to be registered language codes too.
_NOT_LANGUAGES = {"bak", "bin", "bpe", "csv", "dat", "dev", "doc", "ids", "log", "old", "out", "raw"}
_NOT_LANGUAGES |= {"all", "new", "png", "po", "tab", "tmp", "tmx", "tok", "tsv", "txt", "val", "xml", "zip"}


@dataclass(frozen=True)
class SideFile:
    """A file of sentences, with what its name says: train.en has the stem train and the language en."""

    input: Input
    stem: str = ""
    language: str | None = None
    role: str | None = None
    syntax: str | None = None
    """For a program's catalogue, which has keys in place of lines."""

    @property
    def label(self) -> str | None:
        return self.language or self.role


def side_by_suffix(input: Input, options: ReadingOptions) -> SideFile | None:
    """Recognise train.en, train.pt_BR.gz and train.src."""
    name = input.plain_name
    return _side(input, str(name.with_suffix("")), name.suffix[1:], options) if name.suffix else None


def side_by_name(input: Input, options: ReadingOptions) -> SideFile:
    """Also recognise train.en.txt, train_en.txt, en.txt and English.txt. Other names say nothing."""
    name = input.plain_name
    stem = str(name.with_suffix("") if name.suffix.lower() in (".txt", ".tok") else name)
    for pattern in (r"(.*[./]|)([^./]+)", r"(.*[_ -])([^\W_]+)"):
        if found := re.fullmatch(pattern, stem):
            label = code_named(found[2]) if len(found[2]) > 3 else None  # Longer than a code: a name.
            if side := _side(input, found[1].removesuffix("."), label or found[2], options, wary=True):
                return side
    return SideFile(input)


def sides_of_stem(stem: Path, options: ReadingOptions) -> list[SideFile]:
    """The files that data/train stands for, one for each language, uncompressed ones first."""
    if not stem.parent.is_dir():
        return []
    sides: dict[str | None, SideFile] = {}
    for path in sorted(stem.parent.iterdir()):
        if path.name.startswith(f"{stem.name}.") and path.is_file():
            side = side_by_suffix(Input(path), options) or side_by_name(Input(path), options)
            if side.stem == stem.as_posix():
                sides.setdefault(side.label, side)
    return list(sides.values())


def choose_sides(
    sides: Sequence[SideFile], options: ReadingOptions, in_order: bool
) -> tuple[SideFile, SideFile]:
    """The source and the target. `in_order` means that the user named the files, source first."""
    in_languages = [side for side in sides if side.language]
    if len(in_languages) >= 2:
        offered = [side.language or "" for side in in_languages]
        stem = in_languages[0].stem
        default = offered[0] if in_order and len(sides) == 2 else _source_in_name(stem)
        name = stem if stem and not stem.endswith("/") else " with ".join(side.input.name for side in sides)
        source, target = choose_languages(name, offered, options, default)
        return in_languages[source], in_languages[target]
    if len(sides) != 2:
        names = ", ".join(side.input.name for side in sides)
        raise DragomanError(f"Cannot tell how to pair {names}.", "Name two files, the source first.")
    first, second = sides
    if first.role == "target" or second.role == "source":
        return second, first
    name = f"{first.input.name} with {second.input.name}"
    return (second, first) if is_reversed(name, first.language, second.language, options) else (first, second)


def open_parallel(source: SideFile, target: SideFile, options: ReadingOptions) -> OpenedCorpus:
    sources, targets = (partial(side.input.lines, options.encoding) for side in (source, target))

    def compare_lengths() -> None:
        counts, ends = zip(_measure(sources()), _measure(targets()), strict=True)
        if max(ends) > min(counts):  # Blank lines at the end of one side shift nothing.
            raise DragomanError(
                f"{source.input.name} has {counts[0]:,} lines but {target.input.name} has {counts[1]:,}.",
                "Each line of one must translate the same line of the other.",
            )

    def read() -> Entries:
        origin = source.input.name
        for line, (left, right) in enumerate(zip_longest(sources(), targets()), 1):
            if left is None or right is None:
                compare_lengths()
                return
            yield Pair(left, right, origin, line)

    if max(source.input.size, target.input.size) <= _COUNTED_AT_ONCE:
        compare_lengths()
    return OpenedCorpus(source.language, target.language, read)


def _measure(lines: Iterator[str]) -> tuple[int, int]:
    """The number of lines, and that of the last one with text in it."""
    count = end = 0
    for count, line in enumerate(lines, 1):
        if line and not line.isspace():
            end = count
    return count, end


def _side(
    input: Input, stem: str, label: str, options: ReadingOptions, wary: bool = False
) -> SideFile | None:
    """A `wary` reading ignores obscure three-letter codes, since nearly any three letters are one."""
    if role := _ROLES.get(label.lower()):
        return SideFile(input, stem, role=role)
    if not is_well_formed(label):
        return None
    code = normalize(label)
    if any(matches(label, wanted) for wanted in options.languages):
        return SideFile(input, stem, code)
    if label.lower() in _NOT_LANGUAGES or (wary and len(code.partition("-")[0]) > 2):
        return None
    return SideFile(input, stem, code) if is_known(code) else None


def _source_in_name(stem: str) -> str | None:
    """OPUS and WMT write the direction into the name, as in Tatoeba.en-fr."""
    found = re.search(r"(?:^|[./])([a-z]{2,3}(?:_[A-Za-z]+)?)-[a-z]{2,3}(?:_[A-Za-z]+)?$", stem)
    return found[1] if found else None
