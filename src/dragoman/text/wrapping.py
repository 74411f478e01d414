"""Telling the line breaks that a margin forced, as in an e-mail, from those that the writer meant."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import regex

from dragoman.languages import all_common_words
from dragoman.text.rewriting import Edit
from dragoman.text.words import UNSPACED

LINE = regex.compile(
    r"(?P<quotation>(?:[ ]*+>)*+)(?P<indent>[^\S\r\n]*+)"
    r"(?P<marker>(?:[-*+•·◦▪‣–—]|#{1,6}|\(?\d{1,3}[.)]|\(?[a-z]\)|\[[ xX]\])[ \t]++)?"
    r"(?P<words>[^\r\n]*+)(?:\r\n?|\n|$)"
)
_NO_PROSE = regex.compile(r"\t|\S {3,}\S|\||[{}]$|^\P{L}*$")  # A table's row, code, a rule.
_LABEL = regex.compile(r"\p{Lu}[\w-]*+ ?: ")  # Subject:, Tel:
_STOP = r"""[\p{Sentence_Terminal}…:：][\p{Pe}\p{Pf}"' ]*+"""
_HAS_STOP = regex.compile(rf"{_STOP}(?:$|(?<= ))|。")
_ENDS_SENTENCE = regex.compile(rf"(?:{_STOP}|;(?: \w{{1,4}})?)$")  # Or an item, as in a contract: "; and".
_UNSPACED = regex.compile(rf"{UNSPACED}|[、。，]")
_WIDE = regex.compile(r"\p{East_Asian_Width=Wide}")
_MARGINS = range(30, 131)  # In columns. Narrower is an address or a list, and wider was never wrapped.
_FULL = 0.8  # Of the width. Text from a PDF has letters of many widths, so its lines end unevenly.
_SURE_SHARE = 0.25  # Of the breaks. Even German, with a capital on each noun, has more before a small letter.
_WRAPPED_SHARE = 0.2  # Of a file's lines. One with a sentence on each has a few that seem to go on.


@dataclass(frozen=True)
class _Line:
    start: int
    words: str
    depth: int
    """How many times it was quoted."""
    has_marker: bool
    column: int
    """Where its words begin."""

    @property
    def width(self) -> int:
        return self.column + len(self.words) + len(_WIDE.findall(self.words))


def joins(text: str) -> list[Edit]:
    """The edits that make one line of each wrapped paragraph. Lists, tables and signatures get none."""
    if "\n" not in text:
        return []
    blocks = groupby(_lines(text), key=lambda line: (line.depth, bool(_NO_PROSE.search(line.words))))
    runs = [run for (_, is_other), lines in blocks if not is_other for run in _full_runs(list(lines))]
    runs = [run for run in runs if _is_prose(run)]
    breaks = [pair for run in runs for pair in pairwise(run)]
    # A capital may open a sentence or a name. Only the other breaks can tell that the text is wrapped.
    widths = [above.width for above, below in breaks if _surely_goes_on(above, below)]
    margin = max(widths) if len(widths) > _SURE_SHARE * len(breaks) else None
    return [
        _join(*pair) for pair in breaks if _surely_goes_on(*pair) or (margin and _may_go_on(*pair, margin))
    ]


def is_wrapped(lines: Sequence[str]) -> bool:
    """Whether a file holds wrapped paragraphs, and not a sentence or a paragraph on each line."""
    return len(joins("\n".join(lines))) > max(1, _WRAPPED_SHARE * sum(map(bool, lines)))


def full_lines(paragraph: Sequence[str]) -> list[bool]:
    """For each break in text that is known to be wrapped, whether the margin can have forced it."""
    block = [next(_lines(line)) for line in paragraph]
    width = _width(block)
    return [_is_full(above, below, width) for above, below in pairwise(block)]


def _lines(text: str) -> Iterator[_Line]:
    for found in LINE.finditer(text):
        start, depth = found.start("words"), found["quotation"].count(">")
        yield _Line(start, found["words"].rstrip(), depth, bool(found["marker"]), start - found.start())


def _full_runs(block: list[_Line]) -> Iterator[list[_Line]]:
    """Cuts the block after each line that had room for the next word."""
    width, run = _width(block), block[:1]
    for above, below in pairwise(block):
        is_new = below.has_marker or _LABEL.match(below.words)
        if is_new or width not in _MARGINS or not _is_full(above, below, width):
            yield run
            run = []
        run.append(below)
    yield run


def _width(block: list[_Line]) -> int:
    return max((line.width for line in block if "://" not in line.words), default=0)  # A link may stick out.


def _is_full(above: _Line, below: _Line, width: int) -> bool:
    next_word = 1 if _UNSPACED.match(below.words) else len(below.words.partition(" ")[0])
    return above.width + 1 + next_word > _FULL * width


def _is_prose(run: list[_Line]) -> bool:
    """The lines of a list with no markers may be as even as a paragraph's, but they have no stops."""
    hangs = len(run) > 1 and run[0].has_marker and run[1].column == run[0].column
    return hangs or any(_HAS_STOP.search(line.words) for line in run)


def _surely_goes_on(above: _Line, below: _Line) -> bool:
    if _ENDS_SENTENCE.search(above.words) or (_is_title(above) and " " not in below.words):
        return False
    is_small = below.words[0].isalpha() and not below.words[0].isupper()
    return is_small or above.words.rpartition(" ")[2] in all_common_words()


def _may_go_on(above: _Line, below: _Line, margin: int) -> bool:
    first = below.words.partition(" ")[0]
    opens_sentence = first != "I" and first.istitle() and first.lower() in all_common_words()
    is_heading = opens_sentence and not _ENDS_SENTENCE.search(above.words)
    return _is_full(above, below, margin) and not is_heading and not _is_title(above)


def _is_title(line: _Line) -> bool:
    """As in a signature: Senior Vice President of Sales."""
    words = [word for word in line.words.split() if word[0].isalpha() and word not in all_common_words()]
    return bool(words) and all(word[0].isupper() for word in words) and line.words.split()[-1] in words


def _join(above: _Line, below: _Line) -> Edit:
    touches = regex.search(r"\w-$", above.words) or (
        _UNSPACED.match(above.words[-1]) and _UNSPACED.match(below.words)
    )
    return Edit(above.start + len(above.words), below.start, "" if touches else " ")
