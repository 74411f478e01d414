"""The axes of the report's pictures. The template draws them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from dragoman.evaluation.scores import Estimate

_STEPS = (1, 2, 5, 10, 20)
_MOST_STEPS = 6  # With the largest step, this spans all scores from 0 to 100.


@dataclass(frozen=True)
class Scale:
    """Round numbers that enclose some scores."""

    ticks: range

    @classmethod
    def around(cls, estimates: Sequence[Estimate]) -> "Scale":
        low, high = min(map(min, estimates)), max(map(max, estimates))
        step = next(step for step in _STEPS if high - low <= _MOST_STEPS * step)
        first = math.floor(low / step) * step
        last = max(math.ceil(high / step) * step, first + step)
        return cls(range(first, last + 1, step))

    def part(self, score: float) -> float:
        """How far along the scale a score lies, from 0 to 1."""
        return (score - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


@dataclass(frozen=True)
class LengthChart:
    """BLEU against the length of the source, with a line for each model. Places are in SVG units."""

    labels: Sequence[str]
    lines: Sequence[Sequence[Estimate]]
    scale: Scale

    width, height = 640, 320
    left, top, bottom = 42, 16, 62  # Margins, for the labels.
    point_radius = 8

    def x(self, group: int, model: int | None = None) -> float:
        """The middle of a group's band. Models stand a little apart in it, so that equal scores show."""
        band = (self.width - self.left) / len(self.labels)
        gap = min(self.point_radius + 1, 0.7 * band / len(self.lines))
        offset = 0 if model is None else gap * (model - (len(self.lines) - 1) / 2)
        return round(self.left + band * (group + 0.5) + offset, 1)

    def y(self, score: float) -> float:
        return round(self.top + (self.height - self.top - self.bottom) * (1 - self.scale.part(score)), 1)
