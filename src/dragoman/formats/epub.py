"""EPUB 2 and 3: an archive of XHTML chapters, and a package file that lists them and describes the book."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from dragoman.formats.archive import Archive, Slot, fill, plain_slot
from dragoman.formats.document import Document, Original, Segment
from dragoman.formats.html.page import collapse_space, read_html
from dragoman.text import languages, marks
from dragoman.text.xml import XML_LANG, Element, local_name

_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"
_PAGES = ("application/xhtml+xml", "text/html")
_CONTENTS = "application/x-dtbncx+xml"  # EPUB 2's. That of EPUB 3 is a page like any other.


def read_epub(original: Original) -> Document:
    archive = Archive(original, "EPUB")
    packages = [_Package(archive, name) for name in _package_names(archive)]
    names = dict.fromkeys(name for package in packages for name in package.pages)
    if not names.keys().isdisjoint(_encrypted(archive)):
        raise original.refuse("it is encrypted (DRM).", "Ask its publisher for a copy without DRM.")
    pages = {name: _read_page(archive, name) for name in names}
    labels = [slot for package in packages for slot in package.slots()]

    def write() -> None:
        fill(labels)
        for name, page in pages.items():
            archive.replaced[name] = page.write()
            original.warnings.extend(page.original.warnings)
        for package in packages:
            package.describe()

    in_pages = [Slot(segment, lambda: None) for page in pages.values() for segment in page.segments]
    return archive.document([*labels, *in_pages], write)


def _package_names(archive: Archive) -> list[str]:
    """A book has one, or one for each of its renditions."""
    container = archive.find("META-INF/container.xml")
    listed = archive.root(container).iter("{*}rootfile") if container else ()
    packages = (one for one in listed if "oebps" in one.get("media-type", "oebps"))
    if names := [name for one in packages if (name := archive.find(one.get("full-path", "")))]:
        return list(dict.fromkeys(names))
    raise archive.original.refuse(
        "it is a ZIP archive but not an EPUB book: it has no package file.",
        "Give it the suffix of its own format, or get it again.",
    )


def _encrypted(archive: Archive) -> set[str | None]:
    """Books without DRM list their scrambled fonts here too."""
    index = archive.find("META-INF/encryption.xml")
    listed = archive.root(index).iter("{*}CipherReference") if index else ()
    return {archive.find(one.get("URI", "")) for one in listed}


def _read_page(archive: Archive, name: str) -> Document:
    book = archive.original
    page = read_html(replace(book, data=archive.read(name), name=f"{book.name}, {name}"), is_xml=True)
    for segment in page.segments:
        segment.where = f"{name}, {segment.where}"
    return page


class _Package:
    def __init__(self, archive: Archive, name: str) -> None:
        self._archive, self._original, self._root = archive, archive.original, archive.root(name)
        items = {one.get("id"): one for one in self._root.iterfind("{*}manifest/{*}item")}
        spine = [items.get(one.get("idref")) for one in self._root.iterfind("{*}spine/{*}itemref")]
        in_order = dict.fromkeys([*(item for item in spine if item is not None), *items.values()])
        parts = {item: archive.find(item.get("href", ""), name) for item in in_order}
        for item in (one for one in spine if one is not None):
            if not parts[item]:
                reason = f"it is damaged: the chapter {item.get('href')} is missing."
                raise self._original.refuse(reason, "Get it or save it again.")
            if item.get("media-type") not in _PAGES:
                self._original.warn(item.get("href", ""), "This page is not XHTML, and was left as it is.")
        if any(item.get("media-overlay") for item in parts):
            self._original.warn("", "Its recorded narration stays in the language of the original.")
        self.pages = [part for item, part in parts.items() if part and item.get("media-type") in _PAGES]
        self._contents = [
            part for item, part in parts.items() if part and item.get("media-type") == _CONTENTS
        ]
        self._labels: list[Element] = []

    def slots(self) -> Iterator[Slot]:
        """The book's title and description, and its table of contents."""
        for element in self._root.iter(
            *(_DUBLIN_CORE + name for name in ("title", "description", "subject"))
        ):
            yield self._label(element, local_name(element))
        for reference in self._root.iterfind("{*}guide/{*}reference[@title]"):
            yield plain_slot(reference, "guide", "title")
        for name in self._contents:
            for text in self._archive.root(name).iter("{*}text"):
                if next(text.iterancestors("{*}docAuthor", "{*}pageTarget"), None) is None:
                    yield self._label(text, f"{name}, line {text.sourceline}")

    def _label(self, element: Element, where: str) -> Slot:
        segment = Segment([collapse_space(element.text or "")], where)
        return Slot(segment, partial(self._write_label, element, segment))

    def _write_label(self, element: Element, segment: Segment) -> None:
        element.text = marks.serialize(segment.nodes)
        self._labels.append(element)

    def describe(self) -> None:
        """Readers choose their dictionary, hyphenation and voice by the language, and sort by the title."""
        self._set_sort_keys()
        source, target = self._original.source_language or "", self._original.target_language
        if not target:
            return
        listed = list(self._root.iter(_DUBLIN_CORE + "language"))
        named = [one for one in listed if source and languages.matches((one.text or "").strip(), source)]
        for element in (named or listed)[:1]:
            element.text = target
        for element in (self._root, *map(self._archive.root, self._contents), *self._labels):
            if element.get(XML_LANG):
                element.set(XML_LANG, target)
        is_rtl = languages.is_right_to_left(target)
        if is_rtl != languages.is_right_to_left(source) and self._root.get("version", "").startswith("3"):
            direction = "rtl" if is_rtl else "ltr"
            for element in (self._root, *(one for one in self._labels if one.get("dir"))):
                element.set("dir", direction)
            for spine in self._root.iterchildren("{*}spine"):
                spine.set("page-progression-direction", direction)

    def _set_sort_keys(self) -> None:
        titles = {f"#{one.get('id')}": one.text for one in self._labels if local_name(one) == "title"}
        for meta in self._root.iter("{*}meta") if titles else ():
            if meta.get("property") == "file-as" and meta.get("refines") in titles:
                meta.text = titles[meta.get("refines")]
            elif meta.get("name") == "calibre:title_sort":
                meta.set("content", next(iter(titles.values())))
