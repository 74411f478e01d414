"""A textual document as pieces of whole lines, so that a person's edits of its translation can be kept.

Such a document has no keys. A piece of the output is found by the digests of its lines, and its piece of the
source by the digest of that. What is not translated, such as code, is in pieces too, and so may be edited.

The rows of the record are in the output's order. The key of a piece that a person has moved ends in its place
among the source's pieces.
"""

import re
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, pairwise, takewhile
from typing import NamedTuple

from dragoman.formats.document import Document, Original, Segment
from dragoman.formats.textfile import TextFile
from dragoman.formats.update import (
    Claim,
    Row,
    State,
    Unmergeable,
    digest,
    digest_of_source,
    is_machines,
    resemblance,
)
from dragoman.text.marks import has_letters
from dragoman.text.matching import Pair, common, gaps, predecessors
from dragoman.text.rewriting import Edit, Rewrite
from dragoman.text.wrapping import LINE

LINE_ENDS = re.compile(r"(?<=\n)|(?<=\r)(?!\n)")

# In place of the digests of a piece's lines, where a person took it out, or joined it to the one before.
_DELETED, _JOINED = "deleted", "joined"
_PROSE, _FRAME = ("text",), ()
_QUOTED = 40  # Characters.
_SPACE = " \t\r\n\f"
_EMPTY_LINE = re.compile(r"\n\s*\n|\r[ \t]*\r")


class Place(NamedTuple):
    """A span of the file that its translation may change."""

    start: int
    end: int
    segments: Sequence[Segment] = ()
    context: str = ""
    """Whatever else its translation depends on."""


@dataclass(frozen=True)
class Layout:
    """What a textual format makes of a file."""

    file: TextFile
    places: Sequence[Place]
    """In order."""
    write: Callable[[], Sequence[str]]
    """Gives the text of each place, with its segments as they are by then."""
    cuts: re.Pattern[str] = LINE_ENDS
    """Matches where a line begins. HTML may be all on one, so there its blocks begin lines too."""
    wraps: bool = False
    """Whether a line goes on the paragraph of the line above it, unless it opens an item of a list."""
    has_references: bool = False
    """Whether a character that the encoding lacks can be written by its number."""

    def starts(self, text: str) -> list[int]:
        """Of the lines. Each has the empty lines after it, and the first those before it too."""
        cuts = sorted({0, len(text), *(cut.start() for cut in self.cuts.finditer(text))})
        starts = [start for start, end in pairwise(cuts) if text[start:end].strip(_SPACE)]
        return [0, *starts[1:]] if text else []

    def lines(self, text: str) -> list[str]:
        return [text[start:end] for start, end in pairwise([*self.starts(text), len(text)])]


@dataclass(eq=False)
class _Piece:
    start: int
    text: str
    places: list[int] = field(default_factory=list)
    segments: list[Segment] = field(default_factory=list)
    source: str = ""
    line: int = 1

    @property
    def kind(self) -> tuple[str, ...]:
        return _PROSE if any(has_letters(segment.nodes) for segment in self.segments) else _FRAME


@dataclass(eq=False)
class _Held:
    """What the output now has for a recorded piece. What a person has added has no row."""

    row: Row | None
    lines: list[str] = field(default_factory=list)
    line: int = 1
    is_joined: bool = False
    is_last: bool = False
    is_moved: bool = False
    rank: int = 0
    """Its place in the source of the last run."""

    @property
    def kind(self) -> tuple[str, ...]:
        return _FRAME if self.row and self.row.key[:1] != _PROSE else _PROSE

    @property
    def recorded(self) -> list[str]:
        """The digests of the lines that it had."""
        return self.row.text.split() if self.row and self.row.text not in (_DELETED, _JOINED) else []

    @property
    def where(self) -> str:
        """With its first words, if it shares its line."""
        shares_line = self.lines and not self.is_last and not re.search(r"[\r\n]", self.lines[-1])
        return f"line {self.line}" + (f", at “{self.lines[0][:_QUOTED].strip()}”" if shares_line else "")

    @property
    def text(self) -> str:
        return _digests(self.lines) or (_JOINED if self.is_joined else _DELETED)


_Step = tuple[Claim, _Piece | None, _Held | None]


