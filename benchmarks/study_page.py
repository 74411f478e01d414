"""Writing the study's tables into its page, and drawing its pictures in one style."""

import re

import numpy as np
from common import table
from matplotlib.figure import Figure
from study_systems import BAHDANAU, FIXED, TRANSFORMER, WITH_SELF

from dragoman.evaluation.scores import RESAMPLES, interval
from dragoman.files import write_atomically

REFERENCE = "starter"
STYLES = {
    REFERENCE: {"color": "#555555", "linestyle": "--"},
    FIXED: {"color": "#d55e00", "marker": "s"},
    BAHDANAU: {"color": "#009e73", "marker": "o"},
    WITH_SELF: {"color": "#cc79a7", "marker": "D"},
    TRANSFORMER: {"color": "#0072b2", "marker": "^"},
}


class Page:
    """A Markdown file in which each table stands between `<!-- NAME -->` and `<!-- end -->`."""

    def __init__(self, path):
        self.path = path

    def write(self, name, text):
        place = re.compile(rf"(<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
        filled, count = place.subn(lambda found: f"{found[1]}{text}\n", self.path.read_text(encoding="utf-8"))
        if count != 1:
            raise SystemExit(f"{self.path} must have one place marked <!-- {name} -->, and has {count}.")
        write_atomically(self.path, filled)
        print(text, end="\n\n", flush=True)

    def table(self, name, header, rows):
        self.write(name, f"\n{table(header, rows)}\n")

    def picture(self, name):
        return self.path.parent / "images" / f"study-{name}.png"

    def save(self, name, figure):
        handles, labels = figure.axes[-1].get_legend_handles_labels()
        figure.legend(handles, labels, loc="outside lower center", ncols=len(labels), frameon=False)
        figure.savefig(self.picture(name), dpi=110)


def panels(*titles, **shared):
    figure = Figure(figsize=(8.6, 3.8), layout="constrained")
    row = figure.subplots(1, len(titles), sharey=True, squeeze=False, subplot_kw=shared)[0]
    for axes, title in zip(row, titles, strict=True):
        axes.set_title(title, loc="left", fontsize=10)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
        axes.label_outer()
    return figure, row


def band(axes, name, x, estimates):
    """A line through (value, low, high) at each x."""
    value, low, high = np.array(estimates).T
    axes.plot(x, value, label=name, markersize=4, **STYLES[name])
    axes.fill_between(x, low, high, color=STYLES[name]["color"], alpha=0.15, linewidth=0)


def estimate(value, resampled):
    return value, *interval(resampled)


def mean_of(values):
    """The mean, with its bootstrap interval."""
    samples = np.random.default_rng(1).choice(values, (RESAMPLES, len(values)))
    return estimate(np.mean(values), samples.mean(1))


def shown(estimated, form=".1f"):
    value, low, high = (format(number, form).replace("-", "−") for number in estimated)
    return f"{value} [{low}, {high}]"
