"""Pairs as a TMX memory that translators' tools can import."""

from collections.abc import Iterable, Iterator
from xml.sax.saxutils import escape, quoteattr

from dragoman import __version__
from dragoman.errors import Advice, DragomanError
from dragoman.formats.pairs import Pair
from dragoman.text.xml import NOT_IN_XML

TMX_END = "</body>\n</tmx>\n"


def tmx_lines(
    pairs: Iterable[Pair], source_language: str | None, target_language: str | None
) -> Iterator[str]:
    yield tmx_opening(source_language, target_language)
    yield from (tmx_unit(pair, source_language, target_language) for pair in pairs)
    yield TMX_END


def tmx_opening(source_language: str | None, target_language: str | None) -> str:
    """TMX 1.4, with every attribute that the standard requires of the header."""
    if not source_language or not target_language:
        raise DragomanError(
            "A TMX file must name its two languages, and the corpus does not say which it holds.",
            Advice("Give {source_language} and {target_language}."),
        )
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
        f'<header creationtool="Dragoman" creationtoolversion="{__version__}" segtype="sentence"'
        f' o-tmf="Dragoman" adminlang="en" srclang={quoteattr(source_language)} datatype="plaintext"/>\n'
        "<body>\n"
    )


def tmx_unit(pair: Pair, source_language: str | None, target_language: str | None) -> str:
    return f"<tu>\n{_variant(pair.source, source_language)}{_variant(pair.target, target_language)}</tu>\n"


def _variant(text: str, language: str | None) -> str:
    # A parser would read a bare carriage return as a line feed.
    segment = escape(NOT_IN_XML.sub(" ", text), {"\r": "&#13;"})
    return f"  <tuv xml:lang={quoteattr(language or '')}><seg>{segment}</seg></tuv>\n"
