"""The models that were loaded, and which of them answers a request."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import chain, count, product
from pathlib import Path

from dragoman.engines.choice import open_engine
from dragoman.engines.engine import Engine
from dragoman.errors import Advice, DragomanError, suggestion
from dragoman.models.config import Direction
from dragoman.models.defaults import default_legs
from dragoman.models.legs import PIVOT, legs_among, needs_pivot
from dragoman.models.loading import load_model
from dragoman.models.model import Model, describe_directions, filled_in
from dragoman.text import languages
from dragoman.text.address import Formality
from dragoman.translator import Translator


@dataclass(frozen=True, eq=False)
class Offer:
    """One direction of one model, or of two that meet in English, as the server offers it."""

    model: str
    source: str
    target: str
    translator: Callable[[], Translator]
    """Made on first use, since a multilingual model has thousands of directions."""
    through_english: bool = False
    formality: Formality | None = None
    """The form of address that it writes by default. None if it cannot be asked for one."""


class Catalog:
    def __init__(self, offers: Iterable[Offer]) -> None:
        self.offers = list(offers)
        self.models = list(dict.fromkeys(offer.model for offer in self.offers))
        self.sources = list(dict.fromkeys(offer.source for offer in self.offers))
        self.languages = list(dict.fromkeys(self.sources + [offer.target for offer in self.offers]))
        self.into = lru_cache(maxsize=1024)(self._into)

    def find(self, source: str, target: str, model: str | None = None) -> Offer | None:
        """The first model with the closest codes. None if the text is in the target language already."""
        offers = self.into(target, model)
        if places := languages.closest(source, [offer.source for offer in offers]):
            exact = languages.closest(target, [offers[place].target for place in places])
            return offers[places[exact[0]]]
        if languages.matches(source, target):
            return None
        raise self._unserved(f"from {source} to {target}", model)

    def _into(self, target: str, model: str | None) -> list[Offer]:
        """The offers that lead into a language."""
        if model is not None and model not in self.models:
            raise DragomanError("There is no model of that name here.", suggestion(model, self.models))
        if offers := [offer for offer in self.of(model) if languages.matches(offer.target, target)]:
            return offers
        raise self._unserved(f"into {target}", model)

    def of(self, model: str | None) -> list[Offer]:
        return [offer for offer in self.offers if model in (None, offer.model)]

    def describe(self, model: str | None = None) -> str:
        codes = dict.fromkeys((offer.source, offer.target) for offer in self.of(model))
        return describe_directions([Direction(source=source, target=target) for source, target in codes])

    def pivots(self, model: str) -> list[tuple[str, str]]:
        """The model's pairs that go through English."""
        return [(offer.source, offer.target) for offer in self.of(model) if offer.through_english]

    def _unserved(self, wanted: str, model: str | None) -> DragomanError:
        who = model or "This server"
        return DragomanError(f"{who} does not translate {wanted}. It translates {self.describe(model)}.")


def load_catalog(
    names: Sequence[str],
    sources: Sequence[str] = (),
    targets: Sequence[str] = (),
    engine: str = "auto",
    threads: int | None = None,
    device: str = "auto",
) -> Catalog:
    """`sources` and `targets` choose the models if none is named, and fill in what a model does not say."""
    sources, targets = ([languages.requested(code) for code in codes] for codes in (sources, targets))
    unsaid: Sequence[str | None] = [None]
    wanted = list(product(sources or unsaid, targets or unsaid))
    chosen = (leg.model for codes in wanted for leg in default_legs(*codes))
    models = list({model.name: model for model in (map(load_model, names) if names else chosen)}.values())
    for codes in wanted:
        if not any(model.covering(*codes) for model in models):
            legs_among(models, *codes)  # Raises, with what they do cover, unless two meet in English.
    direct = [
        offer
        for model in _with_public_names(models)
        for offer in _offers(
            model, _directions(model, sources, targets), open_engine(model, engine, threads, device)
        )
    ]
    pivots = list(_through_english(direct))
    opening = [offer for offer in pivots if (offer.source, offer.target) == wanted[0]]
    return Catalog(dict.fromkeys([*opening, *direct, *pivots]))


def _through_english(direct: list[Offer]) -> Iterator[Offer]:
    """An offer for each pair that no one model covers, and two do."""
    inward = [offer for offer in direct if languages.matches(offer.target, PIVOT)]
    outward = [offer for offer in direct if languages.matches(offer.source, PIVOT)]
    covered = {(offer.source, offer.target) for offer in direct}
    for first, second in product(inward, outward):
        if (pair := (first.source, second.target)) not in covered and needs_pivot(*pair):
            covered.add(pair)
            yield _chained(first, second)


def _chained(first: Offer, second: Offer) -> Offer:
    name = "+".join(dict.fromkeys([first.model, second.model]))
    translator = cache(lambda: first.translator().followed_by(second.translator()))
    return Offer(
        name, first.source, second.target, translator, through_english=True, formality=second.formality
    )


def _with_public_names(models: list[Model]) -> list[Model]:
    """Clients see a folder's own name, never the path to it."""
    named: dict[str, Model] = {}
    for model in models:
        path = Path(model.name).expanduser()
        stem = path.resolve().name if path.is_dir() else model.name
        name = next(one for one in chain([stem], (f"{stem}-{n}" for n in count(2))) if one not in named)
        named[name] = replace(model, name=name)
    return list(named.values())


def _directions(model: Model, sources: Sequence[str], targets: Sequence[str]) -> list[Direction]:
    """The first is the one that the web page opens with."""
    preferred = model.covering(next(iter(sources), None), next(iter(targets), None))
    directions = [
        filled_in(direction, source, target)
        for direction in dict.fromkeys([*preferred, *(model.config.directions or model.covering(None, None))])
        for source in ([direction.source] if direction.source else sources)
        for target in ([direction.target] if direction.target else targets)
        if source != target or (direction.source and direction.target)
    ]
    if not directions:
        raise DragomanError(
            f"{model.name} does not say which languages it translates.",
            Advice("Give {source_language} and {target_language}."),
        )
    return directions


def _offers(model: Model, directions: list[Direction], engine: Engine) -> list[Offer]:
    def offer(direction: Direction) -> Offer:
        translator = cache(lambda: Translator(model, direction, engine))
        source, target = str(direction.source), str(direction.target)
        return Offer(model.name, source, target, translator, formality=model.usual_formality(direction))

    return [offer(direction) for direction in directions]
