"""The entries of a PO file, each with its own lines, so that editing one disturbs no other.

polib would wrap every string anew and reorder the comments, and so bury the changes in a diff.
"""

import re
from dataclasses import dataclass, field

from dragoman.documents.job import Job
from dragoman.documents.textfile import TextFile, split_lines

_LINE = re.compile(r'\s*(msgctxt|msgid|msgid_plural|msgstr(?:\[\d{1,2}\])?)?\s*"((?:[^"\\]|\\.)*+)"\s*')
_ESCAPES = dict(zip('abfnrtv"\\', '\a\b\f\n\r\t\v"\\', strict=True))
_ESCAPED = str.maketrans({character: f"\\{letter}" for letter, character in _ESCAPES.items()})
_ESCAPE = re.compile(r"((?:\\[0-7]{1,3}|\\x[0-9a-fA-F]{1,2})+)|\\(.)")


@dataclass
class Entry:
    line_end: str
    line: int = 1
    comments: list[str] = field(default_factory=list)
    """All that stands before the first keyword, empty lines included."""
    lines: dict[str, list[str]] = field(default_factory=dict)
    values: dict[str, str] = field(default_factory=dict)
    after: str = ""

    @classmethod
    def new_header(cls, line_end: str) -> "Entry":
        header = cls(line_end, after=line_end)
        header.set("msgid", "")
        header.set("msgstr", "")
        return header

    def __str__(self) -> str:
        return "".join(
            [*self.comments, *(line for lines in self.lines.values() for line in lines), self.after]
        )

    @property
    def translations(self) -> dict[str, str]:
        return {keyword: value for keyword, value in self.values.items() if keyword.startswith("msgstr")}

    @property
    def flags(self) -> set[str]:
        lines = (line[2:] for line in self.comments if line.startswith("#,"))
        return {flag.strip() for line in lines for flag in line.split(",")}

    def set(self, keyword: str, value: str) -> None:
        pieces = re.findall(r"[^\n]*\n|[^\n]+", value)
        strings = [f'"{piece.translate(_ESCAPED)}"{self.line_end}' for piece in pieces]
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


def read_entries(file: TextFile, job: Job) -> list[Entry]:
    entries = [entry := Entry(file.line_end)]
    keyword = ""
    for number, line in enumerate(split_lines(file.text), start=1):
        is_comment = not line.strip() or line.lstrip().startswith("#")
        match = None if is_comment else _LINE.fullmatch(line)
        if not is_comment and not match:
            raise job.refuse(f"line {number} is not a PO keyword and quoted string. Check it with msgfmt.")
        starts_entry = bool(match and match[1] in ("msgctxt", "msgid")) or (is_comment and bool(line.strip()))
        if (entry.translations and starts_entry) or (
            entry.comments[-1:] and entry.comments[-1].startswith("#~")
        ):
            entries.append(entry := Entry(file.line_end))
        if not match and entry.translations:
            entry.after += line
        elif not match:
            (entry.lines[keyword] if entry.lines else entry.comments).append(line)
        else:
            keyword = _add_line(entry, match, keyword, number, job, is_first=len(entries) == 1)
            entry.values[keyword] += _unescape(match[2], file.encoding)
    for entry in entries:
        _check_complete(entry, job)
    return entries


def _add_line(entry: Entry, match: re.Match[str], keyword: str, number: int, job: Job, is_first: bool) -> str:
    if not entry.lines:
        entry.line = number
    if match[1] in entry.lines or not (match[1] or entry.lines or is_first):
        raise job.refuse(f"line {number} is out of place in its entry. Check it with msgfmt.")
    if match[1]:
        keyword = match[1]
        entry.lines[keyword], entry.values[keyword] = [], ""
    elif not entry.lines:  # A header that has lost its first two lines.
        entry.set("msgid", "")
        entry.set(keyword := "msgstr", "")
    entry.lines[keyword] += [entry.after, match[0]]
    entry.after = ""
    return keyword


def _check_complete(entry: Entry, job: Job) -> None:
    forms = len(entry.translations)
    expected = [f"msgstr[{n}]" for n in range(forms)] if "msgid_plural" in entry.values else ["msgstr"]
    if entry.values and not ("msgid" in entry.values and forms and list(entry.translations) == expected):
        raise job.refuse(f"the entry at line {entry.line} lacks its msgid or msgstr. Check it with msgfmt.")


def _unescape(string: str, encoding: str) -> str:
    def replace(match: re.Match[str]) -> str:
        if match[2]:
            return _ESCAPES.get(match[2], match[2])
        numbers = (int(n[1:], 16) if n[0] == "x" else int(n, 8) % 256 for n in match[1].split("\\")[1:])
        return bytes(numbers).decode(encoding, "replace")

    return _ESCAPE.sub(replace, string)
