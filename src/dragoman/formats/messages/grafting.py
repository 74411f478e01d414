"""Adding to a translated catalogue the entries that only its source has. What it holds stays as it is."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from dragoman.formats.messages.entries import Entry, Path
from dragoman.formats.messages.layout import (
    end_with_comment,
    line_end,
    margin,
    separator,
    start_with_comments,
)
from dragoman.text.rewriting import Edit


@dataclass(frozen=True)
class Grafting:
    source: str
    target: str
    inherited: Collection[Path] = ()
    """The keys that the target has from elsewhere. A copy would hide them."""

    def edits(self, ours: Entry, theirs: Entry, path: Path = ()) -> Iterator[Edit]:
        """Each new entry follows the one that it follows in the source."""
        present, anchor, previous = theirs.named_children(), None, None
        for key, child in ours.named_children().items():
            if counterpart := present.get(key):
                anchor = counterpart
                yield from self._within(child, counterpart, (*path, key))
            elif not child.is_locked and (*path, key) not in self.inherited:
                yield self._insertion(child, previous, theirs, anchor)
            previous = child

    def _within(self, ours: Entry, theirs: Entry, path: Path) -> Iterator[Edit]:
        if ours.is_locked or theirs.is_locked or not ours.children:
            return
        if theirs.children:
            yield from self.edits(ours, theirs, path)
        elif not (theirs.value and theirs.value.text):  # An empty group.
            yield Edit(*theirs.span, self.copy(ours.span[0], ours, theirs))

    def _insertion(self, new: Entry, previous: Entry | None, parent: Entry, anchor: Entry | None) -> Edit:
        beside = anchor or parent.children[0]
        gap = separator(self.target, parent, beside)
        if (
            anchor is None
            and (parent.has_commas or beside.span[0] == 0 or margin(self.target, beside.span[0]))
            and not self._has_comment_above(beside)
        ):
            return Edit(beside.span[0], beside.span[0], self.copy(new.span[0], new, beside) + gap)
        place = end_with_comment(self.target, anchor or parent.children[-1], parent)
        start = start_with_comments(self.source, new, previous) if "\n" in gap else new.span[0]
        return Edit(place, place, gap + self.copy(start, new, beside))

    def _has_comment_above(self, entry: Entry) -> bool:
        above = self.target[: entry.span[0]].rstrip().rpartition("\n")[2].strip()
        return above.startswith(("#", "//")) or above.endswith(("*/", "-->"))

    def copy(self, start: int, entry: Entry, beside: Entry) -> str:
        """With the target's line ends and indentation."""
        old, new = margin(self.source, entry.span[0]) or "", margin(self.target, beside.span[0]) or ""
        text = self.source[start : entry.span[1]]
        if old != new:
            text = re.sub(f"(?<=\n){old}(?=[^\r\n])", new, text)
        return re.sub("\r?\n", line_end(self.target[:10_000]), text) if "\n" in text else text
