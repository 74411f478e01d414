"""Writing the study's tables into its page, and drawing its pictures in one style."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from common import table
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dragoman.evaluation.scores import Estimate
from dragoman.files import write_atomically
from studies.runs import BAHDANAU, FIXED, TRANSFORMER, WITH_SELF

STYLES: dict[str, dict[str, Any]] = {
    FIXED: {"color": "#d55e00", "marker": "s"},
    BAHDANAU: {"color": "#009e73", "marker": "o"},
    WITH_SELF: {"color": "#cc79a7", "marker": "D"},
    TRANSFORMER: {"color": "#0072b2", "marker": "^"},
}


class Page:
    """A Markdown file in which each table stands between `<!-- NAME -->` and `<!-- end -->`."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def write(self, name: str, text: str) -> None:
        place = re.compile(rf"(<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
        filled, count = place.subn(lambda found: f"{found[1]}{text}\n", self.path.read_text(encoding="utf-8"))
        if count != 1:
            raise SystemExit(f"{self.path} must have one place marked <!-- {name} -->, and has {count}.")
        write_atomically(self.path, filled)
        print(text, end="\n\n", flush=True)

    def table(self, name: str, header: Sequence[Any], rows: Iterable[Sequence[Any]]) -> None:
        self.write(name, f"\n{table(header, rows)}\n")

    def picture(self, name: str) -> Path:
        return self.path.parent / "images" / f"study-{name}.png"

    def save(self, name: str, figure: Figure) -> None:
        lines = {line.get_label(): line for axes in figure.axes for line in axes.lines}
        if named := {label: line for label, line in lines.items() if label in STYLES}:
            figure.legend(named.values(), named, loc="outside lower center", ncols=len(named), frameon=False)
        figure.savefig(self.picture(name), dpi=110)


def panels(*titles: str, height: float = 3.8, **shared: Any) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(8.6, height), layout="constrained")
    row = figure.subplots(1, len(titles), sharey=True, squeeze=False, subplot_kw=shared)[0]
    for axes, title in zip(row, titles, strict=True):
        axes.set_title(title, loc="left", fontsize=10)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
        axes.label_outer()
    return figure, list(row)


def band(axes: Axes, name: str, x: Sequence[Any], estimates: Sequence[Estimate], **style: Any) -> None:
    """A line through the estimates, with their intervals shaded."""
    value, low, high = np.array(estimates).T
    style = {"label": name, "markersize": 4} | STYLES[name] | style
    axes.plot(x, value, **style)
    axes.fill_between(x, low, high, color=style["color"], alpha=0.15, linewidth=0)


def bars(axes: Axes, estimates: dict[str, Estimate], colors: Sequence[str]) -> None:
    """From the top down, each with its interval and its value."""
    value, low, high = np.array(list(estimates.values())).T
    places = -np.arange(len(estimates))
    axes.barh(places, value, 0.65, xerr=(value - low, high - value), color=colors, alpha=0.8, capsize=3)
    axes.set_yticks(places, list(estimates))
    axes.yaxis.grid(False)
    for place, number, end in zip(places, value, high, strict=True):
        axes.annotate(f"{number:.1f}", (end, place), (5, 0), textcoords="offset points", va="center", size=9)
