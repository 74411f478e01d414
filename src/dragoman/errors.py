"""The one exception that means "the user can fix this"."""

from collections.abc import Iterable
from difflib import get_close_matches


class DragomanError(Exception):
    """A mistake in the input or the request. The message names the cause and the fix."""


def cannot_read(path: object, error: OSError) -> DragomanError:
    return DragomanError(f"Cannot read {path}: {(error.strerror or str(error)).lower()}.")


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence that names the choice nearest to a misspelt word, or else all the choices."""
    choices = list(choices)
    if nearest := get_close_matches(word, choices, n=1):
        return f"Did you mean {nearest[0]}?"
    return f"Choose from {', '.join(choices)}."
