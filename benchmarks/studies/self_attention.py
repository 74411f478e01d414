"""Question 2: the systems by BLEU, and by agreement with a subject that is ever further away."""

import numpy as np

from studies.captions import TRAINED_SIZES
from studies.contrasts import DISTANCES, KINDS
from studies.intervals import each_over_seeds, over_seeds, shown
from studies.page import STYLES, Page, band, bars, panels
from studies.plan import EQUAL_SECONDS, PASSES, Plan
from studies.runs import BAHDANAU, SYSTEMS, TRANSFORMER, WITH_SELF, Run

COMPARISONS = ((WITH_SELF, BAHDANAU), (TRANSFORMER, BAHDANAU))
_AGREEMENT = {"xlabel": "Words between subject and predicate", "ylabel": "Right choices, %"}


def by_bleu(plan: Plan, page: Page) -> None:
    def mean_bleu(run: Run) -> np.ndarray:
        return plan.record.over_seeds(run, "bleu")[:, : len(TRAINED_SIZES)].mean(1)

    text, time = (
        {name: mean_bleu(of(name)) for name in SYSTEMS} for of in (plan.equal_text, plan.equal_time)
    )
    titles = f"Equal text: {PASSES} passes", f"Equal time: {EQUAL_SECONDS // 60} minutes of one core"
    figure, row = panels(*titles, height=2.4, xlabel="BLEU, mean of one to four captions", xlim=(0, 68))
    for axes, scores in zip(row, (text, time), strict=True):
        colors = [STYLES[name]["color"] for name in SYSTEMS]
        bars(axes, {name: over_seeds(scores[name]) for name in SYSTEMS}, colors)
    page.save("self-attention", figure)

    def passes(name: str) -> str:
        return f"{len(TRAINED_SIZES) * plan.record.over_seeds(plan.equal_time(name), 'epoch').mean():.1f}"

    rows = [[name, *(shown(over_seeds(one[name])) for one in (text, time)), passes(name)] for name in SYSTEMS]
    rows += [
        [
            _less(first, second),
            *(shown(over_seeds(one[first] - one[second]), "+.1f") for one in (text, time)),
            "",
        ]
        for first, second in COMPARISONS
    ]
    page.table("comparison", ["BLEU", "Equal text", "Equal time", "Passes in that time"], rows)


def by_agreement(plan: Plan, page: Page) -> None:
    right = {name: plan.record.over_seeds(plan.equal_text(name), "agreement") for name in SYSTEMS}
    figure, row = panels(*map(str.title, KINDS), xticks=DISTANCES, ylim=(-2, 102), **_AGREEMENT)
    for kind, axes in enumerate(row):
        for name in SYSTEMS:
            band(axes, name, DISTANCES, each_over_seeds(right[name][:, kind]))
        axes.axhline(50, color="grey", linestyle=":", linewidth=1)
    page.save("agreement", figure)

    def cells(shares: np.ndarray, form: str) -> list[str]:
        """From [seeds, kinds, distances]."""
        return [shown(over_seeds(part.mean((1, 2))), form) for part in np.split(shares, [1], 2)]

    rows = [[name, *cells(right[name], ".0f")] for name in SYSTEMS]
    rows += [
        [_less(first, second), *cells(right[first] - right[second], "+.0f")] for first, second in COMPARISONS
    ]
    page.table("agreement", ["Right choices, %", "Adjacent", "At a distance"], rows)


def on_europarl(plan: Plan, page: Page) -> None:
    rows = []
    for name in SYSTEMS:
        to_french, to_english = (
            plan.record[plan.europarl(name, *pair)] for pair in (("en", "fr"), ("fr", "en"))
        )
        near, far = np.split(np.array(to_french["agreement"]), [1], 1)
        rows.append(
            [
                name,
                shown(to_french["bleu"]),
                shown(to_english["bleu"]),
                f"{near.mean():.0f}",
                f"{far.mean():.0f}",
            ]
        )
    header = ["Europarl", "BLEU into French", "Into English", "Agreement, adjacent (%)", "At a distance (%)"]
    page.table("europarl", header, rows)


def _less(first: str, second: str) -> str:
    return f"*{first}, less {second}*"
