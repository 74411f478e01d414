"""Writing pairs as TSV, or as a TMX memory that translators' tools can import."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from dragoman import __version__
from dragoman.corpus.pairs import Pair, one_line
from dragoman.errors import Advice, DragomanError
from dragoman.files import atomic_file
from dragoman.text.xml import NOT_IN_XML


def write_pairs(
    path: Path, pairs: Iterable[Pair], source_language: str | None, target_language: str | None
) -> None:
    """TMX where the name ends in .tmx, and otherwise TSV."""
    is_tmx = path.suffix.lower() == ".tmx"
    lines = tmx_lines(pairs, source_language, target_language) if is_tmx else tsv_lines(pairs)
    with atomic_file(path) as file:
        file.writelines(line.encode() for line in lines)


def tsv_lines(pairs: Iterable[Pair]) -> Iterator[str]:
    return (f"{one_line(pair.source)}\t{one_line(pair.target)}\n" for pair in pairs)


def tmx_lines(
    pairs: Iterable[Pair], source_language: str | None, target_language: str | None
) -> Iterator[str]:
    """TMX 1.4, with every attribute that the standard requires of the header."""
    if not source_language or not target_language:
        raise DragomanError(
            "A TMX file must name its two languages, and the corpus does not say which it holds.",
            Advice("Give {source_language} and {target_language}."),
        )
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
        f'<header creationtool="Dragoman" creationtoolversion="{__version__}" segtype="sentence"'
        f' o-tmf="Dragoman" adminlang="en" srclang={quoteattr(source_language)} datatype="plaintext"/>\n'
        "<body>\n"
    )
    for pair in pairs:
        yield f"<tu>\n{_variant(pair.source, source_language)}{_variant(pair.target, target_language)}</tu>\n"
    yield "</body>\n</tmx>\n"


def _variant(text: str, language: str) -> str:
    # A parser would read a bare carriage return as a line feed.
    segment = escape(NOT_IN_XML.sub(" ", text), {"\r": "&#13;"})
    return f"  <tuv xml:lang={quoteattr(language)}><seg>{segment}</seg></tuv>\n"
