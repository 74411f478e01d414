"""What every sort of catalogue is read into. It is changed only by edits to its text, so the rest stays."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from dragoman.errors import DragomanError
from dragoman.text.rewriting import Span

MAX_DEPTH = 100
CATEGORIES = ("zero", "one", "two", "few", "many", "other")  # Of plurals, as Unicode's CLDR names them.

Path = tuple[str, ...]


class Value(NamedTuple):
    """A message."""

    span: Span
    text: str
    """As the program gets it, with its escapes read."""
    spell: Callable[[str], str]
    """Gives what must stand in `span` for another text."""


@dataclass(eq=False, slots=True)
class Entry:
    key: str
    span: Span
    """From its key to the end of its value."""
    value: Value | None = None
    children: list["Entry"] = field(default_factory=list)
    name: Span | None = None
    """Where the key is written, without quotation marks."""
    is_locked: bool = False
    """Whether it is for the program or its developers, and no translation needs it."""
    is_plural: bool = False
    """Whether its key ends in a plural category."""
    has_commas: bool = False
    """Between its children."""
    source: str | None = None
    """What the value translates, in a file that holds both languages."""
    count: int | None = None
    """A number for which the program shows it, where its key does not tell."""
    is_list: bool = False
    is_finished: bool = False
    """Whether the file says that a person has approved it."""
    inherited: dict[str, "Entry"] = field(default_factory=dict)
    """What it has from elsewhere in the file, through YAML's aliases and <<."""

    def named_children(self) -> dict[str, "Entry"]:
        """A key that recurs is numbered."""
        seen, named = Counter[str](), {}
        for child in self.children:
            seen[child.key] += 1
            named[child.key if seen[child.key] == 1 else f"{child.key}#{seen[child.key]}"] = child
        return named

    def messages(self, path: Path = ()) -> Iterator[tuple[Path, "Entry"]]:
        """All those within it that are open to translation, in order."""
        if self.value and not self.is_locked:
            yield path, self
        for key, child in self.named_children().items() if self.children and not self.is_locked else ():
            yield from child.messages((*path, key))

    def inherited_messages(
        self, counts: Callable[["Entry"], bool], path: Path = ()
    ) -> Iterator[tuple[Path, "Entry"]]:
        """Those that `counts` accepts."""
        children = self.named_children()
        for key, entry in self.inherited.items():
            if key not in children or children[key].is_locked:
                yield from (found for found in entry.messages((*path, key)) if counts(found[1]))
        for key, child in children.items():
            if child.children:
                yield from child.inherited_messages(counts, (*path, key))

    def is_in_list(self, path: Path) -> bool:
        """Whether the path leads through an item of a list."""
        entry: Entry | None = self
        for key in path if any(map(str.isdecimal, path)) else ():
            if entry is None or entry.is_list:
                return entry is not None
            entry = next((child for child in entry.children if child.key == key), None)
        return False


def key_of(path: Path) -> str:
    """As people write it: "menu.open"."""
    return ".".join(filter(None, path))


def line_of(text: str, place: int) -> int:
    return text.count("\n", 0, place) + 1


class Malformed(DragomanError):
    def __init__(self, text: str, place: int, problem: str) -> None:
        super().__init__(f"line {line_of(text, place)}: {problem}")


def too_deep(text: str, place: int) -> Malformed:
    return Malformed(text, place, f"it is nested past the limit of {MAX_DEPTH} levels")
