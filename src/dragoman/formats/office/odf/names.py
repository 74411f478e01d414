"""OpenDocument's names. Its namespaces have not changed since version 1.0."""

from functools import cache

_OASIS = "urn:oasis:names:tc:opendocument:xmlns:{}:1.0".format
_NAMESPACES = {
    **{
        name: _OASIS(name)
        for name in ("office", "style", "text", "table", "form", "presentation", "manifest")
    },
    "draw": _OASIS("drawing"),
    "fo": _OASIS("xsl-fo-compatible"),
    "svg": _OASIS("svg-compatible"),
    "calcext": "urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0",
}


@cache
def odf(name: str) -> str:
    """A name such as "text:p", as lxml spells it."""
    prefix, _, local = name.partition(":")
    return f"{{{_NAMESPACES[prefix]}}}{local}"


PARAGRAPHS = (odf("text:p"), odf("text:h"))
