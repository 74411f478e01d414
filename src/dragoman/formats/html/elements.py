"""What HTML's elements mean for translation: which hold a sentence together, and which are left alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import unescape
from typing import NamedTuple

import regex

from dragoman.formats.html.tokens import Token
from dragoman.text import languages, marks
from dragoman.text.marks import name_set

_MAX_OPEN_ELEMENTS = 512  # Browsers stop nesting here too.
_LONGEST_MARKER = 5  # Characters. A longer reference to a note is words of its sentence.

STYLES = name_set("b big em font i s small strike strong tt u mark")
CODE = name_set("code kbd samp var")
FOREIGN_MARKUP = name_set("svg svg:svg math m:math mml:math")
PICTURES = name_set("img input embed") | FOREIGN_MARKUP
CONTROLS = name_set("button meter output progress")
ANNOTATIONS = name_set("rp rt")  # Of ruby. They tell how to say a word of the source.
_INLINE = name_set(
    "a abbr acronym bdi bdo br cite data del dfn ins label nobr picture q rb ruby source span sub sup "
    "time wbr"
).union(STYLES, CODE, PICTURES, CONTROLS, ANNOTATIONS)
_UNTRANSLATED = (
    name_set("script style pre textarea xmp iframe noembed noframes rp rt") | CODE | FOREIGN_MARKUP
)
_ICON_FONT = regex.compile(r"\b(?:material|google)-(?:icons|symbols)")  # These draw a word as a picture.

_ENDS_PARAGRAPH = name_set(
    "address article aside blockquote details div dl fieldset figure footer form h1 h2 h3 h4 h5 h6 "
    "header hr main nav ol p pre section table ul li dd dt td th tr"
)
# Elements whose end tag may be left out, and the start tags that imply it.
_ENDED_BY = {
    "p": _ENDS_PARAGRAPH,
    "li": {"li"},
    "head": {"body"},
    "option": {"option", "optgroup"},
    "tr": {"tr", "tbody", "tfoot"},
    **dict.fromkeys(ANNOTATIONS, ANNOTATIONS | {"rb"}),
    **dict.fromkeys(("dd", "dt"), frozenset({"dd", "dt"})),
    **dict.fromkeys(("td", "th"), frozenset({"td", "th", "tr", "tbody", "tfoot"})),
    **dict.fromkeys(("thead", "tbody"), frozenset({"tbody", "tfoot"})),
}
_META_TEXTS = name_set("description keywords og:title og:description twitter:title twitter:description")


@dataclass(frozen=True)
class _Element:
    name: str
    translates: bool
    is_opaque: bool
    """Inside a script or a drawing, not even translate="yes" applies."""
    labelled: Token | None = None
    """The nearest start tag that names a language."""


class Context(NamedTuple):
    token: Token
    translates: bool
    is_inline: bool
    """Whether it can stand inside a sentence."""
    labelled: Token | None


def is_inline(name: str) -> bool:
    """A custom element, which has a hyphen in its name, is inline unless a style sheet says otherwise."""
    return name in _INLINE or "-" in name


def is_icon(token: Token) -> bool:
    return token.name.endswith("-icon") or bool(_ICON_FONT.search(token.attributes().get("class", "")))


def is_marker(token: Token, text: str = "") -> bool:
    """A note's number in a book, or that of a printed page."""
    kinds = " ".join(token.attributes().get(name, "") for name in ("epub:type", "role"))
    return "pagebreak" in kinds or ("noteref" in kinds and len(text.strip()) <= _LONGEST_MARKER)


def language_of(token: Token) -> str:
    """That of the whole page is left out: it is often a template's, and the user has named the source."""
    attributes = token.attributes() if token.name not in ("html", "body") else {}
    return attributes.get("lang") or attributes.get("xml:lang") or ""


def in_context(tokens: Sequence[Token]) -> Iterator[Context]:
    stack = [_Element("", translates=True, is_opaque=False)]
    for token in tokens:
        if token.kind == "start":
            _close_implied(stack, token.name)
        outer = element = stack[-1]
        if token.kind == "start":
            element = _entering(token, outer)
            if not token.is_empty_element:
                stack.append(element)
            if len(stack) > _MAX_OPEN_ELEMENTS:
                raise marks.TooDeep(_MAX_OPEN_ELEMENTS)
        elif token.kind == "end":
            while any(open_element.name == token.name for open_element in reversed(stack)):
                if (element := stack.pop()).name == token.name:
                    break
            outer = stack[-1]
        resumes = element.translates and not outer.translates
        in_line = token.kind in ("text", "other") or is_inline(token.name) or outer.name in FOREIGN_MARKUP
        has_own_texts = outer.translates and _has_only_attributes(token)
        yield Context(token, element.translates or has_own_texts, in_line and not resumes, element.labelled)


