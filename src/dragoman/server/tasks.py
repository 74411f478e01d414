"""From a request's languages and terms to the task that a model is given."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass

from dragoman.errors import DragomanError
from dragoman.server.batcher import Task
from dragoman.server.catalog import Catalog, Offer
from dragoman.server.detection import Detection, detect
from dragoman.server.limits import Limits, check_count
from dragoman.server.resources import Resources
from dragoman.server.schemas import AUTO, PairFields, WordingFields
from dragoman.text import languages
from dragoman.translation.options import Options


@dataclass(frozen=True)
class Tasks:
    catalog: Catalog
    limits: Limits
    resources: Resources | None

    async def detected(self, texts: Iterable[str], fields: PairFields) -> list[Detection]:
        *sources, target = self.expected(fields)
        return await asyncio.to_thread(
            lambda: [detect(text, sources, [target], guess=True) for text in texts]
        )

    def expected(self, fields: PairFields) -> list[str]:
        """The languages that have a model for the target, and last the target itself."""
        offers = self.catalog.into(fields.target, fields.model)
        return [*dict.fromkeys(offer.source for offer in offers), offers[0].target]

    def offer(self, source: str, fields: PairFields) -> Offer:
        if fields.source == AUTO and source not in self.expected(fields):
            raise DragomanError(no_model_for(source, fields))
        if offer := self.catalog.find(source, fields.target, fields.model):
            return offer
        raise DragomanError(f"The text is in {languages.name(source)} already.", "Choose another target.")

    async def offer_for(self, text: str, fields: PairFields) -> Offer:
        source = (await self.detected([text], fields))[0].language if fields.source == AUTO else fields.source
        return self.offer(source, fields)

    def task(self, offer: Offer, fields: WordingFields) -> Task:
        glossary = fields.glossary
        check_count("glossary terms", len(glossary), self.limits.glossary_terms)
        characters = sum(len(term) + len(wanted or "") for term, wanted in glossary.items())
        check_count("characters of glossary", characters, self.limits.characters)
        return Task(offer, Options(glossary=glossary, formality=fields.formality), self.resources)

    def check_edited(self, source: str, translation: str) -> None:
        check_count("characters to go with a given translation", len(source), self.limits.edited_characters)
        check_count("characters of translation", len(translation), 2 * self.limits.edited_characters)


def no_model_for(code: str, fields: PairFields) -> str:
    return (
        f"The text seems to be in {languages.name(code)}, which is not translated into "
        f"{languages.name(fields.target)} here. If it is in another language, name that as the source."
    )
