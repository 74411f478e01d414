"""What depends on the text of cells besides their formulas: tables, filters, lists and pivot tables."""

import re
from collections.abc import Iterator, Mapping

from dragoman.formats.office.formulas import Area, Formula, Names, parse_area, parse_formula, rule
from dragoman.formats.office.package import Package
from dragoman.formats.office.xlsx.strings import decoded, encoded
from dragoman.text.xml import Element

LONGEST_COLUMN_NAME = 255
_COLUMN = re.compile(r"\[@?((?:'.|[^\[\]'])*+)\]")


class Tables:
    """A table's definition repeats its headers, and Excel calls the workbook damaged if the two differ."""

    def __init__(self, tables: list[tuple[Element, str]]) -> None:
        """Each comes with its sheet's name."""
        self._roots = [root for root, _ in tables]
        self._areas = {
            root.get("displayName", "").lower(): parse_area(root.get("ref", ""), sheet)
            for root, sheet in tables
        }
        self._columns = {
            root.get("displayName", "").lower(): {
                decoded(column.get("name")).strip().lower(): place
                for place, column in enumerate(root.iter("{*}tableColumn"))
            }
            for root in self._roots
        }
        self.names = set(self._areas)
        self.headers = [area._replace(bottom=area.top) for area in self._areas.values()]
        queried = (root for root in self._roots if root.get("tableType", "worksheet") != "worksheet")
        self.fixed = {
            decoded(column.get("name")) for root in queried for column in root.iter("{*}tableColumn")
        }
        """The headers that queries and formulas use. It grows as the formulas are read."""

    def __call__(self, table: str, columns: str) -> Formula | None:
        """The cells of Sales[Price]. Within its table a formula may leave out "Sales"."""
        if not columns and table not in self._areas:
            return None
        wanted = [re.sub("'(.)", r"\1", name).strip().lower() for name in _COLUMN.findall(columns)]
        self.fixed.update(wanted)
        formula = Formula()
        for name in self._areas.keys() & {table} if table else self._areas:
            area, places = (
                self._areas[name],
                [self._columns[name][one] for one in wanted if one in self._columns[name]],
            )
            if "#headers" not in wanted and "#all" not in wanted:
                area = area._replace(top=min(area.top + 1, area.bottom))
            if places or table:
                formula.areas.append(
                    area._replace(left=area.left + min(places), right=area.left + max(places))
                    if places
                    else area
                )
        return formula

    def write(self, translations: Mapping[str, str]) -> None:
        for column in (column for root in self._roots for column in root.iter("{*}tableColumn")):
            for attribute in ("name", "totalsRowLabel"):
                if new := translations.get(decoded(column.get(attribute))):
                    column.set(attribute, encoded(new).replace("\n", "_x000a_").replace("\t", "_x0009_"))


def rules_of(part: Element, sheet: str, names: Names) -> Iterator[Formula]:
    """Those of a sheet or a table."""
    for element in part.iter("{*}dataValidation", "{*}conditionalFormatting"):
        cells = element.get("sqref") or element.findtext("{*}sqref") or ""
        if areas := [parse_area(one, sheet) for one in cells.split()]:
            yield from _checks(element, areas, names)
    for element in part.iter("{*}autoFilter"):
        if strings := [decoded(one.get("val")) for one in element.iter("{*}filter", "{*}customFilter")]:
            yield rule([parse_area(element.get("ref", ""), sheet)], strings)
    for element in part.iter("{*}calculatedColumnFormula", "{*}totalsRowFormula"):
        yield parse_formula(element.text or "", Area(sheet.lower(), 1, 1, 1, 1), names)


def _checks(element: Element, areas: list[Area], names: Names) -> Iterator[Formula]:
    _, tops, lefts, bottoms, rights = zip(*areas, strict=True)
    home = Area(areas[0].sheet, min(tops), min(lefts), max(bottoms), max(rights))
    yield rule(areas)
    for text in element.iter("{*}formula", "{*}formula1", "{*}formula2", "{*}f"):
        formula = parse_formula(text.text or "", home, names)
        formula.functions.add("=")
        if element.get("type") == "list":  # As in "Yes,No".
            formula.strings = {item for string in formula.strings for item in string.split(",")}
        yield formula


def pivot_names(package: Package) -> Iterator[str]:
    """A pivot table or a slicer finds its fields and items by their text, and loses them if that changes."""
    for name in package.of_kind("pivotTable"):
        uses = list(package.root(name).iter("{*}pivotField"))
        for cache in package.related_of_kind(name, "pivotCacheDefinition"):
            for field, use in zip(package.root(cache).iter("{*}cacheField"), uses, strict=False):
                yield decoded(field.get("name"))
                if use.find("{*}items") is not None:
                    yield from (decoded(item.get("v")) for item in field.iterfind("{*}sharedItems/{*}s"))
    for name in package.of_kind("slicerCache", "timelineCache"):
        yield decoded(package.root(name).get("sourceName"))
