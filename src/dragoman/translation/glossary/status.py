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
_ADMITTED = re.compile(
    "admitted|allowed|accepted|permitted|valid(ated)?|verified|confirmed|reviewed|standard(i[sz]ed)?|legal"
    "|regulated|final|active|ok|admise?|accept[ée]e?|approuv[ée]e?|valid[ée]e?|erlaubt|zulässig|freigegeben"
    "|aprobad[oa]|aprovad[oa]|"
)
_STATUS_HEADER = re.compile(r"\w*(status|statut|state|authori[sz]ation)|[ée]tat|estado|stato")
_YES, _NO = ("true", "yes", "y", "x", "1", "oui", "ja"), ("false", "no", "n", "0", "non", "nein")


class Status(IntEnum):
    PREFERRED = 0
    ADMITTED = 1
    UNKNOWN = 2
    """Under a heading for statuses, anything that is not known to approve or to forbid."""
    FORBIDDEN = 3


class TermRow(NamedTuple):
    source: str
    target: str
    status: Status
    line: int
    is_synonym: bool = False
    """Whether the format gives a term several translations on purpose."""


def status_of(cell: str, header: str = "") -> Status:
    """A cell may say it itself, or say yes under a header that does."""
    answer, heading = cell.strip().lower(), _plain(header)
    word = heading if answer in _YES else _plain(cell)
    if _FORBIDDEN.fullmatch(word):
        return Status.FORBIDDEN
    if _PREFERRED.fullmatch(word):
        return Status.PREFERRED
    asks = (
        _STATUS_HEADER.fullmatch(heading)
        or (heading and _ADMITTED.fullmatch(heading))
        or heading == "approved"
    )
    is_known = answer in _YES or _ADMITTED.fullmatch(word)
    return Status.UNKNOWN if asks and not is_known else Status.ADMITTED


def overall(statuses: Iterable[Status]) -> Status:
    """Of a row that has several notes. "Approved" beside "forbidden" approves the ban."""
    found = {Status.ADMITTED, *statuses}
    return max(found) if max(found) > Status.ADMITTED else min(found)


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
        elif row.status == Status.UNKNOWN:
            message = "%s, line %s: its status is not known to approve “%s”, so the row is not used."
            log.warning(message, name, row.line, row.target)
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
