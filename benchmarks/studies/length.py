"""Question 1: quality by the length of the source, and how much of the gradient reaches each position."""

import numpy as np

from dragoman.training.recipe.presets import PRESETS
from studies.captions import TESTED_SIZES, TRAINED_SIZES
from studies.changes import NARROW_VECTORS
from studies.gradients import POSITIONS
from studies.intervals import each_over_seeds, over_seeds, shown
from studies.measuring import LENGTHS
from studies.page import Page, band, panels
from studies.plan import Plan
from studies.runs import BAHDANAU, FIXED, SYSTEMS, TRANSFORMER

_WHOLE_VECTOR = 2 * PRESETS["tiny"].recurrent["width"]
_LONGEST = len(TRAINED_SIZES) - 1


def on_captions(plan: Plan, page: Page) -> None:
    systems = {name: plan.equal_text(name) for name in SYSTEMS}
    vectors = {_WHOLE_VECTOR: systems[FIXED]} | {size: plan.narrow(size) for size in reversed(NARROW_VECTORS)}
    labels = {"xlabel": "Captions in one input", "ylabel": "BLEU", "xticks": TESTED_SIZES}
    figure, (left, right) = panels("The four systems", "The fixed vector, by its size", **labels)
    for name, run in systems.items():
        band(left, name, TESTED_SIZES, each_over_seeds(plan.record.over_seeds(run, "bleu")))
    for (size, run), line in zip(vectors.items(), ("-", "--", ":"), strict=True):
        estimates = each_over_seeds(plan.record.over_seeds(run, "bleu"))
        band(right, FIXED, TESTED_SIZES, estimates, linestyle=line, label=f"{size} numbers")
    right.legend(frameon=False, loc="upper left")
    for axes in (left, right):
        axes.axvspan(TRAINED_SIZES[-1] + 0.2, TESTED_SIZES[-1] + 0.2, color="grey", alpha=0.08, linewidth=0)
        axes.text(
            0.99, 0.98, "Longer than\nin training", transform=axes.transAxes, ha="right", va="top", size=8
        )
        axes.set(ylim=(0, 70), xlim=(0.8, TESTED_SIZES[-1] + 0.2))
    page.save("length", figure)

    rows = []
    for name, run in (
        systems | {NARROW_VECTORS[size]: vectors[size] for size in reversed(NARROW_VECTORS)}
    ).items():
        together, apart = (plan.record.over_seeds(run, key) for key in ("bleu", "bleu_one_by_one"))
        scores = [shown(over_seeds(together[:, column])) for column in (0, _LONGEST, -1)]
        rows.append([name, *scores, shown(over_seeds((together - apart)[:, _LONGEST]), "+.1f")])
    page.table("length", ["BLEU", "One caption", "Four", "Six", "Four at once, less one by one"], rows)


def on_europarl(plan: Plan, page: Page) -> None:
    labels = {"xlabel": "Words in the source", "ylabel": "BLEU"}
    figure, row = panels("Europarl, English to French", "Europarl, French to English", **labels)
    for axes, languages in zip(row, (("en", "fr"), ("fr", "en")), strict=True):
        for name in SYSTEMS:
            band(axes, name, list(LENGTHS), plan.record[plan.europarl(name, *languages)]["bleu_by_length"])
    row[0].set_ylim(0)
    page.save("europarl", figure)


def gradient_by_position(plan: Plan, page: Page) -> None:
    labels = {"xlabel": "Position in a source of about 40 tokens", "ylabel": "Norm, over the sentence's mean"}
    figure, row = panels("Before training", "After training", yscale="log", **labels)
    rows = []
    for name in (FIXED, BAHDANAU, TRANSFORMER):
        cells = []
        for axes, key in zip(row, ("gradient_before", "gradient_after"), strict=True):
            if plan.record[plan.equal_text(name)][key] is None:
                cells.append("")
                continue
            shares = plan.record.over_seeds(plan.equal_text(name), key)
            band(axes, name, range(1, POSITIONS + 1), np.exp(each_over_seeds(np.log(shares))))
            cells.append(shown(over_seeds(shares[:, POSITIONS // 4 : -POSITIONS // 4].mean(1)), ".3f"))
        rows.append([name, *cells])
    page.save("gradient", figure)
    page.table("gradient", ["Middle half of the source", "Before training", "After training"], rows)
