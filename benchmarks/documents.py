"""Does a document ten times as long take about ten times as long?

    python benchmarks/documents.py [--sentences 200] [--model google-t5/t5-small]

Without a model, a stand-in that writes in capitals leaves only the cost of the documents, of the syntax in
their strings and of finding placeables. Each format is timed with a sentence to a paragraph, and with all
the sentences in one paragraph. Then come texts that repeat one awkward scrap.
"""

import argparse
import gc
import io
import re
import time
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

from dragoman.alignment.links import Link
from dragoman.documents.translate import translate_document
from dragoman.formats.document import Original
from dragoman.models.loading import load_model
from dragoman.text.protected import find_protected
from dragoman.translation.options import Options
from dragoman.translation.results import Passage, Translation
from dragoman.translation.syntax.plan import Syntax

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
MAIN_PART = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
RUN = '<w:r><w:rPr>{}</w:rPr><w:t xml:space="preserve">{}</w:t></w:r>'.format

# For each format: a sentence, a paragraph and a document. N is a number, so that no sentence recurs.
SHAPES = {
    "lines": ("The red car N is very fast. ", "BODY\n", "BODY"),
    "text": ("The red car N\nis very fast. ", "BODY\n\n", "BODY"),
    "html": ('The <b>red</b> car N is <a href="/x">very fast</a>.\n', "<p>BODY</p>", "<html>BODY</html>"),
    "markdown": ("The **red** car `N` is [very fast](/x).\n", "BODY\n", "BODY"),
    "srt": ("The <i>red</i> car N\nis very fast.\n", "1\n00:00:01,000 --> 00:00:02,000\nBODY\n", "BODY"),
    "vtt": ("The <i>red</i> car N\nis very fast.\n", "00:01.000 --> 00:02.000\nBODY\n", "WEBVTT\n\nBODY"),
    "po": ("The <b>red</b> car N is %s. ", '#, c-format\nmsgid "BODY"\nmsgstr ""\n\n', "BODY"),
    "xliff": (
        'The <g id="gN">red</g> car N is <x id="xN"/>. ',
        "<trans-unit><source>BODY</source></trans-unit>",
        "<xliff><file>BODY</file></xliff>",
    ),
    "docx": (
        RUN("", "The ") + RUN("<w:b/>", "red") + RUN("", " car N is very fast. "),
        "<w:p>BODY</w:p>",
        "BODY",
    ),
}
SCRAPS = [
    ("markdown", "1 {% "),
    ("markdown", "a@"),
    ("html", "1 {% "),
    ("lines", "a@"),
    ("lines", "The <0>red</0> [car](/x). "),
    ("lines", "{n, plural, one {# car} other {# cars}} "),
]
SENTENCE_LENGTH = 100  # Characters of scraps that count as one sentence.


class Capitals:
    source_language, target_language = "en", "fr"

    def __init__(self) -> None:
        self._syntax = Syntax(load_model("starter").source, self.target_language, lambda _: [])

    def translate_with(self, texts: Iterable[Passage], options: Options) -> Iterator[Translation]:
        return iter(self._syntax.translate(list(texts), self._plain, options.align))

    def _plain(self, passages: list[Passage], align: bool) -> list[Translation]:
        return [self._translate(passage, align) for passage in passages]

    def _translate(self, passage: Passage, align: bool) -> Translation:
        def links(pattern: str) -> tuple[Link, ...]:
            return tuple(Link(match.span(), match.span()) for match in re.finditer(pattern, passage.text))

        find_protected(passage.text)
        return Translation(
            passage.text,
            passage.text.upper(),
            alignment=links(r"\w+|\S") if align else None,
            sentences=links(r"\S[^.\n]*\.?"),
            kept=passage.keep,
        )


def document(format: str, count: int, one_paragraph: bool) -> bytes:
    sentence, paragraph, whole = SHAPES[format]
    sentences = [sentence.replace("N", str(number)) for number in range(count)]
    bodies = ["".join(sentences)] if one_paragraph else sentences
    text = whole.replace("BODY", "".join(paragraph.replace("BODY", body) for body in bodies))
    return docx(text) if format == "docx" else text.encode()


def docx(paragraphs: str) -> bytes:
    text = f'<w:document xmlns:w="{WORD}"><w:body>{paragraphs}</w:body></w:document>'
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        main = f'<Override PartName="/word/document.xml" ContentType="{MAIN_PART}"/>'
        archive.writestr("[Content_Types].xml", f"<Types>{main}</Types>")
        archive.writestr("word/document.xml", text)
    return buffer.getvalue()


def seconds(translator: Any, format: str, data: bytes) -> float:
    gc.collect()
    start = time.process_time()
    translate_document(translator, Original(data, "benchmark", format), Options())
    return time.process_time() - start


def report(translator: Any, format: str, shape: str, files: list[bytes]) -> None:
    """The short file is timed before and after the long one, so that both meet the same load."""
    times = [seconds(translator, format, files[size]) for size in (0, 0, 0, 1, 0, 0, 0)]
    long, short = times.pop(3), sum(times) / len(times)
    print(f"| {format} | {shape} | {short:.3f} | {long:.3f} | {long / short:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sentences", type=int, default=200, help="in the shorter document")
    parser.add_argument("--model", help="an English to French model, run on one thread")
    parser.add_argument("--formats", nargs="+", default=list(SHAPES), choices=list(SHAPES))
    arguments = parser.parse_args()
    translator: Any = Capitals()
    if arguments.model:
        from dragoman import Translator

        translator = Translator.load(arguments.model, "en", "fr", threads=1)
    sizes = (arguments.sentences, 10 * arguments.sentences)
    print(f"| Format | Shape | {sizes[0]:,} sentences, CPU s | {sizes[1]:,} | Ratio |")
    print("|---|---|---|---|---|")
    for format in arguments.formats:
        seconds(translator, format, document(format, 1, False))  # Imports are not part of the cost.
        for shape, is_one in (("many paragraphs", False), ("one paragraph", True)):
            report(translator, format, shape, [document(format, size, is_one) for size in sizes])
    for format, scrap in SCRAPS:
        if format in arguments.formats:
            files = [(scrap * (size * SENTENCE_LENGTH // len(scrap))).encode() for size in sizes]
            report(translator, format, f"`{scrap}`", files)


if __name__ == "__main__":
    main()
