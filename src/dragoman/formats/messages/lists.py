"""Putting the items of a translated list into the order of its source. An item has no key but its place."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from dragoman.formats.messages.entries import Entry, Path
from dragoman.formats.messages.grafting import Grafting
from dragoman.formats.messages.layout import end_with_comment, separator
from dragoman.formats.update import Row, digest, digest_of_source, is_machines, resemblance
from dragoman.text.matching import likeliest, predecessors, similarity
from dragoman.text.rewriting import Edit, Rewrite

_LEAST_ALIKE = 0.4  # A person's translation and the machine's, of one source.

_Rows = dict[Path, Row]


@dataclass
class Following:
    grafting: Grafting
    draft: Callable[[Path], str] | None = None
    """Gives the machine's translation of a message. A list with no record is matched by those."""
    rows: _Rows = field(default_factory=dict)
    """Those of the messages, under their new paths."""
    copied: set[Path] = field(default_factory=set)
    """The messages that were copied from the source, untranslated."""
    unsure: set[Path] = field(default_factory=set)
    """The messages in lists that have no record, and another length than their source."""
    dropped: list[Path] = field(default_factory=list)

    def edits(self, ours: Entry, theirs: Entry, rows: _Rows, path: Path = ()) -> Iterator[Edit]:
        """`rows` are those within `theirs`, by their paths from there."""
        if ours.is_list and theirs.is_list and theirs.children and not (ours.is_locked or theirs.is_locked):
            yield from self._list(ours, theirs, _by_child(rows), path)
            return
        counterparts, within = ours.named_children(), _by_child(rows)
        self.rows |= {path: rows[()]} if () in rows else {}
        for key, child in theirs.named_children().items():
            own = within.pop(key, {})
            if key in counterparts and child.children:
                yield from self.edits(counterparts[key], child, own, (*path, key))
            else:
                self._carry(own, (*path, key))
        for key, own in within.items():
            self._carry(own, (*path, key))

    def _carry(self, rows: _Rows, path: Path) -> None:
        self.rows |= {(*path, *rest): row for rest, row in rows.items()}

    def _list(self, ours: Entry, theirs: Entry, within: dict[str, _Rows], path: Path) -> Iterator[Edit]:
        items, text = theirs.children, self.grafting.target
        recorded = [within[key] for key in sorted(filter(str.isdecimal, within), key=int)]
        texts = [_digests(item, text_digest) for item in items]
        was = predecessors([_recorded(one, "text") for one in recorded], texts)
        rows = {i: recorded[was[i]] if i in was else {} for i in range(len(items))}
        chosen = self._by_record(ours, rows, items) if recorded else self._by_guess(ours, items, path)
        order = [chosen.get(j) for j in range(len(ours.children))]
        for left in sorted(rows.keys() - set(order)):
            if _is_machines(items[left], rows[left]):
                self.dropped.append((*path, str(left)))
            else:
                order.append(left)
        ends = [end_with_comment(text, item, theirs) for item in items]
        usual, parts = separator(text, theirs, items[0]), []
        for j, i in enumerate(order):
            place, source = (*path, str(j)), ours.children[j] if j < len(ours.children) else None
            parts.append("" if not j else text[ends[i - 1] : items[i].span[0]] if i else usual)
            if i is None:
                assert source
                parts.append(self.grafting.copy(source.span[0], source, items[0]))
                self.copied.update(at for at, _ in source.messages(place))
                continue
            start = items[i].span[0]
            inner = list(self.edits(source, items[i], rows[i], place)) if source else []
            self._carry({} if source else rows[i], place)
            parts.append(
                Rewrite(text[start : ends[i]], (Edit(a - start, b - start, new) for a, b, new in inner)).text
            )
        if parts:
            yield Edit(items[0].span[0], ends[-1], "".join(parts))
        else:
            yield Edit(*theirs.span, self.grafting.copy(ours.span[0], ours, theirs))

    def _by_record(self, ours: Entry, rows: dict[int, _Rows], items: Sequence[Entry]) -> dict[int, int]:
        old = [_recorded(rows[i], "source") or _digests(item, source_digest) for i, item in enumerate(items)]
        new = [_digests(item, source_digest) for item in ours.children]

        def likeness(i: int, j: int) -> float:
            """An item whose source is gone is no translation of a new one."""
            if rows[i] and not any(row.source for row in rows[i].values()):
                return 0
            return (0.1 if _is_machines(items[i], rows[i]) else 0.11) + resemblance(old[i], new[j])

        return predecessors(old, new, likeness)

    def _by_guess(self, ours: Entry, items: Sequence[Entry], path: Path) -> dict[int, int]:
        if len(items) == len(ours.children):
            return {i: i for i in range(len(items))}
        self.unsure.update(at for at, _ in ours.messages(path))
        if (draft := self.draft) is None:
            return {}
        drafts = [
            " ".join(draft(at) for at, _ in one.messages((*path, str(j))))
            for j, one in enumerate(ours.children)
        ]
        held = list(map(_words, items))

        def likeness(i: int, j: int) -> float:
            return similarity(held[i], drafts[j]) + _LEAST_ALIKE  # Any two are better paired than not.

        return {j: i for i, j in likeliest(range(len(items)), range(len(drafts)), likeness)}


def text_digest(entry: Entry) -> str:
    return digest(entry.value.text) if entry.value and entry.value.text else ""


def source_digest(entry: Entry) -> str:
    text = entry.value.text if entry.value else ""
    return digest_of_source(text) if entry.source is None else digest_of_source(entry.source, text)


def _is_machines(item: Entry, rows: _Rows) -> bool:
    return bool(rows) and all(is_machines(rows.get(at), text_digest(one)) for at, one in item.messages())


def _words(item: Entry) -> str:
    return " ".join(one.value.text for _, one in item.messages() if one.value)


def _digests(item: Entry, digest_of: Callable[[Entry], str]) -> tuple[str, ...]:
    return tuple(sorted(digest_of(one) for _, one in item.messages() if one.value and one.value.text))


def _recorded(rows: _Rows, side: str) -> tuple[str, ...]:
    return tuple(sorted(filter(None, (getattr(row, side) for row in rows.values()))))


def _by_child(rows: _Rows) -> dict[str, _Rows]:
    within = defaultdict[str, _Rows](dict)
    for path, row in rows.items():
        if path:
            within[path[0]][path[1:]] = row
    return dict(within)
