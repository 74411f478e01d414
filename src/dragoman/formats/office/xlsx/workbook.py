"""Reading a workbook's sheets, and keeping all its copies of a cell's text in step with the cell."""

from collections.abc import Iterable, Iterator

from dragoman.formats.archive import Archive, Slot, fill, plain_slot
from dragoman.formats.document import Document, Original
from dragoman.formats.office.cells import Cells, CellText, Contents
from dragoman.formats.office.drawing import chart_labels, drawing_slots, mirror
from dragoman.formats.office.formulas import (
    Area,
    DefinedNames,
    Formula,
    cell_name,
    column_number,
    parse_area,
    parse_formula,
    rule,
)
from dragoman.formats.office.package import Package, relationship_id
from dragoman.formats.office.scripts import new_direction
from dragoman.formats.office.xlsx.rules import LONGEST_COLUMN_NAME, Tables, pivot_names, rules_of
from dragoman.formats.office.xlsx.strings import (
    comment_slots,
    decoded,
    encoded,
    message_slots,
    string_slot,
)
from dragoman.text.xml import Element, local_name, name_beside

_DRAWINGS = ("drawing", "chart", "chartex", "chartshapes", "diagramData", "diagramDrawing")
_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")


def read_xlsx(original: Original) -> Document:
    workbook = Workbook(Package(Archive(original, "XLSX")))
    if any(name.endswith("vbaProject.bin") for name in workbook.package.archive.names):
        original.warn("", "Its macros are not read. Check any that look for the text of a cell.")
    return workbook.package.archive.document(workbook.slots, workbook.write)


