"""Whether a glossary's row is wanted or forbidden, in the words that terminology tools and people use."""

import logging
import re
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from dragoman.translation.options import TermList

log = logging.getLogger(__name__)

_FORBIDDEN = re.compile(
    "forbidden|deprecated|superseded|obsolete|banned|prohibited|rejected|blocked|blacklisted|avoid|nonterm"
    "|donotuse|dontuse|notrecommended|notallowed|interdite?|[àa][ée]viter|d[ée]conseill[ée]e?|proscrite?"
    "|verboten|gesperrt|prohibid[oa]|proibid[oa]|vietat[oa]"
)
_PREFERRED = re.compile("preferred|approved|recommended|pr[ée]f[ée]r[ée]e?|bevorzugt|preferid[oa]")
_YES, _NO = ("true", "yes", "y", "x", "1", "oui", "ja"), ("false", "no", "n", "0", "non", "nein")


class Status(IntEnum):
    PREFERRED = 0
    ADMITTED = 1
    FORBIDDEN = 2


class TermRow(NamedTuple):
    source: str
    target: str
    status: Status
    line: int
    is_synonym: bool = False
    """Whether the format gives a term several translations on purpose."""


def status_of(cell: str, header: str = "") -> Status:
    """A cell may say it itself, or say yes under a header that does."""
    word = _plain(header) if cell.strip().lower() in _YES else _plain(cell)
    if _FORBIDDEN.fullmatch(word):
        return Status.FORBIDDEN
    return Status.PREFERRED if _PREFERRED.fullmatch(word) else Status.ADMITTED


def overall(statuses: Iterable[Status]) -> Status:
    """Of a row that has several notes. "Approved" beside "forbidden" approves the ban."""
    found = {Status.ADMITTED, *statuses}
    return Status.FORBIDDEN if Status.FORBIDDEN in found else min(found)


def listed_as_forbidden(cell: str, header: str) -> list[str]:
    """The translations in a column such as "Do not use"."""
    if status_of(header) != Status.FORBIDDEN or cell.strip().lower() in (*_YES, *_NO):
        return []
    words = (word.strip() for word in re.split("[,;|]", cell))
    return [word for word in words if word and status_of(word) == Status.ADMITTED]


def term_list(rows: Iterable[TermRow], name: str) -> TermList:
    """Of a term's translations, the preferred one is used, or else the first."""
    wanted: dict[str, TermRow] = {}
    forbidden: dict[tuple[str, str], None] = {}
    for row in sorted(rows, key=lambda row: (row.status != Status.FORBIDDEN, row.status)):
        if row.status == Status.FORBIDDEN:
            forbidden |= {(row.source, row.target): None} if row.target else {}
        elif not row.source:
            log.warning("%s, line %s: no source term, so the row is not used.", name, row.line)
        elif (row.source, row.target) not in forbidden:
            used = wanted.setdefault(row.source, row)
            if used.target != row.target and used.status == row.status and not row.is_synonym:
                message = "%s, line %s: “%s” is also on line %s, which is used."
                log.warning(message, name, row.line, row.source, used.line)
    return TermList(tuple((source, row.target) for source, row in wanted.items()), tuple(forbidden))


def _plain(text: str) -> str:
    """TBX says deprecatedTerm-admn-sts."""
    return re.sub(
        r"(?<!non)(terms?|translations?)?(admnsts)?$", "", re.sub(r"[\W_]", "", text.lower()), count=1
    )
