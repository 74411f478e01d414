"""Generated documents, checked with parsers other than the formats' own."""

from collections import Counter

import lxml.html
import polib
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from markdown_it import MarkdownIt

from dragoman.errors import DragomanError
from tests.documents.fakes import Careless, Cipher, Identity, Reversing, rot13, translate_bytes
from tests.documents.word_files import docx, outline, paragraph, run

WORDS = st.sampled_from(["the", "red", "car", "Oslo", "naïve", "stops.", "now,", "42", "नमस्ते", "l'eau"])
LEAVES = st.one_of(WORDS, WORDS, WORDS, st.just(("code", [])), st.just(("point", [])))
TAGS = st.sampled_from(["b", "i", "a"])
PHRASES = st.lists(
    st.recursive(
        LEAVES, lambda inner: st.tuples(TAGS, st.lists(inner, min_size=1, max_size=3)), max_leaves=6
    ),
    min_size=1,
    max_size=6,
)
DOCUMENTS = st.lists(PHRASES, min_size=1, max_size=3)

HTML = {
    "b": "<b>{}</b>",
    "i": "<i>{}</i>",
    "a": '<a href="u">{}</a>',
    "code": "<code>x</code>",
    "point": "<!--c-->",
}
MARKDOWN = {"b": "**{}**", "i": "<i>{}</i>", "a": "[{}](u)", "code": "`x`", "point": "<!--c-->"}
XLIFF = {
    "b": '<g id="b">{}</g>',
    "i": '<bx id="i"/>{}<ex id="i"/>',
    "a": '<g id="a">{}</g>',
    "code": '<x id="x"/>',
    "point": '<it id="p"/>',
}
SUBTITLE = {"b": "<b>{}</b>", "i": "<i>{}</i>", "a": "<u>{}</u>", "code": "7", "point": "8"}
PLAIN = {"b": "{}", "i": "({})", "a": "{}\n ", "code": "7", "point": "\t8"}
MESSAGE = {"b": "{}", "i": "({})", "a": "{}\\n", "code": "%s", "point": "%d"}


def spell(nodes, notation, word, around=()):
    """No tag is nested in its like, which some of the formats cannot say."""
    pieces = []
    for node in nodes:
        if isinstance(node, str):
            pieces.append(word(node))
        else:
            inner = spell(node[1], notation, word, (*around, node[0]))
            pieces.append(inner if node[0] in around else notation[node[0]].format(inner))
    return " ".join(pieces)


def runs(nodes, word, styles=()):
    pieces = []
    for node in nodes:
        if isinstance(node, str):
            pieces.append(run(word(node), *styles))
        elif node[0] in ("code", "point"):
            pieces.append(run("<w:object/>" if node[0] == "code" else "<w:footnoteReference/>"))
        elif node[0] == "a":
            pieces.append(f"<w:hyperlink>{runs(node[1], word, styles)}</w:hyperlink>")
        else:
            pieces.append(runs(node[1], word, sorted({*styles, node[0]})))
    return run(" ", *styles).join(pieces)


def build(format, phrases, word=str):
    def each(notation, frame):
        return "".join(frame.format(spell(p, notation, word), n=n, next=n + 1) for n, p in enumerate(phrases))

    if format == "docx":
        return docx("".join(paragraph(runs(phrase, word)) for phrase in phrases))
    cues = each(SUBTITLE, "{next}\n00:00:0{n}.000 --> 00:00:0{next}.000\n{}\n\n")
    return {
        "lines": each(PLAIN, "  {}\r\n"),
        "text": each(PLAIN, "{}\n\n"),
        "html": each(HTML, "<div class=x>{}</div>\n"),
        "markdown": each(MARKDOWN, "> - 1 {}\n"),
        "srt": cues,
        "vtt": "WEBVTT\n\n" + cues,
        "po": each(MESSAGE, '#, c-format\nmsgctxt "{n}"\nmsgid "{}"\nmsgstr ""\n\n'),
        "xliff": "<xliff><file>"
        + each(XLIFF, "<trans-unit><source>{}</source></trans-unit>")
        + "</file></xliff>",
    }[format].encode()


def translated(translator, format, data):
    return translate_bytes(translator, data, name="sample", format=format).content


def contents(data, tag):
    return [
        regex.sub(rf"^<{tag}[^>]*>|</{tag}>$", "", etree.tostring(e, encoding="unicode"))
        for e in etree.fromstring(data).iter(tag)
    ]


