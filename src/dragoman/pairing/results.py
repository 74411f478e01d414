"""What pairing gives: the pairs, and the text that was left out."""

from dataclasses import asdict, dataclass, field
from typing import Any

DOUBTFUL, UNPAIRED, UNTRANSLATED = "doubtful", "unpaired", "untranslated"


@dataclass(frozen=True)
class FoundPair:
    """One side is empty for a sentence that has no counterpart."""

    source: str
    target: str
    confidence: float
    """The chance that exactly these sentences translate each other."""
    source_place: str
    target_place: str
    reason: str = ""
    """Why it was left out, if it was."""

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"confidence": round(self.confidence, 3)}


@dataclass
class Pairing:
    pairs: list[FoundPair] = field(default_factory=list)
    left_out: list[FoundPair] = field(default_factory=list)
    model: str | None = None
    """The name of the model that helped."""

    def summary(self) -> str:
        method = f"with {self.model}" if self.model else "without a model"
        counts = {
            "doubtful pair": sum(one.reason == DOUBTFUL for one in self.left_out),
            "untranslated sentence": sum(one.reason == UNTRANSLATED for one in self.left_out),
            "unpaired source sentence": sum(not one.target for one in self.left_out),
            "unpaired target sentence": sum(not one.source for one in self.left_out),
        }
        rest = ", ".join(_counted(count, what) for what, count in counts.items() if count)
        return f"Found {_counted(len(self.pairs), 'pair')}, {method}." + (
            f" Left out: {rest}." if rest else ""
        )


def _counted(count: int, what: str) -> str:
    return f"{count:,} {what}{'' if count == 1 else 's'}"
