"""Telling the styles of an OpenDocument file the language, script and direction of its translation."""

from collections.abc import Collection

from lxml import etree

from dragoman.formats.office.odf.names import odf
from dragoman.formats.office.odf.styles import SUFFIXES, for_script
from dragoman.formats.office.scripts import Script, with_region
from dragoman.text.xml import Element, local_name

_MIRRORED = {"start": "right", "left": "right", "end": "left", "right": "left"}
_PROPERTIES_IN_ORDER = ("table", "table-cell", "graphic", "paragraph", "text")
_MODE, _ALIGNMENT, _FAMILY = odf("style:writing-mode"), odf("fo:text-align"), odf("style:family")


def set_language(root: Element, target: str, script: Script, kept: Collection[str]) -> None:
    """Otherwise the spelling checker would underline every word. `kept` has those of text that was left."""
    language, _, country = with_region(target).partition("-")
    for style in root.iter(odf("style:default-style")):
        if style.get(_FAMILY) in ("paragraph", "graphic", "table-cell"):
            _properties(style, "text").set(for_script("language", script), language)
    for properties in root.iter(odf("style:text-properties")):
        if properties.get(for_script("language", script), "zxx") not in ("zxx", "none", *kept):
            properties.set(for_script("language", script), language)
            properties.set(for_script("country", script), country or "none")
            properties.attrib.pop(for_script("script", script), None)
            properties.attrib.pop(odf(f"style:rfc-language-tag{SUFFIXES[script]}"), None)


def carry_emphasis(root: Element, old: Script, new: Script) -> None:
    """Each kind of script has its own properties for bold, italics and size."""
    for properties in root.iter(odf("style:text-properties")):
        for name in ("font-weight", "font-style", "font-size"):
            if value := properties.get(for_script(name, old)):
                properties.set(for_script(name, new), value)
            else:
                properties.attrib.pop(for_script(name, new), None)


def set_direction(root: Element, direction: str) -> None:
    """Turn the pages, paragraphs and tables. To LibreOffice "start" is the left in either direction."""
    mode = "rl-tb" if direction == "rtl" else "lr-tb"
    for properties in root.iter(odf("style:paragraph-properties")):
        if other_side := _MIRRORED.get(properties.get(_ALIGNMENT, "")):
            properties.set(_ALIGNMENT, other_side)
    for properties in root.iterfind(f".//*[@{_MODE}]"):
        if properties.get(_MODE) in ("lr-tb", "rl-tb", "lr", "rl"):
            properties.set(_MODE, mode)
    for style in root.iter(odf("style:default-style")):
        if style.get(_FAMILY) in ("paragraph", "graphic"):
            _properties(style, "paragraph").set(_MODE, mode)
    for properties in root.iter(odf("style:page-layout-properties")):
        properties.set(_MODE, properties.get(_MODE, mode))
    for style in root.iter(odf("style:style")):
        if style.get(_FAMILY) == "table":
            _properties(style, "table").set(_MODE, mode)


def _properties(style: Element, kind: str) -> Element:
    if (properties := style.find(tag := odf(f"style:{kind}-properties"))) is None:
        earlier = [f"{one}-properties" for one in _PROPERTIES_IN_ORDER[: _PROPERTIES_IN_ORDER.index(kind)]]
        style.insert(sum(local_name(child) in earlier for child in style), properties := etree.Element(tag))
    return properties
