"""Learning terms from corrections: the words that a person wrote where the model would write others."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from dragoman.translation.memory.entries import Entry
from dragoman.translation.memory.index import Index
from dragoman.translation.memory.words import Word, are_forms_of_one_word, numbered_links, words_of
from dragoman.translation.sentence import Rendering, Sentence

_NEWEST = 3  # The corrections that are read for one word, since the model must translate each.
_LONGEST = 3  # Words of substance, on either side of a term.
_LEAST_SAME = 0.5  # Of a sentence's words. In one that was written afresh, no single change means much.
_LEAST_AGREEING = 2 / 3  # Of the corrections that hold a word.


class Term(NamedTuple):
    source: str
    target: str
    entry: Entry


class ChangedTerms:
    """It serves one model, and keeps what each correction has taught."""

    def __init__(self) -> None:
        self._taught: dict[Entry, list[Term]] = {}

    def of(
        self,
        sentences: Sequence[Sentence],
        indexes: Sequence[Index],
        translate: Callable[[list[Sentence]], list[list[Rendering]]],
    ) -> list[Term]:
        """Those that may be in these sentences. `translate` must give word links."""
        keys = {word.key for one in sentences for word in words_of(one.prose()) if word.has_substance}
        entries = {entry: None for key in sorted(keys) for entry in _holders(key, indexes)}
        new = [entry for entry in entries if entry not in self._taught]
        for entry, (draft, *_) in zip(new, translate([Sentence(one.source) for one in new]), strict=True):
            self._taught[entry] = list(_changes(entry, draft))
        terms = [term for entry in entries for term in self._taught[entry]]
        votes = Counter(term[:2] for term in terms)
        best_last = sorted(terms, key=lambda term: votes[term[:2]])
        return list({term.source: term for term in best_last if _is_upheld(term, indexes)}.values())


def _holders(key: str, indexes: Sequence[Index]) -> list[Entry]:
    """The newest entries with this word, or with what may be its singular or its plural."""
    forms = (key, key[:-1], key[:-2], f"{key}s")
    found = [
        (index, number)
        for index in indexes
        for number in sorted({number for form in forms if len(form) > 3 for number in index.holders(form)})
    ]
    return [index[number] for index, number in found[-_NEWEST:]]


def _changes(entry: Entry, draft: Rendering) -> Iterator[Term]:
    source, drafted, corrected = map(words_of, (entry.source, draft.text, entry.target))
    links = numbered_links(draft.links, source, drafted)
    matcher = SequenceMatcher(None, [word.key for word in drafted], [word.key for word in corrected], False)
    if matcher.ratio() < _LEAST_SAME and len(source) > _LONGEST:
        return
    for change, start, end, first, last in matcher.get_opcodes():
        old, new = _core(drafted, range(start, end)), _core(corrected, range(first, last))
        said = [i for i, j in links if j in old and (source[i].has_substance or drafted[j].has_substance)]
        if change != "replace" or not (new and said):
            continue
        meant = range(min(said), max(said) + 1)
        is_whole = all(j in old or not drafted[j].has_substance for i, j in links if i in meant)
        is_reworded = not all(_has_form(drafted, corrected[at]) for at in (new[0], new[-1]))
        if is_whole and is_reworded and max(_weight(source, meant), _weight(corrected, new)) <= _LONGEST:
            yield Term(_quoted(entry.source, source, meant), _quoted(entry.target, corrected, new), entry)


def _is_upheld(term: Term, indexes: Sequence[Index]) -> bool:
    """A word that the corrections translate in several ways is no term."""
    wanted = words_of(term.target)
    key = max((word.key for word in words_of(term.source)), key=len)
    holders = [one for one in _holders(key, indexes) if term.source.casefold() in one.source.casefold()]
    agreeing = sum(all(_has_form(words_of(one.target), word) for word in wanted) for one in holders)
    return agreeing >= _LEAST_AGREEING * len(holders) > 0


def _core(words: list[Word], places: range) -> range:
    """Without the articles and signs at its ends."""
    wordy = [at for at in places if words[at].text[0].isalpha()]
    inner = [at for at in wordy if words[at].has_substance] or [
        at for at in wordy[-1:] if len(words[at].key) > 2
    ]
    return range(inner[0], inner[-1] + 1) if inner else range(0)


def _weight(words: list[Word], places: range) -> int:
    return sum(words[at].has_substance for at in places)


def _has_form(words: list[Word], wanted: Word) -> bool:
    return any(word.key == wanted.key or are_forms_of_one_word(word.key, wanted.key) for word in words)


def _quoted(text: str, words: list[Word], places: range) -> str:
    """Without the capital that it had for opening its sentence."""
    quoted = text[words[places[0]].start : words[places[-1]].span[1]]
    return quoted[0].lower() + quoted[1:] if places[0] == 0 and words[0].text.istitle() else quoted
