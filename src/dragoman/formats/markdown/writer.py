"""Writing marked text as Markdown that reads back as the same text with the same marks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import regex
from markdown_it.rules_block.html_block import HTML_SEQUENCES

from dragoman.text.marks import Atom, Break, Node, Point, Tag, own_text

Escape = Callable[[str], str]

ADDRESS = regex.compile(r"((?:https?://|www\.)[^\s<>]*[^\s<>.,;:!?'\")])")
_SYNTAX = regex.compile(r"[\\`*\[\]~<]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|!$")
_STARTS_BLOCK = regex.compile(
    r" *+(?:\d{1,9}\K[.)](?= |$)"
    r"|\K(?:(?:[-+*]|#{1,6})(?= |$)|>|\[[^\]]++\]:|~~~|```|=++ *$|[-:| ]++$|[* ]{3,}+$|[_ ]{3,}+$))"
)


def write_inline(nodes: list[Node], container: str, read: Callable[[str], list[Node]]) -> str:
    """Escape nothing if that is safe, and spell emphasis in HTML if its neighbours stop it working."""
    could_end_early = container == "alt" and regex.search(r"[\[\]\\]", own_text(nodes))
    for escape in (_escape,) if could_end_early else (str, _escape):
        lines = _lines(nodes, escape)
        if _outline(read("\n".join(text for text, _ in lines))) == _outline(nodes):
            return _in_block(lines, container)
    return _in_block(_lines(_emphasis_as_html(nodes), _escape), container)


def _lines(nodes: Sequence[Node], escape: Escape) -> list[tuple[str, str]]:
    """Each line's text, and what stands between it and the next."""
    lines: list[tuple[str, str]] = []
    line: list[str] = []
    for chunk in _chunks(nodes, escape):
        if isinstance(chunk, Break):
            lines.append(("".join(line).rstrip(" "), chunk.markup))
            line = []
        else:
            line.append(chunk)
    return [*lines, ("".join(line), "")]


def _chunks(nodes: Sequence[Node], escape: Escape) -> Iterator[str | Break]:
    for node in nodes:
        if isinstance(node, str):
            yield escape(node)
        elif isinstance(tag := node if isinstance(node, Tag) else node.markup, Tag):
            yield from (str(tag.markup[0]), *_chunks(tag.children, escape), str(tag.markup[1]))
        else:
            yield node if isinstance(node, Break) and isinstance(node.markup, str) else str(node.markup)


def _in_block(lines: Sequence[tuple[str, str]], container: str) -> str:
    if container == "p" or len(lines) > 1:
        return "".join(_inert_start(text.lstrip(" "), n == 0) + gap for n, (text, gap) in enumerate(lines))
    if container in ("td", "th"):
        return lines[0][0].replace("|", "\\|")
    return regex.sub(r"(?<=^| )#+$", r"\\\g<0>", lines[0][0])


def _inert_start(line: str, is_first: bool) -> str:
    """Keep a line of a paragraph from becoming a heading, a list item, a rule or a block of HTML."""
    if any(opening.search(line) and (interrupts or is_first) for opening, _, interrupts in HTML_SEQUENCES):
        return f"&#32;{line}"
    if (match := _STARTS_BLOCK.match(line)) and not regex.match(r"(`++)[^`]++\1", line):
        return f"{line[: match.start()]}\\{line[match.start() :]}"
    return line


def _outline(nodes: Sequence[Node]) -> str:
    """The text and the structure, without the details that two equal texts may differ in."""
    parts = []
    for node in nodes:
        if isinstance(tag := node.markup if isinstance(node, Atom | Point) else node, Tag):
            parts.append(f"\0{tag.markup[0]}\1{_outline(tag.children)}\2")
        elif isinstance(node, str):
            parts.append(node)
        elif not isinstance(node, Break):
            parts.append(
                node.markup if isinstance(node.markup, str) and ADDRESS.fullmatch(node.markup) else "\3"
            )
    return "".join("".join(parts).split())


def _escape(text: str) -> str:
    return _SYNTAX.sub(r"\\\g<0>", text)


def _emphasis_as_html(nodes: Sequence[Node]) -> list[Node]:
    names = {"*": "em", "_": "em", "**": "strong", "__": "strong", "~~": "s"}
    respelt: list[Node] = []
    for node in nodes:
        if isinstance(node, Tag):
            name = names.get(str(node.markup[0]))
            node = Tag((f"<{name}>", f"</{name}>") if name else node.markup, _emphasis_as_html(node.children))
        elif isinstance(node, Atom | Point) and isinstance(node.markup, Tag):
            node = replace(node, markup=_emphasis_as_html([node.markup])[0])
        respelt.append(node)
    return respelt
