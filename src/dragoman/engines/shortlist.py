"""Searching among only those pieces that the target language uses.

t5-small's 32,000 pieces serve four languages, and scoring all of them is almost half of each step. French
needs 14,000, and those that look like a piece of the source, for names and borrowed words. Other models and
languages have no list, and all their pieces are scored.
"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from dragoman.engines.engine import Ids
from dragoman.models.known_heads import T5_SMALL, digest
from dragoman.models.model import Model, Weights

FRENCH_PIECES = Path(__file__).with_name("t5_french.txt")  # Made by scripts/shortlist.py.
_FRENCH_PROMPT = "translate English to French: "
_ALIKE_LETTERS = 5


def has_shortlist(weights: Weights) -> bool:
    """An adapted model has none, since it may have learnt to write any piece."""
    return "decoder_norm.weight" in weights and digest(weights["decoder_norm.weight"]) == T5_SMALL


def suits_shortlist(sources: Sequence[Ids], model: Model) -> bool:
    lead = model.source.encode(_FRENCH_PROMPT)
    return all(source[: len(lead)] == lead for source in sources)


def write_shortlist(model: Model, folder: Path) -> None:
    """CTranslate2's vocabulary map: each line has a source piece, or none, and the pieces that it allows."""
    french = FRENCH_PIECES.read_text(encoding="utf-8").split()
    alike: defaultdict[str, list[str]] = defaultdict(list)
    for piece in sorted(set(model.target.pieces).difference(french)):
        alike[_stem(piece)].append(piece)
    allowed = {"": french} | {piece: alike[_stem(piece)] for piece in model.source.pieces}
    lines = (f"{key}\t{' '.join(pieces)}\n" for key, pieces in allowed.items() if pieces)
    (folder / "vmap.txt").write_bytes("".join(lines).encode())


def _stem(piece: str) -> str:
    return piece.lstrip("▁").lower()[:_ALIKE_LETTERS]
