"""The one exception that means "the user can fix this", and messages that each interface words its own way.

The same option is a flag on the command line, a keyword in Python, and a field of a request. So a message
names it by its Python keyword, and the interface that shows the message says how it is written there.
"""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from string import Formatter
from typing import Any

Wording = Callable[[str, str], str]
"""Writes an option or action, given its name and a value or "". Raises `NotOffered` for one that it lacks."""


class NotOffered(Exception):
    """This interface has no such option or action, so advice to use it would not help."""


def in_python(name: str, value: str) -> str:
    if name == "show_corpus":
        raise NotOffered
    if name == "train_model":
        return 'dragoman.train(corpus, output, "{}", "{}")'.format(*value.split())
    if value in ("", "True") or value.replace(".", "", 1).isdecimal():
        return f"{name}={value}"
    return f'{name}="{value}"'


class Advice:
    """Text that names options: `Advice("{} is wide. Use {columns:1,2}.", path)`.

    Empty or numbered braces take the values, as in `str.format`. A name in braces is an option, and may have
    a value after a colon. The template is never an f-string, so braces in users' text stay text.
    """

    def __init__(self, template: str, *values: object) -> None:
        self._template, self._values = template, values

    @classmethod
    def option(cls, name: str, value: str = "") -> "Advice":
        """For an option that is chosen at run time."""
        return cls("{" + name + ":{}}", value)

    @classmethod
    def joined(cls, separator: str, parts: Iterable[object]) -> "Advice":
        parts = list(parts)
        return cls(separator.join("{}" for _ in parts), *parts)

    def worded(self, wording: Wording) -> str:
        values = [worded(value, wording) for value in self._values]
        fields = (field for _, field, _, _ in Formatter().parse(self._template))
        options = {name: _Option(name, wording) for name in fields if name and name.isidentifier()}
        return self._template.format(*values, **options)

    def __str__(self) -> str:
        return self.worded(in_python)


class _Option:
    """`str.format` hands what follows the colon to `__format__`."""

    def __init__(self, name: str, wording: Wording) -> None:
        self._name, self._wording = name, wording

    def __format__(self, value: str) -> str:
        return self._wording(self._name, value)


class DragomanError(Exception):
    """A mistake in the input or the request. `cause` says what is wrong, and `remedy` what to do about it."""

    def __init__(self, cause: str | Advice = "", remedy: str | Advice = "") -> None:
        self.parts = (cause, remedy)
        self.cause = str(cause)
        self.remedy = _if_offered(remedy, in_python)
        super().__init__(self.worded(in_python))

    def worded(self, wording: Wording) -> str:
        """The whole message for one interface. It leaves out a remedy that cannot be followed there."""
        cause, remedy = self.parts
        sentences = (_if_offered(cause, wording) or self.cause, _if_offered(remedy, wording))
        return " ".join(sentence for sentence in sentences if sentence)


def worded(value: Any, wording: Wording) -> str:
    return value.worded(wording) if isinstance(value, Advice | DragomanError) else str(value)


def _if_offered(text: str | Advice, wording: Wording) -> str:
    try:
        return worded(text, wording)
    except NotOffered:
        return ""


def cannot_read(path: object, error: OSError) -> DragomanError:
    return DragomanError(f"Cannot read {path}: {(error.strerror or str(error)).lower()}.")


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence that names the choice nearest to a misspelt word, or else all the choices."""
    choices = list(choices)
    if nearest := get_close_matches(word, choices, n=1):
        return f"Did you mean {nearest[0]}?"
    return f"Choose from {', '.join(choices)}."
