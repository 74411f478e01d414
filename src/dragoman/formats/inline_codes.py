"""What each element within a segment of XLIFF or TMX stands for."""

import re
from typing import Literal

from dragoman.text.xml import Element, local_name

Role = Literal["opening", "closing", "lone", "isolated", "control", "deleted", "wrapping"]

# The codes whose two ends are separate elements. XLIFF 2's sm and em mark a span, and stand for no markup.
_OPENERS = {"ept": "bpt", "ex": "bx", "ec": "sc", "em": "sm"}
_ROLES: dict[str, Role] = {
    **dict.fromkeys(_OPENERS.values(), "opening"),
    **dict.fromkeys(_OPENERS, "closing"),
    **dict.fromkeys(("ph", "x"), "lone"),
    **dict.fromkeys(("it", "ut", ""), "isolated"),  # The last is a comment.
    "cp": "control",
}
_GAP = re.compile(r"\s+|(\\[nrt])+|\\(par|line|tab) ?|&nbsp;|</?(\w+:)?(br|p|li|tab)\b[^>]*>", re.IGNORECASE)
_GAP_TYPES = frozenset({"lb", "pb", "cb", "x-lb", "x-br", "x-tab", "tab", "xlf:lb", "xlf:pb"})


def role_of(code: Element) -> Role:
    """Only a wrapping element (g, pc, mrk, hi) holds text. The others hold the original file's markup."""
    return _ROLES.get(local_name(code)) or ("deleted" if code.get("mtype") == "x-sdl-deleted" else "wrapping")


def pair_of(end: Element) -> tuple[str, str | None]:
    """What an opening code and its closing one have in common."""
    name = local_name(end)
    return _OPENERS.get(name, name), end.get("i") or end.get("startRef") or end.get("rid") or end.get("id")


def is_gap(code: Element) -> bool:
    """Whether it stands for a line break, a tab or a space."""
    kinds = {code.get("type"), code.get("ctype"), code.get("subType")}
    markup = code.text or code.get("equiv-text") or code.get("equiv") or ""
    return bool(kinds & _GAP_TYPES or _GAP.fullmatch(markup))


def is_line_break(code: Element) -> bool:
    said = (code.get("type"), code.get("ctype"), code.get("subType"), code.text)
    return any(re.search(r"\b(?:lb|br|line)\b|\\n", one) for one in said if one)
