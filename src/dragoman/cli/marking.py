"""Showing doubtful words in a terminal."""

import os
from collections.abc import Iterable
from typing import IO

from dragoman.alignment.links import Doubt
from dragoman.text.rewriting import Edit, Rewrite

_UNDERLINE, _NO_UNDERLINE = "\x1b[4m", "\x1b[24m"


def can_mark(stream: IO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def underlined(text: str, doubts: Iterable[Doubt]) -> str:
    spans = sorted({doubt.target for doubt in doubts})
    return Rewrite(text, [Edit(*at, f"{_UNDERLINE}{text[slice(*at)]}{_NO_UNDERLINE}") for at in spans]).text
