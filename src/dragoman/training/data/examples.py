"""From the selected pairs to examples: turned to each direction, varied, and cut into fragments."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np

from dragoman.files import write_atomically
from dragoman.models.folder import reading
from dragoman.training.data.augmentation.copying import StandIns
from dragoman.training.data.augmentation.fragments import find_fragments
from dragoman.training.data.augmentation.typing_habits import as_typed
from dragoman.training.data.directions import Languages
from dragoman.training.data.mixture import Example, Section
from dragoman.training.data.reading import TextReader
from dragoman.training.data.selection import Selection
from dragoman.training.data.shuffled import TextPair
from dragoman.training.recipe.choosing import Augmentation
from dragoman.training.request import TrainingRequest

FRAGMENTS = "words and phrases"
_MOST_VALIDATION_EXAMPLES = 3000
_MOST_PAIRS_FOR_HEADS = 20_000
_MOST_PAIRS_FOR_FRAGMENTS = 400_000  # They are held in memory while their words are linked.
_FRAGMENT_TOKENS = 4  # The usual length of a fragment's target, with its end token.
_MOST_FRAGMENT_PASSES = 3  # In an epoch, where there are too few to fill their share.
_KEPT = "texts.json"


class ExampleMaker:
    def __init__(self, request: TrainingRequest, text: TextReader, selection: Selection) -> None:
        self._request, self._text, self._selection = request, text, selection
        self._random = Random(request.seed)
        self.sections: list[Section] = []
        self._routes: list[list[tuple[int, bool]]] = []
        """For each origin, the sections that it fills, and whether its pairs are turned round for them."""
        for number, origin in enumerate(text.origins):
            self._routes.append([])
            for direction, backwards in origin.ways(request):
                self._routes[-1].append((len(self.sections), backwards))
                self.sections.append(
                    Section(
                        name=origin.name,
                        direction=direction,
                        back_translated=origin.by_teacher and backwards,
                        related=selection.related[number],
                        weight=selection.weights[number],
                        favour=selection.favours[number],
                    )
                )

    def sample(self, tokens: float) -> list[Example]:
        """About so many target tokens, in the mixture's proportions. No pair comes twice."""
        examples = [
            _turned(pair, *self._random.choice(self._routes[pair.origin]))
            for pair in self._drawn(tokens / self._selection.tokens_per_pair)
        ]
        self._random.shuffle(examples)
        return examples

    def training(self, augmentation: Augmentation) -> Iterator[Example]:
        stand_ins = StandIns(self._request.languages, self._random) if augmentation.copy_share else None
        for pair in self._text.pairs.sample(self._selection.held_out, self._selection.taken):
            for route in self._routes[pair.origin]:
                source, target, section = example = _turned(pair, *route)
                if stand_ins and self._random.random() < augmentation.copy_share:
                    source, target = stand_ins.swapped(source, target)
                if self._random.random() < augmentation.typing_share:
                    source, target = as_typed(source, target, self._random)
                if augmentation.keeps_originals and (source, target) != example[:2]:
                    yield example
                yield Example(source, target, section)
        if augmentation.fragment_share:
            yield from self._fragments(augmentation.fragment_share)

    def validation(self) -> list[Example]:
        """Here a section is a direction."""
        text, held_out = self._text, self._selection.held_out
        pairs = [
            (text.origins[one.origin].languages, one) for one in text.pairs.sample(0 * held_out, held_out)
        ]
        pairs += [
            (languages, TextPair(one.source, one.target))
            for languages, given in text.given_validation.items()
            for one in given
        ]
        examples = [_turned(pair, *way) for languages, pair in pairs for way in self._request.ways(languages)]
        Random(self._request.seed).shuffle(examples)
        return examples[:_MOST_VALIDATION_EXAMPLES]

    def _drawn(self, count: float) -> Iterator[TextPair]:
        selection = self._selection
        shown = selection.taken * selection.weights
        counts = np.minimum(selection.taken, np.ceil(count * shown / shown.sum()))
        return self._text.pairs.sample(selection.held_out, counts)

    def _fragments(self, share: float) -> Iterator[Example]:
        """Each wanted direction gets a section of them, with up to `share` of the run's tokens."""
        request, selection = self._request, self._selection
        epoch_tokens = selection.tokens_per_pair * sum(
            selection.taken[origin] * self.sections[section].weight
            for origin, routes in enumerate(self._routes)
            for section, _ in routes
        )
        wanted = {one.direction for one in self.sections if not one.related}
        most = round(share * epoch_tokens / _FRAGMENT_TOKENS / len(wanted))
        for text in request.texts:
            if wanted.isdisjoint(direction for direction, _ in request.ways(text.languages)):
                continue
            fragments = find_fragments(self._pairs_in(text.languages), self._random)
            for direction, backwards in request.ways(text.languages):
                if pairs := fragments.pairs(backwards, self._random)[:most]:
                    weight = min(_MOST_FRAGMENT_PASSES, most / len(pairs))
                    self.sections.append(Section(name=FRAGMENTS, direction=direction, weight=weight))
                    yield from (Example(*pair, len(self.sections) - 1) for pair in pairs)

    def _pairs_in(self, languages: Languages) -> list[tuple[str, str]]:
        steps = {languages: 1, languages[::-1]: -1}
        return [
            (pair.source, pair.target) if step == 1 else (pair.target, pair.source)
            for pair in self._drawn(_MOST_PAIRS_FOR_FRAGMENTS)
            if (step := steps.get(self._text.origins[pair.origin].languages))
        ]


@dataclass(frozen=True)
class KeptExamples:
    """The text that is needed again after the loop. Here a section is a direction."""

    validation: list[Example]
    sample: list[Example]

    @classmethod
    def of(
        cls, validation: list[Example], sample: Iterable[Example], sections: Sequence[Section]
    ) -> "KeptExamples":
        by_direction = [one._replace(section=sections[one.section].direction) for one in sample]
        return cls(validation, by_direction[:_MOST_PAIRS_FOR_HEADS])

    @classmethod
    def read(cls, work: Path) -> "KeptExamples":
        with reading(work / _KEPT, str(work.parent)):
            return cls(*([Example(*row) for row in part] for part in json.loads((work / _KEPT).read_bytes())))

    def write(self, work: Path) -> None:
        write_atomically(work / _KEPT, json.dumps([self.validation, self.sample]))


def _turned(pair: TextPair, section: int, backwards: bool) -> Example:
    return (
        Example(pair.target, pair.source, section)
        if backwards
        else Example(pair.source, pair.target, section)
    )
