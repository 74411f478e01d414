"""Strings that are several texts with signs between them, and brackets that a model has lost."""

import re
from collections.abc import Iterator

from dragoman.alignment.links import Span
from dragoman.text.marks import Edge, paired_edges
from dragoman.text.placeholders import ANSWERS, BLOCK_TAG, CODE
from dragoman.text.protected import find_protected
from dragoman.text.rewriting import OBJECT, blanked, moved, trimmed
from dragoman.translation.results import Passage, Translation
from dragoman.translation.syntax.steps import Step, in_pieces, lifted, outside, visible

_SEPARATOR = re.compile(
    rf"""(?P<code>{CODE})
      | {BLOCK_TAG} | <br[ ]?/?>(?![ ]?[a-z])
      | [ ]&&[ ] | [ ]{ANSWERS}(?=[ :?]{{0,3}}$)[ :?]*
      | ;; | [ ]\(\*[^()\n]*+\)(?=;;|\||$) | \|\*\.[^|\s]*+\|?  # A file dialog's filters, in Qt and Windows.
    """,
    re.VERBOSE | re.MULTILINE,
)
# A few words in brackets that are no part of a sentence, as a sound is in subtitles: [door closes]
_WORDS = r"(?![ivx]++[\])])[^\W\d_](?:[^\W\d_]|[ ,'’-]){3,80}+"
_LABEL = re.compile(
    rf"(?:^(?:[-–—♪] ?)?|(?<=[.!?…:\]] ))(?P<label>\[{_WORDS}\]|\({_WORDS}\))(?= *+$| [A-ZÀ-Þ\[(♪-])",
    re.MULTILINE,
)
# The letter of a list's item, which French writes with half a pair: "paragraph (a)", "alinéa a)".
_LETTERED = re.compile(r"\(?\b[a-z](?:\.\d+)?\)")
_BRACKET = re.compile(r"[\[\]()]")
_NARROW = str.maketrans("（）［］【】", "()[][]")


def read_pieces(passage: Passage) -> Step | None:
    text = visible(passage)
    signs = sorted(_signs(text))
    if not signs:
        return None
    pieces, position = [], 0
    for start, end in [*signs, (len(text), len(text))]:
        pieces.append(trimmed(text, position, max(start, position)))
        position = max(end, position)
    return in_pieces(passage, [(start, end) for start, end in pieces if start < end])


def _signs(text: str) -> Iterator[Span]:
    for match in _SEPARATOR.finditer(text):
        if not match["code"] and OBJECT not in match[0]:
            yield match.span()
    for match in _LABEL.finditer(text):
        start, end = match.span("label")
        yield from ((start, start + 1), (end - 1, end))


def mend_brackets(passage: Passage, result: Translation) -> Step | None:
    """Brackets mostly come through, so they are lifted out only of a sentence where they did not."""
    parts: dict[Span, Passage | Step] = {}
    for sentence in set(result.sentences) - set(result.remembered):
        source = passage.part(*sentence.source)
        if _has_lost_brackets(source.text, result.translation[slice(*sentence.target)]):
            for start, end in _bracketed(visible(source)):
                inside = in_pieces(source.part(start, end), [(1, end - start - 1)])
                parts[moved((start, end), sentence.source[0])] = inside
    return lifted(passage, parts) if parts else None


def _has_lost_brackets(source: str, translation: str) -> bool:
    """A translation may rightly do without a pair of round brackets, or add one, but not half of one."""
    source, translation = _LETTERED.sub("", source), _LETTERED.sub("", translation)

    def signature(text: str) -> tuple[int, ...]:
        plain = text.translate(_NARROW)
        return plain.count("["), plain.count("]"), plain.count("(") - plain.count(")")

    return _BRACKET.search(source) is not None and signature(source) != signature(translation)


def _bracketed(text: str) -> list[Span]:
    """The outermost pairs of brackets, with what they hold."""
    prose = blanked(text, (placeable.span for placeable in find_protected(text)), " ")
    edges = [Edge(one[0] in "[]", one[0] in "[(", one.start()) for one in _BRACKET.finditer(prose)]
    spans: list[Span] = []
    for first, last in sorted(paired_edges(edges).items()):
        spans += outside([(edges[first].markup, edges[last].markup + 1)], spans)
    return spans
