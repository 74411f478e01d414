"""Where the text is in one XML part of an OpenDocument file."""

from collections.abc import Callable, Iterator
from itertools import count

from dragoman.formats.archive import Slot, fill, plain_slot
from dragoman.formats.document import Original
from dragoman.formats.foreign import Labelled, foreign_holders
from dragoman.formats.office.odf.names import PARAGRAPHS, odf
from dragoman.formats.office.odf.paragraphs import paragraph_slot
from dragoman.formats.office.odf.sheets import CELLS, Sheets, holds_text
from dragoman.formats.office.odf.styles import Styles
from dragoman.formats.office.scripts import script_in
from dragoman.text.xml import Element, local_name

_PLAIN = {
    odf(name)
    for name in (
        *("svg:title", "svg:desc", "presentation:header-decl", "presentation:footer-decl"),
        *("text:index-title-template", "text:text-input", "text:placeholder"),
    )
}
_REFERENCES = (odf("text:bookmark-ref"), odf("text:reference-ref"))
_ATTRIBUTES = {
    **dict.fromkeys(map(odf, ("text:a", "draw:a")), odf("office:title")),
    **dict.fromkeys(map(odf, ("table:help-message", "table:error-message")), odf("table:title")),
    **{
        odf(f"form:{name}"): odf("form:label")
        for name in ("button", "checkbox", "radio", "fixed-text", "frame")
    },
}
_PROMPTS = ("title", "subtitle", "outline", "notes")  # On a master slide: "Click to edit the title".
_CODE_STYLE = "Preformatted_20_Text"
_STYLE = odf("text:style-name")


class Part:
    def __init__(
        self, root: Element, styles: Styles, original: Original, place: str, host: Sheets | None
    ) -> None:
        """`place` names an embedded object, and `host` is the spreadsheet that it lies in, if any."""
        self.root, self._styles, self._host = root, styles, host
        self._body = root.find(f"{odf('office:body')}/*")
        self.kind = "styles" if self._body is None else local_name(self._body)
        self._place = f"{place}, " if place else ""
        self.kept_languages: set[str] = set()
        self._foreign = self._find_foreign(original)
        self._code = self._find_code()
        self.sheets = None
        if self._body is not None and self.kind == "spreadsheet":
            self.sheets = Sheets(self._body, original, self._place, self._paragraph)
        self._own = [slot for holder, where in self._places() for slot in self._slots(holder, where)]
        self.slots = [*(self.sheets.slots if self.sheets else ()), *self._own]

    def _find_foreign(self, original: Original) -> dict[Element, bool]:
        labelled, number = [], 0
        for element in self.root.iter(*PARAGRAPHS, odf("text:span")):
            family = "paragraph" if element.tag in PARAGRAPHS else "text"
            number += family == "paragraph"
            if name := element.get(_STYLE):
                text = "".join(element.itertext())
                if language := self._styles.label(family, name, script_in(text)):
                    labelled.append(Labelled(element, language, text, f"{self._place}paragraph {number}"))
        foreign = foreign_holders(original, labelled, "".join(self.root.itertext()) if labelled else "")
        self.kept_languages = {one.language for one in labelled if one.holder in foreign}
        return {one.holder: one.holder in foreign for one in labelled}

    def _find_code(self) -> set[Element]:
        """A text file that LibreOffice has opened is preformatted throughout, and is not code."""
        paragraphs = list(self.root.iter(*PARAGRAPHS)) if self.kind == "text" else []
        code = {one for one in paragraphs if self._styles.inherits("paragraph", one.get(_STYLE), _CODE_STYLE)}
        return code if len(code) < 0.9 * len(paragraphs) else set()

    def _paragraph(self, paragraph: Element, where: str) -> Slot:
        return paragraph_slot(paragraph, where, self._styles, self._foreign)

    def _places(self) -> Iterator[tuple[Element, Callable[[Element], str]]]:
        """Each element that holds text, with a function that names the place of an element within it."""
        if self.sheets:
            yield from ((holder, _always(where)) for holder, where in self.sheets.places)
        elif self._body is None:
            for page in self.root.iterfind(f"{odf('office:master-styles')}/*"):
                name = page.get(odf("style:display-name")) or page.get(odf("style:name"), "")
                yield page, _always(f"{self._place}page style {name}".strip())
        elif self.kind == "text":
            numbers = dict(zip(self._body.iter(*PARAGRAPHS), count(1)))

            def numbered(element: Element) -> str:
                around = (numbers[one] for one in (element, *element.iterancestors()) if one in numbers)
                return f"{self._place}paragraph {next(around, 1)}"

            yield self._body, numbered
        elif self.kind == "chart":
            yield self._body, _always(f"{self._place}chart")
        else:
            yield from self._slides(self._body)

    def _slides(self, body: Element) -> Iterator[tuple[Element, Callable[[Element], str]]]:
        numbers = count(1)
        for child in body:
            where = self._place + (f"slide {next(numbers)}" if child.tag == odf("draw:page") else "footer")
            for holder in child if child.tag == odf("draw:page") else [child]:
                what = {"notes": ", notes", "annotation": ", comment"}.get(local_name(holder), "")
                yield holder, _always(where + what)

    def _slots(self, holder: Element, where: Callable[[Element], str]) -> Iterator[Slot]:
        waiting = [holder]
        while waiting:
            if self._is_left_out(element := waiting.pop()):
                continue
            if element.tag in PARAGRAPHS:
                yield self._paragraph(element, where(element))
            elif element.text and not len(element) and (element.tag in _PLAIN or _quotes_text(element)):
                yield plain_slot(element, where(element))
            if (attribute := _ATTRIBUTES.get(element.tag)) and element.get(attribute):
                yield plain_slot(element, where(element), attribute)
            waiting += reversed(element)

    def _is_left_out(self, element: Element) -> bool:
        if not isinstance(element.tag, str) or element in self._code:
            return True
        if element.tag in CELLS:
            is_label = self._host is not None and self.kind == "chart"
            return not holds_text(element) or bool(is_label and self._host and self._host.adopt(element))
        if self.kind == "chart":
            return element.tag == odf("draw:g")  # Its description is the address of the data.
        if self.kind == "styles":
            return element.get(odf("presentation:class")) in _PROMPTS
        return element.tag == odf("text:tracked-changes")  # It holds what was deleted.

    def write(self) -> None:
        fill(self._own)
        if self.sheets:
            self.sheets.write()


def _always(where: str) -> Callable[[Element], str]:
    return lambda _: where


def _quotes_text(field: Element) -> bool:
    """A reference to a heading is translated by itself, and so comes out like the heading."""
    return field.tag in _REFERENCES and field.get(odf("text:reference-format")) == "text"