class Workbook:
    def __init__(self, package: Package, place: str = "") -> None:
        """`place` starts the name of each segment, where the workbook lies in another file."""
        self.package, self._place, self._root = package, place, package.root(package.main)
        self._sheets = dict(self._listed_sheets())
        tables = [
            (part, name)
            for sheet, name in self._sheets.items()
            for part in package.related_of_kind(sheet, "table")
        ]
        self._tables = Tables([(package.root(part), name) for part, name in tables])
        definitions = ((one.get("name", ""), one.text or "") for one in self._root.iter("{*}definedName"))
        self._names = DefinedNames(definitions, self._tables)
        self._strings = [
            one for name in package.of_kind("sharedStrings") for one in package.root(name).iter("{*}si")
        ]
        self._shared: dict[str, CellText] = {}
        self._results: list[tuple[Element, Formula]] = []
        self._contents = contents = Contents(
            names={*self._sheets.values(), *self._names.texts, *self._tables.names}
        )
        for part, name in self._sheets.items():
            self._read_cells(package.root(part), name)
        for part, name in [*self._sheets.items(), *tables]:
            contents.rules += rules_of(package.root(part), name, self._names)
        contents.rules.append(rule(self._tables.headers))  # No two columns may have one name.
        contents.fixed = {*self._tables.fixed, *pivot_names(package)}
        self._cells = Cells(contents, package.original)
        self._labels: list[Element] = []
        self._others = list(self._other_slots())
        self.slots = [*self._cells.slots, *self._others]

    def _listed_sheets(self) -> Iterator[tuple[str, str]]:
        related = self.package.related(self.package.main)
        for sheet in self._root.iterfind("{*}sheets/{*}sheet"):
            if part := related.get(relationship_id(sheet)):
                yield part, sheet.get("name", "")
            elif relationship_id(sheet):
                reason = f"it is damaged: the sheet {sheet.get('name')} is missing."
                raise self.package.original.refuse(reason, "Save it again as XLSX.")

    def _read_cells(self, root: Element, name: str) -> None:
        sheet, formula_tag = name.lower(), name_beside(root, "f")
        headers = {area.top: area for area in self._tables.headers if area.sheet == sheet}
        shared: dict[str | None, Formula] = {}
        for cell, row, column in _positions(root):
            if len(cell) and (element := cell[0]).tag == formula_tag:
                if element.text:
                    is_shared = element.get("t") == "shared"
                    home = (
                        parse_area(element.get("ref", ""), sheet)
                        if is_shared
                        else Area(sheet, row, column, row, column)
                    )
                    shared[element.get("si")] = parse_formula(element.text, home, self._names)
                formula = shared.get(element.get("si"), Formula())
                self._contents.formulas.append(((sheet, row, column), formula))
                if cell.get("t") == "str":
                    self._results.append((cell, formula))
            elif cell.get("t") in ("s", "inlineStr", "str") and (text := self._text(cell, name, row, column)):
                self._contents.texts.append(((sheet, row, column), text))
                if row in headers and headers[row].left <= column <= headers[row].right:
                    text.longest = LONGEST_COLUMN_NAME

    def _text(self, cell: Element, sheet: str, row: int, column: int) -> CellText | None:
        if not len(cell):
            return None
        value, kind = cell[0], cell.get("t")
        if kind == "s" and value.text in self._shared:
            return self._shared[value.text]
        where = f"{self._place}{sheet}!{cell_name(row, column)}"
        if kind != "s":
            return CellText(
                [string_slot(value, where) if local_name(value) == "is" else plain_slot(value, where)]
            )
        if not (index := (value.text or "").strip()):
            return None
        if not index.isdecimal() or int(index[:12]) >= len(self._strings):
            raise self.package.original.refuse(
                f"it is damaged: the text of {where} is missing.", "Save it again."
            )
        return self._shared.setdefault(
            str(int(index[:12])), CellText([string_slot(self._strings[int(index[:12])], where)])
        )

    def _other_slots(self) -> Iterator[Slot]:
        package = self.package
        for part, name in self._sheets.items():
            yield from message_slots(package.root(part), self._place + name, package.original)
            for comments in package.related_of_kind(part, "comments", "threadedcomments"):
                yield from comment_slots(package.root(comments), self._place + name)
        places = [
            (package.root(part), self._place + part.rpartition("/")[2].removesuffix(".xml"))
            for part in package.of_kind(*_DRAWINGS)
        ]
        yield from drawing_slots(places, package.original)
        for root, where in places:
            yield from (plain_slot(label, where) for label in self.adopt(chart_labels(root)))

    def adopt(self, labels: Iterable[Element]) -> list[Element]:
        """The labels of a chart that copy a cell will follow it. Gives the others."""
        others: list[Element] = []
        for label in labels:
            (self._labels if decoded(label.text) in self._cells.sources else others).append(label)
        return others

    def write(self) -> None:
        self._cells.write()
        fill(self._others)
        self._tables.write(translations := self._cells.translations)
        for label in self._labels:
            if new := translations.get(decoded(label.text)):
                label.text = encoded(new)
        self._write_results()
        for part in self.package.of_kind("drawing"):
            mirror(self.package.root(part), self.package.original)
        if direction := new_direction(self.package.original):
            for part in filter(lambda part: self.package.is_kind(part, "worksheet"), self._sheets):
                for view in _views(self.package.root(part)):
                    view.set("rightToLeft", str(int(direction == "rtl")))

    def _write_results(self) -> None:
        """A formula's last result is stored, and shown until the formula is computed again."""
        for cell, formula in self._results:
            if (value := cell.find("{*}v")) is not None:
                if (new := self._cells.result(formula, decoded(value.text))) is None:
                    cell.remove(value)
                elif new != decoded(value.text):
                    value.text = encoded(new)
        if self._results and self._cells.translations:
            if (settings := self._root.find("{*}calcPr")) is None:
                settings = self._root.makeelement(name_beside(self._root, "calcPr"))
                [child for child in self._root if local_name(child) in _BEFORE_CALCULATION][-1].addnext(
                    settings
                )
            settings.set("fullCalcOnLoad", "1")


def _positions(sheet: Element) -> Iterator[tuple[Element, int, int]]:
    """Each cell with its row and column. One that names neither follows the one before it."""
    row, columns = 0, dict[str, int]()
    for cells in sheet.iterfind("{*}sheetData/{*}row"):
        row, column = int(cells.get("r")[:9]) if cells.get("r", "").isdecimal() else row + 1, 0
        for cell in cells:
            if letters := (cell.get("r") or "").rstrip("0123456789"):
                column = columns.get(letters) or columns.setdefault(letters, column_number(letters))
            else:
                column += 1
            yield cell, row, column


def _views(sheet: Element) -> list[Element]:
    if sheet.find("{*}sheetViews") is None:
        views = sheet.makeelement(name_beside(sheet, "sheetViews"))
        views.append(sheet.makeelement(name_beside(sheet, "sheetView"), workbookViewId="0"))
        sheet.insert(sum(local_name(child) in ("sheetPr", "dimension") for child in sheet), views)
    return sheet.findall("{*}sheetViews/{*}sheetView")
