"""Qt Linguist's .ts, which holds each source beside its translation."""

import re
from collections.abc import Iterator
from xml.sax.saxutils import escape

from dragoman.formats.messages.elements import OWN_ENTITY, Element, dereferenced, parse_elements
from dragoman.formats.messages.entries import Entry, Value
from dragoman.formats.messages.layout import new_line
from dragoman.formats.messages.qt_plurals import form_counts
from dragoman.text.rewriting import Edit

_GONE = ("obsolete", "vanished")
_TRANSLATION = re.compile(r"<translation\b[^>]*?(/?)>")
_SOURCE = re.compile(r"<source>(.*?)</source>", re.DOTALL)
_QUOTES = {"'": "&apos;", '"': "&quot;"}


def parse(text: str) -> Entry:
    root = parse_elements(text, "TS")
    counts = form_counts(root.attributes.get("language"))
    contexts = [
        Entry(
            _text(context, "name", text),
            context.span,
            children=[_message(one, text, counts) for one in context.all("message")],
        )
        for context in root.all("context")
    ]
    return Entry("", root.span, children=contexts)


def languages_of(text: str) -> tuple[str | None, str | None]:
    about = parse_elements(text, "TS").attributes
    return about.get("sourcelanguage") or None, about.get("language") or None


def with_language(text: str, language: str) -> list[Edit]:
    """The edits that name the language if none is named, and give each empty plural its number of forms."""
    root = parse_elements(text, "TS")
    edits, stated = [], root.attributes.get("language")
    if not stated and root.content:
        tag = re.sub(r"""\s+language\s*=\s*(""|'')""", "", text[root.span[0] : root.content[0] - 1])
        edits.append(Edit(root.span[0], root.content[0], f'{tag} language="{language.replace("-", "_")}">'))
    count = len(form_counts(stated or language))
    for message in (one for context in root.all("context") for one in context.all("message")):
        for one in message.all("translation") if message.attributes.get("numerus") == "yes" else ():
            is_empty = not re.sub(r"<[^>]*>|\s", "", text[slice(*one.span)])
            if is_empty and len(one.children) != count and one.attributes.get("type") not in _GONE:
                gap = new_line(text, one.span[0])
                forms = f"{gap}    <numerusform></numerusform>" * count
                edits.append(Edit(*one.span, f'<translation type="unfinished">{forms}{gap}</translation>'))
    return edits


def _message(message: Element, text: str, counts: list[int]) -> Entry:
    source, comment = _text(message, "source", text), _text(message, "comment", text)
    entry = Entry(
        message.attributes.get("id") or (f"{source}/{comment}" if comment else source), message.span
    )
    for translation in message.all("translation")[:1]:
        entry.is_locked = translation.attributes.get("type") in _GONE
        if forms := translation.all("numerusform"):
            numbers = (*counts, *counts[-1:] * len(forms))
            entry.children = [
                Entry(str(n), form.span, _value(form, text), source=source, count=numbers[n])
                for n, form in enumerate(forms)
            ]
        else:
            entry.value, entry.source = _value(translation, text), source
        for one in (entry, *entry.children):
            one.is_finished = "type" not in translation.attributes and bool(one.value and one.value.text)
    return entry


def with_type(message: Entry, text: str, type: str) -> list[Edit]:
    tag = _TRANSLATION.search(text, *message.span)
    return [Edit(*tag.span(), f'<translation type="{type}"{tag[1]}>')] if tag else []


def revivals(source: Entry, root: Entry, text: str) -> Iterator[Edit]:
    """The edits that bring back, as unfinished, the vanished messages that the source has again."""
    wanted = {path[:2] for path, _ in source.messages()}
    for name, context in root.named_children().items():
        for key, message in context.named_children().items():
            if message.is_locked and (name, key) in wanted:
                yield from with_type(message, text, "unfinished")


def with_source(message: Entry, text: str, source: str) -> list[Edit]:
    old = _SOURCE.search(text, *message.span)
    return [Edit(*old.span(1), escape(source, _QUOTES))] if old else []


def _text(parent: Element, name: str, text: str) -> str:
    content = next((one.content for one in parent.all(name)), None)
    return _read(text[slice(*content)]) if content else ""


def _read(written: str) -> str:
    return dereferenced(written.replace("\r\n", "\n"))


def _value(element: Element, text: str) -> Value | None:
    """A machine's translation is marked unfinished: Linguist shows it for review, and lrelease uses it."""
    if element.children:  # Variants of several lengths.
        return None
    opening = '<translation type="unfinished">' if element.name == "translation" else f"<{element.name}>"

    def spell(new: str) -> str:
        parts = re.split(f"({OWN_ENTITY.pattern})", new)
        is_own = [n % 2 and f"<!ENTITY {part[1:-1]} " in text for n, part in enumerate(parts)]
        spelt = (part if own else escape(part, _QUOTES) for part, own in zip(parts, is_own, strict=True))
        return f"{opening}{''.join(spelt)}</{element.name}>"

    return Value(element.span, _read(text[slice(*element.content)]) if element.content else "", spell)
