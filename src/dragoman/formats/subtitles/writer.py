"""Spreading a translated sentence back over the cues and lines that it came from."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from dragoman.formats.html import tokens as html_tokens
from dragoman.text import marks
from dragoman.text.marks import Break, Node, Tag

SRT_TAG = regex.compile(
    r"(?i)(</?(?:[bius]|font)(?:\s[^<>]*+)?>|\{\\[^{}]*+\}|\{/?[biu]\}|\{[a-z]:[^{}]*+\}|(?-i:(?<![A-Z]:)\\h))"
)
VTT_TAG = regex.compile(r"(<rt\b[^<>]*+>[^<>]*+</rt>|</?[a-zA-Z\d][^<>]*+>)")


@dataclass(frozen=True)
class LineEnd:
    is_cue_end: bool
    open_tags: int = marks.MAX_DEPTH
    """How many of the tags around it ran on into the next line. The others closed, and opened again."""
    code: str = ""
    """What stands for it within one line of the file: \\N."""


class _Spreader:
    """Writes marked text as cues of lines. A tag cannot outlast its cue, so it is closed and reopened."""

    def __init__(self, is_vtt: bool) -> None:
        self.cues: list[list[str]] = [[""]]
        self._is_vtt = is_vtt

    def write(self, nodes: Sequence[Node], around: tuple[Tag, ...] = ()) -> None:
        for node in nodes:
            if isinstance(node, str):
                self.cues[-1][-1] += html_tokens.escape(node) if self._is_vtt else _inert(node)
            elif isinstance(node, Tag):
                self.cues[-1][-1] += node.markup[0]
                self.write(node.children, (*around, node))
                self.cues[-1][-1] += node.markup[1]
            elif isinstance(node, Break):
                self._end_line(node.markup, around)
            else:
                self.cues[-1][-1] += node.markup

    def _end_line(self, end: LineEnd, around: tuple[Tag, ...]) -> None:
        if end.code:
            self.cues[-1][-1] += end.code
            return
        closing = around if end.is_cue_end else around[end.open_tags :]
        self.cues[-1][-1] += "".join(tag.markup[1] for tag in reversed(closing))
        if end.is_cue_end:
            self.cues.append([])
        self.cues[-1].append("".join(tag.markup[0] for tag in closing))


def _inert(text: str) -> str:
    """SRT has no escapes, so text that looks like its syntax gets look-alike characters."""
    text = SRT_TAG.sub(lambda tag: tag[0].translate(str.maketrans("<>{}", "‹›()")), text)
    return text.replace("-->", "→")


def spread(nodes: Sequence[Node], is_vtt: bool) -> list[list[str]]:
    spreader = _Spreader(is_vtt)
    spreader.write(nodes)
    cues = [_without_empty_lines(lines, is_vtt) for lines in spreader.cues]
    # With too few words to go round, the last ones stay on the screen.
    shown = next(filter(None, cues), ["…"])
    filled = []
    for lines in cues:
        shown = lines or shown
        filled.append(shown)
    return filled


def _without_empty_lines(lines: Sequence[str], is_vtt: bool) -> list[str]:
    kept: list[str] = []
    carried = ""
    for line in lines:
        if (VTT_TAG if is_vtt else SRT_TAG).sub("", line).strip(".… "):
            kept.append(carried + line)
            carried = ""
        else:
            carried += line
    return [*kept[:-1], kept[-1] + carried] if kept else []
