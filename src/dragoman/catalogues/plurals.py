"""Giving each plural the forms of another language: English has two, Polish four and Japanese one."""

from collections.abc import Iterator
from functools import cache

from dragoman.catalogues.entries import CATEGORIES, Entry
from dragoman.catalogues.layout import separator
from dragoman.text.locales import locale_of
from dragoman.text.rewriting import Edit

_SAMPLES = (37, 1, *range(2, 12), 0, 100)  # The first is the one that a model is least likely to spell out.
_USUAL = {"zero": 0, "one": 1, "two": 2, "few": 3}


@cache
def sample_numbers(language: str | None) -> dict[str, int]:
    """A number for each category that everyday whole numbers have, in the categories' order."""
    locale = locale_of(language)
    rule = locale.get("plural_form") if locale else lambda number: "one" if number == 1 else "other"
    found = {rule(number) if rule else "other": number for number in reversed(_SAMPLES)}
    return {category: found[category] for category in CATEGORIES if category in found}


def categories(language: str) -> list[str]:
    """All of them: French has `many` for millions, and Polish `other` for fractions."""
    locale = locale_of(language)
    rule = locale.get("plural_form") if locale else None
    named = {*sample_numbers(language), *(rule.tags if rule else ()), "other"}
    return [category for category in CATEGORIES if category in named]


def count_for(entry: Entry, language: str | None) -> int | None:
    """The number that a model is shown in a plural's form."""
    if not entry.is_plural:
        return entry.count
    category = entry.key.rpartition("_")[2]
    return sample_numbers(language).get(category, _USUAL.get(category, _SAMPLES[0]))


def with_forms(text: str, parent: Entry, language: str) -> Iterator[Edit]:
    """The edits that add the forms which the language needs, as copies of `other`, and drop the rest."""
    plurals: dict[str, dict[str, int]] = {}
    for place, child in enumerate(parent.children if not parent.is_locked else ()):
        if child.is_plural:
            stem, mark, category = child.key.rpartition("_")
            plurals.setdefault(stem + mark, {})[category] = place
        if child.children:
            yield from with_forms(text, child, language)
    wanted, dropped = categories(language) if plurals else [], set[int]()
    for forms in (forms for forms in plurals.values() if "other" in forms):
        other = parent.children[forms["other"]]
        for category in (one for one in wanted if one not in forms):
            before = min(forms[one] for one in wanted[wanted.index(category) :] if one in forms)
            start = parent.children[before].span[0]
            yield Edit(start, start, _renamed(text, other, category) + separator(text, parent, other))
        # Programs look for `zero` in any language, so that "No files" can have words of its own.
        dropped.update(place for category, place in forms.items() if category not in (*wanted, "zero"))
        if "one" in forms and "one" in wanted:
            yield from _for_more_than_one(text, parent.children[forms["one"]], other, language)
    yield from _without(parent.children, dropped)


def _renamed(text: str, other: Entry, category: str) -> str:
    assert other.name
    return text[other.span[0] : other.name[1] - len("other")] + category + text[other.name[1] : other.span[1]]


def _for_more_than_one(text: str, one: Entry, other: Entry, language: str) -> Iterator[Edit]:
    """ "One file" will not do for Russian's `one`, which also serves 21."""
    locale = locale_of(language)
    if locale and locale["plural_form"](21) == "one" and one.value and other.value:
        has_count = [any(sign in form.text for sign in "%{") for form in (one.value, other.value)]
        if has_count == [False, True]:
            yield Edit(*one.value.span, text[slice(*other.value.span)])


def _without(entries: list[Entry], places: set[int]) -> Iterator[Edit]:
    last_kept = max(set(range(len(entries))) - places, default=0) if places else 0
    for place in places:
        if place < last_kept:
            yield Edit(entries[place].span[0], entries[place + 1].span[0], "")
        else:
            yield Edit(entries[place - 1].span[1], entries[place].span[1], "")
