"""Which letter a model meant, where it wrote its unknown token.

T5's vocabulary lacks À, ë, ï and œ, so French sentences often have such a hole. The letters
around it nearly always leave one choice.
"""

import re
from collections.abc import Callable

HOLE = "\ufffd"

# For each language: what comes before the hole, the letter, and what comes after. The first to fit wins.
_RULES = {
    "fr": (
        (r"^|[.!?:«“\"(–—-] ?", "À", r" \w"),
        (r"^|\W", "Ç", r"a\b"),
        (r"^|\W", "Ê", r"t[re]"),
        (r"^|\W", "Î", r"l[eo]"),
        (r"^\W*", "Œ", r"u[fv]|il"),
        (r"\W|[bchmnsvBCMNSV]", "œ", r"u[dfrvx]|u\b|il"),
        (r"[ao]", "ë", r"l|n\b"),
        (r"gu|cano", "ë", r"s?(?!\w)"),
        (r"[aou]", "ï", r"[a-z]|\W|$"),
    ),
}


def filled(text: str, language: str | None, is_missing: Callable[[str], bool]) -> str:
    """The text with each hole filled that the language's spelling settles, by a letter that `is_missing`."""
    rules = [rule for rule in _RULES.get((language or "").partition("-")[0], ()) if is_missing(rule[1])]

    def letter(hole: re.Match[str]) -> str:
        left, right = text[: hole.start()], text[hole.end() :]
        fitting = (
            one
            for before, one, after in rules
            if re.search(f"(?:{before})$", left) and re.match(after, right)
        )
        return next(fitting, HOLE)

    return re.sub(HOLE, letter, text)
