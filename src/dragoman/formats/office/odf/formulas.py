"""The formulas, validations, conditional formats and filters of an OpenDocument spreadsheet."""

import re
from collections.abc import Iterator, Mapping

from dragoman.formats.office.formulas import Area, DefinedNames, Formula, parse_formula, rule
from dragoman.formats.office.odf.names import odf
from dragoman.text.xml import Element

_QUOTED = r"'(?:[^']|'')*+'"
_CORNER = rf"\$?({_QUOTED}|[^.'\s:\[\]]*+)\.([$\w]++)"
_RANGE = re.compile(rf"{_CORNER}(?::{_CORNER})?")
_TOKEN = re.compile(rf""""(?:[^"]|"")*+"|\[(?P<range>(?:{_QUOTED}|[^'\[\]])*+)\]|(?P<label>{_QUOTED})""")
_PART_OF_TEXT = re.compile(r"(not-)?contains-text|(begins|ends)-with|!?contains|!?begins|!?ends|does-not")
_REGULAR_SYNTAX = re.compile(r"\[[^\]]*+\]|\{[^}]*+\}|\\.|.[?*]|[.+^$()]")
_NOWHERE = Area("", 1, 1, 1, 1)


class Formulas:
    def __init__(self, spreadsheet: Element, sheets: list[str]) -> None:
        self._body, self._sheets = spreadsheet, sheets
        self.labels: set[str] = set()
        """A formula may name a column by its heading, as in SUM('Price'). It grows as they are read."""
        self._names = DefinedNames(self._definitions())
        self.names = set(self._names.texts)
        settings = spreadsheet.find(odf("table:calculation-settings"))
        setting = {} if settings is None else dict(settings.attrib)
        self._is_partial = setting.get(odf("table:search-criteria-must-apply-to-whole-cell")) == "false"
        self._is_regular = setting.get(odf("table:use-regular-expressions")) != "false"

    def _definitions(self) -> Iterator[tuple[str, str]]:
        for one in self._body.iter(odf("table:named-range"), odf("table:database-range")):
            address = one.get(odf("table:cell-range-address")) or one.get(odf("table:target-range-address"))
            yield one.get(odf("table:name"), ""), self._ranges(address or "")
        for one in self._body.iter(odf("table:named-expression")):
            yield one.get(odf("table:name"), ""), self._as_in_excel(one.get(odf("table:expression"), ""))

    def parse(self, text: str, home: Area) -> Formula:
        text = self._as_in_excel(re.sub(r"^\w+:=?|^=", "", text))
        formula = parse_formula(text, home, self._names)
        if formula.compares and self._is_regular:  # As wildcards, which match as much or more.
            parts = (part for string in formula.strings for part in string.split("|"))
            formula.strings |= {_REGULAR_SYNTAX.sub("*", part) for part in parts}
        if self._is_partial and formula.functions - {"="} and formula.compares:
            formula.strings |= {f"*{string}*" for string in formula.strings}
        return formula

    def _as_in_excel(self, text: str) -> str:
        """[$Prices.A1:.B9] becomes Prices!A1:B9."""

        def converted(token: re.Match[str]) -> str:
            if token["label"]:
                self.labels.add(_unquoted(token["label"]))
            return self._ranges(token["range"]) if token["range"] else token[0]

        return _TOKEN.sub(converted, text)

    def _ranges(self, addresses: str) -> str:
        found = []
        for first, start, last, end in _RANGE.findall(addresses):
            cells, sheets = f"{start}:{end}" if end else start, [_unquoted(first)]
            if last not in ("", first) and {sheets[0], _unquoted(last)} <= set(self._sheets):
                sheets = self._sheets[self._sheets.index(sheets[0]) : self._sheets.index(_unquoted(last)) + 1]
            found += ["'{}'!{}".format(one.replace("'", "''"), cells) if one else cells for one in sheets]
        return " ".join(found)

    def areas(self, addresses: str | None) -> list[Area]:
        return sorted(parse_formula(self._ranges(addresses or ""), _NOWHERE, self._names).areas)

    def rules(self, validated: Mapping[str, list[Area]]) -> Iterator[Formula]:
        """`validated` has the cells that each validation checks."""
        for one in self._body.iter(odf("table:content-validation")):
            areas = validated.get(one.get(odf("table:name"), ""), [])
            yield from self.condition(one.get(odf("table:condition"), ""), areas)
        for one in self._body.iter(odf("calcext:conditional-format")):
            areas = self.areas(one.get(odf("calcext:target-range-address")))
            for condition in one.iter(odf("calcext:condition")):
                yield from self.condition(condition.get(odf("calcext:value"), ""), areas)
        for one in self._body.iter(odf("table:database-range")):
            if strings := list(_filtered_values(one)):
                yield rule(self.areas(one.get(odf("table:target-range-address"))), strings)

    def condition(self, text: str, areas: list[Area]) -> Iterator[Formula]:
        if areas:
            _, tops, lefts, bottoms, rights = zip(*areas, strict=True)
            formula = self.parse(text, Area(areas[0].sheet, min(tops), min(lefts), max(bottoms), max(rights)))
            formula.functions.add("=")
            if _PART_OF_TEXT.match(text):
                formula.strings = {f"*{string}*" for string in formula.strings}
            yield from (rule(areas), formula)

    def pivot_names(self) -> Iterator[str]:
        for one in self._body.iter(odf("table:data-pilot-field"), odf("table:data-pilot-member")):
            yield one.get(odf("table:source-field-name")) or one.get(odf("table:name"), "")


def _filtered_values(database: Element) -> Iterator[str]:
    for one in database.iter(odf("table:filter-condition"), odf("table:filter-set-item")):
        value = one.get(odf("table:value"), "")
        yield f"*{value}*" if _PART_OF_TEXT.match(one.get(odf("table:operator"), "")) else value


def _unquoted(name: str) -> str:
    return name[1:-1].replace("''", "'") if name.startswith("'") else name
