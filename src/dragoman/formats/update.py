"""The one rule by which an output follows its source, whatever its format (docs/updating.md).

The machine's text is redone when its source changes. A person's text is never replaced, and is stale once its
source has changed. A format cuts source and output into units, and asks here what becomes of each.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import sha256
from typing import BinaryIO, Literal, NamedTuple, Protocol
from zlib import crc32

from dragoman.errors import Advice, DragomanError

Key = tuple[str, ...]
State = Literal["machine", "person", "stale"]

CHANGED = "Its source has changed since a person wrote this translation, which was kept."
GONE = "Its source is gone. A person wrote this translation, so it was kept."

_UNKNOWN = "?"  # In place of the digest of a source that was never recorded.
_DIGITS, _BLOCK = 12, 2**20
_SKETCHED = 8  # Words. Those with the least hashes are a sample that a small edit leaves much as it was.


def digest(*parts: str | bytes) -> str:
    """Line ends make no difference, since version control may convert them."""
    data = b"\0".join(one if isinstance(one, bytes) else one.encode(errors="replace") for one in parts)
    return sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:_DIGITS]


def digest_of_source(text: str, *context: str) -> str:
    """With a sketch of its words after a full stop, by which `resemblance` tells an edit from other text."""
    hashes = sorted({crc32(word.encode(errors="replace")) for word in text.casefold().split()})
    return f"{digest(text, *context)}.{bytes(one % 256 for one in hashes[:_SKETCHED]).hex()}"


def resemblance(old: Iterable[str], new: Iterable[str]) -> float:
    """About the share of words that two groups of sources have in common, from their digests."""
    ours, theirs = (set(re.findall("..", "".join(one[_DIGITS + 1 :] for one in side))) for side in (old, new))
    return len(ours & theirs) / max(1, len(ours | theirs))


def digest_of_file(file: BinaryIO) -> str:
    """The `digest` of its content, which may be larger than memory."""
    file.seek(0)
    running = sha256()
    while block := file.read(_BLOCK):
        while block.endswith(b"\r") and (more := file.read(1)):
            block += more
        running.update(block.replace(b"\r\n", b"\n"))
    return running.hexdigest()[:_DIGITS]


class Row(NamedTuple):
    """A unit as the last run left it. All but the key and the state are digests."""

    key: Key
    source: str
    """Empty for a person's text that has none."""
    text: str
    state: State
    basis: str = ""
    """The source that a stale text was written for."""
    review: str = ""
    """The text that a review file last gave it."""


class Unmergeable(DragomanError):
    def __init__(self, cause: str, remedy: str | Advice = "") -> None:
        forcing = Advice("{force:True} replaces it, and keeps a copy.")
        super().__init__(cause, Advice.joined(" ", filter(None, (remedy, forcing))))


@dataclass(eq=False)
class Claim:
    """What the rule makes of one unit. `row` is what will be recorded of it."""

    where: str
    row: Row
    lack: Literal["", "missing", "out of date", "to be redone"] = ""
    """Why the machine must translate it. The last is for other settings alone."""
    why_stale: str = CHANGED

    @property
    def is_open(self) -> bool:
        return bool(self.lack)

    @property
    def is_stale(self) -> bool:
        return self.row.state == "stale"


