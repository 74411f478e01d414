"""What a spreadsheet formula does with text, and which cells it reads. The notation is Excel's."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from dragoman.text.marks import name_set

LAST_ROW, LAST_COLUMN = 2**20, 2**14

_COMPARING = name_set(
    "COUNTIF COUNTIFS SUMIF SUMIFS AVERAGEIF AVERAGEIFS MAXIFS MINIFS VLOOKUP HLOOKUP XLOOKUP LOOKUP MATCH "
    "XMATCH SWITCH UNIQUE GROUPBY PIVOTBY"
)
# These look inside a text, or take it for a name, an address or a code.
_DISSECTING = name_set(
    "LEFT RIGHT MID LEN FIND SEARCH REPLACE LEFTB RIGHTB MIDB LENB FINDB SEARCHB REPLACEB SUBSTITUTE EXACT "
    "TEXTBEFORE TEXTAFTER TEXTSPLIT REGEX REGEXTEST REGEXMATCH REGEXEXTRACT REGEXREPLACE CODE UNICODE VALUE "
    "NUMBERVALUE DATEVALUE TIMEVALUE DATEDIF ARABIC DECIMAL HEX2DEC HEX2BIN HEX2OCT CONVERT INDIRECT ADDRESS "
    "HYPERLINK IMAGE WEBSERVICE FILTERXML ENCODEURL GETPIVOTDATA CUBEVALUE CUBEMEMBER DSUM DCOUNT DCOUNTA "
    "DGET DAVERAGE DMAX DMIN DPRODUCT DSTDEV DSTDEVP DVAR DVARP"
)
_COMPOSING = name_set("CONCAT CONCATENATE TEXTJOIN TEXT REPT CHAR UNICHAR CELL")
# For each look-up: the argument that can turn off its search by halves, which needs sorted cells.
_SORTED_UNLESS = {"VLOOKUP": 3, "HLOOKUP": 3, "MATCH": 2, "LOOKUP": 3}

_STRING = r'"(?:[^"]|"")*+"'
_CELLS = r"\$?[A-Z]{1,3}\$?\d+(?::\$?[A-Z]{1,3}\$?\d+)?|\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?\d+:\$?\d+"
_TOKEN = re.compile(
    rf"""(?P<harmless> "[<>=]++"\s*+& | LEN\((?=(?:TRIM\()?[\w$]++\)\)?(?:=|>|<>)0(?![\d.])) )
      | (?:SEARCH|FIND)\(\s*+(?P<sought>{_STRING})(?=\s*+[,;])
      | (?P<string>{_STRING})
      | (?P<function>[\w.]++)\(
      | (?P<table>[\w.\\]*+)(?P<columns>\[(?:'.|[^\[\]']|\[(?:'.|[^\[\]'])*+\])*+\])
      | (?:(?P<sheet>'(?:[^']|'')*+'|[\w.]++)!)?(?:(?P<cells>{_CELLS})(?![\w.(\[!])|(?P<name>[\w.\\]++))
      | (?P<sign>[<>]=|<>|[=&(){{}},;])""",
    re.VERBOSE | re.IGNORECASE,
)
_CORNER = re.compile(r"(\$?)([A-Z]*)(\$?)(\d{0,9})", re.IGNORECASE)


class Area(NamedTuple):
    """Rows and columns count from 1. The sheet's name is in lower case, since formulas ignore case."""

    sheet: str
    top: int
    left: int
    bottom: int
    right: int


@dataclass(eq=False)
class Formula:
    areas: list[Area] = field(default_factory=list)
    sorted_areas: list[Area] = field(default_factory=list)
    """Those whose cells must stay in alphabetical order."""
    strings: set[str] = field(default_factory=set)
    functions: set[str] = field(default_factory=set)
    """With the operators = and &."""

    @property
    def compares(self) -> bool:
        return "=" in self.functions or not _COMPARING.isdisjoint(self.functions)

    @property
    def dissects(self) -> bool:
        return not _DISSECTING.isdisjoint(self.functions)

    @property
    def composes(self) -> bool:
        """Whether it may give a text that stands in no cell and no formula."""
        return "&" in self.functions or not _COMPOSING.isdisjoint(self.functions) or self.dissects

    def include(self, other: "Formula") -> None:
        self.areas += other.areas
        self.sorted_areas += other.sorted_areas
        self.strings |= other.strings
        self.functions |= other.functions


Names = Callable[[str, str], Formula | None]
"""What a name stands for. The second argument is the columns in brackets after a table's name, or empty."""


@dataclass
class _Call:
    function: str
    arguments: list[list[str | Area]] = field(default_factory=lambda: [[]])


