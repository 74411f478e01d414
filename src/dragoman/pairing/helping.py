"""The model that helps: its translation of a sentence shares words with the true one."""

from collections.abc import Callable
from dataclasses import dataclass

from dragoman.files import StrPath
from dragoman.models.loading import STARTER, load_model, local_models
from dragoman.models.routing import candidates
from dragoman.translator import Translator

NO_MODEL = "none"
_LONGEST = 400  # Characters. So much of a sentence is enough to know it by.


@dataclass(frozen=True)
class Helper:
    name: str
    translate: Callable[[list[str]], list[str]]
    is_backwards: bool
    """Whether it translates from the target language."""


def open_helper(model: StrPath | None, source: str, target: str, threads: int | None) -> Helper | None:
    """With none named, one that is on this computer. A model of either direction will do."""
    chosen = _at_hand(source, target) if model is None else model
    if chosen is None or chosen == NO_MODEL:
        return None
    is_backwards = load_model(chosen).is_backwards(source, target)
    translator = Translator.load(
        chosen, *((target, source) if is_backwards else (source, target)), threads=threads
    )

    def translate(texts: list[str]) -> list[str]:
        results = translator.translate_detailed(
            [text[:_LONGEST] for text in texts], beam=1, raw=True, confidence=False
        )
        return [result.translation for result in results]

    return Helper(translator.route[0], translate, is_backwards)


def _at_hand(source: str, target: str) -> str | None:
    """`starter` comes first: it is the quickest, and a rough translation is all that is needed."""
    local = local_models()
    routes = [*candidates(source, target, local), *candidates(target, source, local)]
    names = [route[0] for route in routes if len(route) == 1 and route[0] in local]
    return STARTER if STARTER in names else next(iter(names), None)
