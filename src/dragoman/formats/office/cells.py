"""Translating the texts of a spreadsheet so that it computes what it did.

A text that formulas only show is translated freely. One that they compare with other cells is a key: it is
translated so long as equal keys stay equal and different ones different. One that they compare with a text of
their own, or take apart, stays as it is. Each verdict holds for all the cells that have the same text.
"""

import fnmatch
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from dragoman.formats.archive import Slot, fill
from dragoman.formats.document import Original
from dragoman.formats.office.formulas import Area, Formula
from dragoman.text import marks
from dragoman.text.marks import Atom, Node, Tag

MAX_CELL_LENGTH = 32_767  # Excel's limit. Past it, Excel calls the workbook damaged.
_MAX_PATTERNS = 1_000  # Each key is tried against each. With more, all keys are kept.
_MAX_HOPS = 4  # How far a composed text is followed through formulas that only pass it on.
_FORMULA_SIGNS = "=+-@"
_OPERATOR = re.compile(r"\A(?:<>|[<>]=?|=)")
_WORD = re.compile(r"[^\W\d]+")

T = TypeVar("T")
Position = tuple[str, int, int]
"""A sheet's name in lower case, a row and a column."""


@dataclass(eq=False)
class CellText:
    """A text, which any number of cells may have. It has a slot for each paragraph."""

    slots: list[Slot]
    longest: int = MAX_CELL_LENGTH
    source: str = field(init=False)

    def __post_init__(self) -> None:
        self.source = self.current()

    @property
    def where(self) -> str:
        return self.slots[0].segment.where

    def current(self) -> str:
        return "\n".join(_shown(slot.segment.nodes) for slot in self.slots)


def _shown(nodes: Sequence[Node]) -> str:
    return "".join(map(_shown_leaf, marks.leaves(nodes)))


def _shown_leaf(leaf: Node) -> str:
    if isinstance(leaf, str) or isinstance(leaf.markup, str):
        return leaf if isinstance(leaf, str) else leaf.markup
    if isinstance(leaf.markup, Tag):
        return _shown([leaf.markup])
    return leaf.text if isinstance(leaf, Atom) else " "


@dataclass
class Contents:
    """What a reader finds in a workbook."""

    texts: list[tuple[Position, CellText]] = field(default_factory=list)
    formulas: list[tuple[Position, Formula]] = field(default_factory=list)
    rules: list[Formula] = field(default_factory=list)
    """Formulas in no cell: those of validations, conditional formats and filters."""
    fixed: set[str] = field(default_factory=set)
    """Texts that are also names, such as a pivot table's fields."""
    names: set[str] = field(default_factory=set)
    """Those of sheets, ranges and tables, by which a cell's text can lead INDIRECT to them."""


class _Grid(Generic[T]):
    """Finds what lies in an area without visiting its empty cells, for A:A has a million."""

    def __init__(self, items: Iterable[tuple[Position, T]]) -> None:
        self._sheets: dict[str, dict[int, tuple[list[int], list[T]]]] = {}
        for (sheet, row, column), item in sorted(items, key=lambda item: item[0][1]):
            rows, held = self._sheets.setdefault(sheet, {}).setdefault(column, ([], []))
            rows.append(row)
            held.append(item)

    def _slices(self, area: Area) -> Iterator[tuple[list[int], list[T], slice]]:
        columns, wanted = self._sheets.get(area.sheet, {}), range(area.left, area.right + 1)
        for column in wanted if len(wanted) < len(columns) else columns:
            if column in wanted and column in columns:
                rows, held = columns[column]
                yield rows, held, slice(bisect_left(rows, area.top), bisect_right(rows, area.bottom))

    def meets(self, areas: Iterable[Area]) -> bool:
        return any(part.start < part.stop for area in areas for _, _, part in self._slices(area))

    def take(self, area: Area) -> list[T]:
        """Each item is given only once, so a thousand formulas over one column cost as much as one."""
        taken: list[T] = []
        for rows, held, part in self._slices(area):
            taken += held[part]
            del rows[part], held[part]
        return taken


def _reached(contents: Contents, areas: Iterable[Area]) -> set[CellText | Formula]:
    """The texts and formulas in these areas, in the areas that those formulas read, and so on."""
    found: set[CellText | Formula] = set()
    if waiting := list(set(areas)):
        grid = _Grid[CellText | Formula]([*contents.texts, *contents.formulas])
    while waiting:
        for item in grid.take(waiting.pop()):
            if item not in found and isinstance(item, Formula):
                waiting += item.areas
            found.add(item)
    return found


def _composed(formulas: Sequence[tuple[Position, Formula]]) -> _Grid[Formula]:
    """The cells whose text a formula puts together, and those that pass such a text on."""
    chosen = [(at, one) for at, one in formulas if one.composes]
    for _ in range(_MAX_HOPS if chosen else 0):
        grid, count = _Grid(chosen), len(chosen)
        chosen = [
            (at, one) for at, one in formulas if one.composes or (not one.compares and grid.meets(one.areas))
        ]
        if len(chosen) == count:
            break
    return _Grid(chosen)


def _key(text: str) -> str:
    """Formulas ignore case, and are often made to ignore the spaces at the ends."""
    return text.strip().casefold()


