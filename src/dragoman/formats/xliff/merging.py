"""Carrying the translations of an XLIFF output that is there already into a new one."""

import re
from collections.abc import Collection, Sequence
from copy import deepcopy

from lxml import etree

from dragoman.formats.document import Original
from dragoman.formats.update import Claim, Key, digest, is_machines
from dragoman.formats.xliff.codes import read_codes
from dragoman.formats.xliff.review import (
    AUTHOR,
    is_marked_stale,
    mark_confirmed,
    mark_stale,
)
from dragoman.formats.xliff.units import UNITS, parts_of, standing_of
from dragoman.text.marks import Node
from dragoman.text.matching import predecessors, similarity
from dragoman.text.xml import Element, inherited, local_name, name_beside

_LEAST_ALIKE = 0.3  # Between two units in the same place, whose ids say nothing.
# Such a resname does not stay with its text.
_PLACE = re.compile(r"\b(?:line|paragraph|slide|picture) \d+")
_GONE = "gone-"  # Begins the id of a person's unit that has lost its source.


class Merging:
    """Making one changes the tree. Fill what is still empty, and then call `finish`."""

    def __init__(self, root: Element, existing: Element | None, original: Original, has_ids: bool) -> None:
        """`has_ids` is false if the ids only number the units."""
        self._original, self._update = original, original.update
        self._claims: dict[Element, Claim] = {}
        self._sources = {unit: _source_digest(unit) for unit in root.iter(*UNITS)}
        ours, theirs = list(self._sources), [] if existing is None else list(existing.iter(*UNITS))
        rows, was = {row.key: row for row in self._update.rows}, _predecessors(theirs, ours, has_ids)
        self.kept: set[Element] = set()
        """The new units whose place a translated one has taken."""
        for j, unit in enumerate(ours):
            if j in was and (text := _text_digest(own := theirs[was[j]])):
                row, fits = rows.get(_key(own)), _source(own) == _source(unit)
                claim = self._update.claim(
                    _key(unit), _where(unit), self._sources[unit], text, row, fits, is_marked_stale(own)
                )
                self._claims[unit if claim.is_open else self._keep(unit, own, claim)] = claim
        taken = set(was.values())
        for own in (one for i, one in enumerate(theirs) if i not in taken and _text_digest(one)):
            if is_machines(rows.get(_key(own)), _text_digest(own)):
                self._update.dropped.append(_where(own))
            else:
                self._keep_without_source(own, root)

    def claim_others(self, root: Element, blank: Collection[Element]) -> None:
        """`blank` are the units that have a target to fill."""
        for unit in root.iter(*UNITS):
            if claim := self._claims.get(unit):
                claim.lack = claim.lack or ("missing" if unit in blank else "")
            elif unit in self._sources and (unit in blank or _text_digest(unit)):
                self._claims[unit] = self._update.claim(
                    _key(unit), _where(unit), self._sources[unit], "", None
                )
        self._update.claims = [self._claims[unit] for unit in root.iter(*UNITS) if unit in self._claims]

    def finish(self) -> None:
        for unit, claim in self._claims.items():
            claim.row = claim.row._replace(text=_text_digest(unit))

    def _keep(self, unit: Element, own: Element, claim: Claim) -> Element:
        self.kept.add(unit)
        if _source(own) == _source(unit):
            kept = deepcopy(own)
            kept.attrib.update({name: unit.get(name) for name in ("id", "resname") if unit.get(name)})
        else:
            _copy_translation(own, kept := deepcopy(unit))
        if claim.is_stale:
            mark_stale(kept, _source(own) if _source(own) != _source(unit) else "")
        elif is_marked_stale(kept):
            mark_confirmed(kept)
        kept.tail = unit.tail
        unit.getparent().replace(unit, kept)
        claim.row = claim.row._replace(text=_text_digest(kept))
        return kept

    def _keep_without_source(self, own: Element, root: Element) -> None:
        kept, files = deepcopy(own), list(root.iter("{*}file")) or [root]
        if not kept.get("id", "").startswith(_GONE):
            kept.set("id", _GONE + digest(_source(own), _text_digest(own), own.get("id", "")))
            notice = (
                f"“{_source(own)[:60]}” is gone. A person's translation is kept, in unit {kept.get('id')}."
            )
            self._original.warn("", notice)
            self._update.dropped.append(_where(own))
        file = next((one for one in files if one.get("original") == inherited(own, "original")), files[-1])
        next(file.iterchildren("{*}body"), file).append(kept)


