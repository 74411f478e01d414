"""Lowering the capitals that a sentence's start or a heading gives to ordinary words.

To a small model, Mountain is other pieces than mountain, and looks like a name. Its lexicon knows better.
"""

import re
from collections.abc import Iterator

from dragoman.models.lexicon import WordList
from dragoman.text.rewriting import Edit
from dragoman.translation.bare import BareTranslator

_WORD = re.compile(r"[^\W_]+")
_ENDS_AS_SENTENCE = re.compile(r"[.!?,…][\s\"”»)]*$")
_LONGEST_MINOR_WORD = 4  # Letters. Title Case leaves "of" and "with" alone.
_LONGEST_LABEL = 6  # Words.
_SHORTEST_TITLED_SENTENCE = 4  # Words.

_Words = list[re.Match[str]]


def needless_capitals(text: str, bare: BareTranslator) -> Iterator[Edit]:
    """`text` has zeros for its placeables. Each edit lowers one word."""
    words = list(_WORD.finditer(text))
    is_sentence = bool(_ENDS_AS_SENTENCE.search(text)) or len(words) > _LONGEST_LABEL
    is_heading = _is_in_title_case([word[0] for word in words], text)
    capitalised = [word for word in (words if is_heading else words[:1]) if _is_capitalised(word[0])]
    if is_sentence and all(len(bare.model.source.cut(word[0])) == 1 for word in capitalised):
        return  # The model knows these as they are.
    if not capitalised or not bare.dictionary:
        return
    known, names = bare.dictionary.source, set[int]()
    for run in _possible_names(words, text, known):
        is_ordinary = all(known.is_ordinary(word[0]) for word in run)
        if not is_ordinary or (is_sentence and not is_heading) or _stands_as_a_name(run, text):
            names.update(word.start() for word in run)
    yield from (Edit(*word.span(), word[0].lower()) for word in capitalised if word.start() not in names)


def _is_capitalised(word: str) -> bool:
    return word.istitle() and word.isalpha() and word != "I"


def _is_in_title_case(words: list[str], text: str) -> bool:
    """Not so "We met Rose Baker.", nor "Thanks, Rose"."""
    small = [word for word in words if word.islower() and len(word) > 2]
    if _ENDS_AS_SENTENCE.search(text) and (small or len(words) < _SHORTEST_TITLED_SENTENCE):
        return False
    later = sum(map(_is_capitalised, words[1:]))
    return later >= max(1, len(small)) and all(len(word) <= _LONGEST_MINOR_WORD for word in small)


def _possible_names(words: _Words, text: str, known: WordList) -> list[_Words]:
    """In runs, since a word that may be either is judged by its company: Rose Okonjo."""
    runs: list[_Words] = []
    for word in words:
        if _is_capitalised(word[0]) and (known.is_name(word[0]) or not known.is_ordinary(word[0])):
            if runs and text[runs[-1][-1].end() : word.start()] in (" ", "-"):
                runs[-1].append(word)
            else:
                runs.append([word])
    return runs


def _stands_as_a_name(run: _Words, text: str) -> bool:
    """As in "Thanks, Rose", "Mrs. Rose", "Rose, 34" and "Rose's Garden"."""
    before, after = text[: run[0].start()].rstrip(), text[run[-1].end() :]
    return before.endswith((",", ".")) or after.startswith((",", "'", "’"))
