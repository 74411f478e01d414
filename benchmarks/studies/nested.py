"""Question 4: one long sentence, as each system translates it."""

from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from dragoman.pages.palette import HEAT_ON_LIGHT
from studies.measuring import NESTED
from studies.page import Page
from studies.plan import Plan
from studies.runs import FIXED, SYSTEMS

_HEAT = LinearSegmentedColormap.from_list("attention", HEAT_ON_LIGHT)


def show(plan: Plan, page: Page) -> None:
    found = {name: plan.record[plan.europarl(name, "fr", "en")]["nested"] for name in SYSTEMS}
    page.table("nested", ["French", NESTED], [[name, found[name]["translation"]] for name in SYSTEMS])
    figure, source = Figure(figsize=(12, 13), layout="constrained"), NESTED.split()
    for axes, name in zip(figure.subplots(2, 2).flat, SYSTEMS, strict=True):
        target = found[name]["translation"].split()
        heat = axes.imshow(found[name]["shares"], cmap=_HEAT, vmin=0, vmax=100, aspect="auto")
        axes.set_title(
            name + (" (no attention: the gradient)" if name == FIXED else ""), loc="left", weight="bold"
        )
        axes.set_xticks(range(len(source)), source, rotation=90)
        axes.set_yticks(range(len(target)), target)
        axes.tick_params(length=0, labelsize=9)
        axes.spines[:].set_color("#cccccc")
    label = "Share of an English word's attention, %"
    figure.colorbar(heat, ax=figure.axes, location="bottom", shrink=0.3, pad=0.01, label=label)
    page.save("nested", figure)
