"""Catalogues need no search: an entry and its translation have the same key."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from dragoman.corpus.reader import open_corpus
from dragoman.errors import DragomanError
from dragoman.pairing.reading import BILINGUAL_FORMATS, Text
from dragoman.pairing.sides import Sentence
from dragoman.text.languages import matches, name


def by_key(sources: Sequence[Sentence], targets: Sequence[Sentence]) -> list[tuple[int, int]]:
    """The numbers of the entries that belong together. Those that share a key go in their order."""
    places = _places(targets)
    return [(i, places[key]) for key, i in _places(sources).items() if key in places]


def _places(sentences: Sequence[Sentence]) -> dict[tuple[str, int], int]:
    seen, places = Counter[str](), {}
    for number, sentence in enumerate(sentences):
        if sentence.key:
            places[sentence.key, seen[sentence.key]] = number
            seen[sentence.key] += 1
    return places


def with_entries(texts: tuple[Text, Text], languages: tuple[str, str], encoding: str | None) -> list[Text]:
    """PO and XLIFF files hold translations under their original text, which is then the key.

    So de.po pairs with fr.po, and a template with either.
    """
    if any(text.format not in BILINGUAL_FORMATS for text in texts):
        path = next(text.path for text in texts if text.format in BILINGUAL_FORMATS)
        raise DragomanError(
            f"{path} holds both languages, and the other file one.", "It is a memory as it stands."
        )
    corpora = [open_corpus(text.path, encoding=encoding) for text in texts]
    entries = [list(corpus) for corpus in corpora]
    read = []
    for side, (text, language, corpus) in enumerate(zip(texts, languages, corpora, strict=True)):
        other = 1 - side
        is_translation = entries[side] and matches(corpus.target_language or language, language)
        if is_translation:
            found = [Sentence(one.target, True, f"line {one.line}", one.source) for one in entries[side]]
        elif not entries[other] or matches(corpora[other].source_language or language, language):
            found = [Sentence(one.source, key=one.source) for one in entries[other]]
        else:
            raise DragomanError(f"{text.path} holds no {name(language)}.")
        read.append(replace(text, sentences=found))
    return read