def _has_only_attributes(token: Token) -> bool:
    """A text area's content is the user's, and an icon's is its name. Their labels are text all the same."""
    return token.kind == "start" and (token.name == "textarea" or is_icon(token)) and not _is_marked(token)


def _close_implied(stack: list[_Element], starting: str) -> None:
    for depth in reversed(range(len(stack))):
        if starting in _ENDED_BY.get(stack[depth].name, ()):
            del stack[depth:]
        elif is_inline(starting) or not is_inline(stack[depth].name):
            return


def _entering(token: Token, outer: _Element) -> _Element:
    if outer.is_opaque:
        return _Element(token.name, translates=False, is_opaque=True)
    if token.name in _UNTRANSLATED:
        opts_in = token.name in {"pre", *CODE} and token.attributes().get("translate") == "yes"
        return _Element(token.name, translates=opts_in, is_opaque=not opts_in)
    attributes = token.attributes()
    opts_in = attributes.get("translate", "no").lower() in ("yes", "") or "translate" in _classes(token)
    labelled = token if language_of(token) else outer.labelled
    leaves_foreign = outer.labelled is not labelled and outer.labelled and outer.labelled.is_foreign
    translates = opts_in or bool((outer.translates or leaves_foreign) and not opts_out(token))
    return _Element(token.name, translates, is_opaque=False, labelled=labelled)


def _classes(token: Token) -> list[str]:
    return token.attributes().get("class", "").split()


def opts_out(token: Token) -> bool:
    return _is_marked(token) or is_icon(token)


def _is_marked(token: Token) -> bool:
    says_no = token.attributes().get("translate", "").lower() == "no"
    numbers_pages = token.attributes().get("epub:type") in ("page-list", "pagebreak")
    return says_no or numbers_pages or "notranslate" in _classes(token) or token.is_foreign


def texts_by_label(tokens: Sequence[Token]) -> dict[Token | None, str]:
    """The text to translate, under the start tag that names its language."""
    texts: dict[Token | None, list[str]] = {}
    for token, translates, _, labelled in in_context(tokens):
        if token.kind == "text" and translates:
            texts.setdefault(labelled, []).append(unescape(token.raw))
    return {labelled: " ".join(parts) for labelled, parts in texts.items()}


def texts_in_attributes(token: Token) -> dict[str, str]:
    attributes = token.attributes()
    names = ["title", "alt", "placeholder", "aria-label", "aria-description", "aria-placeholder"]
    if token.name == "input" and attributes.get("type", "").lower() in ("button", "submit", "reset"):
        if "name" not in attributes:  # A named button's value is sent to the server.
            names.append("value")
    elif token.name == "th":
        names.append("abbr")
    elif token.name in ("option", "optgroup", "track") or token.raw[1].isupper():  # Or a component of MDX.
        names.append("label")
    elif (
        token.name == "meta" and attributes.get("name", attributes.get("property", "")).lower() in _META_TEXTS
    ):
        names.append("content")
    elif token.name in ("link", "style"):
        return {}  # Here a title names a style sheet.
    return {name: attributes[name] for name in names if attributes.get(name)}


def set_language(tokens: Sequence[Token], source: str | None, target: str) -> None:
    """Relabel the page, and whatever in it was labelled with the source language."""
    is_rtl = languages.is_right_to_left(target)
    turns = is_rtl or languages.is_right_to_left(source or "")
    for token, translates, *_ in in_context(tokens):
        if token.kind != "start" or not translates:
            continue
        attributes, labels = token.attributes(), _language_labels(token, source)
        for name in labels:
            token.set(name, target)
        has_direction = attributes.get("dir", "").lower() in ("ltr", "rtl")
        needs_direction = turns and labels and "dir" not in attributes
        if needs_direction or (has_direction and (labels or token.name == "body")):
            token.set("dir", "rtl" if is_rtl else "ltr")


def _language_labels(token: Token, source: str | None) -> list[str]:
    attributes = token.attributes()
    present = [name for name in ("lang", "xml:lang") if name in attributes]
    if token.name == "html":
        return sorted({"lang", *present})
    return [name for name in present if source and languages.matches(attributes[name], source)]
