"""One document's translation: what an adapter is given, and how its text reaches the translator."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from dragoman.documents.flat import Flat, peel
from dragoman.documents.marks import Node, has_letters
from dragoman.documents.projection import Projection, needs_alignment
from dragoman.errors import DragomanError
from dragoman.translation.results import Passage, Translation

Progress = Callable[[int, int], None]


class Translates(Protocol):
    """What documents need of a translator."""

    @property
    def source_language(self) -> str | None: ...

    @property
    def target_language(self) -> str | None: ...

    @property
    def translate_detailed(self) -> Callable[..., Iterator[Translation]]:
        """Called with the passages, `align`, and the options that the caller gave."""


@dataclass(eq=False)
class Segment:
    """A paragraph, a cell or an attribute. Translating it replaces `nodes` and sets `changed`."""

    nodes: list[Node]
    where: str
    changed: bool = False


@dataclass
class Job:
    translator: Translates
    name: str
    encoding: str | None = None
    progress: Progress | None = None
    options: dict[str, Any] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def warn(self, where: str, message: str) -> None:
        self.warnings.append(f"{self.name}, {where}: {message}" if where else f"{self.name}: {message}")

    def refuse(self, reason: str) -> DragomanError:
        return DragomanError(f"Cannot translate {self.name}: {reason}")

    def translate(self, segments: Sequence[Segment]) -> None:
        """Translate a document's segments, all in one call so that they share batches."""
        wanted = [segment for segment in segments if has_letters(segment.nodes)]
        # Alignment costs time, and text that recurs need be translated only once.
        requests: dict[bool, dict[Passage, list[int]]] = {False: {}, True: {}}
        for index, segment in enumerate(wanted):
            flat = Flat(peel(segment.nodes)[0])
            passage = Passage(flat.text, tuple(flat.spans[atom] for atom in flat.atoms))
            requests[needs_alignment(flat)].setdefault(passage, []).append(index)
        notes: list[tuple[int, str]] = []
        self._report(0, len(wanted))
        for done, (index, result) in enumerate(self._results(requests), start=1):
            notes += [(index, note) for note in _apply(result, wanted[index])]
            self._report(done, len(wanted))
        for index, note in sorted(notes, key=lambda item: item[0]):
            self.warn(wanted[index].where, note)

    def _results(self, requests: dict[bool, dict[Passage, list[int]]]) -> Iterator[tuple[int, Translation]]:
        for align, passages in requests.items():
            if passages:
                results = self.translator.translate_detailed(list(passages), align=align, **self.options)
                for indices, result in zip(passages.values(), results, strict=True):
                    yield from ((index, result) for index in indices)

    def _report(self, done: int, total: int) -> None:
        if self.progress:
            self.progress(done, total)


def _apply(result: Translation, segment: Segment) -> list[str]:
    notes = [problem.message for problem in result.warnings]
    if not result.translation.strip():
        return [*notes, "The model gave no translation, so the text was left as it is."]
    if result.translation == result.source:
        return notes
    core, wrap = peel(segment.nodes)
    segment.changed = True
    if len(core) == 1 and isinstance(core[0], str) and result.translation.isprintable():
        segment.nodes = wrap([result.translation])
        return notes
    projection = Projection(Flat(core), result)
    segment.nodes = wrap(projection.nodes)
    return [*notes, *projection.doubts]
