"""Making a translation start with exactly what the user typed.

The model was given that text with plainer spelling and with stand-ins, and the guards may have mended it
since. So the two are matched by their letters, and the user's own characters are put back.
"""

import unicodedata
from difflib import SequenceMatcher
from itertools import takewhile

from dragoman.text.rewriting import Edit, Rewrite


def retyped(text: str, typed: str) -> Rewrite:
    """From `text` to one that starts with `typed`, and goes on as `text` does."""
    if text.startswith(typed):
        return Rewrite(text)
    same = next((at for at, one in enumerate(text) if one != typed[at]), len(text))
    old, new = text[same : same + _end_of(typed[same:], text[same:])], typed[same:]
    if not (same or old) and typed[-1].isalnum() and text[:1].isalnum():
        return Rewrite(text, [Edit(0, 0, f"{typed} ")])  # They have nothing in common, so they are two words.
    changes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return Rewrite(
        text, (Edit(same + a, same + b, new[c:d]) for kind, a, b, c, d in changes if kind != "equal")
    )


def _end_of(typed: str, text: str) -> int:
    """Where the counterpart of `typed` ends in `text`: after its last letter, and the signs that follow."""
    (wanted, typed_ends), (found, ends) = _letters(typed), _letters(text)
    end = ends[count - 1] if (count := _length_of(wanted, found)) else 0
    signs = typed[typed_ends[-1] :] if wanted else typed
    following = "".join(takewhile(_is_sign, text[end:]))
    marks = [place + 1 for place, one in enumerate(following) if not one.isspace()]
    marks = marks[: len("".join(unicodedata.normalize("NFKC", signs).split()))]
    end += marks[-1] if marks else 0
    # French sets a space inside its quotation marks, which "this" kind has none of.
    is_opening = signs.endswith(('"', "“", "„")) and text[:end].endswith("«")
    return len(text) - len(text[end:].lstrip()) if signs[-1:].isspace() or is_opening else end


def _length_of(wanted: str, found: str) -> int:
    """How many of the letters `found` stand for those `wanted`."""
    if found.startswith(wanted):
        return len(wanted)
    blocks = SequenceMatcher(None, wanted, found, autojunk=False).get_matching_blocks()[:-1]
    # One or two letters far off are alike by chance.
    sure = [block for block in blocks if block.size > 2 or block.b <= block.a]
    return sure[-1].b + sure[-1].size if sure else 0


def _letters(text: str) -> tuple[str, list[int]]:
    """The letters and digits, in one spelling, and the offset after each."""
    found = [
        (letter, place + 1)
        for place, character in enumerate(text)
        if not _is_sign(character)
        for letter in unicodedata.normalize("NFKD", character.casefold())
    ]
    return "".join(letter for letter, _ in found), [end for _, end in found]


def _is_sign(character: str) -> bool:
    return unicodedata.category(character)[0] not in "LMN"
