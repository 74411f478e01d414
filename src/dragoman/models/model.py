"""A model in memory, wherever it came from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import numpy as np

from dragoman.errors import Advice, DragomanError
from dragoman.models.config import AlignmentHeads, Direction, ModelConfig
from dragoman.models.frame import FORMALITY_TAGS, Frame
from dragoman.models.language_tags import fitting_codes
from dragoman.models.lexicon import Lexicon
from dragoman.networks.config import TransformerConfig
from dragoman.text import languages
from dragoman.text.address import FORMALITIES, Formality, has_forms
from dragoman.text.locales import base_language
from dragoman.text.subwords import Vocabulary

Weights = dict[str, np.ndarray]


@dataclass(frozen=True)
class Model:
    name: str
    config: ModelConfig
    source: Vocabulary
    target: Vocabulary
    read_weights: Callable[[], Weights]
    """Called late: a model that is already packed for the native engine never needs them."""
    files: tuple[Path, ...] = ()
    """The files that the weights and the config come from; a change to one outdates what was packed."""
    chosen_heads: AlignmentHeads | None = None
    heads_file: Path | None = None
    """Where a new choice of heads is stored."""
    guided_heads: AlignmentHeads | None = None
    """Those that the model's makers trained to align, as Marian does."""
    read_lexicon: Callable[[], Lexicon] | None = None
    """Called late too, since only the guards need it."""
    has_house_style: bool = False
    """Whether it has learnt the user's own typography from their corpus, which is then to stay."""
    formality: Formality | None = None
    """The form of address that its frames ask for. `in_form` sets it."""

    @property
    def heads(self) -> AlignmentHeads | None:
        """The heads to align with: the stored choice, or a default. None if there is no attention."""
        network = self.config.network
        if network.arch == "seq2seq":
            return None
        if known := self.chosen_heads or self.guided_heads:
            return known
        if isinstance(network, TransformerConfig):
            middle = (network.decoder_layers - 1) // 2
            return AlignmentHeads(layer=middle, heads=tuple(range(network.heads)), step="input")
        return AlignmentHeads(layer=0, heads=(0,), step="output")

    def required_heads(self) -> AlignmentHeads:
        if self.heads is None:
            raise DragomanError(
                f"{self.name} is a seq2seq model: it has no attention over the source to show.",
                "Use a bahdanau or transformer model.",
            )
        return self.heads

    def covering(self, source: str | None, target: str | None) -> list[Direction]:
        """The directions that fit a request, those with the very codes before those of the same language."""
        if not self.config.directions:
            return _tagged_pairs(self.config.language_tags, source, target)
        fitting = [d for d in self.config.directions if _fits(d.source, source) and _fits(d.target, target)]
        return sorted(fitting, key=lambda direction: (direction.target != target, direction.source != source))

    def direction(self, source: str | None = None, target: str | None = None) -> Direction:
        """The one direction that a request means, with its languages and its prompt filled in."""
        source, target = self.implied_languages(
            *(code and languages.normalize(code) for code in (source, target))
        )
        if not self.config.directions and (source is None or target is None):
            raise self._untold(source, target)
        fitting = self.covering(source, target)
        if not fitting:
            wanted = describe_directions([Direction(source=source, target=target)])
            raise DragomanError(
                f"{self.name} does not cover {wanted}. It translates {self.describe_languages()}."
            )
        if target is None and len({direction.target for direction in fitting}) > 1:
            raise DragomanError(
                f"{self.name} translates {describe_directions(fitting)}.",
                Advice("Choose with {target_language}."),
            )
        if source is None and fitting[0].target_tag:
            raise self._untold(source, target)
        return filled_in(fitting[0], source, target)

    def is_backwards(self, source: str | None, target: str | None) -> bool:
        """Whether it translates these languages only the other way round. If in neither, that is an error."""
        try:
            self.direction(source, target)
        except DragomanError as refusal:
            try:
                self.direction(target, source)
            except DragomanError:
                raise refusal from None
            return True
        return False

    def describe_languages(self, most: int = 12) -> str:
        if self.config.directions:
            return describe_directions(self.config.directions, most)
        return f"between any two of {_listed(sorted(self.config.language_tags), most)}"

    def implied_languages(self, source: str | None, target: str | None) -> tuple[str | None, str | None]:
        """The languages asked for, completed where this model leaves no choice or has a default."""
        if not self.config.directions:
            return source, target
        fitting = self.covering(source, target)
        if self.config.first_is_default and source is None and target is None:
            fitting = fitting[:1]
        sources, targets = {one.source for one in fitting}, {one.target for one in fitting}
        return (
            source or (sources.pop() if len(sources) == 1 else None),
            target or (targets.pop() if len(targets) == 1 else None),
        )

    def usual_formality(self, direction: Direction) -> Formality | None:
        """The form that it writes if none is asked for. None if it cannot be asked."""
        return self.config.formality.get(base_language(direction.target))

    def in_form(self, direction: Direction, formality: Formality | None = None) -> "Model":
        """The model as it is to address the reader: as asked, or else in its usual form if it has one."""
        usual = self.usual_formality(direction)
        if formality not in (None, *FORMALITIES):
            raise DragomanError(Advice("{formality} must be formal or informal, not {!r}.", formality))
        if formality and not usual:
            language = languages.name(direction.target) if direction.target else "address"
            can_learn = "Leave out {formality}, or adapt the model to text that has both forms."
            raise DragomanError(
                f"{self.name} was not trained to choose between formal and informal {language}.",
                Advice(can_learn if has_forms(direction.target) else "Leave out {formality}."),
            )
        return replace(self, formality=formality or usual) if usual else self

    def frame(self, direction: Direction | None = None) -> Frame:
        """Without a direction, the frame has no lead and forces nothing."""
        source, target, start = self.source, self.target, self.config.decoder_start
        lead, forced = [], []
        if direction:
            tags = direction.tag, self.formality and FORMALITY_TAGS[self.formality]
            lead = source.ids(filter(None, tags)) + source.encode(direction.prompt)
            forced = target.ids(filter(None, [direction.target_tag]))
        start_id = target.ids([start])[0] if start else target.start
        return Frame(tuple(lead), source.end, start_id, target.end, tuple(forced))

    def damaged(self, cause: object) -> DragomanError:
        return damaged(self.name, cause)

    def _untold(self, source: str | None, target: str | None) -> DragomanError:
        given = {"source_language": source, "target_language": target}
        missing = [Advice.option(name) for name, code in given.items() if not code]
        return DragomanError(
            f"{self.name} must be told both languages.", Advice("Give {}.", Advice.joined(" and ", missing))
        )


