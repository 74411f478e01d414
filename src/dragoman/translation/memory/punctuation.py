"""Giving a stored translation the punctuation that a new source has at its two ends."""

import re

import regex

from dragoman.languages import facts
from dragoman.text.rewriting import OBJECT, Edit, Rewrite
from dragoman.text.typography import restyling

_QUOTES = "\"'“”„‘’«»‹›「」"
_ALIKE = str.maketrans(_QUOTES + "‐‑–—", '"' * len(_QUOTES) + "----", " \t\n\r\u00a0\u202f")
_STOPS = ".:;,!?…。：；，、！？।؟؛،"
_OPENERS, _CLOSERS = f"{_QUOTES}([¿¡", f"{_QUOTES})]{_STOPS}"
_LEADING = re.compile(rf"[\s{re.escape(_OPENERS)}]*")
_TRAILING = regex.compile(rf"(?r)[\s{re.escape(_CLOSERS)}]*\Z")
_PLAIN_STOPS = str.maketrans("。：；，、！？।؟؛،", ".:;,,!?.?;,")
_OWN_STOPS = [
    (regex.compile(script), str.maketrans(plain, own))
    for script, plain, own in (
        (r"[\p{Han}\p{Hiragana}\p{Katakana}]", ".:;,!?", "。：；，！？"),
        (r"\p{Arabic}", "?;,", "؟؛،"),
        (r"[\p{Devanagari}\p{Bengali}\p{Gurmukhi}]", ".", "।"),
        (r"\p{Greek}{2}", "?", ";"),
    )
]


def is_same_gap(stored: str, new: str) -> bool:
    """Between two words. Commas and hyphens do not carry over: each language has its own rules for them."""
    first, second = (gap.translate(_ALIKE) for gap in (stored, new))
    return first == second or {first, second} <= {"", ",", "-"} or first.strip(",") == second.strip(",")


def repunctuation(target: str, stored: list[str], new: list[str], language: str | None) -> list[Edit] | None:
    """`stored` and `new` are the gaps around the words of the two sources. None if a rule cannot tell."""
    (old_start, old_end), (start, end) = (
        [gap.translate(_ALIKE).replace("…", "...") for gap in (gaps[0], gaps[-1])] for gaps in (stored, new)
    )
    if (old_start, old_end) == (start, end):
        return []
    if old_start.strip(_OPENERS) != start.strip(_OPENERS) or old_end.rstrip(_CLOSERS) != end.rstrip(_CLOSERS):
        return None  # A sign such as % or $ says as much as a word.
    leading, trailing = (
        found[0] if found else "" for found in (_LEADING.match(target), _TRAILING.search(target))
    )
    if leading == target:
        return None
    opening, closing = leading.replace("¿", "").replace("¡", ""), trailing.rstrip(_STOPS + " \u00a0\u202f")
    stop = end[len(end.rstrip(_STOPS)) :]
    if (old_start, old_end.rstrip(_STOPS)) != (start, end.rstrip(_STOPS)):
        # Quotation marks or brackets have come or gone. Those of the translation must be the stored source's.
        if _count_marks(leading + trailing) != _count_marks(old_start + old_end):
            return None
        opening, closing = _LEADING.findall(start)[0], ""
        stop = end[len(end.rstrip(_CLOSERS)) :]
    elif not old_end.strip('")]') and trailing.endswith("."):  # It ends an abbreviation.
        closing, stop = trailing, stop.removeprefix(".") if stop != "..." else ""
    stop = stop.replace("...", "…") if "…" in new[-1] else stop
    opening, stop = _in_style(opening, stop, target, language)
    return [Edit(0, len(leading), opening), Edit(len(target) - len(trailing), len(target), closing + stop)]


def _count_marks(text: str) -> int:
    return sum(one in _OPENERS + ")]" and one not in "¿¡" for one in text)


def _in_style(opening: str, closing: str, target: str, language: str | None) -> tuple[str, str]:
    """The two ends as the target's language writes them."""
    closing = closing.translate(_PLAIN_STOPS)
    if facts(language).get("inverted_marks"):
        opening += "¿" * ("?" in closing) + "¡" * ("!" in closing)
    for script, stops in _OWN_STOPS:
        if script.search(target) and "..." not in closing:
            closing = closing.translate(stops)
    whole = f"{opening}a{OBJECT}a{closing}"
    opening, _, closing = Rewrite(whole, restyling(whole, language)).text.partition(f"a{OBJECT}a")
    return opening, closing
