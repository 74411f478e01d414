"""Small DOCX files, and a short notation for what is in them."""

import io
import zipfile

from lxml import etree

W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"
_ROOTS = {"header": "hdr", "footer": "ftr"}


def run(text, *styles):
    properties = "<w:rPr>" + "".join(f"<w:{style}/>" for style in styles) + "</w:rPr>" if styles else ""
    content = text if text.startswith("<") else f'<w:t xml:space="preserve">{text}</w:t>'
    return f"<w:r>{properties}{content}</w:r>"


def paragraph(*content):
    return f"<w:p>{''.join(content)}</w:p>"


def field(instruction, result):
    begin, separate, end = (
        run(f'<w:fldChar w:fldCharType="{kind}"/>') for kind in ("begin", "separate", "end")
    )
    return begin + run(f"<w:instrText>{instruction}</w:instrText>") + separate + result + end


def docx(body, **others):
    parts = {"document": f"<w:body>{body}</w:body>", **others}
    kinds = {name: name + ".main" * (name == "document") for name in parts}
    types = "".join(
        f'<Override PartName="/word/{n}.xml" ContentType="{_TYPE}.{k}+xml"/>' for n, k in kinds.items()
    )
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("[Content_Types].xml", f"<Types>{types}</Types>")
        archive.writestr("word/media/image1.png", b"\x89PNG\0")
        for name, content in parts.items():
            root = _ROOTS.get(name, name)
            archive.writestr(f"word/{name}.xml", f'<w:{root} xmlns:w="{W}">{content}</w:{root}>')
    return buffer.getvalue()


def part(data, name="document"):
    return etree.fromstring(zipfile.ZipFile(io.BytesIO(data)).read(f"word/{name}.xml"))


def outline(data, name="document"):
    """Each paragraph as text, with {b:bold} for formatting and <name> for any other element."""
    return [_joined(_pieces(p)) for p in part(data, name).iter(f"{{{W}}}p")]


def _pieces(element, style=""):
    for child in element:
        name = etree.QName(child).localname
        if name == "r":
            yield from _pieces(child, "".join(etree.QName(p).localname for p in child.iterfind("{*}rPr/*")))
        elif name == "t":
            yield style, child.text or ""
        elif name in ("hyperlink", "ins", "sdt", "sdtContent"):
            yield from [("", f"<{name}>"), *_pieces(child), ("", f"</{name}>")]
        elif not name.endswith("Pr"):
            yield "", f"<{name}>"


def _joined(pieces):
    text, current = "", ""
    for style, piece in [*pieces, ("", "")]:
        if style != current:
            text += "}" * bool(current) + f"{{{style}:" * bool(style)
        text, current = text + piece, style
    return text
