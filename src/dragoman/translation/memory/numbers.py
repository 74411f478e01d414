"""Writing a new number in the place of a stored one, in the way of the stored translation."""

import re
import unicodedata

from dragoman.text.locales import locale_of

_MARK = re.compile(r"\D")


def renumbered(new: str, stored: str, translated: str) -> str | None:
    """`new`, written as `translated` writes `stored`. None if that does not show how."""
    if new == stored:
        return translated
    ours, theirs = _MARK.findall(stored), _MARK.findall(translated)
    marks = dict(zip(ours, theirs, strict=True)) if len(ours) == len(theirs) else {}
    # A decimal mark or a group's. With a 3 alone, the memory has said nothing on how to write 3.5.
    if not set(_MARK.findall(new)) <= {*marks, "-", "−"} or digits(stored) != digits(translated):
        return None
    zero = next(ord(one) - unicodedata.decimal(one) for one in translated if one.isdecimal())
    return "".join(
        chr(zero + unicodedata.decimal(one)) if one.isdecimal() else marks.get(one, one) for one in new
    )


def agree_alike(first: str, second: str, language: str | None) -> bool:
    """Whether the words after these numbers take one form. Russian has one for 2 files and another for 5."""
    if (locale := locale_of(language)) is None or "plural_form" not in locale:
        return True
    forms = {locale["plural_form"](int(one[-9:])) if one.isdecimal() else "other" for one in (first, second)}
    return len(forms) == 1


def digits(text: str) -> str:
    """In ASCII, whatever their script."""
    return "" if text.isalpha() else "".join(str(unicodedata.decimal(one)) for one in text if one.isdecimal())
