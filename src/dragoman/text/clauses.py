"""Cutting a stretch of text that is too long for a model, at the best places that it offers."""

from collections.abc import Callable

import regex

# From the best place to cut to the last resort.
_BOUNDARIES = [
    regex.compile(pattern)
    for pattern in (
        r"\p{Sentence_Terminal}[\p{Pe}\p{Pf}\"']*\s+|[。！？]",
        r"[;:؛]\s+|[；：]|\s[–—-]\s+",
        r"[,،]\s+|[，、]",
        r"\s+",
        r"\X",
        r"(?s).",
    )
]


def fitting_parts(text: str, start: int, end: int, fits: Callable[[str], bool]) -> list[tuple[int, int]]:
    """Spans that cover text[start:end] but for its spacing, each of which fits."""
    stretch = text[start:end]
    start, end = start + len(stretch) - len(stretch.lstrip()), start + len(stretch.rstrip())
    if start >= end:
        return []
    if end - start == 1 or fits(text[start:end]):
        return [(start, end)]
    cut = _best_cut(text, start, end)
    return fitting_parts(text, start, cut, fits) + fitting_parts(text, cut, end, fits)


def _best_cut(text: str, start: int, end: int) -> int:
    """The best kind of boundary that is not at the very edge, and of those the nearest to the middle."""
    margin, middle = max(1, (end - start) // 8), (start + end) // 2
    for boundary in _BOUNDARIES:
        places = [found.end() for found in boundary.finditer(text, start, end)]
        if inner := [place for place in places if start + margin <= place <= end - margin]:
            return min(inner, key=lambda place: abs(place - middle))
    return middle
