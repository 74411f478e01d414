"""What the styles of OpenDocument say about a piece of text.

All formatting is by style. The *common* styles are those that a user names. For formatting that is applied
by hand the program makes up *automatic* ones, and many of those differ only in when they were typed.
"""

from collections.abc import Hashable, Iterator

from lxml import etree

from dragoman.formats.office.odf.names import odf
from dragoman.formats.office.runs import Style
from dragoman.formats.office.scripts import Script
from dragoman.text.xml import Element

SUFFIXES: dict[Script, str] = {"western": "", "asian": "-asian", "complex": "-complex"}
_INVISIBLE = ("rsid", "language", "country", "script", "rfc-language-tag")
_MAX_ANCESTORS = 20  # Styles can inherit in a circle.

Spans = tuple[tuple[tuple[str, str], ...], ...]
"""The attributes of the spans around a text, from the outermost."""


def for_script(name: str, script: Script) -> str:
    """Such as fo:font-size for western text, and style:font-size-asian for Chinese."""
    return odf(f"style:{name}{SUFFIXES[script]}" if SUFFIXES[script] else f"fo:{name}")


class Styles:
    def __init__(self, part: Element, common: Element | None) -> None:
        """`common` is the root of styles.xml. Each part has automatic styles of its own."""
        self._automatic = _by_name(part, "automatic-styles")
        self._all = ({} if common is None else _by_name(common, "styles")) | self._automatic
        self._runs: dict[Spans, Style] = {}

    def lineage(self, family: str, name: str | None) -> Iterator[tuple[str, Element | None]]:
        """A style's name and those of its ancestors, each with its text properties."""
        for _ in range(_MAX_ANCESTORS):
            if not name:
                return
            style = self._all.get((family, name))
            yield name, None if style is None else style.find(odf("style:text-properties"))
            name = None if style is None else style.get(odf("style:parent-style-name"))

    def inherits(self, family: str, name: str | None, ancestor: str) -> bool:
        return any(one == ancestor for one, _ in self.lineage(family, name))

    def text_property(self, family: str, name: str | None, attribute: str) -> str:
        values = (one.get(attribute) for _, one in self.lineage(family, name) if one is not None)
        return next(filter(None, values), "")

    def label(self, family: str, name: str | None, script: Script) -> str:
        """The language that was chosen for a text. That of a common paragraph style is only a default."""
        for one, properties in self.lineage(family, name):
            is_chosen = family == "text" or (family, one) in self._automatic
            if (
                is_chosen
                and properties is not None
                and (language := properties.get(for_script("language", script)))
            ):
                return "" if language in ("zxx", "none") else language  # These turn off the spelling check.
        return ""

    def run(self, spans: Spans) -> Style:
        """Its `properties` are the spans, empty and one within the other."""
        if spans not in self._runs:
            look: dict[Hashable, str] = {}
            outermost, position = None, ""
            for attributes in spans:
                name = dict(attributes).get(odf("text:style-name"))
                look |= self._look(name) | {key: value for key, value in attributes if value != name}
                position = self.text_property("text", name, odf("style:text-position")) or position
            for attributes in reversed(spans):
                inner, outermost = outermost, etree.Element(odf("text:span"), dict(attributes))
                outermost.extend([] if inner is None else [inner])
            is_raised = position.startswith("super") or position[:1] in tuple("123456789")
            self._runs[spans] = Style(frozenset(look.items()), outermost, is_raised)
        return self._runs[spans]

    def _look(self, name: str | None) -> dict[Hashable, str]:
        look: dict[Hashable, str] = {}
        for one, properties in self.lineage("text", name):
            if ("text", one) not in self._automatic:
                return look | {("common", one): ""}
            if properties is not None:
                shown = (item for item in properties.items() if not _is_invisible(item[0]))
                look = dict(shown) | look
        return look


def _is_invisible(attribute: str) -> bool:
    return attribute.rpartition("}")[2].startswith(_INVISIBLE)


def _by_name(root: Element, section: str) -> dict[tuple[str, str], Element]:
    styles = root.iterfind(f"{odf(f'office:{section}')}/{odf('style:style')}")
    return {(one.get(odf("style:family"), ""), one.get(odf("style:name"), "")): one for one in styles}
