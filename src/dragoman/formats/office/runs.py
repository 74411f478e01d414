"""Runs of formatted text as marks.

Office programs cut text into runs, each with its whole formatting, and cut far more often than the
formatting changes. Here the usual formatting becomes plain text, and each departure from it a tag.
"""

from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import groupby

from lxml import etree

from dragoman.text import marks
from dragoman.text.marks import Atom, Node, Tag
from dragoman.text.xml import Element, local_name, name_beside


@dataclass(frozen=True)
class Style:
    """A run's formatting. Two are equal if they look the same."""

    look: frozenset[Hashable] = frozenset()
    properties: Element | None = field(default=None, compare=False)
    is_raised: bool = False
    is_link: bool = False


def look_of(properties: Element | None, invisible: Collection[str] = ()) -> frozenset[Hashable]:
    """The attributes and children of a run's properties, but for those that change nothing on the page."""
    if properties is None:
        return frozenset()
    shown = (child for child in properties if local_name(child) not in invisible)
    children = (
        tuple((local_name(part), *sorted(part.attrib.items())) for part in one.iter()) for one in shown
    )
    return frozenset([*children, *(item for item in properties.attrib.items() if item[0] not in invisible)])


def style_of(node: Node) -> Style | None:
    return node.markup if isinstance(node, Tag) and isinstance(node.markup, Style) else None


def is_raised(tag: Tag) -> bool:
    return isinstance(tag.markup, Style) and tag.markup.is_raised


def with_usual_style(nodes: list[Node]) -> tuple[Style | None, list[Node]]:
    """Join the runs that look alike. The plainest formatting that much of the text has needs no tag."""
    amounts: Counter[Style] = Counter()
    for node in nodes:
        if (style := style_of(node)) and not style.is_link:
            amounts[style] += len(marks.own_text([node]).strip())
    most = max(amounts.values(), default=0)
    common = [style for style, amount in amounts.most_common() if amount >= most / 2]
    usual = min(common, key=lambda style: len(style.look), default=None)
    joined: list[Node] = []
    for style, group in groupby(nodes, key=style_of):
        if style is None:
            joined += group
        elif inside := joined_text(
            [child for run in group if isinstance(run, Tag) for child in run.children]
        ):
            joined += inside if style == usual else [Tag(style, inside, divisible=not style.is_link)]
    return usual, joined


def joined_text(nodes: Sequence[Node]) -> list[Node]:
    joined: list[Node] = []
    for is_text, group in groupby(nodes, key=lambda node: isinstance(node, str)):
        row = list(group)
        joined += filter(None, [marks.own_text(row)]) if is_text else row
    return joined


def left_alone(nodes: list[Node]) -> list[Node]:
    """One atom for the words of these runs. The space at their ends belongs to the sentence around them."""
    text = marks.own_text(nodes)
    spaces: list[list[Node]] = [[], []]
    for side, strip in ((0, str.lstrip), (-1, str.rstrip)):
        if isinstance(tag := nodes[side], Tag) and (words := marks.own_text([tag])) != strip(words):
            tag.children, spaces[side] = [strip(words)], [Tag(tag.markup, [" "], divisible=True)]
    return [*spaces[0], Atom(nodes, text), *spaces[1]]


def as_runs(nodes: Sequence[Node], style: Style) -> Iterator[tuple[Style, str | Element]]:
    """For formats whose runs do not nest: each text with its style, and the elements between them."""
    pieces = _pieces(nodes, style)
    for (one, is_text), group in groupby(pieces, key=lambda piece: (piece[0], isinstance(piece[1], str))):
        row = list(group)
        yield from [(one, "".join(text for _, text in row))] if is_text else row


def _pieces(nodes: Sequence[Node], style: Style) -> Iterator[tuple[Style, str | Element]]:
    for node in nodes:
        if isinstance(node, Tag):
            yield from _pieces(node.children, node.markup)
        elif isinstance(node, str):
            yield style, node
        elif isinstance(node.markup, list | Tag):
            yield from _pieces(node.markup if isinstance(node.markup, list) else [node.markup], style)
        else:
            yield style, node.markup


def new_run(parent: Element, style: Style) -> Element:
    run = etree.SubElement(parent, name_beside(parent, "r"))
    if style.properties is not None:
        run.append(deepcopy(style.properties))
    return run
