"""Two documents, in any format, as the sentences that are to be paired."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from dragoman.corpus.pairs import one_line
from dragoman.documents.document import Original, Segment
from dragoman.documents.formats.registry import detect_format, read_document
from dragoman.documents.reading import read_file
from dragoman.errors import DragomanError
from dragoman.pairing.sides import Sentence, stop_kind
from dragoman.text.rewriting import OBJECT
from dragoman.text.sentences import sentence_spans
from dragoman.translation.projection.flat import Flat, peel

BILINGUAL_FORMATS = ("po", "xliff", "qt")

_WIDEST_WRAP = 132  # Characters. Nobody wraps text further out.
_FULL_LINE = 0.75  # Of the width.
_WRAPPED_SHARE = 0.3  # Of the lines, which are full and stop within a sentence.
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
        kind = format or detect_format(str(path), data)
        if kind.lower() in BILINGUAL_FORMATS:
            return Text(path, kind.lower(), [])  # What is read of it depends on the other file.
        original = Original(data, str(path), format, encoding, language)
        segments = read_document(original).segments
        if not format and kind == "lines" and _is_wrapped([_plain(one) for one in segments]):
            kind, segments = "text", read_document(Original(data, str(path), "text", encoding)).segments
    except DragomanError as error:
        raise DragomanError(
            error.cause.replace("Cannot translate", "Cannot read", 1), error.parts[1]
        ) from None
    paragraphs = [list(_sentences(segment, language)) for segment in segments]
    if kind == "lines" and _is_cut(paragraphs):
        paragraphs = list(map(_as_one, paragraphs))
    return Text(path, kind, [sentence for paragraph in paragraphs for sentence in paragraph])


def _plain(segment: Segment) -> str:
    """The text as a translator is given it, so that the memory will match."""
    return Flat(peel(segment.nodes)[0]).text.replace(OBJECT, " ")


def _sentences(segment: Segment, language: str) -> Iterator[Sentence]:
    text = _plain(segment)
    if segment.key:
        parts = [text]
    else:
        parts = [line[slice(*span)] for line in text.split("\n") for span in sentence_spans(line, language)]
    parts = [one_line(part) for part in parts if any(map(str.isalnum, part))]
    for number, part in enumerate(parts, start=1):
        yield Sentence(part, number == len(parts), segment.where, segment.key)


def _is_wrapped(lines: Sequence[str]) -> bool:
    lines = sorted(filter(None, lines), key=len)
    width = len(lines[int(0.95 * len(lines))]) if lines else 0
    broken = sum(len(line) > _FULL_LINE * width and stop_kind(line) not in (1, 2) for line in lines)
    has_sentences = any(stop_kind(line) == 1 for line in lines)  # A list of labels has none.
    return has_sentences and 40 < width <= _WIDEST_WRAP and broken > max(_WRAPPED_SHARE * len(lines), 1)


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
