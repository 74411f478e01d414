"""Documents through the batcher. Their text is extracted first, so that its size is known before any work."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TypeVar

from dragoman.documents.merging import TranslatedDocument, extract, merge
from dragoman.errors import DragomanError
from dragoman.formats.as_document import read_document
from dragoman.formats.document import Original
from dragoman.server.batcher import Batcher, Task
from dragoman.translation.results import Passage, Translation

T = TypeVar("T")
_Wanted = tuple[Passage, bool]  # With whether it needs word links.


def prose(original: Original) -> str:
    """A document's text without its markup, in which to detect the language."""
    return "\n".join(one.passage.text for one in extract(read_document(original)))


class Documents:
    """Parses in threads of its own, so that big files cannot hold up other work that needs a thread."""

    def __init__(self, batcher: Batcher, most_characters: int) -> None:
        self._batcher, self._most_characters = batcher, most_characters
        self._threads = ThreadPoolExecutor(2, "documents")  # One big file leaves a thread for small ones.

    async def prose(self, original: Original) -> str:
        return await self._in_thread(lambda: prose(original))

    async def translate(self, task: Task, originals: Sequence[Original]) -> list[TranslatedDocument]:
        """All in one go, so that the fragments of a web page share batches."""
        source, target = task.offer.source, task.offer.target
        originals = [replace(one, source_language=source, target_language=target) for one in originals]
        read = await self._in_thread(lambda: [(one, extract(one)) for one in map(read_document, originals)])
        wanted = dict.fromkeys((one.passage, one.align) for _, extracts in read for one in extracts)
        found = await self._results(task, list(wanted))
        merged = (
            merge(document, extracts, [found[one.passage, one.align] for one in extracts])
            for document, extracts in read
        )
        return await self._in_thread(lambda: list(merged))

    async def _results(self, task: Task, wanted: list[_Wanted]) -> dict[_Wanted, Translation]:
        characters = sum(len(passage.text) for passage, _ in wanted)
        if characters > self._most_characters:
            raise DragomanError(
                f"The document has {characters:,} characters of text, and the limit is "
                f"{self._most_characters:,}.",
                "Split it into parts.",
            )
        found: dict[_Wanted, Translation] = {}
        for align in (False, True):
            passages = [passage for passage, aligned in wanted if aligned == align]
            results = await self._batcher.translate(task.asking(align=align), passages)
            found.update(((one, align), result) for one, result in zip(passages, results, strict=True))
        return found

    async def _in_thread(self, work: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._threads.submit(work))
