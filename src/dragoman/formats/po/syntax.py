"""The one parser of gettext's PO files, for corpora and for documents.

Each entry keeps its own lines, so that editing one disturbs no other. A library such as polib would wrap
every string anew and reorder the comments, and so bury the changes in a diff.
"""

import gettext
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

_CHARSET = re.compile(rb"Content-Type:[^\n]*charset=([\w.:-]+)", re.IGNORECASE)
_LINE = re.compile(r'\s*(msgctxt|msgid|msgid_plural|msgstr(?:\[\d{1,2}\])?)?\s*"((?:[^"\\]|\\.)*+)"\s*')
_ESCAPES = dict(zip('abfnrtv"\\', '\a\b\f\n\r\t\v"\\', strict=True))
_ESCAPED = str.maketrans({character: f"\\{letter}" for letter, character in _ESCAPES.items()})
_ESCAPE = re.compile(r"((?:\\[0-7]{1,3}|\\x[0-9a-fA-F]{1,2})+)|\\(.)")

_Statement = tuple[int, str, re.Match[str] | None]  # A line's number, its text, and its keyword and string.


class MalformedPo(Exception):
    """The caller knows the file's name, and words the message."""

    def __init__(self, line: int, reason: str) -> None:
        super().__init__(f"line {line} {reason}")
        self.line = line


class OverlongEntry(MalformedPo):
    """One of more lines than the caller allows."""


@dataclass
class Entry:
    line_end: str
    line: int = 1
    comments: list[str] = field(default_factory=list)
    """All that stands before the first keyword, empty lines included."""
    lines: dict[str, list[str]] = field(default_factory=dict)
    """For each keyword, such as msgid, its lines as they are in the file."""
    values: dict[str, str] = field(default_factory=dict)
    after: list[str] = field(default_factory=list)

    @classmethod
    def new_header(cls, line_end: str) -> "Entry":
        header = cls(line_end, after=[line_end])
        header.set("msgid", "")
        header.set("msgstr", "")
        return header

    def __str__(self) -> str:
        return "".join(chain(self.comments, *self.lines.values(), self.after))

    @property
    def is_header(self) -> bool:
        return self.values.get("msgid") == "" and "msgctxt" not in self.values

    def header_field(self, name: str) -> str:
        match = re.search(rf"(?im)^{name}:(.*)$", self.values.get("msgstr", ""))
        return match[1].strip() if match else ""

    @property
    def translations(self) -> dict[str, str]:
        return {keyword: value for keyword, value in self.values.items() if keyword.startswith("msgstr")}

    @property
    def flags(self) -> set[str]:
        lines = (line.lstrip()[2:] for line in self.comments if line.lstrip().startswith(("#,", "#=")))
        return {flag.strip() for line in lines for flag in line.split(",")}

    def set(self, keyword: str, value: str) -> None:
        rows = re.findall(r"[^\n]*\n|[^\n]+", value)
        strings = [f'"{row.translate(_ESCAPED)}"{self.line_end}' for row in rows]
        if len(strings) != 1:
            strings.insert(0, f'""{self.line_end}')
        self.lines[keyword], self.values[keyword] = [f"{keyword} {strings[0]}", *strings[1:]], value

    def set_form_count(self, count: int) -> None:
        for keyword in self.translations:
            del self.lines[keyword], self.values[keyword]
        for form in range(count):
            self.set(f"msgstr[{form}]", "")

    def add_flag(self, flag: str) -> None:
        if flag in self.flags:
            return
        # Of several lines of flags gettext reads only the last, and it must precede the "#|" lines.
        for index in reversed(range(len(self.comments))):
            if self.comments[index].startswith("#,"):
                self.comments[index] = f"#, {flag},{self.comments[index][2:]}"
                return
        place = next((n for n, line in enumerate(self.comments) if line.startswith("#|")), len(self.comments))
        self.comments.insert(place, f"#, {flag}{self.line_end}")


def read_entries(
    lines: Iterable[str], encoding: str, line_end: str = "\n", most_lines: float = math.inf
) -> Iterator[Entry]:
    """Every line is in one entry. `encoding` is that of the bytes which a string spells as \\351."""
    for index, statements in enumerate(_grouped(lines, most_lines)):
        entry, keyword = Entry(line_end), ""
        strings: dict[str, list[str]] = {}
        for number, line, match in statements:
            if not match:
                (entry.after if keyword else entry.comments).append(line)
                continue
            if match[1] in entry.lines or not (match[1] or keyword or index == 0):
                raise MalformedPo(number, "is out of place in its entry")
            if keyword:
                entry.lines[keyword] += entry.after
                entry.after.clear()
            else:
                entry.line = number
            if not keyword and not match[1]:  # A header that has lost its first two lines.
                entry.set("msgid", "")
                entry.set("msgstr", "")
            keyword = match[1] or keyword or "msgstr"
            entry.lines.setdefault(keyword, []).append(line)
            strings.setdefault(keyword, []).append(_unescape(match[2], encoding))
        entry.values |= {keyword: "".join(parts) for keyword, parts in strings.items()}
        yield entry


def declared_charset(head: bytes) -> str | None:
    found = _CHARSET.search(head)
    return found[1].decode() if found else None


def plural_forms(rule: str, numbers: Iterable[int]) -> list[int]:
    """The form that each number takes by a Plural-Forms field. Empty if that is missing or a template's."""
    if not (expression := re.search(r"\bplural\s*=([^;]+)", rule)):
        return []
    try:
        return list(map(gettext.c2py(expression[1].strip()), numbers))
    except (ValueError, ArithmeticError, SyntaxError, RecursionError):
        return []


def _grouped(lines: Iterable[str], most_lines: float) -> Iterator[list[_Statement]]:
    """An entry ends at the first comment or msgid after its msgstr. Each obsolete line ends one too."""
    group: list[_Statement] = []
    keyword, is_obsolete = "", False
    for number, line in enumerate(lines, start=1):
        is_comment, match = line.lstrip().startswith("#"), _LINE.fullmatch(line)
        if line.strip() and not is_comment and not match:
            raise MalformedPo(number, "is not a PO keyword and quoted string")
        starts_entry = is_comment or (match is not None and match[1] in ("msgctxt", "msgid"))
        if is_obsolete or (starts_entry and keyword.startswith("msgstr")):
            yield group
            group, keyword = [], ""
        if len(group) > most_lines:
            raise OverlongEntry(number, "is past the limit of an entry")
        group.append((number, line, match))
        if match:
            keyword = match[1] or keyword or "msgstr"
        is_obsolete = not keyword and line.lstrip().startswith("#~")
    yield group


def _unescape(string: str, encoding: str) -> str:
    def replace(match: re.Match[str]) -> str:
        if match[2]:
            return _ESCAPES.get(match[2], match[2])
        numbers = (int(n[1:], 16) if n[0] == "x" else int(n, 8) % 256 for n in match[1].split("\\")[1:])
        return bytes(numbers).decode(encoding, "replace")

    return _ESCAPE.sub(replace, string)
