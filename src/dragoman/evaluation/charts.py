"""The report's pictures. A model is known by its number as well as by its colour."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dragoman.evaluation.markup import Markup, tag

_TONES = 7  # As many as report.css has.
_WIDTH, _HEIGHT, _LEFT, _TOP, _BOTTOM = 640, 320, 36, 14, 46


class Estimate(NamedTuple):
    score: float
    low: float
    high: float


@dataclass(frozen=True)
class Scale:
    """Round numbers that enclose some scores."""

    ticks: range

    @classmethod
    def around(cls, estimates: Sequence[Estimate]) -> "Scale":
        low, high = min(map(min, estimates)), max(map(max, estimates))
        step = next(step for step in (1, 2, 5, 10, 20) if high - low <= 6 * step)
        first = math.floor(low / step) * step
        return cls(range(first, max(math.ceil(high / step) * step, first + step) + 1, step))

    def part(self, score: float) -> float:
        return (score - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


def tone(model: int) -> str:
    return f"--tone: var(--tone-{model % _TONES})"


def badge(model: int) -> Markup:
    return tag("span.badge", str(model + 1), style=tone(model))


def interval_bar(estimate: Estimate, scale: Scale) -> Markup:
    places = "; ".join(f"--{name}: {scale.part(value):.1%}" for name, value in estimate._asdict().items())
    return tag("div.interval", style=places, aria_hidden="true")


def length_chart(labels: Sequence[str], models: Sequence[Sequence[Estimate]]) -> Markup:
    """One line for each model, through its estimate for each group of lengths."""
    scale = Scale.around([estimate for line in models for estimate in line])
    band = (_WIDTH - _LEFT) / len(labels)
    centres = [_LEFT + band * (group + 0.5) for group in range(len(labels))]
    dodge = min(9, 0.7 * band / len(models))  # So that equal scores do not hide each other.
    lines = [
        _line(model, [x + dodge * (model - (len(models) - 1) / 2) for x in centres], estimates, scale)
        for model, estimates in enumerate(models)
    ]
    return tag(
        "svg.chart",
        *(_grid_line(tick, scale) for tick in scale.ticks),
        *(tag("text", label, x=x, y=_HEIGHT - 26) for label, x in zip(labels, centres, strict=True)),
        tag("text", "Words in the source", x=(_WIDTH + _LEFT) / 2, y=_HEIGHT - 6),
        *lines,
        viewBox=f"0 0 {_WIDTH} {_HEIGHT}",
        role="img",
        aria_label="BLEU by source length. The table that follows has the same figures.",
    )


def _y(score: float, scale: Scale) -> float:
    return round(_TOP + (_HEIGHT - _TOP - _BOTTOM) * (1 - scale.part(score)), 1)


def _grid_line(tick: int, scale: Scale) -> Markup:
    y = _y(tick, scale)
    return tag(
        "g.tick", tag("line", x1=_LEFT, x2=_WIDTH, y1=y, y2=y), tag("text", str(tick), x=_LEFT - 8, y=y)
    )


def _line(model: int, places: list[float], estimates: Sequence[Estimate], scale: Scale) -> Markup:
    points = list(zip(places, estimates, strict=True))
    path = " ".join(f"{x:.1f},{_y(estimate.score, scale)}" for x, estimate in points)
    marks = [_point(model, x, estimate, scale) for x, estimate in points]
    return tag("g.series", tag("polyline", points=path), *marks, style=tone(model))


def _point(model: int, x: float, estimate: Estimate, scale: Scale) -> Markup:
    y, low, high = (_y(value, scale) for value in estimate)
    return tag(
        "g",
        tag("title", "{:.1f} ({:.1f} to {:.1f})".format(*estimate)),
        tag("line", x1=x, x2=x, y1=low, y2=high),
        tag("circle", cx=x, cy=y, r=8),
        tag("text", str(model + 1), x=x, y=y),
    )
