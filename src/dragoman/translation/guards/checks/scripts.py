"""Letters of the source's script that have leaked into a translation: `Underकभर`, `एनाटomy`.

A small model that has learnt to copy names also copies a word that it cannot translate, or half of one.
If it may not write those letters, it finds a translation or spells the sound.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from dragoman.models.config import Direction
from dragoman.text import languages
from dragoman.text.subwords import Vocabulary
from dragoman.translation.guards.candidate import Candidate
from dragoman.translation.sentence import Fault, Fix

LEAK = Fault("script", "A word of the translation has letters of the source's script.")

# From Greek on, without the Latin extensions, the punctuation and the symbols.
_NOT_LATIN = "[\u0370-\u1cff\u3040-\ud7ff]"
_ANY_NOT_LATIN, _LOWER_CASE = re.compile(_NOT_LATIN), re.compile("[a-z]")
_FOREIGN_WORD = re.compile(f"{_NOT_LATIN}{{2,}}")  # One letter may be a symbol, as in β-blocker.
_JOINED = re.compile(f"(?<={_NOT_LATIN})[a-z]+(?![A-Za-z])|(?<![A-Za-z])[a-z]+(?={_NOT_LATIN})")
# Here a unit or a command rightly touches the words around it.
_UNSPACED = ("Hans", "Hant", "Hani", "Jpan", "Kore", "Thai", "Laoo", "Khmr", "Mymr", "Tibt")


def leaked_letters(candidate: Candidate) -> Iterator[Fault]:
    """Finds them, and bars them. A whole Latin word may stay in any script, since names and commands do."""
    text, direction = candidate.text, candidate.direction
    if not (_ANY_NOT_LATIN.search(text) and direction.source and direction.target):
        return
    source, target = languages.script(direction.source), languages.script(direction.target)
    if target == "Latn" and source not in ("Latn", None):
        leaks = list(_FOREIGN_WORD.finditer(text))
    elif source == "Latn" and target not in ("Latn", None, *_UNSPACED):
        whole = set(re.findall("[a-z]+", candidate.view.shown.text.lower()))
        leaks = [run for run in _JOINED.finditer(text) if run[0] not in whole]
    else:
        return
    if first := next((run for run in leaks if candidate.is_free(run.span())), None):
        barred = _leaking_tokens(candidate.bare.model.target, direction)
        yield LEAK._replace(fix=Fix((text.rfind(" ", 0, first.start()) + 1,) * 2, barred=barred))


@lru_cache(maxsize=8)
def _leaking_tokens(vocabulary: Vocabulary, direction: Direction) -> tuple[int, ...]:
    """Capitals stay free, for acronyms and stand-ins. So do the special tokens, such as </s>."""
    letters = _ANY_NOT_LATIN if languages.script(direction.target or "") == "Latn" else _LOWER_CASE
    pieces = enumerate(vocabulary.pieces)
    return tuple(number for number, piece in pieces if letters.search(piece) and piece[0] not in "<>_")