class CheckedWeights:
    """Hands out each of a model's weights once, and lets go of it. Engines trust the shapes that they get."""

    def __init__(self, model: Model) -> None:
        self._model, self._left = model, dict(model.read_weights())

    def take(self, name: str, *shape: int) -> np.ndarray:
        if name not in self._left or self._left[name].shape != shape:
            raise self.misfit()
        if not np.isfinite(self._left[name]).all():
            raise self._model.damaged("its weights hold numbers that are not finite")
        return self._left.pop(name)

    def check_all_taken(self) -> None:
        if self._left:
            raise self.misfit()

    def misfit(self) -> DragomanError:
        return self._model.damaged("its weights do not fit its config")


def damaged(name: str, cause: object) -> DragomanError:
    return DragomanError(f"The model {name} is damaged: {cause}.", "Copy, download or train it again.")


def filled_in(direction: Direction, source: str | None, target: str | None) -> Direction:
    prompt = direction.prompt
    for field, code in (("{source}", source), ("{target}", target)):
        if field in prompt:
            if code is None:
                raise DragomanError(
                    "This model must be told its languages.",
                    Advice("Give {source_language} and {target_language}."),
                )
            prompt = prompt.replace(field, languages.name(code.split("-")[0]))
    return direction.model_copy(update={"source": source, "target": target, "prompt": prompt})


def describe_directions(directions: list[Direction] | tuple[Direction, ...], most: int = 12) -> str:
    names = [f"{one.source or 'any language'} to {one.target or 'any language'}" for one in directions]
    return _listed(names, most)


def _listed(names: list[str], most: int) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def _tagged_pairs(tags: dict[str, str], source: str | None, target: str | None) -> list[Direction]:
    """Made on request, since 200 languages have 40,000 pairs."""
    return [
        Direction(source=first, target=second, tag=tags[first], target_tag=tags[second])
        for first, second in product(fitting_codes(tags, source), fitting_codes(tags, target))
        if first != second
    ]


def _fits(covered: str | None, wanted: str | None) -> bool:
    return covered is None or wanted is None or languages.matches(covered, wanted)
