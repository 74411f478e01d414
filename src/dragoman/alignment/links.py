"""A link between two stretches of text."""

from dataclasses import dataclass
from typing import Any

Span = tuple[int, int]


@dataclass(frozen=True)
class Link:
    source: Span
    target: Span
    weight: float = 1.0

    def to_json(self) -> dict[str, Any]:
        return {"source": list(self.source), "target": list(self.target), "weight": round(self.weight, 4)}
