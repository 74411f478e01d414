"""What a memory keeps of a corpus's pair, and the keys by which it is found again."""

import re
from collections.abc import Iterator
from hashlib import blake2b
from pathlib import PurePath
from typing import NamedTuple

import regex

from dragoman.formats.pairs import Details, Pair
from dragoman.models.config import Direction
from dragoman.text.placeholders import IN_PROSE
from dragoman.text.rewriting import OBJECT, Rewrite, Span, moved
from dragoman.text.sentences import sentence_spans
from dragoman.text.spelling import tidying

_LINE = re.compile(r"\S(?:[^\t\n\r]*\S)?")
_INNER_STOP = re.compile(r"[.!?।] +[^\sa-z\d(]|[。！？].")  # Spares most pairs the search for sentences.
_VARIABLE = re.compile(rf"{IN_PROSE}|{OBJECT}+")
_NOT_LETTERS = regex.compile(r"[^\p{L}\p{M}]+")
_MOST_IMBALANCE = 1.5  # Between the shares that a sentence and its translation have of their paragraphs.


class Entry(NamedTuple):
    source: str
    target: str
    origin: str = ""
    context: str = ""
    date: str = ""
    """Digits from the year down to the second, or none."""
    codes: tuple[tuple[Span, Span], ...] = ()
    """Where each inline code, or the words within a pair of them, stands on both sides."""
    is_part: bool = False
    """Whether it is a line or a sentence of a longer pair."""
    has_parts: bool = False


def entries_of(pair: Pair, direction: Direction) -> Iterator[Entry]:
    """The pair itself, and its lines and sentences, since a new text may share just one of them."""
    details = pair.details or Details()
    plain = Entry(pair.source.strip(), pair.target.strip(), _name(pair.origin), details.context, details.date)
    if not (plain.source and plain.target):
        return
    whole = plain
    if details.written:
        whole = plain._replace(source=details.written[0], target=details.written[1], codes=details.codes)
        if exact_key(whole.source) != exact_key(plain.source):  # It also serves a text without its codes.
            yield plain._replace(has_parts=True)
    parts = [part for line in _lines(whole) for part in _sentences(line, direction)]
    yield whole._replace(has_parts=len(parts) > 1)
    if len(parts) > 1:
        yield from parts


def exact_key(text: str) -> str:
    tidy = text if text.isascii() else Rewrite(text, tidying(text)).text.replace("’", "'")
    return " ".join(tidy.split())


def skeleton(text: str) -> str:
    """What is left without case, punctuation, numbers and placeholders."""
    if not text.isascii() or any(sign in text for sign in "%{$~"):
        text = _VARIABLE.sub(" ", exact_key(text))
    return _NOT_LETTERS.sub(" ", text).strip().casefold()


def digest(key: str) -> int:
    return int.from_bytes(blake2b(key.encode(), digest_size=7).digest())


def _name(origin: str) -> str:
    return origin.rpartition("/")[2] if "\\" not in origin else PurePath(origin).name


def _lines(entry: Entry) -> list[Entry]:
    """A line that starts in lower case is a mere wrap, which falls elsewhere in another language."""
    if "\n" not in entry.source and "\t" not in entry.source:
        return [entry]
    sides = [[line.span() for line in _LINE.finditer(text)] for text in entry[:2]]
    parts = _paired(entry, *sides)
    is_wrapped = any(text[0].islower() for part in parts[1:] for text in part[:2])
    return parts if parts and not (is_wrapped and "\n" in entry.source) else [entry]


def _sentences(entry: Entry, direction: Direction) -> list[Entry]:
    if not (_INNER_STOP.search(entry.source) and _INNER_STOP.search(entry.target)):
        return [entry]
    sides = sentence_spans(entry.source, direction.source), sentence_spans(entry.target, direction.target)
    parts = _paired(entry, *sides)
    ratio = len(entry.target) / len(entry.source)
    is_even = all(
        1 / _MOST_IMBALANCE < len(one.target) / len(one.source) / ratio < _MOST_IMBALANCE for one in parts
    )
    return parts if parts and is_even else [entry]


def _paired(entry: Entry, sources: list[Span], targets: list[Span]) -> list[Entry]:
    if len(sources) != len(targets):
        return []
    return [
        entry._replace(
            source=entry.source[slice(*here)],
            target=entry.target[slice(*there)],
            codes=tuple(
                (moved(left, -here[0]), moved(right, -there[0]))
                for left, right in entry.codes
                if _holds(here, left) and _holds(there, right)
            ),
            is_part=True,
        )
        for here, there in zip(sources, targets, strict=True)
    ]


def _holds(outer: Span, inner: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]
