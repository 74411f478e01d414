"""A whole text whose translation the user has begun: the sentence that they are in, and its next word."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from dragoman.corpus.lengths import length_in_letters
from dragoman.text.rewriting import Span
from dragoman.text.words import word_spans
from dragoman.translation.boundaries import lines_of, sentences_of
from dragoman.translation.completion.retyping import retyped
from dragoman.translation.results import Passage, Translation
from dragoman.translation.sentence import Begun, Sentence
from dragoman.translation.splitting import SplitPassage, Unit
from dragoman.translation.syntax.steps import carry


@dataclass(frozen=True)
class NextWord:
    word: str
    result: Translation
    """The whole translation: the prefix, this word, and the rest as it follows from them."""


def next_words(
    translate: Callable[[list[Passage]], Iterator[Translation]], source: str, prefix: str, count: int
) -> list[NextWord]:
    """The likeliest different words after `prefix`, which ends where a word starts."""
    # Twice as many tokens as words, since several lead to the same word, or to a mere sign.
    results = translate([Passage(source, prefix=prefix, choice=rank) for rank in range(2 * count)])
    found: dict[str, NextWord] = {}
    for result in sorted(results, key=lambda result: len(result.warnings)):
        rest = result.translation[len(prefix) :]
        word = next((rest[start:end] for start, end in word_spans(rest)), "")
        if any(map(str.isalnum, word)):
            found.setdefault(word.casefold(), NextWord(word, result))
    return list(found.values())[:count]


def with_beginnings(split: SplitPassage, language: str | None) -> SplitPassage:
    """Shares the prefix out among the sentences. It finishes all that it reaches but the last."""
    passage, units = split.passage, list(split.units)
    if not passage.is_begun or not units:
        return split
    prefix, spans = passage.prefix, _typed_spans(passage.prefix, units, language)
    for number, (start, end) in enumerate(spans):
        is_last = number == len(spans) - 1
        text = prefix[start : None if is_last else end].removeprefix(_list_marker(split, units[number]))
        units[number] = _begun(units[number], Begun(text, not is_last, passage.choice if is_last else None))
    return replace(split, units=units)


def starting_with_prefix(result: Translation, passage: Passage) -> Translation:
    """Each sentence has the user's characters by now. This gives them to what lies between the sentences."""
    if not passage.prefix:
        return result
    written = retyped(result.translation, passage.prefix)
    others = (
        replace(one, translation=retyped(one.translation, passage.prefix).text) for one in result.alternatives
    )
    return replace(
        carry(result, lambda span: span, written.forward) if written.spans else result,
        translation=written.text,
        alternatives=tuple(others),
        kept=tuple(place and written.forward(place) for place in result.kept),
    )


def _typed_spans(prefix: str, units: Sequence[Unit], language: str | None) -> list[Span]:
    """A sentence of the prefix for each unit. One under half its source's length takes the next too."""
    spans: list[Span] = []
    # After a space a word is about to start, and a capital there shows whether it would start a sentence.
    text = f"{prefix}A" if prefix[-1:].isspace() else prefix
    for first, last in lines_of(text):
        for start, end in sentences_of(Sentence(text[first:last]), language):
            if spans and (
                len(spans) == len(units) or _is_short(prefix[slice(*spans[-1])], units[len(spans) - 1])
            ):
                spans[-1] = spans[-1][0], first + end
            else:
                spans.append((first + start, first + end))
    return spans or [(len(prefix), len(prefix))]


def _is_short(typed: str, unit: Unit) -> bool:
    return 2 * length_in_letters(typed) + 10 < length_in_letters(unit.sentence.text)


def _list_marker(split: SplitPassage, unit: Unit) -> str:
    """What stands before a sentence on its line and is not translated, such as a bullet or an opening tag."""
    start = split.tidy.backward(unit.span)[0]
    ends = [split.tidy.backward(one.span)[1] for one in split.units if one.span[1] <= unit.span[0]]
    return split.passage.text[max(ends, default=0) : start].rpartition("\n")[2].lstrip()


def _begun(unit: Unit, begun: Begun) -> Unit:
    """A translation from the memory holds as long as the user's text agrees with it."""
    stored = unit.remembered.text if unit.remembered else None
    if (
        stored
        and not begun.choice
        and (stored == begun.text if begun.is_finished else stored.startswith(begun.text))
    ):
        return unit
    return replace(unit, sentence=replace(unit.sentence, begun=begun), remembered=None)
