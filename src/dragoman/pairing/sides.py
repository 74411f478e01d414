"""The sentences of one language as the search sees them: numbered words, lengths and endings."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from dragoman.corpus.lengths import length_in_letters
from dragoman.text.stops import STOP_KINDS, stop_kind
from dragoman.text.words import word_spans

_STEM = 5  # Letters. Cutting words short joins their inflected forms, in any language that has suffixes.
_MOST_WORDS = 150  # Of a sentence. The cost of learning from a pair grows with the square of this.
ENDINGS = 2 * STOP_KINDS
_SAME_MARKS = str.maketrans("“”„«»‘’–—？؟！：（），،", '"""""\'\'--??!:(),,')


@dataclass(frozen=True)
class Sentence:
    text: str
    ends_paragraph: bool = True
    where: str = ""
    """Its place in the file: "line 3"."""
    key: str = ""
    """What a catalogue calls it in every language."""


class Side:
    """The sentences of several documents, one after another."""

    def __init__(self, documents: Sequence[Sequence[Sentence]]) -> None:
        self.sentences = [sentence for document in documents for sentence in document]
        self.documents = np.repeat(np.arange(len(documents)), list(map(len, documents)))
        self.lengths = np.array([length_in_letters(one.text) for one in self.sentences])
        self.endings = np.array(list(map(_ending, self.sentences)))
        self.vocabulary: dict[str, int] = {}
        self.words = [self.numbered(one.text) for one in self.sentences]
        self.starts = np.cumsum([0, *map(len, self.words)])
        self.all_words = np.concatenate(self.words)
        self.counts = np.bincount(self.all_words)

    def __len__(self) -> int:
        return len(self.sentences)

    def within_document(self, sentences: range) -> range:
        first = int(np.searchsorted(self.documents, self.documents[sentences.start]))
        return range(sentences.start - first, sentences.stop - first)

    def numbered(self, text: str) -> np.ndarray:
        return np.array([self.vocabulary.setdefault(one, len(self.vocabulary)) for one in stems(text)])

    def known_words(self, text: str) -> np.ndarray:
        return np.array([self.vocabulary[one] for one in stems(text) if one in self.vocabulary], int)


def stems(text: str) -> list[str]:
    return [_stem(text[start:end]) for start, end in word_spans(text)[:_MOST_WORDS]] or [""]


@lru_cache(maxsize=1 << 16)
def _stem(word: str) -> str:
    """A number is its digits, in whatever script and with whatever separators they were written."""
    if digits := "".join(str(unicodedata.decimal(one)) for one in word if one.isdecimal()):
        return digits
    letters = unicodedata.normalize("NFD", word.casefold().translate(_SAME_MARKS))
    bare = "".join(one for one in letters if not "\u0300" <= one <= "\u036f")  # Without Latin accents.
    return unicodedata.normalize("NFC", bare)[:_STEM]


def _ending(sentence: Sentence) -> int:
    """The kind of its last mark, and whether a paragraph ends with it. A heading has no mark."""
    return 2 * stop_kind(sentence.text) + sentence.ends_paragraph