def document_of(original: Original, read: Callable[[Original], Layout]) -> Document:
    """`read` is the format's. It also reads an output that has no record, if that is to be taken as it is."""
    layout, update = read(original), original.update
    encode = layout.file.encode_with_references if layout.has_references else layout.file.encode
    if not update.name:
        segments = list(dict.fromkeys(segment for place in layout.places for segment in place.segments))
        return Document(original, segments, lambda: encode(_whole(layout)))
    pieces, held, line_end = _pieces(layout), [], layout.file.line_end
    if update.data:
        with original.reading_output() as output:
            file = TextFile(output, layout.file.encoding)
            rows = update.rows or _rows_by_structure(pieces, layout, read(output), update.is_untouched)
        if not rows:
            raise Unmergeable(f"{update.name} does not have the paragraphs of {original.name}.")
        held, line_end = _found(rows, layout.lines(file.text), layout.wraps), file.line_end
    steps = list(_steps(pieces, held, original))

    def write() -> bytes:
        written, texts, line = layout.write(), [], 1
        for (claim, piece, own), following in zip(steps, [*steps[1:], None][: len(steps)], strict=True):
            text = "".join(own.lines) if own else ""
            if own:  # A warning is read once the file has changed.
                own.line = line
                claim.where = own.where
            if piece and update.wants(claim):
                new = _rewritten(piece, layout, written)
                text = new if update.takes(claim, _digests(layout.lines(new)), piece.segments) else text
            texts.append(_spaced(text, piece, own, following, layout))
            line += texts[-1].count("\n")
        text = "".join(texts)
        return encode(text if line_end == layout.file.line_end else re.sub(r"\r\n?|\n", line_end, text))

    wanted = (piece for claim, piece, _ in steps if piece and update.wants(claim))
    return Document(original, list(dict.fromkeys(one for piece in wanted for one in piece.segments)), write)


def _whole(layout: Layout) -> str:
    edits = (Edit(one.start, one.end, text) for one, text in zip(layout.places, layout.write(), strict=True))
    return Rewrite(layout.file.text, edits).text


def _pieces(layout: Layout) -> list[_Piece]:
    text, places = layout.file.text, layout.places
    starts, place_starts = [], [place.start for place in places]
    for start in layout.starts(text):
        last = bisect_right(place_starts, start - 1) - 1
        if last < 0 or places[last].end <= start:
            starts.append(start)
    pieces = [_Piece(start, text[start:end]) for start, end in pairwise([*starts, len(text)])]
    for number, place in enumerate(places):
        piece = pieces[bisect_right(starts, place.start) - 1]
        piece.places.append(number)
        piece.segments += place.segments
    line = 1
    for piece in pieces:
        body = piece.text.rstrip(_SPACE)
        shape = re.sub(r"(?<=\S)[ \t]*[\r\n]\s*", " ", body)  # To wrap a paragraph anew is no change.
        piece.source, piece.line = digest_of_source(shape, *(places[n].context for n in piece.places)), line
        line += piece.text.count("\n")
    return pieces


def _rewritten(piece: _Piece, layout: Layout, written: Sequence[str]) -> str:
    spans = ((layout.places[n], written[n]) for n in piece.places)
    text = Rewrite(
        piece.text, (Edit(at.start - piece.start, at.end - piece.start, new) for at, new in spans)
    ).text
    encoding = layout.file.encoding
    return text.encode(encoding, "xmlcharrefreplace").decode(encoding) if layout.has_references else text


def _digests(lines: Sequence[str]) -> str:
    return " ".join(digest(line.strip(_SPACE)) for line in lines)


def _rows_by_structure(pieces: list[_Piece], layout: Layout, output: Layout, is_untouched: bool) -> list[Row]:
    """For an output that is known to translate the source as it stands. Empty if the two differ in shape."""
    theirs = _pieces(output)
    if [piece.kind for piece in pieces] != [piece.kind for piece in theirs]:
        return []
    rows = []
    for ours, own in zip(pieces, theirs, strict=True):
        state: State = "machine" if is_untouched or ours.source == own.source else "person"
        rows.append(Row(ours.kind, ours.source, _digests(layout.lines(own.text)), state))
    return rows


def _recorded(rows: Sequence[Row]) -> list[_Held]:
    stated = {row.key[-1] for row in rows if row.key}
    free = (place for place in count() if str(place) not in stated)
    held = []
    for row in rows:
        is_moved = bool(row.key) and row.key[-1].isdecimal()
        rank = int(row.key[-1]) if is_moved else next(free) if row.source else 0
        held.append(_Held(row, is_joined=row.text == _JOINED, is_moved=is_moved, rank=rank))
    return held


