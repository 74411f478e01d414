"""The last touches to a translation: its stop, its first capital, its quotation marks and its spaces.

Each gives edits of a text in which the placeables are blanked. benchmarks/guards.py measures each by itself.
"""

import re
from collections.abc import Callable, Iterable, Iterator

from dragoman.languages import facts
from dragoman.text.capitals import upper
from dragoman.text.quantities.number_words import in_words
from dragoman.text.rewriting import OBJECT, Edit, blanked
from dragoman.text.typography import respelling, restyling
from dragoman.translation.guards.candidate import Candidate
from dragoman.translation.sentence import Rendering

_WORD = re.compile(r"[^\W\d_]+")
_QUOTE = re.compile('["“”„«»]')
_TWICE = re.compile(r"(\w+) \1(?=[ .!?]*$)", re.IGNORECASE)
_ADDED_STOP = re.compile(r"(?<=[^\s.])(?<!\.\w) ?[.!]$")  # But not that of U.S. or p.m.
_LONGEST_LABEL = 3  # Words.


def added_stop(one: Candidate, text: str) -> Iterator[Edit]:
    """Models learn from sentences, and make one of a heading or a button. This takes its stop off."""
    stop = _ADDED_STOP.search(text) if one.source[-1:].isalnum() else None
    if stop and (stop[0].endswith(".") or len(_WORD.findall(one.source)) <= _LONGEST_LABEL):
        yield Edit(*stop.span(), "")


def repeated_label(one: Candidate, text: str) -> Iterator[Edit]:
    """Takes the second "fromage" off the translation of "Cheese"."""
    is_word = one.source.rstrip(".!?").isalpha() and one.source.isascii()
    if is_word and facts(one.direction.target).get("never_doubles_words") and (twice := _TWICE.match(text)):
        yield Edit(twice.end(1), twice.end(), "")


def digits_into_words(one: Candidate, text: str) -> Iterator[Edit]:
    """Writes a number in words again, if the model was shown its digits in place of them."""
    done = 0
    for edit in one.view.shown.edits:
        is_respelt = edit.text.isdecimal() and not one.view.sentence.within(edit.start, edit.end)
        if is_respelt and (found := re.compile(rf"(?<!\d){edit.text}(?!\d)").search(text, done)):
            words, done = in_words(int(edit.text), one.direction.target), found.end()
            yield Edit(*found.span(), words)


def first_capital(one: Candidate, text: str) -> Iterator[Edit]:
    """Gives a sentence or a label the capital that its source has. A word such as iPhone keeps its case."""
    word = _WORD.match(one.view.sentence.text)
    if not text[:1].islower() or not word or not word[0].istitle():
        return
    written = _WORD.findall(text)[0]
    if len(word[0]) > 1 and written.islower() and written not in _WORD.findall(one.view.sentence.text):
        yield Edit(0, 1, upper(text[0], one.direction.target))


def edge_quotes(one: Candidate, text: str) -> Iterator[Edit]:
    """Puts back a quotation mark that opens or ends the source, if it is the only one that is lost."""
    if text and len(_QUOTE.findall(one.source)) - len(_QUOTE.findall(text)) == 1:
        if _QUOTE.match(one.source) and not _QUOTE.match(text):
            yield Edit(0, 0, one.source[0])
        elif _QUOTE.match(one.source[-1]) and not _QUOTE.search(text[-3:]):
            yield Edit(len(text), len(text), one.source[-1])


def typography(one: Candidate, text: str) -> Iterator[Edit]:
    """Gives the text one style: the language's, or that of the user's own corpus or memory."""
    edits = (respelling if one.bare.model.has_house_style else restyling)(text, one.direction.target)
    if one.draft.ask.hook and any("’" in match.target for match in one.view.sentence.matches[:1]):
        yield from (edit for edit in edits if edit.text != "'")
        yield from (Edit(*found.span(), "’") for found in re.finditer(r"(?<=\w)'(?=[\w\ufffc])", text))
    else:
        yield from edits


FINISHES: list[Callable[[Candidate, str], Iterable[Edit]]] = [
    added_stop,
    repeated_label,
    digits_into_words,
    first_capital,
    edge_quotes,
    typography,
]


def finished(one: Candidate, rendering: Rendering) -> Rendering:
    text = None
    for finish in FINISHES:
        text = text or blanked(rendering.text, filter(None, rendering.places), OBJECT)
        if edits := [edit for edit in finish(one, text) if text[edit.start : edit.end] != edit.text]:
            rendering, text = rendering.edited(edits), None
    return rendering
