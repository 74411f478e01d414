"""Giving each plural the forms of another language: English has two, Polish four and Japanese one."""

import re
from collections.abc import Iterator
from functools import cache

from dragoman.formats.messages.entries import CATEGORIES, Entry
from dragoman.formats.messages.layout import separator
from dragoman.text.locales import base_language, locale_of
from dragoman.text.placeholders import IN_CATALOGUE
from dragoman.text.rewriting import Edit

_SAMPLES = (37, 1, *range(2, 12), 0, 100)  # The first is the one that a model is least likely to spell out.
_PLACEHOLDER = re.compile(IN_CATALOGUE)
_STEM = 4  # Characters of what follows a count, by which a singular is seen to go on as its plural does.
_ORDINAL = "_ordinal_"
_ORDINAL_ENDINGS = {
    "en": {"one": "st", "two": "nd", "few": "rd", "other": "th"},
    "fr": {"one": "er", "other": "e"},
    "sv": {"one": ":a", "other": ":e"},
    "nl": {"other": "e"},
    "es": {"other": ".º"},
    **{code: {"other": "º"} for code in ("it", "pt")},
    **{code: {"other": "-й"} for code in ("ru", "uk")},
    **{
        code: {"other": "."}
        for code in ("de", "da", "nb", "no", "fi", "pl", "cs", "sk", "sl", "hr", "hu", "tr")
    },
}
_USUAL = {"zero": 0, "one": 1, "two": 2, "few": 3}


@cache
def sample_numbers(language: str | None) -> dict[str, int]:
    """A number for each category that everyday whole numbers have, in the categories' order."""
    locale = locale_of(language)
    rule = locale.get("plural_form") if locale else lambda number: "one" if number == 1 else "other"
    found = {rule(number) if rule else "other": number for number in reversed(_SAMPLES)}
    return {category: found[category] for category in CATEGORIES if category in found}


def categories(language: str, is_ordinal: bool = False) -> list[str]:
    """All of them: French has `many` for millions, and Polish `other` for fractions."""
    locale = locale_of(language)
    rule = locale.get("ordinal_form" if is_ordinal else "plural_form") if locale else None
    named = {*(() if is_ordinal else sample_numbers(language)), *(rule.tags if rule else ()), "other"}
    return [category for category in CATEGORIES if category in named]


def count_for(entry: Entry, language: str | None) -> int | None:
    """The number that a model is shown in a plural's form."""
    if not entry.is_plural:
        return entry.count
    category = entry.key.rpartition("_")[2]
    return sample_numbers(language).get(category, _USUAL.get(category, _SAMPLES[0]))


def ordinal_ending(entry: Entry, language: str | None) -> str | None:
    """What follows the number in one of i18next's ordinals. None for another message."""
    stem, mark, category = entry.key.rpartition("_")
    if not (entry.is_plural and (stem + mark).endswith(_ORDINAL)):
        return None
    endings = _ORDINAL_ENDINGS.get(base_language(language), {})
    return endings.get(category, endings.get("other", ""))


def with_forms(text: str, parent: Entry, language: str) -> Iterator[Edit]:
    """The edits that add the forms which the language needs, as copies of `other`, and drop the rest."""
    plurals: dict[str, dict[str, int]] = {}
    for place, child in enumerate(parent.children if not parent.is_locked else ()):
        if child.is_plural:
            stem, mark, category = child.key.rpartition("_")
            plurals.setdefault(stem + mark, {})[category] = place
        if child.children:
            yield from with_forms(text, child, language)
    dropped = set[int]()
    for stem, forms in (one for one in plurals.items() if "other" in one[1]):
        is_ordinal = stem.endswith(_ORDINAL)
        wanted = categories(language, is_ordinal)
        other = parent.children[forms["other"]]
        for category in (one for one in wanted if one not in forms):
            before = min(forms[one] for one in wanted[wanted.index(category) :] if one in forms)
            start = parent.children[before].span[0]
            yield Edit(start, start, _renamed(text, other, category) + separator(text, parent, other))
        # Programs look for `zero` in any language, so that "No files" can have words of its own.
        dropped.update(place for category, place in forms.items() if category not in (*wanted, "zero"))
        if "one" in forms and "one" in wanted and not is_ordinal:
            has_zero = "zero" in forms and not text.lstrip().startswith("<")  # Android goes by CLDR alone.
            numbers = (21, 101) if has_zero else (0, 21, 101)
            yield from _for_more_than_one(text, parent.children[forms["one"]], other, language, numbers)
    yield from without(parent.children, dropped)


def _renamed(text: str, other: Entry, category: str) -> str:
    assert other.name
    return text[other.span[0] : other.name[1] - len("other")] + category + text[other.name[1] : other.span[1]]


def _for_more_than_one(
    text: str, one: Entry, other: Entry, language: str, numbers: tuple[int, ...]
) -> Iterator[Edit]:
    """ "One file" will not do for Russian's `one`, which also serves 21, nor for French's, which serves 0."""
    locale = locale_of(language)
    serves_more = locale and any(locale["plural_form"](number) == "one" for number in numbers)
    if not (serves_more and one.value and other.value):
        return
    if _PLACEHOLDER.search(other.value.text) and not _PLACEHOLDER.search(one.value.text):
        counted = _with_count(one.value.text, other.value.text)
        yield Edit(*one.value.span, other.value.spell(counted) if counted else text[slice(*other.value.span)])


def _with_count(singular: str, plural: str) -> str:
    """ "A file" and "%d files" give "%d file". Empty if the two are not so alike."""
    counts = list(_PLACEHOLDER.finditer(plural))
    if len(counts) != 1:
        return ""
    before, after = plural[: counts[0].start()], plural[counts[0].end() :]
    amount = re.match(rf"{re.escape(before)}(?:1\b|\w++(?={re.escape(after[:_STEM])}))", singular)
    return before + counts[0][0] + singular[amount.end() :] if amount else ""


def without(entries: list[Entry], places: set[int]) -> Iterator[Edit]:
    """The edits that take entries out, each with what separates it from a neighbour."""
    last_kept = max(set(range(len(entries))) - places, default=-1) if places else 0
    for place in places:
        if place < last_kept:
            yield Edit(entries[place].span[0], entries[place + 1].span[0], "")
        else:
            yield Edit(
                entries[place - 1].span[1] if place else entries[0].span[0], entries[place].span[1], ""
            )
