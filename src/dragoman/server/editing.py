"""What the server does for someone who works through a translation sentence by sentence."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from typing import TypeVar

from pydantic_core import to_json

from dragoman.errors import DragomanError
from dragoman.formats.pairs import Pair
from dragoman.formats.tmx.writing import tmx_lines
from dragoman.server import schemas
from dragoman.server.answers import Answer
from dragoman.server.detection import detect
from dragoman.server.limits import check_count
from dragoman.server.paragraphs import Joined, all_joined
from dragoman.server.tasks import Tasks, no_model_for

T = TypeVar("T")
_NEXT_WORDS = 6  # The page leaves out the one that is there already.


class Editing:
    def __init__(self, tasks: Tasks) -> None:
        self._tasks, self._limits = tasks, tasks.limits
        self._corrections = tasks.resources.corrections if tasks.resources else None
        self.keeps_corrections = self._corrections is not None
        # An explanation may have to load PyTorch, and nobody's typing should wait for that.
        self._editing, self._explaining = ThreadPoolExecutor(1, "edit"), ThreadPoolExecutor(1, "explain")

    async def sentences(self, fields: schemas.SentencesFields) -> Answer:
        check_count("characters", len(fields.q), self._limits.characters)
        *sources, target = self._tasks.expected(fields)
        answer: Answer = {}
        if (language := fields.source) == schemas.AUTO:
            # Any language that has a model will do, since the caller can still choose another target.
            others = self._tasks.catalog.sources
            found = await asyncio.to_thread(detect, fields.q, sources, [target], others, guess=True)
            language, answer["detectedLanguage"] = found.language, asdict(found)
            if language not in (*others, target):
                raise DragomanError(no_model_for(language, fields))
        return {"sentences": await asyncio.to_thread(lambda: Joined(fields.q).sentences(language))} | answer

    async def next_words(self, fields: schemas.NextWordsFields) -> Answer:
        self._tasks.check_edited(fields.q, fields.prefix)
        # Only the first word of each search is shown, so a greedy one will do.
        task = self._tasks.task(await self._tasks.offer_for(fields.q, fields), fields).asking(beam=1)
        found = await _in(
            self._editing,
            lambda: task.offer.translator().next_words(
                fields.q, fields.prefix, task.full_options(), _NEXT_WORDS
            ),
        )
        return {"words": [{"word": one.word, "translation": one.result.translation} for one in found]}

    async def align(self, fields: schemas.AlignFields) -> Answer:
        self._tasks.check_edited(fields.q, fields.translation)
        offer = await self._tasks.offer_for(fields.q, fields)
        [found] = await _in(
            self._editing,
            lambda: list(offer.translator().align([(fields.q, fields.translation)], confidence=False)),
        )
        return {"alignment": [link.to_json() for link in found.links]}

    async def explain(self, fields: schemas.ExplainFields) -> bytes:
        """The answer can run to megabytes, so it is written as JSON here, off the event loop."""
        check_count("characters to explain", len(fields.q), self._limits.explained_characters)
        check_count(
            "characters of translation", len(fields.translation or ""), 2 * self._limits.explained_characters
        )
        offer = await self._tasks.offer_for(fields.q, fields)

        def explained() -> bytes:
            explanation = offer.translator().explain(fields.q, fields.translation)
            return to_json(
                {"html": explanation.to_html()} if fields.format == "html" else explanation.to_json()
            )

        return await _in(self._explaining, explained)

    async def suggest(self, fields: schemas.SuggestFields) -> Answer:
        assert self._corrections is not None
        offer = await self._tasks.offer_for(fields.q, fields)
        # As /translate will look it up.
        source, target = (one.text for one in await all_joined([fields.q, fields.s], join=True))
        await asyncio.to_thread(self._corrections.add, source, target, offer.source, offer.target)
        return {"success": True}

    async def tmx(self, fields: schemas.TmxFields) -> Answer:
        pairs = (Pair(source, target, "", 0) for source, target in fields.pairs)
        lines = tmx_lines(pairs, fields.source, fields.target)
        return {"tmx": await asyncio.to_thread("".join, lines)}


async def _in(thread: ThreadPoolExecutor, work: Callable[[], T]) -> T:
    return await asyncio.wrap_future(thread.submit(work))