class _Criteria:
    """The texts and patterns, such as "<>Done" and "App*", that formulas may compare a cell with."""

    def __init__(self, strings: Iterable[str]) -> None:
        self._exact = {_key(form) for string in strings for form in (string, _OPERATOR.sub("", string))}
        patterns = [one for one in self._exact if ("*" in one or "?" in one) and one.strip("*?")]
        patterns = ["*"] if len(patterns) > _MAX_PATTERNS else patterns
        wildcards = (fnmatch.translate(one.replace("[", "[[]").replace("~", "")) for one in patterns)
        self._pattern = re.compile("|".join(wildcards) or "(?!)")

    def __contains__(self, key: str) -> bool:
        return key in self._exact or self._pattern.match(key) is not None


class Cells:
    def __init__(self, contents: Contents, original: Original) -> None:
        self._original = original
        texts = list(dict.fromkeys(text for _, text in contents.texts))
        formulas = {*(formula for _, formula in contents.formulas), *contents.rules}
        functions = set().union(*(formula.functions for formula in formulas))
        comparing = [formula for formula in formulas if formula.compares]
        composed = _composed(contents.formulas)
        strict = [one for one in formulas if one.dissects]
        strict += [one for one in comparing if one.composes or composed.meets(one.areas)]
        areas = [area for one in strict for area in one.areas]
        pinned = _reached(contents, areas + [area for one in formulas for area in one.sorted_areas])
        if comparing and functions & {"INDIRECT", "OFFSET"}:  # They can lead anywhere.
            self._keys = {_key(text.source) for text in texts}
        else:
            self._keys = _keys_of(_reached(contents, (area for one in comparing for area in one.areas)))
        strings = [string for formula in formulas for string in formula.strings]
        strings += [key for key in self._keys if "*" in key or _OPERATOR.match(key)]  # A criterion in a cell.
        self._criteria = _Criteria(strings)
        kept = (
            {key for key in self._keys if key in self._criteria}
            | _keys_of(pinned)
            | set(map(_key, contents.fixed))
        )
        if "INDIRECT" in functions:
            kept |= {_key(form) for name in contents.names for form in (name, name.replace("_", " "))}
        self._texts = [text for text in texts if _key(text.source) not in kept and text.source[:1] != "="]
        self.sources = {text.source for text in texts}
        self.slots = [slot for text in self._texts for slot in text.slots]
        self.translations: dict[str, str] = {}
        self._words: set[str] = set()
        self._warn_of([text for text in texts if _key(text.source) in kept and _WORD.search(text.source)])

    def _warn_of(self, kept: Sequence[CellText]) -> None:
        if sources := list(dict.fromkeys(text.source for text in kept)):
            examples = ", ".join(f"“{source[:40]}”" for source in sources[:5])
            more = f" and {len(sources) - 5:,} more" if len(sources) > 5 else ""
            notice = "Text that a formula, a list, a filter or a pivot table depends on was left as it is"
            self._original.warn(kept[0].where, f"{notice}: {examples}{more}.")

    def write(self) -> None:
        new = {text: self._harmless(text) for text in self._texts}
        groups: dict[str, list[CellText]] = {}
        for text in self._texts:
            if (key := _key(text.source)) in self._keys:
                groups.setdefault(key, []).append(text)
        taken = set(self._keys)
        for key, group in groups.items():
            first, *others = {_key(new[text]) for text in group}
            if others or (first != key and (first in taken or not self._is_plain_key(first))):
                reason = f"Its translation, “{new[group[0]][:40]}”, would change what is looked up"
                self._leave(group[0], reason)
                new |= {text: text.source for text in group}
            else:
                taken.add(first)
        changed = [text for text in self._texts if new[text] != text.source]
        fill(slot for text in changed for slot in text.slots)
        self.translations = {text.source: new[text] for text in changed}
        self._words = {word for source in self.translations for word in _WORD.findall(source.casefold())}

    def _harmless(self, text: CellText) -> str:
        """A text that starts as a formula does would become one when the cell is edited or exported."""
        if not any(slot.segment.changed for slot in text.slots):
            return text.source
        if text.source.lstrip()[:1] not in _FORMULA_SIGNS:
            _strip_signs(text.slots[0].segment.nodes)
        new = text.current()
        if new.lstrip()[:1] in ("=", "") or len(new) > text.longest:
            self._leave(text, "The cell cannot hold the translation")
            return text.source
        return new

    def _is_plain_key(self, key: str) -> bool:
        is_pattern = "*" in key or "~" in key or _OPERATOR.match(key)
        return not is_pattern and key not in self._criteria and _WORD.search(key) is not None

    def _leave(self, text: CellText, reason: str) -> None:
        self._original.warn(text.where, f"{reason}, so “{text.source[:40]}” was left as it is.")

    def result(self, formula: Formula, stored: str) -> str | None:
        """What a formula that gave the `stored` text gives now, or None if it must be computed to tell."""
        if stored in formula.strings or not formula.areas:
            return stored
        if stored in self.sources and not formula.composes:
            return self.translations.get(stored, stored)
        return stored if self._words.isdisjoint(_WORD.findall(stored.casefold())) else None


def _keys_of(items: Iterable[CellText | Formula]) -> set[str]:
    return {_key(item.source) for item in items if isinstance(item, CellText)}


def _strip_signs(nodes: list[Node]) -> bool:
    """Take the signs of a formula off the start. Tells whether anything is left."""
    for index, node in enumerate(nodes):
        if isinstance(node, str) and node.lstrip()[:1] in _FORMULA_SIGNS:
            nodes[index] = node = node.lstrip(f"{_FORMULA_SIGNS} ") if node.strip() else node
        if _strip_signs(node.children) if isinstance(node, Tag) else _shown_leaf(node).strip():
            return True
    return False
