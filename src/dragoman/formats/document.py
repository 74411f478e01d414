"""What a format is given, and what it gives: a file's bytes in, and segments with a way to write them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from dragoman.errors import Advice, DragomanError
from dragoman.formats.update import Unmergeable, Update
from dragoman.text.marks import Node, TooDeep

if TYPE_CHECKING:
    from dragoman.translation.results import Translation


@dataclass(frozen=True)
class Original:
    """A file to translate, and the warnings about it so far."""

    data: bytes
    name: str
    """It suggests the format, and appears in messages."""
    format: str | None = None
    encoding: str | None = None
    source_language: str | None = None
    target_language: str | None = None
    update: Update = field(default_factory=Update)
    """Of the output that is there already. A format that can merge with it makes its claims there."""
    anchors: frozenset[str] = frozenset()
    """The #fragments that other pages link to."""
    warnings: list[str] = field(default_factory=list, init=False)

    def warn(self, where: str, message: str) -> None:
        self.warnings.append(f"{self.name}, {where}: {message}" if where else f"{self.name}: {message}")

    def refuse(self, reason: str, remedy: str | Advice = "") -> DragomanError:
        return DragomanError(f"Cannot translate {self.name}: {reason}", remedy)

    @contextmanager
    def reading_output(self) -> Iterator["Original"]:
        """The output that is there already, as a file to read. If it is refused, it cannot be merged with."""
        try:
            yield replace(self, data=self.update.data, name=self.update.name, encoding=None, update=Update())
        except DragomanError as error:
            raise Unmergeable(
                error.cause.replace("Cannot translate", "Cannot add to", 1),
                "Mend it, or name another output.",
            ) from None

    @contextmanager
    def refusing_deep_markup(self) -> Iterator[None]:
        """Marks are trees, walked by recursion. This gives the file's name to one that is too deep."""
        try:
            yield
        except TooDeep as error:
            raise self.refuse(f"{error}.") from None
        except RecursionError:
            raise self.refuse(f"{TooDeep()}.") from None


@dataclass(eq=False)
class Segment:
    """A paragraph, a cell or an attribute. Translating it replaces `nodes` and sets `changed`."""

    nodes: list[Node]
    where: str
    """Its place in the file, for a warning: "line 3"."""
    changed: bool = False
    key: str = ""
    """What a catalogue calls it in every language: "menu.open", or "files[one]" for a plural's form."""
    is_reviewed: bool = False
    """Whether a person has written or confirmed its translation."""
    is_stale: bool = False
    """Whether they did so for an earlier source."""
    context: str = ""
    message: str = ""
    """As in `Passage`."""
    result: "Translation | None" = None
    """What the translator made of it. If that `is_message`, the format writes it in place of `nodes`."""
    is_doubtful: bool = False
    """Whether there was a warning about it."""


@dataclass(frozen=True)
class Document:
    original: Original
    segments: list[Segment]
    write: Callable[[], bytes]
    """Gives the file with its segments as they are by then. It is called once."""
