"""Translating texts and files, from checked fields to answers. It knows nothing of HTTP."""

import asyncio
from dataclasses import asdict
from pathlib import PureWindowsPath

from dragoman.errors import DragomanError
from dragoman.formats.document import Original
from dragoman.formats.registry import ALL_SUFFIXES
from dragoman.server import answers
from dragoman.server.answers import Answer
from dragoman.server.batcher import Batcher
from dragoman.server.detection import detect
from dragoman.server.documents import Documents, prose
from dragoman.server.downloads import Download, Downloads
from dragoman.server.limits import check_count
from dragoman.server.paragraphs import all_joined
from dragoman.server.schemas import AUTO, FileFields, TranslateFields
from dragoman.server.tasks import Tasks, no_model_for
from dragoman.translation.results import Passage


class Service:
    def __init__(self, tasks: Tasks, threads: int) -> None:
        self._tasks, limits = tasks, tasks.limits
        self.catalog, self.limits = tasks.catalog, limits
        self.downloads = Downloads(limits.download_bytes, limits.download_seconds)
        self._batcher = Batcher(threads)
        self._fragments = Documents(self._batcher, limits.file_characters)
        self._files = Documents(self._batcher, limits.file_characters)

    async def detect(self, q: str | list[str]) -> list[Answer]:
        found = (detect(text, self.catalog.sources, self.catalog.languages) for text in self._texts(q))
        return await asyncio.to_thread(lambda: [asdict(one) for one in found])

    async def translate(self, fields: TranslateFields) -> Answer:
        texts = self._texts(fields.q)
        if fields.format == "html":
            _check_plain_text(fields)
        if fields.prefix:
            self._tasks.check_edited("".join(texts), fields.prefix)
        if fields.source == AUTO:
            items = await self._translate_detected(texts, fields)
        else:
            items = await self._translate_from(fields.source, texts, fields)
        if isinstance(fields.q, str):
            return {name: items[0][name] for name in answers.asked_for(fields)}
        return {name: [item[name] for item in items] for name in answers.asked_for(fields)}

    async def translate_file(self, fields: FileFields, folder_url: str) -> Answer:
        stem, suffix = _stem_and_suffix(fields.file.name)
        original = Original(
            fields.file.data,
            f"the {suffix} file" if suffix else "the file",
            ALL_SUFFIXES.get(suffix),
            fields.encoding,
        )
        answer: Answer = {}
        if (source := fields.source) == AUTO:
            [found] = await self._tasks.detected([await self._files.prose(original)], fields)
            source, answer["detectedLanguage"] = found.language, asdict(found)
        [result] = await self._files.translate(
            self._tasks.task(self._tasks.offer(source, fields), fields), [original]
        )
        name = self.downloads.add(Download(result.content, f"{stem}.{fields.target}{suffix}"), suffix)
        if fields.warnings:
            answer["warnings"] = answers.document_warnings(original, result)
        return {"translatedFileUrl": folder_url + name} | answer

    async def _translate_detected(self, texts: list[str], fields: TranslateFields) -> list[Answer]:
        """A text in a language with no model comes back as it is, unless all the texts are such."""
        samples = (prose(_fragment(text)) if fields.format == "html" else text for text in texts)
        detections = await self._tasks.detected(samples, fields)
        groups: dict[str, list[int]] = {}
        for place, found in enumerate(detections):
            groups.setdefault(found.language, []).append(place)
        unserved = [code for code in groups if code not in self._tasks.expected(fields)]
        if unserved and len(unserved) == len(groups):
            raise DragomanError(no_model_for(unserved[0], fields))
        items: dict[int, Answer] = {}
        for code, places in groups.items():
            group = [texts[place] for place in places]
            if code in unserved:
                warnings = [{"kind": "language", "message": no_model_for(code, fields)}]
                results = [answers.unchanged(text) | {"warnings": warnings} for text in group]
            else:
                results = await self._translate_from(code, group, fields)
            items.update(zip(places, results, strict=True))
        return [items[place] | {"detectedLanguage": asdict(found)} for place, found in enumerate(detections)]

    async def _translate_from(self, source: str, texts: list[str], fields: TranslateFields) -> list[Answer]:
        offer = self.catalog.find(source, fields.target, fields.model)
        if offer is None:
            return [answers.unchanged(text) for text in texts]
        task = self._tasks.task(offer, fields)
        if fields.format == "html":
            fragments = [_fragment(text) for text in texts]
            return list(map(answers.of_html, fragments, await self._fragments.translate(task, fragments)))
        task = task.asking(
            n_best=fields.alternatives + 1, align=fields.alignment, confidence=fields.confidence
        )
        joined = await all_joined(texts, fields.join_lines)
        results = await self._batcher.translate(
            task, [Passage(one.text, prefix=fields.prefix) for one in joined]
        )
        return [one.traced_back(answers.of_text(result)) for one, result in zip(joined, results, strict=True)]

    def _texts(self, q: str | list[str]) -> list[str]:
        texts = [q] if isinstance(q, str) else q
        check_count("texts", len(texts), self.limits.texts)
        check_count("characters", sum(map(len, texts)), self.limits.characters)
        return texts


def _check_plain_text(fields: TranslateFields) -> None:
    for name in ("alignment", "confidence", "matches", "prefix"):
        if getattr(fields, name):
            raise DragomanError(
                f"{name.capitalize()} {'are' if name == 'matches' else 'is'} for plain text.",
                f"Leave out {name}, or use the format text.",
            )


def _fragment(html: str) -> Original:
    return Original(html.encode(), "the HTML", "html", "utf-8")


def _stem_and_suffix(uploaded_name: str) -> tuple[str, str]:
    """All that is kept of an upload's name: a tame stem to save the result under, and a known suffix."""
    path = PureWindowsPath(uploaded_name)  # It knows both kinds of slash.
    if path.suffix and path.suffix.lower() not in ALL_SUFFIXES:
        raise DragomanError(
            "That kind of file cannot be translated.", f"The formats are {', '.join(ALL_SUFFIXES)}."
        )
    stem = "".join(one if one.isprintable() and one not in '"*:<>?|' else "_" for one in path.stem[:100])
    return stem.strip(". ") or "translation", path.suffix.lower()
