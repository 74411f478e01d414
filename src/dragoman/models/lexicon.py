"""The words of a model's training text, and their usual translations.

A small network forgets most of the rare words that it has read. A list forgets none.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from dragoman.models.config import FORMAT_VERSION, Direction
from dragoman.networks.config import Strict
from dragoman.text.locales import base_language
from dragoman.text.words import word_spans


@dataclass(frozen=True)
class WordList:
    """A word is listed in lower case if it is an ordinary word, and with a capital if it is a name."""

    forms: frozenset[str]

    def __contains__(self, word: str) -> bool:
        return self.is_ordinary(word) or self.is_name(word)

    def is_ordinary(self, word: str) -> bool:
        return word.lower() in self.forms

    def is_name(self, word: str) -> bool:
        return word.capitalize() in self.forms


@dataclass(frozen=True)
class Dictionary:
    """What a lexicon has for one direction."""

    source: WordList
    target: WordList
    translations: Mapping[str, str]
    backwards: Mapping[str, str]
    plain: frozenset[str]
    genders: Mapping[str, int]
    """Of the target's nouns."""


class Lexicon(Strict):
    format_version: int = FORMAT_VERSION
    words: dict[str, list[str]]
    """By language."""
    translations: dict[str, dict[str, dict[str, str]]]
    """By source language, target language and word."""
    plain: dict[str, dict[str, list[str]]]
    """By source and target language, the words that seldom have any translation but their usual one."""
    genders: dict[str, dict[str, Literal[1, -1]]]
    """By language and noun: 1 for masculine, -1 for feminine."""

    def dictionary(self, direction: Direction) -> Dictionary | None:
        source, target = base_language(direction.source), base_language(direction.target)
        translations = self.translations.get(source, {}).get(target)
        if translations is None or source not in self.words or target not in self.words:
            return None
        sources, targets = (WordList(frozenset(self.words[one])) for one in (source, target))
        plain = frozenset(self.plain.get(source, {}).get(target, ()))
        backwards = self.translations.get(target, {}).get(source, {})
        return Dictionary(sources, targets, translations, backwards, plain, self.genders.get(target, {}))

    def after_adapting(self, texts: Iterable[tuple[str | None, str]]) -> "Lexicon":
        """The new text, each line with its language, has the last word: it may leave "commit" in English."""
        met: dict[str, set[str]] = {language: set() for language in self.words}
        for language, text in texts:
            if (own := met.get(base_language(language))) is not None:
                own.update(text[start:end] for start, end in word_spans(text))
        folded = {language: {word.lower() for word in own} for language, own in met.items()}
        return Lexicon(
            plain=self.plain,
            genders=self.genders,
            words={
                language: sorted({*words, *filter(str.isalpha, met[language])})
                for language, words in self.words.items()
            },
            translations={
                source: {
                    target: {word: one for word, one in table.items() if word not in folded.get(source, ())}
                    for target, table in tables.items()
                }
                for source, tables in self.translations.items()
            },
        )
