"""Line breaks, indentation and comments, so that a new entry looks like its neighbours."""

import re

from dragoman.formats.messages.entries import Entry

_DEEPEST_MARGIN = 1000  # Characters. The bound keeps a file that is all one line from being searched whole.
_COMMENTS_ABOVE = re.compile(r"\n[ \t]*+((?:\#|!|//|/\*|<!--)(?:(?!\n[ \t\r]*+\n).)*+)\Z", re.DOTALL)
_COMMENT_BESIDE = re.compile(r"(?:[ \t]*+(?:(?:\#|//)[^\r\n]*+|/\*[^\n]*?\*/|<!--[^\n]*?-->))?")


def margin(text: str, place: int) -> str | None:
    """The indentation before this place, or None if its line has more before it."""
    before = text[max(0, place - _DEEPEST_MARGIN) : place].replace("\r", "\n").rpartition("\n")[2]
    if re.fullmatch(r"[ \t]*+(?:- ++)*+", before):  # In YAML, a list's dash counts as indentation.
        return before.replace("-", " ")
    return None


def line_end(text: str) -> str:
    return found[0] if (found := re.search("\r\n?|\n", text)) else "\n"


def new_line(text: str, place: int) -> str:
    """What puts something on a line of its own, under this place."""
    indentation = margin(text, place)
    return "" if indentation is None else line_end(text[: 10 * _DEEPEST_MARGIN]) + indentation


def separator(text: str, parent: Entry, beside: Entry) -> str:
    return ("," if parent.has_commas else "") + (new_line(text, beside.span[0]) or " ")


def start_with_comments(text: str, entry: Entry, previous: Entry | None) -> int:
    """Where the comments right above an entry begin. Those above the first may be about the whole file."""
    above = previous and _COMMENTS_ABOVE.search(text, previous.span[1], entry.span[0])
    return above.start(1) if above else entry.span[0]


def end_with_comment(text: str, entry: Entry, parent: Entry) -> int:
    beside = None if parent.has_commas else _COMMENT_BESIDE.match(text, entry.span[1])
    return beside.end() if beside else entry.span[1]
