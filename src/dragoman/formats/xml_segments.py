"""What TMX and XLIFF share: units streamed from XML, and segments with their inline codes or without."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from dragoman.formats.bilingual import ReadingOptions
from dragoman.formats.inline_codes import Role, is_gap, is_line_break, pair_of, role_of
from dragoman.formats.inputs import Input
from dragoman.formats.pairs import Details, one_line
from dragoman.text.rewriting import OBJECT, Span, moved, trimmed
from dragoman.text.xml import Element, declared_encoding, local_name, stream_xml

# Marks where a lone code stood, until it is known whether words would run together without it.
_GAP = "\0"
_GAP_BETWEEN_WORDS = re.compile(r"(?<=[\w.!?:])\0+(?=[^\W\u0e00-\u0eff\u3040-\u9fff])")
# XML forbids these, but tools export them all the same: Word's line break is one.
_CONTROL = re.compile(r"&#(?:x0*(?:1?[0-8bcefBCEF]|1[9adAD])|0*(?:[0-8]|1[124-9]|2\d|3[01]));")
_BARE_CONTROL = re.compile("[\x01-\x08\x0b\x0c\x0e-\x1f]")
_LONGEST_REFERENCE = 12


def elements(input: Input, options: ReadingOptions, tags: Sequence[str]) -> Iterator[Element]:
    text = input.text(options.encoding, declared=declared_encoding(input.head()))
    return stream_xml(_without_controls(text), input.name, tags)


def plain_text(segment: Element | None) -> str:
    if segment is None:
        return ""
    if len(segment) == 0:
        return one_line(segment.text or "")
    return one_line(_GAP_BETWEEN_WORDS.sub(" ", "".join(_pieces(segment))).replace(_GAP, ""))


def details_of(
    source: Element | None, target: Element | None, context: str, date: str = ""
) -> Details | None:
    """None for the usual pair, whose plain text says it all."""
    if source is None or target is None or not (len(source) or len(target)):
        return Details(context, date) if context or date else None
    left, right = _Written(source), _Written(target)
    codes = tuple((span, right.codes[key]) for key, span in left.codes.items() if key in right.codes)
    return Details(context, date, (left.text, right.text), codes)


class _Written:
    """A segment with a stand-in for each lone code, and each code's span by a name that both sides share."""

    def __init__(self, segment: Element) -> None:
        self.text = ""
        self.codes: dict[str, Span] = {}
        self._open: dict[object, tuple[str, int]] = {}
        self._unnamed = Counter[str]()
        self._read(segment)
        start, end = trimmed(self.text, 0, len(self.text))
        spans = ((name, trimmed(self.text, *span)) for name, span in self.codes.items())
        self.codes = {name: moved(span, -start) for name, span in spans if span[0] < span[1]}
        self.text = self.text[start:end]

    def _read(self, element: Element) -> None:
        self._add(element.text)
        for child in element:
            role, start = role_of(child), len(self.text)
            if role == "wrapping":
                name = self._name(child)
                self._read(child)
                self.codes[name] = start, len(self.text)
            elif _stand_in(child, role) == " ":
                self.text += "\n" if is_line_break(child) else " "
            elif role == "opening" and local_name(child) != "sm":
                self._open[pair_of(child)] = self._name(child), start
            elif role == "closing" and pair_of(child) in self._open:
                name, start = self._open.pop(pair_of(child))
                self.codes[name] = start, len(self.text)
            elif role == "lone":
                self.text += OBJECT
                self.codes[self._name(child)] = start, len(self.text)
            self._add(child.tail)

    def _add(self, text: str | None) -> None:
        self.text += one_line(f"|{text or ''}|")[1:-1]  # The bars keep the space at its ends.

    def _name(self, code: Element) -> str:
        """Without a number, the nth code of the source is the target's nth with the same markup."""
        if number := code.get("x") or code.get("id"):
            return f"{local_name(code)} {number}"
        markup = f"{local_name(code)} {'' if role_of(code) == 'wrapping' else code.text}"
        self._unnamed[markup] += 1
        return f"{markup} {self._unnamed[markup]}"


def _without_controls(chunks: Iterable[str]) -> Iterator[str]:
    held = ""
    for chunk in chunks:
        text = _BARE_CONTROL.sub(" ", _CONTROL.sub(" ", held + chunk))
        last = text.rfind("&", -_LONGEST_REFERENCE)  # A reference may go on in the next chunk.
        text, held = (text[:last], text[last:]) if last >= 0 else (text, "")
        yield text
    yield held


def _pieces(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        role = role_of(child)
        yield from _pieces(child) if role == "wrapping" else [_stand_in(child, role)]
        yield child.tail or ""


def _stand_in(code: Element, role: Role) -> str:
    if role == "control" or (role != "deleted" and is_gap(code)):
        return " "
    return _GAP if role == "lone" else ""
