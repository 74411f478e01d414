"""Whether two documents are translations of each other at all. The search finds something in any two."""

from collections.abc import Sequence

from dragoman.pairing.paths import Bead
from dragoman.pairing.reading import Text

_SURE = 0.8
_LEAST_SHARE = 0.25  # Of the shorter document's sentences, which must be in sure pairs.
_MOST_COPIED = 0.9
_LONGEST_NAME = 24  # Characters. A name or a label may well be the same in two languages.


def is_copy(source: str, target: str) -> bool:
    return source == target and (len(source) > _LONGEST_NAME or not any(map(str.isalpha, source)))


def objection(source: Text, target: Text, beads: Sequence[Bead]) -> str | None:
    both = f"{source.path} and {target.path}"
    sure = [bead for bead in beads if bead.chance > _SURE]
    shorter = min(len(source.sentences), len(target.sentences))
    if len(sure) < _LEAST_SHARE * shorter:
        return (
            f"{both} do not seem to be translations of each other: "
            f"{len(sure):,} of {shorter:,} sentences found a sure counterpart."
        )
    same = sum(source.sentences[one.sources[0]].text == target.sentences[one.targets[0]].text for one in sure)
    if same > _MOST_COPIED * len(sure):
        return f"{both} hold the same text, not a translation."
    return None
