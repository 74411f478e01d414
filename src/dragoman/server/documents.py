"""Documents through the batcher.

`translate_document` calls its translator and waits. Rather than park a thread for each document, the
server runs it twice: a rehearsal that only notes which passages it asks for, and then, once those are
translated, the real thing. So the size is known before any work, and the fragments of a page share batches.
"""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Any

from dragoman.documents.translate import TranslatedDocument, translate_document
from dragoman.errors import DragomanError
from dragoman.server.batcher import Batcher, Task
from dragoman.translation.results import Passage, Translation


@dataclass(frozen=True)
class Document:
    data: bytes
    name: str
    format: str | None = None
    encoding: str | None = None


@dataclass
class _Recording:
    """A translator that answers from what it has been given, and notes what it lacks."""

    source_language: str | None
    target_language: str | None
    known: dict[tuple[Passage, bool], Translation] = field(default_factory=dict)
    lacking: dict[tuple[Passage, bool], None] = field(default_factory=dict)

    def translate_detailed(
        self, texts: Iterable[str | Passage], *, align: bool = False, **options: Any
    ) -> Iterator[Translation]:
        for text in texts:
            passage = text if isinstance(text, Passage) else Passage(text)
            if (passage, align) not in self.known:
                self.lacking[passage, align] = None
            yield self.known.get((passage, align)) or Translation(passage.text, passage.text)

    def play(self, documents: Sequence[Document]) -> list[TranslatedDocument]:
        self.lacking.clear()
        return [
            translate_document(self, one.data, name=one.name, format=one.format, encoding=one.encoding)
            for one in documents
        ]


def prose(document: Document) -> str:
    """A document's text without its markup, in which to detect the language."""
    recording = _Recording(None, None)
    recording.play([document])
    return "\n".join(passage.text for passage, _ in recording.lacking)


class Documents:
    """Parses in threads of its own, so that big files cannot hold up other work that needs a thread."""

    def __init__(self, batcher: Batcher, most_characters: int) -> None:
        self._batcher, self._most_characters = batcher, most_characters
        self._threads = ThreadPoolExecutor(2, "documents")

    async def prose(self, document: Document) -> str:
        return await asyncio.wrap_future(self._threads.submit(prose, document))

    async def translate(self, task: Task, documents: Sequence[Document]) -> list[TranslatedDocument]:
        recording = _Recording(task.pair.source, task.pair.target)
        while True:
            results = await asyncio.wrap_future(self._threads.submit(recording.play, documents))
            if not recording.lacking:
                return results
            await self._supply(recording, task)

    async def _supply(self, recording: _Recording, task: Task) -> None:
        characters = sum(len(passage.text) for passage, _ in recording.lacking)
        if characters > self._most_characters:
            raise DragomanError(
                f"The document has {characters:,} characters of text, and the limit is "
                f"{self._most_characters:,}. Split it into parts."
            )
        for align in (False, True):
            passages = [passage for passage, aligned in recording.lacking if aligned == align]
            results = await self._batcher.translate(replace(task, align=align), passages)
            recording.known.update(((one, align), new) for one, new in zip(passages, results, strict=True))
