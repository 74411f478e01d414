"""Android's strings.xml."""

import re
from functools import partial

from dragoman.formats.messages.elements import MARKUP, OWN_ENTITY, Element, dereferenced, parse_elements
from dragoman.formats.messages.entries import CATEGORIES, Entry, Value
from dragoman.formats.messages.escapes import as_unicode_escapes, unescaped

_LISTS = ("plurals", "string-array", "array")
_REFERENCE = re.compile(r"\s*+[@?][\w.:/+*-]++\s*+")  # To another resource: @string/name
_QUOTING = re.compile(r'(\\.)|(")|([ \t\r\n]++)|([^\\" \t\r\n]++)', re.DOTALL)
_SPELLINGS = str.maketrans({"\\": r"\\", "'": r"\'", '"': r"\"", "\n": r"\n", "\t": r"\t", "\r": ""})
_FOR_XML = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_SOFT = "\0"  # A space that Android drops at either end of a string.


def parse(text: str) -> Entry:
    resources = parse_elements(text, "resources")
    entries = [_resource(element, text) for element in resources.children]
    return Entry("", resources.span, children=entries, is_locked=_is_locked(resources))


def _resource(element: Element, text: str) -> Entry:
    about = element.attributes
    entry = Entry(about.get("name", ""), element.span, is_locked=_is_locked(element))
    if element.name == "string" or (element.name, about.get("type")) == ("item", "string"):
        entry.key += f"/{about['product']}" if "product" in about else ""
        entry.value = _value(element, text)
    elif element.name in _LISTS:
        entry.key = f"{element.name}/{entry.key}"  # A string may have the same name.
        entry.children = [_item(str(number), item, text) for number, item in enumerate(element.all("item"))]
        entry.is_list = element.name != "plurals"
    else:
        entry.key, entry.is_locked = f"{element.name}/{entry.key}", True
    return entry


def _item(number: str, item: Element, text: str) -> Entry:
    entry = Entry(number, item.span, None if _is_locked(item) else _value(item, text))
    if (quantity := item.attributes.get("quantity", "")) in CATEGORIES:
        start = text.find(quantity, text.index("quantity", item.span[0]), item.span[1])
        entry.key, entry.name, entry.is_plural = quantity, (start, start + len(quantity)), start > 0
    return entry


def _is_locked(element: Element) -> bool:
    return element.attributes.get("translatable", "").lower() == "false"


def _value(element: Element, text: str) -> Value | None:
    if element.content is None:
        end = element.span[1]
        return Value((end - len("/>"), end), "", lambda new: f">{_spell('', new)}</{element.name}>")
    written = text[slice(*element.content)]
    if _REFERENCE.fullmatch(written):
        return None
    return Value(element.content, _read(written), partial(_spell, written))


def _read(written: str) -> str:
    """Tags stay as they are written. Outside double quotes, a run of spaces and line breaks is one space."""
    parts, is_quoted, place = [], False, 0

    def read_text(chunk: str) -> None:
        nonlocal is_quoted
        read = ""
        for escape, quote, space, plain in _QUOTING.findall(chunk):
            is_quoted ^= bool(quote)
            read += _SOFT if space and not is_quoted else escape + space + plain
        parts.append(unescaped(read))

    for markup in MARKUP.finditer(written):
        read_text(dereferenced(written[place : markup.start()]))
        read_text(markup["cdata"] or "")
        parts.append(markup[0] if markup["name"] else "")
        place = markup.end()
    read_text(dereferenced(written[place:]))
    return re.sub(f"{_SOFT}+", " ", "".join(parts).strip(_SOFT))


def _spell(before: str, text: str) -> str:
    """Tags and entities that were markup are so again. Any others were text."""
    markups = list(MARKUP.finditer(before))
    if len(markups) == 1 and markups[0]["cdata"] and markups[0][0] == before.strip():
        return before.replace(markups[0]["cdata"], _escaped(text).replace("]]>", "]]]]><![CDATA[>"))
    own = {*(one[0] for one in markups if one["name"]), *OWN_ENTITY.findall(before)}
    parts = re.split(f"({'|'.join(map(re.escape, own))})", text) if own else [text]
    spelt = "".join(
        part if n % 2 else _escaped(part, n == 0).translate(_FOR_XML) for n, part in enumerate(parts)
    )
    if re.fullmatch(r'"(?:[^"\\]|\\.)*"', before.strip(), re.DOTALL):
        return f'"{spelt}"'
    return as_unicode_escapes(spelt, "^ | $|(?<= ) ")


def _escaped(text: str, is_first: bool = True) -> str:
    spelt = text.translate(_SPELLINGS)
    return f"\\{spelt}" if is_first and spelt.startswith(("@", "?")) else spelt
