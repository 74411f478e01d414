"""Two documents, in any format, as the sentences that are to be paired."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from dragoman.documents.prose import as_unreadable, plain_text, read_prose
from dragoman.documents.reading import read_file
from dragoman.errors import DragomanError
from dragoman.formats.as_document import detect_format
from dragoman.formats.document import Original, Segment
from dragoman.formats.pairs import one_line
from dragoman.formats.registry import BILINGUAL
from dragoman.pairing.sides import Sentence
from dragoman.text.sentences import sentence_spans

BILINGUAL_FORMATS = [name for name, one in BILINGUAL.items() if one.units == "messages"]

# A text file of this many lines, most of them one sentence, has been cut by someone already.
_FEWEST_CUT_LINES, _CUT_SHARE, _MOST_IN_A_CUT_LINE = 100, 2 / 3, 4


@dataclass(frozen=True)
class Text:
    path: Path
    format: str
    sentences: list[Sentence]
    """A catalogue's entry counts as one, and has its key."""

    def place(self, sentence: Sentence) -> str:
        return f"{self.path}, {sentence.where}" if sentence.where else str(self.path)

    def without(self, numbers: Iterable[int]) -> list[Sentence]:
        taken = set(numbers)
        return [sentence for number, sentence in enumerate(self.sentences) if number not in taken]


def read_text(path: Path, language: str, format: str | None, encoding: str | None) -> Text:
    data = read_file(path)
    try:
        kind = (format or detect_format(str(path), data)).lower()
    except DragomanError as error:
        raise as_unreadable(error) from None
    if kind in BILINGUAL_FORMATS:
        return Text(path, kind, [])  # What is read of it depends on the other file.
    kind, segments = read_prose(Original(data, str(path), format, encoding, language))
    paragraphs = [list(_sentences(segment, language)) for segment in segments]
    if kind == "lines" and _is_cut(paragraphs):
        paragraphs = list(map(_as_one, paragraphs))
    return Text(path, kind, [sentence for paragraph in paragraphs for sentence in paragraph])


def _sentences(segment: Segment, language: str) -> Iterator[Sentence]:
    text = plain_text(segment)
    if segment.key:
        parts = [text]
    else:
        parts = [line[slice(*span)] for line in text.split("\n") for span in sentence_spans(line, language)]
    parts = [one_line(part) for part in parts if any(map(str.isalnum, part))]
    for number, part in enumerate(parts, start=1):
        yield Sentence(part, number == len(parts), segment.where, segment.key)


def _is_cut(lines: Sequence[list[Sentence]]) -> bool:
    sizes = [len(line) for line in lines if line]
    return len(sizes) >= _FEWEST_CUT_LINES and sizes.count(1) > _CUT_SHARE * len(sizes)


def _as_one(line: list[Sentence]) -> list[Sentence]:
    return [joined(line)] if 1 < len(line) <= _MOST_IN_A_CUT_LINE else line


def joined(sentences: Sequence[Sentence]) -> Sentence:
    """Chinese and Japanese put no space after their own marks."""
    text = "".join(one.text + ("" if one.text[-1] in "。！？」』）" else " ") for one in sentences).rstrip(
        " "
    )
    return Sentence(text, sentences[-1].ends_paragraph, sentences[0].where)
