"""One style of quotation marks, apostrophes and spacing for a language. Models mix several."""

import re
from collections.abc import Iterator

from dragoman.languages import facts
from dragoman.text.rewriting import OBJECT, Edit

NO_BREAK = "\u00a0"

_QUOTE = re.compile(r'( ?)(["“”„«»])(?=( ?))')
_SINGLE_QUOTE = re.compile(
    r"(?P<opens>(?<!\S)‘(?=\w)|^'(?=[A-Z]))|(?P<closes>(?<=[^\W\d][.,!?…])['’](?!\w))|(?<=\S)['’](?!\w)"
)
_ENDS_IN_NUMBER = re.compile(rf"[\d{OBJECT}]")
_APOSTROPHE = re.compile(r"(?<=[^\W_])’(?=\w)")
_HIGH_MARK = re.compile(r"""(?<=[\w)\]"”»%€$£.\ufffc]) ?(?=[?!]+(?:[\s"”»)\]]|$)|[:;](?:\s|$))""")
_FRENCH_SPACE = re.compile(r"(?<=«) | (?=[»?!:;](?!\w))")
_NARROW_MARK = re.compile(r"(?<=[\u3040-\u30ff\u3400-\u9fff]) ?([,?!:;]) ?")
_FULL_WIDTH = 0xFEE0  # From an ASCII mark to its wide form.


def restyling(text: str, language: str | None) -> Iterator[Edit]:
    """The edits that give a text its language's usual style."""
    quotes = list(_quotation_marks(text, language))
    yield from quotes
    if facts(language).get("straight_apostrophe"):
        yield from (Edit(*found.span(), "'") for found in _APOSTROPHE.finditer(text))
    taken = {place for start, end, _ in quotes for place in range(start, end)}
    spacing = (*_high_marks(text, language), *_wide_marks(text, language))
    yield from (edit for edit in spacing if edit.start == edit.end or edit.start not in taken)


def respelling(text: str, language: str | None) -> Iterator[Edit]:
    """Only the characters that a vocabulary loses: no-break spaces, and the wide forms of marks."""
    if facts(language).get("space_before"):
        yield from (Edit(*space.span(), NO_BREAK) for space in _FRENCH_SPACE.finditer(text))
    yield from _wide_marks(text, language)


def double_quotes(text: str) -> Iterator[Edit]:
    """Edits that make double marks of a dialogue's single ones, which a model takes for apostrophes."""
    is_open = False
    for mark in _SINGLE_QUOTE.finditer(text):
        if mark["opens"] or mark["closes"] or is_open:
            is_open = bool(mark["opens"])
            yield Edit(*mark.span(), '"')


def _quotation_marks(text: str, language: str | None) -> Iterator[Edit]:
    marks = facts(language).get("quotes")
    if marks is None or '="' in text:  # The quotes of name="value" are syntax.
        return
    padding = NO_BREAK if marks[1] in facts(language).get("space_before", "") else ""
    depth, reached = 0, 0
    for quote in _QUOTE.finditer(text):
        start, end = quote.span(2)
        if quote[2] == '"' and _ENDS_IN_NUMBER.match(text, max(0, start - 1)) and not depth:  # Inches.
            continue
        if _opens(text, start, depth):
            depth, reached = depth + 1, end + len(quote[3])
            yield Edit(start, reached, marks[0] + padding)
        else:
            depth = max(0, depth - 1)
            yield Edit(max(quote.start(), reached), end, padding + marks[1])


def _opens(text: str, place: int, depth: int) -> bool:
    """A quotation may have begun in an earlier sentence, so the mark's neighbours count for most."""
    before, mark, after = text[place - 1 : place], text[place], text[place + 1 : place + 2]
    is_free_before, is_free_after = before in ("", " ", "(", "["), after in ("", *" .,;:?!)]")
    if mark == "„" or not before or not after:
        return mark == "„" or not before
    if mark in "«»" and " " in (before, after) and not (before.isalnum() or after.isalnum()):
        return mark == "«"
    return is_free_before if is_free_before != is_free_after else depth == 0


def _high_marks(text: str, language: str | None) -> Iterator[Edit]:
    """French has a space before ? ! : and ;, but in Canada only before the colon."""
    if (spaced := facts(language).get("space_before")) is not None:
        for gap in _HIGH_MARK.finditer(text):
            yield Edit(*gap.span(), NO_BREAK if text[gap.end()] in spaced else "")


def _wide_marks(text: str, language: str | None) -> Iterator[Edit]:
    if comma := facts(language).get("wide_comma"):
        for mark in _NARROW_MARK.finditer(text):
            yield Edit(*mark.span(), comma if mark[1] == "," else chr(ord(mark[1]) + _FULL_WIDTH))