def is_gone(unit: Element) -> bool:
    return unit.get("id", "").startswith(_GONE)


def _predecessors(old: Sequence[Element], new: Sequence[Element], has_ids: bool) -> dict[int, int]:
    """By name and source together, then by source, and then by name or by place."""
    names = [[_name(unit, has_ids) for unit in side] for side in (old, new)]
    sources = [list(map(_source, side)) for side in (old, new)]
    named = {(name, sources[0][i]): i for i, name in enumerate(names[0]) if name}
    was = {j: named.pop(one) for j, one in enumerate(zip(names[1], sources[1], strict=True)) if one in named}
    marks = [list(side) for side in sources]
    for j, i in was.items():
        marks[0][i] = marks[1][j] = f"\0{i}"

    def likeness(i: int, j: int) -> float:
        is_named = names[0][i] or names[1][j] or is_gone(old[i])
        return 0 if is_named else similarity(sources[0][i], sources[1][j], _LEAST_ALIKE)

    was = predecessors(marks[0], marks[1], likeness)
    taken = set(was.values())
    left = {name: i for i, name in enumerate(names[0]) if name and i not in taken}
    return was | {j: left.pop(name) for j, name in enumerate(names[1]) if j not in was and name in left}


def _name(unit: Element, has_ids: bool) -> Key:
    if has_ids:
        return _key(unit)
    name = unit.get("resname", "")
    return (name,) if name and not _PLACE.search(name) else ()


def _key(unit: Element) -> Key:
    file = next(unit.iterancestors("{*}file"), unit)
    return (file.get("id") or file.get("original", ""), unit.get("id", ""))


def _where(unit: Element) -> str:
    return f"unit {unit.get('id')}"


def _spelt(element: Element) -> str:
    """Its words, and the ids of its codes."""

    def spelt(nodes: Sequence[Node]) -> str:
        return "".join(
            one if isinstance(one, str) else f"{{{one.markup}}}{spelt(getattr(one, 'children', ()))}"
            for one in nodes
        )

    return spelt(read_codes(element)) if len(element) else element.text or ""


def _sides(unit: Element, side: str) -> list[Element]:
    return [one for holder in parts_of(unit) for one in holder.iterchildren(f"{{*}}{side}")]


def _source(unit: Element) -> str:
    return " ".join(" ".join(map(_spelt, _sides(unit, "source"))).split())


def _source_digest(unit: Element) -> str:
    return digest(_source(unit), _text_digest(unit))


def _text_digest(unit: Element) -> str:
    """Of all that a translator can change. Empty if the unit has no translation."""
    targets = _sides(unit, "target")
    texts = list(map(_spelt, targets))
    states = [one.get("state", "") + one.get("subState", "") for one in (*targets, *parts_of(unit))]
    is_unstarted = "unstarted" in map(standing_of, parts_of(unit))
    is_copy = is_unstarted and " ".join(" ".join(texts).split()) == _source(unit)
    notes = [one.text or "" for one in unit.iter("{*}note") if not _is_ours(one)]
    return (
        digest(*texts, *states, unit.get("approved", ""), *notes)
        if "".join(texts).strip() and not is_copy
        else ""
    )


def _is_ours(note: Element) -> bool:
    return (note.get("from") or note.get("category") or "").startswith(AUTHOR)


def _copy_translation(own: Element, unit: Element) -> None:
    """Segment for segment, or if the two are cut differently, all into the first."""
    holders, targets = parts_of(unit), _sides(own, "target")
    for old in _sides(unit, "target"):
        old.getparent().remove(old)
    for holder, target in zip(
        holders, targets[: len(holders) if len(holders) == len(targets) else 1], strict=False
    ):
        source = list(holder.iterchildren("{*}source", "{*}seg-source"))[-1]
        source.addnext(copy := deepcopy(target))
        for other in targets[1:] if len(holders) != len(targets) else ():
            copy.append(more := deepcopy(other))
            more.text, more.tail = f" {more.text or ''}", None
        etree.strip_tags(copy, target.tag)
    said = {one.text for one in unit.iter("{*}note")}
    for note in (one for one in own.iter("{*}note") if not _is_ours(one) and one.text not in said):
        if local_name(unit) == "trans-unit":
            unit.append(deepcopy(note))
            continue
        if unit.find("{*}notes") is None:
            unit.insert(0, unit.makeelement(name_beside(unit, "notes")))
        unit.find("{*}notes").append(deepcopy(note))
