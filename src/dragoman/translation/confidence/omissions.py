"""Finding the words of a source that nothing in its translation accounts for.

Each stretch of source words is a suspect. Its clues are how little of it is linked, and what the
translation looks like at the place where it would stand: between the links of its two neighbours. A
logistic model gives each stretch its odds, and the odds of the sentence are their sum.

Someone else's translation also shows a seam where words are missing, at which the model is surprised. The
model's own has none, so the two have weights of their own.
"""

from dataclasses import dataclass

import numpy as np

from dragoman.alignment.extraction import link_chances
from dragoman.alignment.links import Span
from dragoman.alignment.words import Side
from dragoman.corpus.lengths import length_in_letters
from dragoman.languages import facts
from dragoman.models.config import Direction
from dragoman.translation.confidence.evidence import Evidence
from dragoman.translation.confidence.weights import Clues, log_odds

_LONGEST_STRETCH = 14  # Words. A longer omission is found as several, which are then joined.
_FULL_WORD = 8  # Letters. A shorter word counts for less, since articles often have no counterpart.
_NEAR = 2  # Words on either side of the place.


@dataclass(frozen=True)
class Suspects:
    starts: np.ndarray
    ends: np.ndarray
    """Each stretch is the source words [start, end)."""
    clues: Clues


def usual_ratio(direction: Direction) -> float | None:
    """The length of a translation over that of its source, where it is known."""
    source, target = (facts(one).get("wordiness") for one in (direction.source, direction.target))
    return target / source if source and target else None


def shortfall(source: str, target: str, ratio: float) -> float:
    """How much shorter than usual a translation is. Chance makes lengths vary with the root of their size."""
    own_length = max(1, length_in_letters(source))
    return (own_length - length_in_letters(target) / ratio) / own_length**0.5


def omissions(
    source: Side, target: Side, attention: np.ndarray, direction: Direction, given: Evidence | None = None
) -> list[Span]:
    """`attention` is [target words, source words]. `given` is for a translation that is not the model's."""
    if not attention.size:
        return []
    found = suspects(source, target, attention, direction, given)
    odds = log_odds("own omission" if given is None else "given omission", found.clues)
    is_omitted = np.zeros(len(source.words), bool)
    while np.logaddexp.reduce(odds) > 0:
        start, end = found.starts[odds.argmax()], found.ends[odds.argmax()]
        is_omitted[start:end] = True
        odds[(found.starts < end) & (start < found.ends)] = -np.inf
    return _spans(source, is_omitted)


def suspects(
    source: Side, target: Side, attention: np.ndarray, direction: Direction, given: Evidence | None = None
) -> Suspects:
    words, links = source.word_texts, link_chances(attention, source.word_texts, target.word_texts)
    letters, written = _letters(source), _letters(target)
    own_length, length = length_in_letters(source.text), length_in_letters(target.text)
    ratio = usual_ratio(direction) or length / own_length
    written = written / ratio
    starts, sizes = np.divmod(np.arange(len(words) * _LONGEST_STRETCH), _LONGEST_STRETCH)
    fits = starts + sizes < len(words)
    starts, ends = starts[fits], (starts + sizes + 1)[fits]

    def within(values: np.ndarray) -> np.ndarray:
        return _sums(values, starts, ends)

    weight, linked = np.minimum(letters / _FULL_WORD, 1), links.max(0)
    first, last = _places(links, starts, ends)
    is_name = np.array([word[0].isupper() or word[0].isdigit() for word in words]) & (
        np.arange(len(words)) > 0
    )
    spare = (1 - links.max(1)) * np.minimum(written / _FULL_WORD, 1)
    clues = {
        "length": np.log1p(within(letters)),
        "linked words": within(linked * (letters > 0)),
        "linked words, by length": within(linked * weight),
        "linked share": within(linked * weight) / (within(weight) + 0.1),
        "linked signs": within(linked * (letters == 0)),
        "attention drawn": within(np.minimum(written @ attention / (letters + 1), 1) * weight),
        "unlinked names and numbers": within((1 - linked) * is_name),
        "room at its place": np.log((_sums(written, first, last) + 5) / (within(letters) + 5)),
        # These are likely to be a free translation of the stretch.
        "unlinked words near its place": _sums(spare, first - _NEAR, last + _NEAR),
        "length of the sentence": np.log(own_length),
        "shortfall of the sentence": shortfall(source.text, target.text, ratio),
    }
    if given is not None:
        clues |= _seams(given, links, first, last) | _edges(given, starts == 0, ends >= len(words) - 1)
    return Suspects(starts, ends, clues)


def _places(links: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each stretch, the target words [first, last) between those of its nearest linked neighbours."""
    is_link = links > 0.5
    anchors = np.flatnonzero(is_link.any(0))
    after = np.append(0, len(links) - is_link[::-1, anchors].argmax(0))[np.searchsorted(anchors, starts)]
    before = np.append(is_link[:, anchors].argmax(0), len(links))[np.searchsorted(anchors, ends)]
    return np.minimum(after, before), np.maximum(after, before)


def _seams(
    evidence: Evidence, links: np.ndarray, first: np.ndarray, last: np.ndarray
) -> dict[str, np.ndarray]:
    """The greatest surprise at the edges of each place. The end of the sentence counts as a word."""
    near = np.stack([*(np.minimum(first + step, last) for step in range(4)), last])
    letters = _letters(evidence.target)

    def greatest(surprise: np.ndarray) -> np.ndarray:
        return np.sqrt(np.append(surprise, max(-evidence.scores[-1], 0))[near].max(0))

    return {
        "surprise at a first token there": greatest(evidence.first_surprise),
        "surprise at a word there": greatest(evidence.surprise),
        "surprise at a sign there": greatest(evidence.surprise * (letters == 0)),
        "surprise at a little word there": greatest(evidence.first_surprise * (letters <= 3)),
        # A word that says something of the source is surprising only if it comes too soon.
        "surprise at a linked word there": greatest(evidence.first_surprise * links.max(1)),
    }


def _edges(evidence: Evidence, is_first: np.ndarray, is_last: np.ndarray) -> dict[str, np.ndarray]:
    """A translation that has lost its start or its end shows it."""
    return {
        "at the start": is_first,
        "at a start in lower case": is_first * evidence.target.text[0].islower(),
        "at a surprising start": is_first * np.sqrt(evidence.first_surprise[0]),
        "at the end": is_last,
        "at a surprising end": is_last * np.sqrt(max(-evidence.scores[-1], 0)),
    }


def _letters(side: Side) -> np.ndarray:
    return np.array(
        [length_in_letters(word) * any(map(str.isalnum, word)) for word in side.word_texts], float
    )


def _sums(values: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    totals = np.append(0, np.cumsum(values))
    return totals[np.minimum(ends, len(values))] - totals[np.maximum(starts, 0)]


def _spans(source: Side, is_omitted: np.ndarray) -> list[Span]:
    """The runs of omitted words. Signs neither start nor end one, nor part two."""
    spans: list[Span] = []
    goes_on = False
    for number in np.flatnonzero(_letters(source)):
        start, end = source.words[number]
        if is_omitted[number]:
            spans.append((spans.pop()[0] if goes_on else start, end))
        goes_on = is_omitted[number]
    return spans
