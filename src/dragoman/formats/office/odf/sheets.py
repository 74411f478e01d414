"""The cells of an OpenDocument spreadsheet."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import product

from dragoman.formats.archive import Slot
from dragoman.formats.document import Original, Segment
from dragoman.formats.office.cells import Cells, CellText, Contents
from dragoman.formats.office.formulas import Area, Formula, cell_name
from dragoman.formats.office.odf.formulas import Formulas
from dragoman.formats.office.odf.names import PARAGRAPHS, odf
from dragoman.formats.office.odf.paragraphs import write_paragraph
from dragoman.text import marks
from dragoman.text.xml import Element

MAX_REPEATED_CELLS = 2_000_000  # A few bytes can say that a text fills the sheet.

CELLS = (odf("table:table-cell"), odf("table:covered-table-cell"))
_TYPE, _STRING, _FORMULA = odf("office:value-type"), odf("office:string-value"), odf("table:formula")
_VALIDATION, _STYLE = odf("table:content-validation-name"), odf("table:style-name")


def holds_text(cell: Element) -> bool:
    """The paragraphs of any other cell only show its number, its date or its formula's result."""
    return cell.get(_TYPE, "string") == "string" and cell.get(_FORMULA) is None


def cells_of(sheet: Element) -> Iterator[tuple[Element, Area]]:
    """Each cell with the area that it is repeated over."""
    name, top = sheet.get(odf("table:name"), "").lower(), 1
    for row in _rows(sheet):
        bottom, left = top + _count(row, "table:number-rows-repeated") - 1, 1
        for cell in row.iterchildren(*CELLS):
            right = left + _count(cell, "table:number-columns-repeated") - 1
            yield cell, Area(name, top, left, bottom, right)
            left = right + 1
        top = bottom + 1


def _rows(holder: Element) -> Iterator[Element]:
    for child in holder:
        if child.tag == odf("table:table-row"):
            yield child
        elif child.tag in map(odf, ("table:table-header-rows", "table:table-rows", "table:table-row-group")):
            yield from _rows(child)


def _count(element: Element, attribute: str) -> int:
    value = element.get(odf(attribute))
    return max(int(value[:9]), 1) if value and value.isdecimal() else 1


class Sheets:
    def __init__(
        self, body: Element, original: Original, place: str, read: Callable[[Element, str], Slot]
    ) -> None:
        """`read` makes the slot of a paragraph. `place` starts each name, in an embedded spreadsheet."""
        self._original, self._read = original, read
        sheets = {one.get(odf("table:name"), ""): one for one in body.iterchildren(odf("table:table"))}
        self._formulas = Formulas(body, list(sheets))
        self._contents = contents = Contents(names={*sheets, *self._formulas.names})
        self._results: list[tuple[Element, Formula]] = []
        self._validated: dict[str, list[Area]] = {}
        self._repeated = 0
        self.places: list[tuple[Element, str]] = []
        """What lies beside the text of cells: comments, shapes and the messages of validations."""
        for name, sheet in sheets.items():
            self._read_cells(sheet, place + name)
            self.places += [(shapes, place + name) for shapes in sheet.iterchildren(odf("table:shapes"))]
        self.places += [(one, f"{place}message") for one in body.iter(odf("table:content-validation"))]
        contents.rules += self._formulas.rules(self._validated)
        contents.fixed = {*self._formulas.labels, *self._formulas.pivot_names()}
        self._cells = Cells(contents, original)
        self._labels: list[tuple[Element, str]] = []
        self.slots = self._cells.slots

    def _read_cells(self, sheet: Element, name: str) -> None:
        for cell, area in cells_of(sheet):
            if validation := cell.get(_VALIDATION):
                self._validated.setdefault(validation, []).append(area)
            if text := cell.get(_FORMULA):
                formula = self._formulas.parse(text, area)
                self._contents.formulas += [(at, formula) for at in self._positions(area)]
                if cell.get(_TYPE) == "string":
                    self._results.append((cell, formula))
            elif holds_text(cell) and (len(cell) or cell.get(_STRING)):
                content = CellText(slots := self._slots(cell, f"{name}!{cell_name(area.top, area.left)}"))
                self._contents.texts += [(at, content) for at in self._positions(area) if slots]
            for child in cell:
                if child.tag not in PARAGRAPHS:
                    what = ", comment" if child.tag == odf("office:annotation") else ""
                    self.places.append((child, f"{name}!{cell_name(area.top, area.left)}{what}"))

    def _slots(self, cell: Element, where: str) -> list[Slot]:
        if (value := cell.get(_STRING)) is None:
            return [self._read(paragraph, where) for paragraph in cell.iterchildren(*PARAGRAPHS)]
        segment = Segment(marks.with_breaks(value), where)
        return [Slot(segment, partial(_store_segment, cell, segment))]

    def _positions(self, area: Area) -> Iterable[tuple[str, int, int]]:
        rows, columns = range(area.top, area.bottom + 1), range(area.left, area.right + 1)
        self._repeated += len(rows) * len(columns) - 1
        if self._repeated > MAX_REPEATED_CELLS:
            reason = f"it repeats its texts over more than {MAX_REPEATED_CELLS:,} cells."
            raise self._original.refuse(reason, "Clear the cells that are not needed.")
        return product([area.sheet], rows, columns)

    def adopt(self, label: Element) -> bool:
        """If a cell of a chart's own table copies one of ours, it will follow it."""
        text = "\n".join("".join(one.itertext()) for one in label.iterchildren(*PARAGRAPHS))
        if text in self._cells.sources:
            self._labels.append((label, text))
        return text in self._cells.sources

    def write(self) -> None:
        self._cells.write()
        for label, text in self._labels:
            if new := self._cells.translations.get(text):
                _store(label, new)
        for cell, formula in self._results:
            shown = "\n".join("".join(one.itertext()) for one in cell.iterchildren(*PARAGRAPHS))
            stored = cell.get(_STRING, shown)
            if (new := self._cells.result(formula, stored)) is None:
                _forget_result(cell)
            elif new != stored:
                _store(cell, new)


def _store_segment(cell: Element, segment: Segment) -> None:
    _store(cell, marks.serialize(segment.nodes))


def _store(cell: Element, text: str) -> None:
    """A cell may have its text twice: as its value, and as the paragraphs that show it."""
    if cell.get(_STRING) is not None:
        cell.set(_STRING, text)
    old = list(cell.iterchildren(*PARAGRAPHS))
    for line in text.split("\n") if old else ():
        old[0].addprevious(paragraph := cell.makeelement(PARAGRAPHS[0], old[0].attrib))
        write_paragraph(paragraph, [line])
    for paragraph in old:
        cell.remove(paragraph)


def _forget_result(cell: Element) -> None:
    """LibreOffice computes a formula on opening only if no result is stored."""
    for attribute in (_TYPE, _STRING, odf("calcext:value-type")):
        cell.attrib.pop(attribute, None)
    for paragraph in list(cell.iterchildren(*PARAGRAPHS)):
        cell.remove(paragraph)
