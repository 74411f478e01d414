"""The part of the report that shows sentences."""

from collections.abc import Sequence

import numpy as np

from dragoman.evaluation.analysis import sole_winners, weakest, widest_gaps
from dragoman.evaluation.charts import badge
from dragoman.evaluation.markup import Markup, tag
from dragoman.evaluation.results import Entrant, Sample
from dragoman.text.languages import is_right_to_left
from dragoman.text.words import word_spans


class Examples:
    def __init__(self, sample: Sample, entrants: Sequence[Entrant]) -> None:
        self._sample, self._results = sample, [entrant.result for entrant in entrants]
        self._pairs = list(zip(sample.sources, sample.references, strict=True))
        self._scores = np.array([entrant.chrf.of_each() for entrant in entrants])

    def card(self) -> Markup:
        if len(self._results) == 1:
            title, parts = "The weakest translations", [self._list(weakest(self._scores[0], self._pairs))]
        else:
            title, parts = "Where the models differ most", self._comparison()
        hint = tag(
            "p.hint",
            "By each sentence's chrF. Words that the reference lacks are ",
            tag("mark", "marked"),
            ".",
        )
        return tag("section.card", tag("h2", title), hint, *parts, id="examples")

    def _comparison(self) -> list[Markup]:
        """A list for each winner too, since a strong model would fill the first list alone."""
        winners, models = sole_winners(self._scores), range(len(self._results))
        choices = [tag("button", "Widest gaps", type="button", aria_pressed="true")] + [
            tag(
                "button",
                badge(model),
                f"best on {np.sum(winners == model):,}",
                type="button",
                aria_pressed="false",
            )
            for model in models
        ]
        lists = [
            self._list(widest_gaps(self._scores, self._pairs, one), one is not None)
            for one in (None, *models)
        ]
        return [tag("div.filters", *choices, role="group", aria_label="Sentences to show"), *lists]

    def _list(self, sentences: list[int], hidden: bool = False) -> Markup:
        shown = [self._example(sentence) for sentence in sentences] or [tag("p.hint", "There are none.")]
        return tag("div.examples", *shown, hidden="" if hidden else None)

    def _example(self, sentence: int) -> Markup:
        sample, (source, reference) = self._sample, self._pairs[sentence]
        rows = [
            tag("dt", "Source"),
            _text("dd.source", sample.source_language, source),
            tag("dt", "Reference"),
            _text("dd", sample.target_language, reference),
        ]
        for model, result in enumerate(self._results):
            rows.append(tag("dt", badge(model), f"{self._scores[model, sentence]:.0f}", title=result.model))
            rows.append(
                _text("dd", sample.target_language, *_marked(result.translations[sentence], reference))
            )
        return tag("dl", *rows)


def _text(name: str, language: str | None, *parts: str) -> Markup:
    direction = "rtl" if language and is_right_to_left(language) else "auto"
    return tag(name, *parts, lang=language or "", dir=direction)


def _marked(translation: str, reference: str) -> list[str]:
    """The translation in parts, with a mark round each run of words that the reference lacks."""
    known = {_key(reference[start:end]) for start, end in word_spans(reference)}
    runs: list[list[int]] = []
    for start, end in word_spans(translation):
        if _key(translation[start:end]) in known:
            continue
        if runs and not translation[runs[-1][1] : start].strip():
            runs[-1][1] = end
        else:
            runs.append([start, end])
    parts, position = list[str](), 0
    for start, end in runs:
        parts += [translation[position:start], tag("mark", translation[start:end])]
        position = end
    return [*parts, translation[position:]]


def _key(word: str) -> str:
    return word.casefold().replace("’", "'")
