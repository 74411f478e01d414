"""A link between two stretches of text."""

from dataclasses import dataclass
from typing import Any

from dragoman.text.rewriting import Span


@dataclass(frozen=True)
class Link:
    source: Span
    target: Span
    weight: float = 1.0

    def within(self, outer: "Link") -> "Link":
        """This link, whose spans count from the starts of `outer`, in the terms of `outer`'s own text."""
        (source, _), (target, _) = outer.source, outer.target
        moved = (
            (self.source[0] + source, self.source[1] + source),
            (self.target[0] + target, self.target[1] + target),
        )
        return Link(*moved, self.weight)

    def to_json(self) -> dict[str, Any]:
        return {"source": list(self.source), "target": list(self.target), "weight": round(self.weight, 4)}


@dataclass(frozen=True)
class Doubt:
    """A word of a translation that a reviewer should look at."""

    target: Span
    confidence: float

    def to_json(self) -> dict[str, Any]:
        return {"target": list(self.target), "confidence": round(self.confidence, 4)}
