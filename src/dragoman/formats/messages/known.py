"""A catalogue's values that are not the model's to translate: settings, and what Unicode's CLDR has."""

import re
from collections.abc import Iterator
from functools import cache

from dragoman.formats.messages.entries import Entry, Path
from dragoman.text.locales import locale_of

_TOKEN = re.compile(r"[a-z][a-z\d]*+(?:[-_.][a-zA-Z\d]++)*+")
# Rails' own, and the names that programs give to what they compare and never show.
_SETTING = re.compile(
    r"order|round_mode|dir|direction|text_?direction|locale|lang_?code|icon|slug|href|.*_(?:entry_?)?values|.*EntryValues"
)
_STORED = ("value", "id", "key", "type", "code")  # Beside a label, as in a list of choices.
_LABELS = frozenset({"label", "text", "title", "name"})
_DATE_PATTERN = re.compile(r"(?:%[-_0^]?[a-zA-Z]|[\W\d_T])++")
_SYMBOL_KEYS = ("am", "pm", "separator", "delimiter")
_FEWEST_NAMES = 4  # Fewer, and "Sun" or "May" may be ordinary words.


def known_texts(
    parent: Entry, source: str | None, target: str | None, path: Path = ()
) -> Iterator[tuple[Path, str]]:
    children = parent.named_children() if not parent.is_locked else {}
    texts = {key: child.value.text for key, child in children.items() if child.value and child.value.text}
    name = path[-1].rpartition("/")[2] if path else ""
    is_choice = len(path) > 1 and path[-1].isdecimal() and not _LABELS.isdisjoint(texts)
    for key, text in texts.items():
        is_setting = _SETTING.fullmatch(name if parent.is_list else key) or (is_choice and key in _STORED)
        if (is_setting and _TOKEN.fullmatch(text)) or ("%" in text and _DATE_PATTERN.fullmatch(text)):
            yield (*path, key), text
    for key in texts.keys() & _SYMBOL_KEYS if source and target else ():
        ours, theirs = _symbols(source).get(key), _symbols(target).get(key)
        is_in_place = key in ("am", "pm") or "number" in path
        if ours and theirs and is_in_place and ours.casefold() == texts[key].casefold():
            yield (*path, key), theirs
    if len(texts) >= _FEWEST_NAMES and source and target:
        yield from (((*path, key), text) for key, text in _calendar(texts, source, target).items())
    for key, child in children.items():
        if child.children:
            yield from known_texts(child, source, target, (*path, key))


def _calendar(texts: dict[str, str], source: str, target: str) -> dict[str, str]:
    """By CLDR, where a group has all the days or all the months. "May" is as long as its neighbours are."""
    present, found = {_folded(text) for text in texts.values()}, {}
    for names in _names(source, target):
        if names.keys() <= present:
            keys = [key for key, text in texts.items() if _folded(text) in names]
            for place, key in enumerate(order := list(texts)) if keys else ():
                neighbours = [_folded(texts[one]) for one in order[max(0, place - 1) : place + 2]]
                if _folded(texts[key]) in names and (
                    key not in found or all(one in names for one in neighbours)
                ):
                    found[key] = names[_folded(texts[key])]
    return found


@cache
def _names(source: str, target: str) -> list[dict[str, str]]:
    ours, theirs = locale_of(source), locale_of(target)
    if not (ours and theirs):
        return []
    sets = ((kind, width) for kind in ("days", "months") for width in ("wide", "abbreviated"))
    return [
        {
            _folded(name): theirs[kind]["format"][width][number]
            for number, name in ours[kind]["format"][width].items()
        }
        for kind, width in sets
    ]


@cache
def _symbols(language: str | None) -> dict[str, str]:
    """CLDR's, under the keys that Rails has for them."""
    if not (locale := locale_of(language)):
        return {}
    periods, signs = locale["day_periods"]["format"]["abbreviated"], locale["number_symbols"]["latn"]
    return dict(
        zip(_SYMBOL_KEYS, (periods["am"], periods["pm"], signs["decimal"], signs["group"]), strict=True)
    )


def _folded(name: str) -> str:
    return name.casefold().rstrip(".")
