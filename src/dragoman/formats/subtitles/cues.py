"""SRT and WebVTT. Only the lines of text are replaced, so times and settings stay as they were."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from html import unescape
from itertools import accumulate

import regex

from dragoman.errors import Advice
from dragoman.formats.document import Document, Original, Segment
from dragoman.formats.pieces import Layout, Place, document_of
from dragoman.formats.subtitles.writer import SRT_TAG, VTT_TAG, LineEnd, spread
from dragoman.formats.textfile import TextFile, split_lines
from dragoman.languages import all_common_words
from dragoman.text import marks
from dragoman.text.marks import Break, Edge, Node, Point, Tag

_LONGEST_PAUSE = 3.0  # Seconds of silence that a sentence can span.
_LONGEST_OVERLAP = 0.5  # Seconds. Cues that overlap for longer are two people speaking.
_MOST_CUES = 8  # Subtitles with no punctuation would otherwise be one endless sentence.

_TIME = r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})(?:[,.:](\d{1,3}))?"
_TIMING = regex.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}")
_VOICE = regex.compile(r"[-–—♪♫\[(]|>>|\p{Lu}[\p{Lu}\d .'-]*+:")
_ENDS_SENTENCE = regex.compile(r"(?:[\p{Sentence_Terminal}…♪♫)\]][\"'”’»\s]*|^[\p{Lu}\d .'-]++:)$")
_LEADING = regex.compile(r"\s*(?:[-–—♪♫]|>>|\.\.\.|…)\s*(?=[^\d\s])")
_CAPITALISED, _INNER_CAPITAL = regex.compile(r"\p{Lu}\p{L}*"), regex.compile(r"(?<=\p{Ll},? )\p{Lu}\p{L}*")
_HARD_BREAK = regex.compile(r"((?<![A-Z]:)\\N)")  # From SubStation files, and players know it.
_TRAILING = regex.compile(r"(?r)\s*(?:\.\.\.|…)\s*$")


@dataclass
class _Cue:
    start: float
    end: float
    first_line: int
    lines: list[str] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)
    text: str = ""

    @property
    def written(self) -> str:
        return "".join(self.lines).rstrip("\r\n")


def read_srt(original: Original) -> Document:
    return document_of(original, partial(_layout, is_vtt=False))


def read_vtt(original: Original) -> Document:
    return document_of(original, partial(_layout, is_vtt=True))


def _layout(original: Original, is_vtt: bool) -> Layout:
    file = TextFile(original)
    if is_vtt and not file.text.lstrip().startswith("WEBVTT"):
        raise original.refuse(
            "a WebVTT file starts with WEBVTT.", Advice("If this is SRT, pass {format:srt}.")
        )
    lines = split_lines(file.text)
    starts = list(accumulate(map(len, lines), initial=0))
    cues = [cue for cue in _cues(lines, original, is_vtt) if cue.lines]
    for cue in cues:
        _read(cue, is_vtt)
    groups = {Segment(_join(group), f"line {group[0].first_line + 1}"): group for group in _sentences(cues)}
    places = []
    for segment, group in groups.items():
        sentence = " ".join(cue.text for cue in group)
        for cue in group:
            start = starts[cue.first_line]
            places.append(Place(start, start + len(cue.written), [segment], sentence))

    def write() -> list[str]:
        texts: list[str] = []
        for segment, group in groups.items():
            new = spread(segment.nodes, is_vtt) if segment.changed else [[cue.written] for cue in group]
            texts += map(file.line_end.join, new)
        return texts

    return Layout(file, places, write, wraps=True)


def _cues(lines: Sequence[str], original: Original, is_vtt: bool) -> list[_Cue]:
    cues: list[_Cue] = []
    in_cue = in_note = is_paused = False
    for index, line in enumerate(lines):
        following = lines[index + 1] if index + 1 < len(lines) else ""
        is_number = line.strip().isdigit() and "-->" in following
        if timing := _TIMING.match(line):
            cues.append(_Cue(_seconds(timing.groups()[:4]), _seconds(timing.groups()[4:]), index + 1))
            in_cue, in_note = True, False
        elif not line.strip() or is_number:
            is_paused = (in_cue or is_paused) and bool(line.strip("\r\n"))  # A line of spaces ends no cue.
            in_cue = in_note = False
        elif "-->" in line and not in_note and (not in_cue or regex.match(r"\s*\d+:", line)):
            raise original.refuse(
                f"line {index + 1} should give two times, such as 00:01:02,500 --> 00:01:04,000."
            )
        elif in_cue:
            cues[-1].lines.append(line)
        elif is_vtt and (not is_paused or "-->" in following or line.startswith("NOTE")):
            is_paused = False
            in_note = in_note or line.startswith(("NOTE", "STYLE", "WEBVTT"))
        elif cues and (is_vtt or not line.strip().isdigit()):
            # An empty line within a cue is against the rules, but players show what follows it.
            cues.append(_Cue(cues[-1].start, cues[-1].end, index, [line]))
            in_cue = True
    if not cues and not is_vtt and any(line.strip() for line in lines):
        raise original.refuse("it has no line of times, such as 00:01:02,500 --> 00:01:04,000.", "Is it SRT?")
    return cues


def _seconds(parts: Sequence[str | None]) -> float:
    hours, minutes, seconds, fraction = (part or "0" for part in parts)
    return 3600 * int(hours) + 60 * int(minutes) + float(f"{seconds}.{fraction}")


def _read(cue: _Cue, is_vtt: bool) -> None:
    items: list[Node | Edge] = []
    texts: list[str] = []
    for code, line in _shown_lines(cue.lines):
        chunks = (VTT_TAG if is_vtt else SRT_TAG).split(line)
        chunks[::2] = [(unescape(p) if is_vtt else p).translate(marks.BREAKS_AS_SPACES) for p in chunks[::2]]
        text = "".join(chunks[::2]).strip()
        if texts:
            is_new = _VOICE.match(text) or line.startswith("<v") or _ENDS_SENTENCE.search(texts[-1])
            is_new = is_new or (texts[-1].isupper() and _is_caption(texts[-1], text))
            items.append(Break(LineEnd(False, code=code), bool(is_new) and not text[:1].islower()))
        items += _line_items(chunks)
        texts.append(text)
    cue.nodes, cue.text = marks.nest(items, _pair), " ".join(texts)


def _shown_lines(lines: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each line on the screen, after the code that began it, if the file's own line end did not."""
    for line in lines:
        first, *others = _HARD_BREAK.split(line.rstrip("\r\n"))
        yield "", first
        yield from zip(others[::2], others[1::2], strict=True)


