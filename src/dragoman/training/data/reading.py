"""Reading all of a run's text once: the corpora, cleaned, and then what the teacher translates."""

import logging
import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import zip_longest
from pathlib import Path

from dragoman.corpus.cleaning import clean
from dragoman.corpus.reader import Corpus
from dragoman.corpus.report import CleaningReport
from dragoman.errors import DragomanError
from dragoman.formats.pairs import Pair
from dragoman.text.subwords import normalize
from dragoman.training.data.directions import Languages
from dragoman.training.data.shuffled import ShuffledPairs, TextPair, TextSize
from dragoman.training.data.teacher import taught_pairs
from dragoman.training.request import TrainingRequest

log = logging.getLogger(__name__)

_READING_SHARE = 0.05  # Of a time budget, spent on reading on past what is needed, for a fairer sample.
_PAIRS_BETWEEN_LOOKS = 4096  # At the clock.


@dataclass(frozen=True)
class Origin:
    """One file's share of the text."""

    name: str
    languages: Languages
    by_teacher: bool = False
    only_backwards: bool = False
    """A model learns nothing from writing its own translations again."""
    size: TextSize = field(default_factory=TextSize, compare=False)

    def ways(self, request: TrainingRequest) -> list[tuple[int, bool]]:
        """The directions that it teaches, and whether its pairs are turned round for each."""
        return [way for way in request.ways(self.languages) if way[1] or not self.only_backwards]


class TextReader:
    def __init__(self, request: TrainingRequest, most_tokens: float, path: Path) -> None:
        """Under a budget of time, the corpora are read only until they have given `most_tokens`."""
        self._request, self._most_tokens = request, most_tokens
        self._numbers: dict[tuple[str, Languages, bool, bool], int] = {}
        self.origins: list[Origin] = []
        self.given_validation = {
            text.languages: _filled(text.validation) for text in request.texts if text.validation
        }
        self.is_whole = True
        self.teacher_seconds = 0.0
        self.pairs = ShuffledPairs(path, self._all_pairs(), request.seed)

    def _all_pairs(self) -> Iterator[TextPair]:
        yield from self._corpus_pairs()
        started = self._request.clock()
        yield from self._teachers_pairs()
        self.teacher_seconds = self._request.clock() - started

    def _corpus_pairs(self) -> Iterator[TextPair]:
        request = self._request
        deadline = request.clock() + _READING_SHARE * (request.budget.seconds or math.inf)
        reports = [CleaningReport() for _ in request.texts]
        streams = [
            clean(replace(text.corpus, interleaved=True), report, exclude=self._validation(text.languages))
            for text, report in zip(request.texts, reports, strict=True)
        ]
        for count, turn in enumerate(zip_longest(*streams), 1):
            for text, pair in zip(request.texts, turn, strict=True):
                if pair:
                    yield self._counted(pair.source, pair.target, pair.origin, text.languages)
            if count % _PAIRS_BETWEEN_LOOKS == 0 and request.clock() > deadline and self._has_enough():
                self.is_whole = False
                break
        for report in reports:
            log.info("%s", report.summary())
            for warning in report.warnings():
                log.warning(warning)

    def _teachers_pairs(self) -> Iterator[TextPair]:
        """The lessons share the teacher's time evenly, and what one leaves goes to the next."""
        request = self._request
        if request.teacher is None:
            return
        seconds = request.budget.seconds
        end = request.clock() + request.settings.teacher_share * seconds if seconds else math.inf
        for place, lesson in enumerate(request.lessons):
            now = request.clock()
            own_end = now + (end - now) / (len(request.lessons) - place)
            has_time = partial(request.is_before, own_end)
            for pair in taught_pairs(lesson, request.threads, has_time, request.progress):
                yield self._counted(*pair, str(lesson.text.path), lesson.languages, True, lesson.is_own)

    def _counted(
        self,
        source: str,
        target: str,
        name: str,
        languages: Languages,
        by_teacher: bool = False,
        is_own: bool = False,
    ) -> TextPair:
        number = self._numbers.setdefault((name, languages, by_teacher, is_own), len(self.origins))
        if number == len(self.origins):
            self.origins.append(Origin(name, languages, by_teacher, is_own))
        self.origins[number].size.add(target)
        return TextPair(source, target, number)

    def _has_enough(self) -> bool:
        return sum(origin.size.tokens for origin in self.origins) > self._most_tokens

    def _validation(self, languages: Languages) -> list[Pair]:
        return self.given_validation.get(languages, [])


def _filled(corpus: Corpus) -> list[Pair]:
    pairs = [pair for pair in corpus if normalize(pair.source) and normalize(pair.target)]
    if not pairs:
        raise DragomanError(f"There are no pairs in {', '.join(map(str, corpus.files))} to validate on.")
    return pairs
