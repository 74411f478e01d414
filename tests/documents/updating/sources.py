"""A file of each format, made from texts by their keys."""

import json
from functools import cache

import pptx

from tests.documents import word_files
from tests.documents.office_files import parts, saved, workbook, zipped

_ODF = "urn:oasis:names:tc:opendocument:xmlns"


def _each(item, frame="{}"):
    def make(texts):
        items = (item.format(key=key, text=text, n=int(key[1:])) for key, text in texts.items())
        return frame.replace("{}", "".join(items)).encode()

    return make


def _json(shape):
    return lambda texts: json.dumps(shape(texts), indent=2).encode()


def _open_document(kind, item, frame):
    spaces = " ".join(f'xmlns:{name}="{_ODF}:{name}:1.0"' for name in ("office", "text", "table"))
    body = f'<office:document-content {spaces} xmlns:draw="{_ODF}:drawing:1.0"><office:body>'
    content = _each(
        item, f"{body}<office:{kind}>{frame}</office:{kind}></office:body></office:document-content>"
    )
    media_type = f"application/vnd.oasis.opendocument.{kind}"
    return lambda texts: zipped({"mimetype": media_type, "content.xml": content(texts)})


def _book(texts):
    package = '<package><manifest><item id="a" href="a.xhtml" media-type="application/xhtml+xml"/></manifest>'
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="book.opf"/></container>',
            "book.opf": f'{package}<metadata/><spine><itemref idref="a"/></spine></package>',
            "a.xhtml": _each("<p>{text}</p>", "<html><body>{}</body></html>")(texts),
        }
    )


@cache
def _deck_parts():
    presentation = pptx.Presentation()
    presentation.slides.add_slide(presentation.slide_layouts[5]).shapes.title.text = "Title"
    return parts(saved(presentation))


def _deck(texts):
    members, name = _deck_parts(), "ppt/slides/slide1.xml"
    paragraphs = "</a:t></a:r></a:p><a:p><a:r><a:t>".join(texts.values())
    return zipped(members | {name: members[name].replace(b">Title<", f">{paragraphs}<".encode())})


_CUE = "{n}\n00:{n:02}:00,000 --> 00:{n:02}:02,000\n{text}\n\n"
_QT = '<message>\n<source>{text}</source>\n<translation type="unfinished"></translation>\n</message>\n'
_TS = '<TS version="2.1">\n<context>\n<name>Main</name>\n{}</context>\n</TS>\n'
_XLIFF = '<xliff xmlns="urn:oasis:names:tc:xliff:document:'
_PARAGRAPH = "<text:p>{text}</text:p>"
_CELL = f'<table:table-cell office:value-type="string">{_PARAGRAPH}</table:table-cell>'

# By the name of the file. A format that is not the suffix's own follows a colon.
SOURCES = {
    "a.txt": _each("{text}\n"),
    "wrapped.txt:text": _each("{text}\n\n"),
    "a.md": _each("{text}\n\n", "---\ntitle: x\n---\n\n{}```\ncode\n```\n"),
    "list.md": _each("- {text}\n"),
    "a.html": _each("  <p>{text}</p>\n", "<html>\n<body>\n{}</body>\n</html>\n"),
    "one-line.html": _each("<li>{text}</li>", "<ul>{}</ul>"),
    "a.srt": _each(_CUE),
    "a.vtt": _each(_CUE.replace(",", "."), "WEBVTT\n\n{}"),
    "a.pot": _each('\nmsgid "{text}"\nmsgstr ""\n', 'msgid ""\nmsgstr ""\n{}'),
    "one.xlf": _each(
        '<trans-unit id="{key}"><source>{text}</source></trans-unit>\n',
        _XLIFF + '1.2" version="1.2"><file original="a"><body>\n{}</body></file></xliff>',
    ),
    "two.xlf": _each(
        '<unit id="{key}"><segment><source>{text}</source></segment></unit>\n',
        _XLIFF + '2.0" version="2.0" srcLang="en"><file id="a">\n{}</file></xliff>',
    ),
    "a.json": _json(lambda texts: {"menu": texts}),
    "list.json": _json(lambda texts: {"tips": list(texts.values())}),
    "objects.json": _json(lambda texts: {"cards": [{"size": 1, "body": text} for text in texts.values()]}),
    "a.yml": _each("    {key}: {text}\n", "en:\n  menu:\n{}"),
    "list.yml": _each("  - {text}\n", "tips:\n{}"),
    "strings.xml": _each('  <string name="{key}">{text}</string>\n', "<resources>\n{}</resources>\n"),
    "arrays.xml": _each(
        "    <item>{text}</item>\n",
        '<resources><string-array name="a">\n{}</string-array></resources>\n',
    ),
    "a.properties": _each("{key}={text}\n"),
    "a.strings": _each('"{key}" = "{text}";\n'),
    "a.ts": _each(_QT, _TS),
    "ids.ts": _each(_QT.replace("<message>", '<message id="{key}">'), _TS),
    "a.docx": lambda texts: word_files.docx(
        "".join(word_files.paragraph(word_files.run(text)) for text in texts.values())
    ),
    "a.pptx": _deck,
    "a.xlsx": lambda texts: workbook(lambda book, sheet: sheet.write_column("A1", texts.values())),
    "a.odt": _open_document("text", _PARAGRAPH, "{}"),
    "a.odp": _open_document(
        "presentation",
        _PARAGRAPH,
        "<draw:page><draw:frame><draw:text-box>{}</draw:text-box></draw:frame></draw:page>",
    ),
    "a.ods": _open_document(
        "spreadsheet",
        f"<table:table-row>{_CELL}</table:table-row>",
        '<table:table table:name="a">{}</table:table>',
    ),
    "a.epub": _book,
}


def text_in(path):
    data = path.read_bytes() if path.exists() else b""
    return b"".join(parts(data).values()).decode("latin-1") if data.startswith(b"PK\x03") else data.decode()


def edit(path, old, new):
    """As a person would, in a text or inside an archive."""
    assert old in text_in(path)
    data, old, new = path.read_bytes(), old.encode(), new.encode()
    is_archive = data.startswith(b"PK\x03")
    members = {name: one.replace(old, new) for name, one in parts(data).items()} if is_archive else None
    path.write_bytes(zipped(members) if is_archive else data.replace(old, new))