def _matched(held: Sequence[_Held], digests: Sequence[str]) -> tuple[list[int], list[Pair]]:
    """The piece of each recorded line, and the places of the lines that are still there in that order."""
    owners = [number for number, one in enumerate(held) for _ in one.recorded]
    return owners, common([line for one in held for line in one.recorded], digests)


def _as_moved(held: list[_Held], digests: Sequence[str]) -> list[_Held]:
    """In the order that the output now has. A piece of prose that is elsewhere, line for line, was moved."""
    owners, pairs = _matched(held, digests)
    starts, taken = {owners[i]: j for i, j in reversed(pairs)}, {j for _, j in pairs}
    others = defaultdict[str, deque[int]](deque)
    for j, line in enumerate(digests):
        if j not in taken:
            others[line].append(j)
    places, last = {}, -1
    for number, one in enumerate(held):
        places[one] = last = starts.get(number, last)
        if number not in starts and one.kind == _PROSE and (own := one.recorded) and others[own[0]]:
            start = others[own[0]].popleft()
            if digests[start : start + len(own)] == own:
                places[one], one.is_moved = start, True
    return sorted(held, key=places.__getitem__)


def _found(rows: Sequence[Row], lines: list[str], wraps: bool) -> list[_Held]:
    """The output's lines, shared out among the recorded pieces and what a person has added between them."""
    digests = [_digests([line]) for line in lines]
    held = _as_moved(_recorded(rows), digests)
    owners, pairs = _matched(held, digests)
    owner_of = {j: owners[i] for i, j in pairs}
    has_lines = set(owner_of.values())
    added = defaultdict[int, list[int]](list)
    for old, new in gaps(pairs, range(len(owners)), range(len(lines))):
        before = owners[old.start - 1] if old.start else -1
        touched = list(dict.fromkeys(owners[i] for i in old))
        if touched:
            owner_of |= _shared_out(new, [owners[i] for i in old], lines)
            given = {owner_of[j] for j in new}
            for number in touched:
                held[number].is_joined = bool(new) and number not in given and number not in has_lines
        elif before >= 0 and owners[old.start : old.start + 1] == [before]:
            owner_of |= dict.fromkeys(new, before)
        else:
            for j in new:
                goes_on = wraps and owner_of.get(j - 1) == before and not _EMPTY_LINE.search(lines[j - 1])
                if goes_on and held[before].kind == _PROSE and not _opens_item(lines[j]):
                    owner_of[j] = before
                else:
                    added[before].append(j)
    numbers = [1]
    for j, line in enumerate(lines):
        numbers.append(numbers[-1] + line.count("\n"))
        if j in owner_of:
            own_piece = held[owner_of[j]]
            own_piece.line = own_piece.line if own_piece.lines else numbers[j]
            own_piece.lines.append(line)
    found = []
    for number in range(-1, len(held)):
        found += held[number : number + 1] if number >= 0 else []
        if places := added.get(number):
            found.append(_Held(None, [lines[j] for j in places], numbers[places[0]]))
    for previous, one in pairwise(found):
        one.line = one.line if one.lines else previous.line
        one.is_joined &= bool(previous.lines) or previous.is_joined
    for one in [one for one in found if one.lines][-1:]:
        one.is_last = True
    return found


def _opens_item(line: str) -> bool:
    return bool((parts := LINE.match(line)) and parts["marker"])


def _shared_out(new: range, owners: list[int], lines: list[str]) -> dict[int, int]:
    """Edited lines go to the pieces that they replace: paragraph for paragraph, or else line for line."""
    pieces, paragraphs = list(dict.fromkeys(owners)), [0]
    for j in new[:-1]:
        paragraphs.append(paragraphs[-1] + bool(_EMPTY_LINE.search(lines[j])))
    if new and paragraphs[-1] + 1 == len(pieces):
        return {j: pieces[paragraph] for j, paragraph in zip(new, paragraphs, strict=True)}
    return dict(zip(new, owners, strict=True)) if len(new) == len(owners) else dict.fromkeys(new, pieces[0])


