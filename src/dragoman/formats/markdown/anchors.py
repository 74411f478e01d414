"""A heading's anchor comes from its words. Where something links to it, the translation keeps the old one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from urllib.parse import unquote

import regex

from dragoman.formats.document import Original, Segment
from dragoman.text.marks import Atom, Break, Node, Point, leaves

# That of a relative link, in Markdown or HTML.
_FRAGMENT = regex.compile(r"""(?:\]\(\s*+<?|\]:[ \t]*+<?|\bhref=["']?)[^\s#()<>"':]*+#([^\s()<>"']++)""")


def linked_anchors(headings: Sequence[Segment], text: str, original: Original) -> Iterator[str]:
    """For each heading, the HTML that gives it the anchors which links name. Mostly there are none."""
    linked, seen = set(map(unquote, _FRAGMENT.findall(text))), Counter[str]()
    for heading in headings:
        found = list(leaves(heading.nodes))
        words = "".join(map(_shown, found))
        slug = regex.sub(r"[^\w\- ]", "", words.strip().lower()).replace(" ", "-")
        squeezed, number = regex.sub("-+", "-", slug), seen[slug]
        seen[slug] += 1
        # GitHub's way, and that of Python-Markdown, which MkDocs uses.
        names = (f"{slug}-{number}", f"{squeezed}_{number}") if number else (slug, squeezed)
        has_own = any(isinstance(one, Point) and regex.match(r"\{:? ?#", str(one.markup)) for one in found)
        wanted = (name for name in dict.fromkeys(names) if name in linked or name in original.anchors)
        yield "" if has_own else "".join(f'<a id="{escape(name)}"></a>' for name in wanted)


def _shown(leaf: Node) -> str:
    if isinstance(leaf, Atom):
        return leaf.text
    return leaf if isinstance(leaf, str) else " " * isinstance(leaf, Break)