@dataclass
class Update:
    """What an output holds, what was recorded of it, and the claims that a format has made."""

    name: str = ""
    data: bytes = b""
    rows: list[Row] = field(default_factory=list)
    is_untouched: bool = True
    """Whether no person has ever changed a byte of it."""
    has_new_settings: bool = False
    confirms: bool = False
    """Whether the user says that the stale translations are still right."""
    is_review: bool = False
    """Whether the new text comes from a review file. Every unit is then read, whether it is open or not."""
    claims: list[Claim] = field(default_factory=list)
    unused: list[Row] = field(default_factory=list)
    """Those of people's texts that no program shows, since their key is gone. The key may come back."""
    dropped: list[str] = field(default_factory=list)
    """The places of the texts that a run takes out of use, since their source is gone."""
    overruled: list[str] = field(default_factory=list)
    """The places where a review has replaced what a person wrote in the output."""

    def claim(
        self,
        key: Key,
        where: str,
        source: str,
        text: str,
        row: Row | None,
        fits: bool = True,
        is_marked: bool = False,
    ) -> Claim:
        """`source` and `text` are the digests of what is there now, and `row` is from the last run.

        A person's text that is not recorded is taken to translate its source, if it `fits` that. One that
        `is_marked` as stale in the file is so until the mark is taken off, however it is edited.
        """
        claim = Claim(where, Row(key, source, text, "machine"), why_stale=CHANGED if source else GONE)
        if self.is_untouched and not self.rows:  # A ledger vouches for the file as a whole.
            row = claim.row
        if not text:
            claim.lack = "missing"
        elif row and is_machines(row, text):
            redone: Literal["", "to be redone"] = "to be redone" if self.has_new_settings else ""
            claim.lack = "out of date" if row.source != source else redone
        else:
            last = row or (claim.row if fits else claim.row._replace(source=_UNKNOWN))
            claim.row = self._persons(claim.row, last, is_marked)
        self.claims.append(claim)
        return claim

    def _persons(self, now: Row, last: Row, is_marked: bool) -> Row:
        """An edit answers for the source of the last run. Of a later one, the editor may know nothing."""
        basis = last.basis if last.state == "stale" and (is_marked or last.text == now.text) else last.source
        if self.confirms or (basis == now.source and not is_marked):
            return now._replace(state="person", review=last.review)
        return now._replace(state="stale", basis=basis, review=last.review)

    def wants(self, claim: Claim) -> bool:
        """Whether the unit's segments are to be given a new text."""
        return claim.is_open or self.is_review

    def takes(self, claim: Claim, text: str, segments: Iterable["Reviewable"] = ()) -> bool:
        """Whether the new text, of which `text` is the digest, goes into the output. If so it is recorded."""
        row, reviewed = claim.row, [segment for segment in segments if segment.is_reviewed]
        if reviewed:
            is_stale = any(segment.is_stale for segment in reviewed)
            is_news = text != row.review or claim.is_open or (claim.is_stale and not is_stale)
            if not is_news:  # Whoever edited the output did so afterwards.
                return False
            if row.state != "machine" and row.text not in (text, row.review):
                self.overruled.append(claim.where)
            claim.row = Row(row.key, row.source, text, "person", review=text)
            claim.row = claim.row._replace(state="stale", basis=_UNKNOWN) if is_stale else claim.row
        elif claim.is_open or (self.is_review and row.state == "machine"):
            claim.row = Row(row.key, row.source, text, "machine")
        else:
            return False
        return True

    def forget_claims(self) -> None:
        self.claims.clear()
        self.unused.clear()
        self.dropped.clear()

    def notices(self) -> list[str]:
        """A line for each stale translation."""
        stale = (claim for claim in self.claims if claim.is_stale)
        return [f"{self._place(one.where)}: Stale. {one.why_stale}" for one in stale]

    def lacks(self) -> list[str]:
        """A line for each unit that a run would add, redo or drop."""
        found = [(one.where, one.lack) for one in self.claims if one.lack in ("missing", "out of date")]
        lines = [f"{self._place(where)}: {lack.capitalize()}." for where, lack in found]
        lines += [f"{self._place(where)}: Out of date. Its source is gone." for where in self.dropped]
        return list(dict.fromkeys(lines))

    def _place(self, where: str) -> str:
        return f"{self.name}, {where}" if where else self.name


class Reviewable(Protocol):
    is_reviewed: bool
    is_stale: bool


def is_machines(row: Row | None, text: str) -> bool:
    return row is not None and row.state == "machine" and row.text == text
