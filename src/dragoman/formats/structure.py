"""Telling data and code from prose. Translated line for line, they would lose their keys and keywords."""

import re
from pathlib import PurePath

from dragoman.text.marks import name_set

# None of these is also the code of a language, as the .pl and .cs of a corpus are.
_SUFFIXES = name_set(
    ".adoc .arb .ass .cfg .conf .css .csv .ftl .ini .ipynb .js .json .jsonl .jsx .php .plist .properties .py "
    ".resx .rst .ssa .strings .svg .tex .tmx .toml .tsx .ttml .vue .xml .yaml .yml"
)
_OPENING = re.compile(
    r"""<\?(?:xml|php)|<!DOCTYPE|\#!/|\[Script\ Info\]|\\document|[\[{\s]*\{\s*"[^"\n]*"\s*:"""
)
_LINE = re.compile(
    r"""(?:-\ )? (?: [a-z_][\w.-]*+ | "[^"]*+" ) : (?:\s|$)  # A key of YAML or JSON
      | (?: [\w.\[\]$-]++ | "[^"]*+" ) \s*+ =
      | [<\[{}\]] (?:.*[>\[\]{},])? $  # Markup, or a section's name
      | .* (?: [{}] | [)"'\]]; ) $
      | \\[a-z]++ [\[{] | \.\.\ \S+:: | \{\d+\}\{\d+\} | \[?\d+:\d\d[:.]\d\d  # TeX, reST and timed text
      | (?:import|def|class|const|function|return|\#include)\ .*[(.:=<]\S*+(?<![a-z][.:])$
    """,
    re.VERBOSE,
)
_COMMENT = re.compile(r"\#(?!include)|//|;|/?\*")


def is_data(name: str, opening: str) -> bool:
    """Whether its suffix, or the way it opens, leaves no doubt."""
    return PurePath(name).suffix.lower() in _SUFFIXES or _OPENING.match(opening) is not None


def looks_like_data(opening: str) -> bool:
    """Whether most of its first lines are not prose."""
    lines = [line for line in map(str.strip, opening.splitlines()) if line and not _COMMENT.match(line)]
    return 2 * sum(_LINE.match(line) is not None for line in lines) > len(lines)
