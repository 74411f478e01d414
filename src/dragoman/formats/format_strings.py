"""A program's message as marked text, and back as a format string that still works."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count as count_from

import regex

from dragoman.formats.document import Original, Segment
from dragoman.text import marks
from dragoman.text.icu import find_choices
from dragoman.text.marks import Atom, Node
from dragoman.text.placeholders import (
    IN_CATALOGUE,
    IN_MESSAGE,
    IN_PRINTF_MESSAGE,
    LISP,
    NAMED,
    is_count,
    is_positional,
)

_NUMBERED_PRINTF = frozenset(
    f"{name}-format" for name in ["c", "objc", "php", "awk", "perl", "java-printf", "javascript", "tcl"]
)


_ARGUMENT = regex.compile(r"\{-? ?([A-Za-z_][\w.]*+) ?[,}]")
_ORDINAL = regex.compile(r"(\{\{ ?count ?\}\})(?:st|nd|rd|th)\b")
_ORDINAL_ENDING = r"(?:[.:-]?\p{L}{1,4}\b|°|\.(?= ))?"  # In any language that puts spaces between words.
# Laravel's placeholders look like words, so the model is shown a number for one that holds a number.
_AMOUNT = regex.compile(
    r":(?:count|n|num|number|total|min|max|size|digits|seconds|minutes|hours|days|weeks|months|years)"
)
_UNTRANSLATABLE = regex.compile(r"</?xliff:g\b[^>]*>")  # Android's wrapping around a placeholder.


@dataclass(frozen=True)
class _Dialect:
    """A sort of format string."""

    flags: str
    """A pattern for the flags that name it."""
    directives: str
    doubled: str = ""
    """The signs that it writes twice to mean the sign itself."""


_BRACES = _Dialect(r".*brace-|csharp-|rust-|c\+\+-", IN_MESSAGE, "{}")
_JAVA = _Dialect(r"java-format", r"'[{}][^']*+'|" + IN_MESSAGE, "'")
_LISP = _Dialect(r"lisp-|scheme-", LISP, "~")
_OTHER = _Dialect(r"qt-|kde-|sh-|icu-", f"{NAMED}|{IN_MESSAGE}")
_CATALOGUE = _Dialect(r"catalogue-", IN_CATALOGUE)  # JSON and its kin do not say which library reads them.
_SPRINTF = _Dialect(r"sprintf-", IN_MESSAGE)
_PRINTF = _Dialect(r"", IN_PRINTF_MESSAGE, "%")
_DIALECTS = (
    _BRACES,
    _JAVA,
    _LISP,
    _OTHER,
    _CATALOGUE,
    _SPRINTF,
    _PRINTF,
)  # A flag names the first it matches.


@dataclass(frozen=True)
class _Placeholder:
    text: str
    position: int | None
    """Its place among the arguments, if nothing but its order says which one it shows."""


@dataclass(frozen=True)
class _Ordinal:
    """The model reads {{count}}th as a number such as 14th, which it needs to see whole."""

    count: str
    rank: str
    ending: str


def placeholders(text: str) -> list[str]:
    return sorted(regex.findall(IN_MESSAGE, text.replace("%%", "")))


def named_placeholders(text: str) -> set[str]:
    """The names of the arguments that it shows. The branches of an ICU choice only look like such."""
    return set() if find_choices(text) else set(_ARGUMENT.findall(text))


class Message:
    def __init__(
        self,
        text: str,
        where: str,
        flags: Iterable[str],
        context: str,
        count: int | None = None,
        ending: str | None = None,
    ) -> None:
        """`flags` are gettext's. The model sees `count` in place of a placeholder that plainly shows it.

        `ending` follows the count of an ordinal in the translation.
        """
        self.text = text
        counters = [chunk for chunk in placeholders(text) if is_count(chunk)]
        is_plain = count is not None and len(counters) == 1 and not regex.search(rf"(?<!\S){count}\b", text)
        self._stand_ins = {counters[0]: str(count)} if is_plain else {}
        self._ordinal: _Ordinal | None = None
        amounts = dict.fromkeys(one for one in regex.findall(IN_CATALOGUE, text) if _AMOUNT.fullmatch(one))
        unused = (str(number) for number in range(37, 100) if str(number) not in text)
        self._stand_ins |= {one: "1" if count == 1 else next(unused) for one in amounts}
        if ending is not None and (ordinal := _ORDINAL.search(text)):
            rank = next(str(number) for number in count_from(14, 10) if str(number) not in text)
            self._ordinal, text = _Ordinal(ordinal[1], rank, ending), _ORDINAL.sub(f"{rank}th", text)
        formats = {flag for flag in flags if flag.endswith("-format") and not flag.startswith("no-")}
        named = {next(one for one in _DIALECTS if regex.match(one.flags, flag)) for flag in formats}
        self._dialects = [one for one in reversed(_DIALECTS) if one in named] or [_OTHER]
        self._dialects.sort(key=lambda one: one is not _CATALOGUE)  # Its patterns hold those of the others.
        self._doubled = "".join(dialect.doubled for dialect in self._dialects)
        self._can_number = not formats.isdisjoint(_NUMBERED_PRINTF)
        self._ordered: list[_Placeholder] = []
        self.segment = Segment(list(self._nodes(text)), where, context=context, message=self.text)

    def _nodes(self, text: str) -> Iterator[Node]:
        """Tags, access keys and the like are left in the text: the translator reads them in any string."""
        if find_choices(text) and _PRINTF not in self._dialects:
            self._doubled = ""
            yield from marks.with_breaks(text)
            return
        literals = [sign * 2 for sign in self._doubled]
        patterns = [*map(regex.escape, literals), *(dialect.directives for dialect in self._dialects)]
        for index, part in enumerate(regex.split(f"({'|'.join(patterns)})", text)):
            if index % 2 == 0 or _is_tag(part, text):
                yield from marks.with_breaks(part)
            elif part in literals:
                yield part[0]
            else:
                shown = _UNTRANSLATABLE.sub("", part)
                yield Atom(self._placeholder(part), self._stand_ins.get(shown, shown))

    def _placeholder(self, text: str) -> _Placeholder:
        is_named = _PRINTF not in self._dialects and len(text) > len("%ld") and regex.fullmatch(NAMED, text)
        if is_named or text.startswith("%#@") or not is_positional(text):
            return _Placeholder(text, None)
        self._ordered.append(_Placeholder(text, len(self._ordered)))
        return self._ordered[-1]

    def write(self, original: Original) -> str:
        if (result := self.segment.result) and result.is_message:
            return result.translation
        if regex.search(r"\{\d+, *choice,", self.text):
            original.warn(self.segment.where, "The words within its {…,choice,…} are not translated.")
        if not self.segment.changed:
            return self.text
        chunks = [self._escape(one) if isinstance(one, str) else one.markup for one in self.segment.nodes]
        shown = [chunk for chunk in chunks if isinstance(chunk, _Placeholder) and chunk.position is not None]
        respelt = dict(zip(shown, self._in_working_order(shown, original), strict=True))
        text = "".join(one if isinstance(one, str) else respelt.get(one, one.text) for one in chunks)
        return self._with_ordinal(text, self._ordinal, original) if self._ordinal else text

    def _with_ordinal(self, text: str, ordinal: _Ordinal, original: Original) -> str:
        if ordinal.rank not in text:
            original.warn(self.segment.where, f"The model lost {ordinal.count}, so the text was left.")
            return self.text
        shown = ordinal.rank + (_ORDINAL_ENDING if ordinal.ending else "")
        return regex.sub(shown, ordinal.count + ordinal.ending, text)

    def _in_working_order(self, shown: list[_Placeholder], original: Original) -> list[str]:
        """Arguments are taken in order, so placeholders that have moved must say which they mean."""
        if shown != self._ordered:
            if all(numbered := [self._numbered(placeholder) for placeholder in shown]):
                return numbered
            original.warn(
                self.segment.where,
                "The translation reorders placeholders that cannot be numbered. "
                "They were put back in their first order: check them.",
            )
        return [placeholder.text for placeholder in self._ordered]

    def _escape(self, text: str) -> str:
        return text.translate({ord(sign): sign * 2 for sign in self._doubled})

    def _numbered(self, placeholder: _Placeholder) -> str:
        text, position = placeholder.text, placeholder.position or 0
        if text.startswith("{"):
            return f"{{{position}{text[1:]}" if _BRACES in self._dialects and text.count("{") == 1 else ""
        return f"%{position + 1}${text[1:]}" if self._can_number and "*" not in text else ""


def _is_tag(part: str, text: str) -> bool:
    """Whether it is the {b} of {b}…{/b}."""
    return part.startswith("{") and "{/" + part[1:] in text
