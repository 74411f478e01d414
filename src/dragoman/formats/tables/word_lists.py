"""Rows from a list of terms, which people type or paste as often as they export it from a spreadsheet."""

import logging
import re
from itertools import pairwise

from dragoman.formats.tables.rows import Dialect, Row, read_rows, sniff

log = logging.getLogger(__name__)

_FENCE = re.compile(r"\s*(```+|~~~+)\s*[\w-]*\s*")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*---)[\s|:-]+")
_BULLET = re.compile(r"^\s*[-*•]\s+")
# The ways of typing "a is b", each with the share of the lines that must have it. Names have some of these
# marks too ("ptr->next", "Mission: Impossible"), so the less telling a mark, the more lines it takes.
_TYPED_SEPARATORS = {
    re.compile(r"\s(?:=|[=-]{1,2}>)\s|[→⇒⟶]"): 0.0,
    re.compile(r"[=-]{1,2}>|="): 0.5,
    re.compile(r"\s[-–—]\s"): 0.9,
    re.compile(r":\s"): 0.9,
}
_NAME_ENDING = re.compile(r" (Inc|Ltd|LLC|L\.L\.C|LLP|Corp|Co|PLC|GmbH|S\.A|S\.L|N\.A|Jr|Sr)\.?\s*")


def read_word_list(lines: list[str], name: str) -> list[Row]:
    """The rows that are not empty."""
    lines = _without_markdown(lines)
    dialect = sniff(lines) or Dialect("\t", 1, 1.0)
    if separator := _typed_separator(lines, dialect):
        rows = [
            Row(number, separator.split(_BULLET.sub("", line), 1)) for number, line in enumerate(lines, 1)
        ]
        return [row for row in rows if row.filled]
    # Unlike a sentence, a term is never wholly in quotation marks of its own.
    rows = [row for row in read_rows(lines, name, dialect, quoting=True) if row.filled]
    return _with_whole_names(rows, name) if dialect.delimiter == "," else rows


def _without_markdown(lines: list[str]) -> list[str]:
    """Empties what lies outside a code fence, and the rule under a table's header, so no line moves."""
    fences = [place for place, line in enumerate(lines) if _FENCE.fullmatch(line)]
    stretches = list(pairwise(fences))[::2] if len(fences) > 1 else [(-1, len(lines))]
    kept = {place for start, end in stretches for place in range(start + 1, end)}.difference(fences)
    return [
        line if place in kept and not _TABLE_RULE.fullmatch(line) else "" for place, line in enumerate(lines)
    ]


def _typed_separator(lines: list[str], dialect: Dialect) -> re.Pattern[str] | None:
    """The mark that cuts lines in two, unless a table's delimiter is in more of them."""
    filled = [line for line in lines if line.strip()]
    delimited = sum(dialect.delimiter in line for line in filled)
    if delimited and not dialect.may_be_prose:
        return None
    for separator, least_share in _TYPED_SEPARATORS.items():
        count = sum(len(separator.findall(line)) == 1 for line in filled)
        is_enough = count > least_share * len(filled) and (count > 1 or least_share < 0.9)
        # Commas within a typed line are followed by a space. Those between a table's cells are not.
        if is_enough and (count > delimited or all(_is_spaced(line, dialect) for line in filled)):
            return separator
    return None


def _is_spaced(line: str, dialect: Dialect) -> bool:
    return all(cell.startswith(" ") for cell in line.split(dialect.delimiter)[1:])


def _with_whole_names(rows: list[Row], name: str) -> list[Row]:
    """Joins again what was cut at a name's own comma: "Acme, Inc.", or "Paris, Texas" in a list of names."""
    rows = [Row(row.line, _with_endings(row.cells)) for row in rows]
    cut = [row for row in rows if row.filled > 1]
    tails = [cell for row in cut for cell in row.cells[1:]]
    if (
        not cut
        or 2 * len(cut) >= len(rows)
        or not all(tail[:1] == " " and tail[1:2].isupper() for tail in tails)
    ):
        return rows
    log.warning(
        "%s is read as a list of names, and line %s as one name. "
        "If that is a term and its translation, take out the space after its comma.",
        name,
        cut[0].line,
    )
    return [Row(row.line, [",".join(row.cells)]) if row.filled > 1 else row for row in rows]


def _with_endings(cells: list[str]) -> list[str]:
    joined = cells[:1]
    for cell in cells[1:]:
        if _NAME_ENDING.fullmatch(cell):
            joined[-1] += f",{cell}"
        else:
            joined.append(cell)
    return joined