@pytest.mark.parametrize("format", ["lines", "text", "html", "markdown", "srt", "vtt", "po", "xliff", "docx"])
@pytest.mark.parametrize(
    ("translator", "word"), [(Identity, str), (Cipher, rot13)], ids=["identity", "cipher"]
)
@given(phrases=DOCUMENTS)
def test_a_translation_that_moves_no_word_moves_no_mark(format, translator, word, phrases):
    out, expected = translated(translator(), format, build(format, phrases)), build(format, phrases, word)
    if format == "docx":
        assert outline(out) == outline(expected)
    elif format == "po":
        assert [e.msgstr for e in polib.pofile(out.decode())] == [
            e.msgid for e in polib.pofile(expected.decode())
        ]
    elif format == "xliff":
        assert contents(out, "target") == contents(expected, "source")
    elif format == "markdown":
        assert MarkdownIt().render(out.decode()) == MarkdownIt().render(expected.decode())
    else:
        assert out.decode() == expected.decode()


def ancestry(html):
    """Each word with the tags around it."""
    texts = lxml.html.fromstring(f"<div>{html}</div>").xpath("//text()")
    owners = [(text, text.getparent() if text.is_text else text.getparent().getparent()) for text in texts]
    return Counter(
        (word, *sorted(e.tag for e in (owner, *owner.iterancestors())))
        for text, owner in owners
        for word in regex.findall(r"\w+", text)
    )


@given(phrases=DOCUMENTS)
def test_every_reordered_word_keeps_its_formatting(phrases):
    source = build("html", phrases).replace(b"stops.", b"stops")
    assert ancestry(translated(Reversing(), "html", source).decode()) == ancestry(source.decode())


def essentials(format, data):
    """What no translation may lose or multiply."""
    if format == "docx":
        return [Counter(regex.findall(r"<\w+>", line)) for line in outline(data)]
    if format == "xliff":
        texts = contents(data, "target") or contents(data, "source")
        assert not any(regex.match(r"[^<]*(<(?!bx)[^<]*)*<ex", text) for text in texts), (
            "a code ends before it starts"
        )
        return [Counter(regex.findall(r"<[^>]*?id=\"\w\"", text)) for text in texts]
    if format in ("srt", "vtt"):
        cues = [cue.split("\n", 2) for cue in data.decode().removeprefix("WEBVTT").strip().split("\n\n")]
        return [(number, times, etree.fromstring(f"<p>{text}</p>").tag) for number, times, text in cues]
    html = MarkdownIt().render(data.decode()) if format == "markdown" else data.decode()
    root = etree.fromstring(f"<body>{html.replace('class=x', '')}</body>")
    assert "*" not in "".join(root.itertext())
    return Counter(str(e.tag) for e in root.iter() if e.tag not in ("b", "i", "strong"))


@pytest.mark.parametrize("format", ["html", "markdown", "xliff", "docx", "srt", "vtt"])
@given(phrases=DOCUMENTS, seed=st.integers(0, 9))
def test_a_careless_model_loses_and_breaks_nothing(format, phrases, seed):
    source = build(format, phrases)
    assert essentials(format, translated(Careless(seed), format, source)) == essentials(format, source)


SCRAPS = [
    *'<>&*_[]()`|#-\\"!{}%$\t\r\xa0 ',
    "\n",
    "\n\n",
    "word ",
    "<b>",
    "</b>",
    "<br>",
    "</a>",
    "<a href=",
    "<!--",
    "](u)",
    "...",
    "> ",
    "&#10;",
]


@pytest.mark.parametrize("format", ["lines", "text", "html", "markdown", "srt", "vtt", "po"])
@given(scraps=st.lists(st.sampled_from(SCRAPS), max_size=25), seed=st.integers(0, 9))
def test_any_jumble_is_translated_or_refused(format, scraps, seed):
    frame = {
        "srt": "1\n0:01,0 --> 0:02,0\n%s",
        "vtt": "WEBVTT\n\n0:01.0 --> 0:02.0\n%s",
        "po": 'msgid "%s"\nmsgstr ""',
    }
    source = (frame.get(format, "%s") % "".join(scraps)).encode()
    try:
        unchanged = translated(Identity(), format, source)
    except DragomanError:
        assert format in frame
    else:
        assert unchanged == source or format == "po"
        assert translated(Careless(seed), format, source).count(b"word") >= source.count(b"word")
