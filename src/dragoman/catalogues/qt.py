"""Qt Linguist's .ts, which holds each source beside its translation."""

import re
from xml.sax.saxutils import escape

from dragoman.catalogues.elements import OWN_ENTITY, Element, dereferenced, parse_elements
from dragoman.catalogues.entries import Entry, Value
from dragoman.catalogues.layout import new_line
from dragoman.catalogues.plurals import sample_numbers
from dragoman.text.rewriting import Edit

_GONE = ("obsolete", "vanished")
_QUOTES = {"'": "&apos;", '"': "&quot;"}


def parse(text: str) -> Entry:
    root = parse_elements(text, "TS")
    counts = _counts(root.attributes.get("language"))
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
    count = len(_counts(stated or language))
    for message in (one for context in root.all("context") for one in context.all("message")):
        for one in message.all("translation") if message.attributes.get("numerus") == "yes" else ():
            is_empty = not re.sub(r"<[^>]*>|\s", "", text[slice(*one.span)])
            if is_empty and len(one.children) != count and one.attributes.get("type") not in _GONE:
                gap = new_line(text, one.span[0])
                forms = f"{gap}    <numerusform></numerusform>" * count
                edits.append(Edit(*one.span, f'<translation type="unfinished">{forms}{gap}</translation>'))
    return edits


def _counts(language: str | None) -> list[int]:
    """Qt has a form for each category that whole numbers below a million have."""
    return list(sample_numbers((language or "en").replace("_", "-")).values())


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
    return entry


def is_unfinished(entry: Entry, text: str) -> bool:
    return re.search(r"""<translation[^>]*["']unfinished""", text[slice(*entry.span)]) is not None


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
