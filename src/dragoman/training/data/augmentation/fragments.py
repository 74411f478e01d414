"""Single words and short phrases, cut out of whole sentences by their word links.

Users translate labels and headings, which a corpus of sentences never shows. A fragment is also the
cheapest lesson in a rare word: three tokens, where its sentence has thirty.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from dragoman.alignment.cooccurrence import Lexicon, padded
from dragoman.text.words import word_spans

TextPairs = list[tuple[str, str]]

_MOST_WORDS = 40  # In a sentence. Longer ones cost much, and link less surely.
_LONGEST_PHRASE = 5
_PHRASES_PER_WORD = 3
_FUNCTION_WORDS = 60  # The commonest words of a language. They often have no counterpart.
_LONGEST_MEAN_WORD = 15  # Characters between spaces. Past this, a script does not space its words.
_CAPITAL_SHARE = 0.2  # Few, since the guards lower a capital that breaks a word into pieces.
_BATCH = 200


@dataclass(frozen=True)
class Fragments:
    words: Counter[tuple[str, str]]
    """How often two words were each other's whole translation."""
    phrases: TextPairs

    def pairs(self, backwards: bool, random: Random) -> TextPairs:
        """Each word with its usual translation, and the phrases. Some get a capital, as headings do."""
        step = -1 if backwards else 1
        found = _usual_translations(self.words, backwards) + [pair[::step] for pair in self.phrases]
        # Words that are spelt alike would teach the model to leave every single word as it is.
        found = [(source, target) for source, target in found if source.lower() != target.lower()]
        random.shuffle(found)
        return [
            (_capitalised(source), _capitalised(target))
            if random.random() < _CAPITAL_SHARE
            else (source, target)
            for source, target in found
        ]


@dataclass(frozen=True)
class _Side:
    text: str
    spans: list[tuple[int, int]]
    is_content: list[bool]
    is_linked: list[bool]

    def is_self_contained(self, first: int, last: int) -> bool:
        """An unlinked word nearby may belong to it: "pomme" is no translation of "potato"."""
        around = range(max(0, first - 2), min(len(self.spans), last + 3))
        return (
            first > 0  # The first word's capital would be taken for part of its spelling.
            and self.is_content[first]
            and self.is_content[last]
            and all(self.is_linked[place] or not self.is_content[place] for place in around)
        )

    def cut(self, first: int, last: int) -> str:
        return self.text[self.spans[first][0] : self.spans[last][1]]


def find_fragments(pairs: Sequence[tuple[str, str]], random: Random) -> Fragments:
    words: Counter[tuple[str, str]] = Counter()
    phrases: dict[str, TextPairs] = defaultdict(list)
    if all(_spaces_its_words(texts) for texts in zip(*pairs[:1000], strict=True)):
        for source, target, links in _linked(pairs, random):
            for word, counterpart in links.items():
                if source.is_self_contained(word, word) and target.is_self_contained(
                    counterpart, counterpart
                ):
                    words[source.cut(word, word), target.cut(counterpart, counterpart)] += 1
                if (
                    source.is_content[word]
                    and len(own := phrases[source.cut(word, word)]) < _PHRASES_PER_WORD
                ):
                    own += _phrase_around(word, source, target, links, random)
    return Fragments(words, list(dict.fromkeys(pair for own in phrases.values() for pair in own)))


def _linked(
    pairs: Sequence[tuple[str, str]], random: Random
) -> Iterator[tuple[_Side, _Side, dict[int, int]]]:
    """Each pair, with the target word that each source word is surely linked to."""
    numbers: dict[str, int] = {}
    numbered = [(pair, [_numbered(text, numbers) for text in pair]) for pair in pairs]
    numbered = [one for one in numbered if all(0 < len(side) <= _MOST_WORDS for side in one[1])]
    numbered.sort(key=lambda one: len(one[1][1]))
    groups = [numbered[start : start + _BATCH] for start in range(0, len(numbered), _BATCH)]
    random.shuffle(groups)
    batches = [padded([units for _, units in group]) for group in groups]
    if not batches:
        return
    lexicon = Lexicon(batches, len(numbers))
    is_word = np.array([word[0].isalpha() for word in numbers])
    content = [_content_words([units[side] for _, units in numbered], is_word) for side in (0, 1)]
    for group, batch in zip(groups, batches, strict=True):
        for (pair, units), sure in zip(group, lexicon.links(batch) > 0.5, strict=True):
            source, target = (
                _Side(
                    pair[side],
                    word_spans(pair[side]),
                    content[side][units[side]].tolist(),
                    sure.any(side).tolist(),
                )
                for side in (0, 1)
            )
            yield source, target, {word: counterpart for counterpart, word in np.argwhere(sure).tolist()}


def _numbered(text: str, numbers: dict[str, int]) -> list[int]:
    return [numbers.setdefault(text[start:end].lower(), len(numbers)) for start, end in word_spans(text)]


def _content_words(sentences: list[list[int]], is_word: np.ndarray) -> np.ndarray:
    counts = np.bincount(np.concatenate(sentences), minlength=len(is_word))
    content = is_word.copy()
    content[counts.argsort()[-_FUNCTION_WORDS:]] = False
    return content


def _phrase_around(
    word: int, source: _Side, target: _Side, links: dict[int, int], random: Random
) -> TextPairs:
    """A stretch of each side whose links stay inside the other, as in phrase-based translation."""
    length = random.randint(2, _LONGEST_PHRASE - 1)
    first = word - random.choice([0, length - 1])
    last = first + length - 1
    if first not in links or last not in links:
        return []
    inside = [links[place] for place in range(first, last + 1) if place in links]
    start, end = min(inside), max(inside)
    is_closed = len(inside) == sum(start <= counterpart <= end for counterpart in links.values())
    if not (is_closed and end - start < _LONGEST_PHRASE):
        return []
    phrase = source.cut(first, last), target.cut(start, end)
    is_plain = all(character.isalpha() or character in " -'’" for character in phrase[0])
    return (
        [phrase]
        if is_plain and source.is_self_contained(first, last) and target.is_self_contained(start, end)
        else []
    )


def _usual_translations(words: Counter[tuple[str, str]], backwards: bool) -> TextPairs:
    """One that was seen only once may be a slip of the links."""
    usual: dict[str, tuple[str, str]] = {}
    for pair, count in words.most_common():
        source, target = pair[::-1] if backwards else pair
        if count > 1:
            usual.setdefault(source.lower(), (source, target))
    return list(usual.values())


def _spaces_its_words(texts: Sequence[str]) -> bool:
    return sum(map(len, texts)) <= _LONGEST_MEAN_WORD * sum(len(text.split()) for text in texts)


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:]
