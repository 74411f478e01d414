"""The charts and SmartArt of a document or a deck. A chart's data lies in a workbook inside the file."""

from collections.abc import Mapping

from dragoman.errors import DragomanError
from dragoman.formats.archive import Archive, Slot, fill, plain_slot
from dragoman.formats.office.drawing import chart_labels, drawing_slots
from dragoman.formats.office.package import Package
from dragoman.formats.office.xlsx.workbook import Workbook

CHARTS = ("chart", "chartex")
# SmartArt has its text twice: as data, and as the shapes that were last drawn from it.
GRAPHICS = (*CHARTS, "chartshapes", "diagramData", "diagramDrawing")


class Graphics:
    def __init__(self, package: Package, places: Mapping[str, str]) -> None:
        """`places` has the parts of the kinds in `GRAPHICS`, with their names for warnings."""
        self._package = package
        self._workbooks: dict[str, Workbook] = {}
        self._own = drawing_slots(
            [(package.root(name), where) for name, where in places.items()], package.original
        )
        for name, where in places.items():
            if package.is_kind(name, *CHARTS):
                self._read_labels(name, where)
        self.slots: list[Slot] = [
            *self._own,
            *(slot for one in self._workbooks.values() for slot in one.slots),
        ]

    def _read_labels(self, chart: str, where: str) -> None:
        """Were only the labels translated, editing the chart's data would bring the old ones back."""
        labels = list(chart_labels(self._package.root(chart)))
        for name in self._package.related(chart).values():
            if name.lower().endswith((".xlsx", ".xlsm")) and (workbook := self._workbook(name, where)):
                labels = workbook.adopt(labels)
        self._own += [plain_slot(label, where) for label in labels]

    def _workbook(self, name: str, where: str) -> Workbook | None:
        original = self._package.original
        if name not in self._workbooks:
            try:
                inner = Package(Archive(original, "XLSX", inside=(self._package.archive, name)))
                self._workbooks[name] = Workbook(inner, f"{where}, ")
            except DragomanError:
                original.warn(where, "The chart's data cannot be read, so only its labels are translated.")
        return self._workbooks.get(name)

    def write(self) -> None:
        fill(self._own)
        for name, workbook in self._workbooks.items():
            if any(slot.segment.changed for slot in workbook.slots):
                workbook.write()
                self._package.archive.replaced[name] = workbook.package.archive.pack()
