"""Which sentences need the one before them: those with a pronoun that may point back to it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from dragoman.languages import facts
from dragoman.translation.splitting import SplitPassage, Unit

_LONGEST_CHAIN = 4  # Each link of a chain is a search that must wait for the last.


def turns(splits: Sequence[SplitPassage], language: str | None) -> list[list[tuple[int, bool]]]:
    """The numbers of all the units, in batches. With each is whether it waits for the unit before it."""
    depths: list[int] = []
    for split in splits:
        depths += [0] * bool(split.units)
        for before, unit in pairwise(split.units):
            depths.append(
                (depths[-1] + 1) % _LONGEST_CHAIN if _points_back(split, before, unit, language) else 0
            )
    return [
        [(n, depth > 0) for n, depth in enumerate(depths) if depth == turn] for turn in sorted(set(depths))
    ]


def _points_back(split: SplitPassage, before: Unit, unit: Unit, language: str | None) -> bool:
    is_same_line = not split.tidy.text[before.span[1] : unit.span[0]].strip(" ")
    pronoun = _pronoun(language)
    return (
        is_same_line
        and not unit.is_clause
        and before.sentence.has_words
        and bool(pronoun and pronoun.search(unit.sentence.text))
    )


@lru_cache(maxsize=8)
def _pronoun(language: str | None) -> re.Pattern[str] | None:
    words = "|".join(sorted(facts(language).words("pointing_back")))
    return re.compile(rf"\b(?:{words})\b", re.IGNORECASE) if words else None