def _predecessors(pieces: list[_Piece], held: list[_Held]) -> dict[int, _Held]:
    """What the output has for the pieces of the source."""
    old = sorted(((one, one.row) for one in held if one.row and one.row.source), key=lambda at: at[0].rank)
    is_redone = [is_machines(row, one.text) for one, row in old]

    def likeness(i: int, j: int) -> float:
        """Of two as likely to have become a piece, a person's is taken, so that it stays in its place."""
        one, row = old[i]
        if one.kind != pieces[j].kind:
            return 0
        return (0.1 if is_redone[i] else 0.11) + resemblance([row.source], [pieces[j].source])

    found = predecessors([row.source for _, row in old], [one.source for one in pieces], likeness)
    return {j: old[i][0] for j, i in found.items()}


def _order(
    length: int, held: list[_Held], was: dict[int, _Held]
) -> Iterator[tuple[int | None, _Held | None, bool]]:
    """The new output: the number of each piece in the source, what is held for it, and whether it is moved.

    What a person has added or moved follows what it followed before. A new piece does as in the source.
    """
    numbers = {one: j for j, one in was.items()}
    after: dict[_Held | None, list[_Held]] = defaultdict(list)
    last = None
    for one in held:
        if one in numbers and not one.is_moved:
            last = one
        else:
            after[last].append(one)

    def new_from(start: int, is_moved: bool) -> Iterator[tuple[int, None, bool]]:
        return ((j, None, is_moved) for j in takewhile(lambda j: j not in was, range(start, length)))

    for anchor in (None, *(was[j] for j in sorted(was) if not was[j].is_moved)):
        if anchor:
            yield numbers[anchor], anchor, False
        new = new_from(numbers[anchor] + 1 if anchor else 0, False)
        for one in after[anchor]:
            if one in numbers:
                yield from new
                new = new_from(numbers[one] + 1, True)
            yield numbers.get(one), one, one in numbers
        yield from new


def _steps(pieces: list[_Piece], held: list[_Held], original: Original) -> Iterator[_Step]:
    """The new output in order."""
    update, sources = original.update, {one.source for one in pieces}
    # A paragraph that is both moved and edited looks deleted, so any addition may be what became of it.
    deleted = (one.row for one in held if one.row and one.text == _DELETED and one.kind == _PROSE)
    outdated = [
        row.source for row in deleted if row.source and (row.source not in sources or row.state == "stale")
    ]
    for j, own, is_moved in _order(len(pieces), held, _predecessors(pieces, held)):
        row = own.row if own else None
        if j is not None:
            piece = pieces[j]
            where = own.where if own else f"for line {piece.line} of its source"
            if own and row and own.text == _DELETED and (row.source != piece.source or row.state == "stale"):
                if row.state != "stale":
                    original.warn(
                        f"line {piece.line}", "Its translation was deleted, and is made anew for this change."
                    )
                own = None
            key = (*piece.kind, str(j)) if is_moved else piece.kind
            yield update.claim(key, where, piece.source, own.text if own else "", row), piece, own
        elif own and is_machines(row, own.text):
            update.dropped.append(own.where)
        elif own and (own.lines or own.is_joined):
            if outdated and not (row and (row.source or row.state == "stale")):
                row = Row(own.kind, outdated[0], own.text, "person")
            yield update.claim(own.kind, own.where, "", own.text, row), None, own


def _spaced(
    text: str, piece: _Piece | None, own: _Held | None, following: _Step | None, layout: Layout
) -> str:
    """The text with the space after it: the source's, or the output's where a person changed what follows."""
    if not text.strip(_SPACE):
        return text
    body, ours = _cut_gap(text)[0], _cut_gap(piece.text)[1] if piece else ""
    theirs = _cut_gap(own.lines[-1])[1] if own and own.lines else ""
    next_start = len(layout.file.text) if following is None else following[1].start if following[1] else None
    if piece and piece.start + len(piece.text) == next_start:
        return body + ours
    if following is None:
        return body + (theirs or ours)
    least = layout.file.line_end * (2 if layout.wraps else 1) if layout.cuts is LINE_ENDS else ""
    was_last = own is None or own.is_last
    return body + (max(theirs, ours, least, key=len) if was_last else theirs)


def _cut_gap(text: str) -> tuple[str, str]:
    """Spaces before the first line end are the line's own, since in Markdown they break it."""
    end = len(text.rstrip(_SPACE))
    if line_end := re.search(r"[\r\n]", text[end:]):
        end += line_end.start()
    return text[:end], text[end:]