def parse_formula(text: str, home: Area, names: Names) -> Formula:
    """`home` is the cells that share the formula, which is written as for the first of them."""
    formula, calls = Formula(), [_Call("")]
    for token in _TOKEN.finditer(text):
        known, kind, sign = len(formula.areas), token.lastgroup, token["sign"]
        if kind == "cells":
            sheet = (token["sheet"] or "").removeprefix("'").removesuffix("'").replace("''", "'")
            formula.areas.append(parse_area(token["cells"], sheet or home.sheet, home))
        elif kind in ("name", "columns"):
            if named := names(token["name"] or token["table"], token["columns"] or ""):
                formula.include(named)
        elif kind == "string":
            formula.strings.add(_unquoted(token[0]))
        elif kind == "sought":  # To seek a fixed text is to compare with a pattern.
            formula.strings.add(f"*{_unquoted(token['sought'])}*")
            formula.functions.add("=")
        elif sign in ("=", "<>", "&"):
            formula.functions.add("&" if sign == "&" else "=")
        _follow_calls(token, formula.areas[known:], calls, formula)
    formula.areas, formula.sorted_areas = list(set(formula.areas)), list(set(formula.sorted_areas))
    return formula


def _follow_calls(token: re.Match[str], areas: list[Area], calls: list[_Call], formula: Formula) -> None:
    if token["sign"] in (",", ";"):
        calls[-1].arguments.append([])
    elif token["sign"] in (")", "}") and len(calls) > 1:
        formula.sorted_areas += _sorted_areas(calls.pop())
    else:
        function = (token["function"] or "").upper().rpartition(".")[2]  # Without the likes of _xlfn.
        calls[-1].arguments[-1] += areas or [function or token[0].upper()]
        if token[0].endswith(("(", "{")) or token["sought"]:
            formula.functions.add(function)
            calls.append(_Call(function))


def _sorted_areas(call: _Call) -> list[Area]:
    switch = _SORTED_UNLESS.get(call.function)
    if not switch or len(call.arguments) < 2 or call.arguments[switch:] in ([["0"]], [["FALSE"]], [[]]):
        return []
    areas = [item for item in call.arguments[1] if isinstance(item, Area)]
    if call.function == "HLOOKUP":
        return [area._replace(bottom=area.top) for area in areas]
    return [area._replace(right=area.left) if call.function == "VLOOKUP" else area for area in areas]


def parse_area(cells: str, sheet: str, home: Area | None = None) -> Area:
    """From "A1", "$A$1:B9", "A:B" or "1:9". What has no $ moves along as a formula is copied over `home`."""
    down, across = (home.bottom - home.top, home.right - home.left) if home else (0, 0)
    rows: list[int] = []
    columns: list[int] = []
    for corner in cells.split(":"):
        first_lock, letters, lock, digits = (_CORNER.findall(corner))[0]
        column, row = column_number(letters), int(digits or 0)
        columns += (column, column + (0 if first_lock else across)) if column else (1, LAST_COLUMN)
        rows += (row, row + (0 if lock else down)) if row else (1, LAST_ROW)
    return Area(sheet.lower(), min(rows), min(columns), max(rows), max(columns))


def rule(areas: Iterable[Area], strings: Iterable[str] = ()) -> Formula:
    """A filter, a list of allowed values or the like, which compares cells as a formula would."""
    return Formula(list(areas), strings=set(strings), functions={"="})


def column_number(letters: str) -> int:
    number = 0
    for letter in letters[:3].upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


def cell_name(row: int, column: int) -> str:
    letters = ""
    while column:
        column, last = divmod(column - 1, 26)
        letters = chr(ord("A") + last) + letters
    return f"{letters}{row}"


def _unquoted(string: str) -> str:
    return string[1:-1].replace('""', '"')


class DefinedNames:
    """A workbook's names. One that several sheets define stands for all of its definitions."""

    def __init__(self, definitions: Iterable[tuple[str, str]], tables: Names = lambda *_: None) -> None:
        self.texts: dict[str, list[str]] = {}
        for name, text in definitions:
            self.texts.setdefault(name.lower(), []).append(text)
        self._tables = tables
        self._parsed: dict[str, Formula] = {}

    def __call__(self, name: str, columns: str) -> Formula | None:
        name = name.lower()
        if columns or name not in self.texts:
            return self._tables(name, columns)
        if name not in self._parsed:
            self._parsed[name] = Formula()  # A name may refer to itself.
            self._parsed[name] = parse_formula(",".join(self.texts[name]), Area("", 1, 1, 1, 1), self)
        return self._parsed[name]