def _is_caption(text: str, following: str) -> bool:
    """A place, a date or a title ends with no full stop: LONDON, 1952. It has no word in lower case."""
    is_title = not regex.search(r"\b\p{Ll}|[,;-]$", text) and following[:1].isupper()
    return is_title and not following.isupper()


def _line_items(chunks: Sequence[str]) -> Iterator[Node | Edge]:
    is_first = True
    for index, chunk in enumerate(chunks):
        if index % 2 and (name := regex.match(r"[<{](/?)([a-zA-Z]++)(?!:)", chunk)) and name[2] != "rt":
            yield Edge(name[2].lower(), not name[1], chunk)
        elif index % 2:
            yield Point(chunk)
        elif is_first and (leading := _LEADING.match(chunk)):
            yield from (Point(leading[0]), chunk[leading.end() :])
        elif chunk:
            yield chunk
        is_first = is_first and (index % 2 == 1 or not chunk.strip())


def _pair(opening: Edge, children: list[Node], closing: Edge) -> Node:
    return Tag((opening.markup, closing.markup), children, divisible=opening.key not in ("v", "ruby"))


def _sentences(cues: Sequence[_Cue]) -> Iterator[list[_Cue]]:
    group: list[_Cue] = []
    names = {"I", *(name for cue in cues for name in _INNER_CAPITAL.findall(cue.text))}
    for cue in cues:
        if group and (len(group) == _MOST_CUES or not _may_continue(group[-1], cue, names)):
            yield from _unless_unpunctuated(group)
            group = []
        group.append(cue)
    yield from _unless_unpunctuated(group)


def _may_continue(cue: _Cue, following: _Cue, names: set[str]) -> bool:
    is_timed = any(regex.search(r"<\d+:", line) for line in (*cue.lines, *following.lines))
    voices = [regex.findall(r"<v\b[^<>]*>", "".join(each.lines))[-1:] for each in (cue, following)]
    pause = following.start - cue.end
    if is_timed or voices[0] != voices[1] or not -_LONGEST_OVERLAP < pause < _LONGEST_PAUSE:
        return False
    if not (marks.has_letters(cue.nodes) and marks.has_letters(following.nodes)):
        return False
    if _TRAILING.search(cue.text):
        return following.text.lstrip(".… ")[:1].islower()
    has_ended = _ENDS_SENTENCE.search(cue.text) or _opens_sentence(following.text, cue.text, names)
    return not has_ended and not _VOICE.match(following.text)


def _opens_sentence(text: str, before: str, names: set[str]) -> bool:
    """A capital shows it, unless the word has one inside sentences too, or the cue before plainly goes on."""
    if _is_caption(before, text):
        return True
    if not (first := _CAPITALISED.match(text)) or text.isupper() or first[0] in names or before[-1] in ",;-":
        return False
    return first[0].lower() in all_common_words() or before.split()[-1] not in all_common_words()


def _unless_unpunctuated(group: list[_Cue]) -> Iterator[list[_Cue]]:
    """Where no full stop ever comes, as in a song, a capital letter is what starts a sentence."""
    start = 0
    if group and not _ENDS_SENTENCE.search(group[-1].text):
        for index, cue in enumerate(group[1:], start=1):
            if cue.text[:1].isupper():
                yield group[start:index]
                start = index
    if group:
        yield group[start:]


def _join(group: Sequence[_Cue]) -> list[Node]:
    nodes: list[Node] = []
    for index, cue in enumerate(group):
        if index:
            _hide_ellipsis(nodes)
            nodes.append(Break(LineEnd(is_cue_end=True), ends_sentence=False, is_needed=True))
        nodes += cue.nodes
    return _merged(nodes)


def _hide_ellipsis(nodes: list[Node]) -> None:
    """Dots that only say that the sentence goes on would make the model end it."""
    if isinstance(last := nodes[-1], Tag) and last.children:
        _hide_ellipsis(last.children)
    elif isinstance(last, str) and (dots := _TRAILING.search(last)):
        nodes[-1:] = [last[: dots.start()], Point(dots[0])]


def _merged(nodes: Sequence[Node], depth: int = 0) -> list[Node]:
    """Make one tag of those that close at the end of a line only to open again on the next."""
    merged: list[Node] = []
    for node in nodes:
        match [*merged[-2:], node]:
            case [Tag() as first, Break() as gap, Tag() as second] if first.markup == second.markup:
                gap.markup = replace(gap.markup, open_tags=min(depth, gap.markup.open_tags))
                first.children += [merged.pop(), *second.children]
            case _:
                merged.append(node)
    for tag in merged:
        if isinstance(tag, Tag):
            tag.children = _merged(tag.children, depth + 1)
    return merged
