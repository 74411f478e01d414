"""XML elements with their places in the text. An entity stays as it is written."""

import re
from dataclasses import dataclass, field

from dragoman.errors import DragomanError
from dragoman.formats.messages.entries import Malformed
from dragoman.text.rewriting import Span
from dragoman.text.xml import parse_xml

_QUOTED = r"""(?:"[^"]*+"|'[^']*+')"""
MARKUP = re.compile(
    rf"""<!--.*?--> | <!\[CDATA\[(?P<cdata>.*?)\]\]> | <\?.*?\?> | <!(?:[^<>"'\[]|{_QUOTED})*+[\[>]
      | <(?P<closes>/)?(?P<name>[^\s/>]++)(?P<attributes>(?:[^>"']|{_QUOTED})*+)>""",
    re.VERBOSE | re.DOTALL,
)
OWN_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)[^\W\d][\w.:-]*+;")
_ATTRIBUTE = re.compile(rf"([^\s=]++)\s*+=\s*+({_QUOTED})")
_REFERENCE = re.compile(r"&(?:(amp|lt|gt|quot|apos)|#(\d++)|#x(\w++));")
_NAMED = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}
_DECLARATION = re.compile(r"\s*+<\?xml\s[^>]*+>")


@dataclass(slots=True)
class Element:
    name: str
    attributes: dict[str, str]
    span: Span
    content: Span | None
    """None for <empty/>."""
    children: list["Element"] = field(default_factory=list)

    def all(self, name: str) -> list["Element"]:
        return [child for child in self.children if child.name == name]


def parse_elements(text: str, root: str) -> Element:
    _check(text)
    open_elements = [Element("", {}, (0, 0), None)]
    for tag in (one for one in MARKUP.finditer(text) if one["name"]):
        if tag["closes"]:
            closed = open_elements.pop()
            closed.span, closed.content = (closed.span[0], tag.end()), (closed.span[1], tag.start())
            continue
        attributes = {
            name: dereferenced(value[1:-1]) for name, value in _ATTRIBUTE.findall(tag["attributes"])
        }
        open_elements[-1].children.append(element := Element(tag["name"], attributes, tag.span(), None))
        if not tag["attributes"].endswith("/"):
            open_elements.append(element)
    found = open_elements[0].children[0]
    if found.name != root:
        raise Malformed(text, found.span[0], f"its root is <{found.name}>, and not <{root}>")
    return found


def dereferenced(text: str) -> str:
    def character(one: re.Match[str]) -> str:
        return _NAMED[one[1]] if one[1] else chr(int(one[2]) if one[2] else int(one[3], 16))

    return _REFERENCE.sub(character, text)


def _check(text: str) -> None:
    """That it is well formed, which the patterns here rely on. Its own entities are left out of it."""
    body = _DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), text, count=1)
    try:
        parse_xml(OWN_ENTITY.sub("", body).encode(), "")
    except DragomanError as error:
        raise DragomanError(error.cause.removeprefix(", ").removesuffix(".")) from None
