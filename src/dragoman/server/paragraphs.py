"""Hard-wrapped text: joined before it is translated or cut into sentences."""

import asyncio
from collections.abc import Iterator, Sequence

from dragoman.alignment.links import Span
from dragoman.server.answers import Answer
from dragoman.text.rewriting import Rewrite, moved, trimmed
from dragoman.text.wrapping import LINE, joins
from dragoman.translation.boundaries import excerpts
from dragoman.translation.results import Passage

_WITH_SOURCE_SPANS = ("warnings", "alignment", "sentences")


class Joined:
    """A text with each wrapped paragraph on one line."""

    def __init__(self, original: str, join: bool = True) -> None:
        self._rewrite = Rewrite(original, joins(original) if join else ())
        self.text = self._rewrite.text

    def sentences(self, language: str) -> list[Answer]:
        """What to translate one by one, each with the breaks and list markers that stand before it."""
        found, position = [], 0
        for start, end in _sentence_spans(self.text, language):
            span, before = self._rewrite.backward((start, end)), self.text[position:start]
            found.append({"source": span, "text": self.text[start:end], "before": before})
            position = end
        return found

    def traced_back(self, answer: Answer) -> Answer:
        """The answer with source spans that point into the original text."""
        if not self._rewrite.spans:
            return answer

        def traced(item: Answer) -> Answer:
            return item | {"source": self._rewrite.backward(item["source"])}

        return answer | {name: list(map(traced, answer[name])) for name in _WITH_SOURCE_SPANS}


async def all_joined(texts: Sequence[str], join: bool) -> list[Joined]:
    """Most requests have no line break, and are spared the trip to a thread."""
    joined = (Joined(text, join) for text in texts)
    return await asyncio.to_thread(list, joined) if any("\n" in text for text in texts) else list(joined)


def _sentence_spans(text: str, language: str) -> Iterator[Span]:
    for line in LINE.finditer(text):
        start, end = trimmed(text, *line.span("words"))
        if start < end:
            yield from (moved(span, start) for span in excerpts(Passage(text[start:end]), language, 1))
