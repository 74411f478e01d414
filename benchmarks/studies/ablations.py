"""Question 3: the Transformer without each of its parts."""

from studies.captions import TRAINED_SIZES
from studies.changes import ABLATIONS
from studies.intervals import over_seeds, shown
from studies.page import STYLES, Page, bars, panels
from studies.plan import Plan
from studies.runs import TRANSFORMER

_WHOLE = "Whole"
_COLUMNS = {"One caption": 0, "Four captions": len(TRAINED_SIZES) - 1}


def compare(plan: Plan, page: Page) -> None:
    runs = {change or _WHOLE: plan.ablated(change) for change in (None, *ABLATIONS)}
    scores = {name: plan.record.over_seeds(run, "bleu") for name, run in runs.items()}
    figure, row = panels(*_COLUMNS, height=2.9, xlabel="BLEU", xlim=(0, 68))
    colors = [STYLES[TRANSFORMER]["color"], *["#999999"] * len(ABLATIONS)]
    for axes, column in zip(row, _COLUMNS.values(), strict=True):
        bars(axes, {name: over_seeds(scores[name][:, column]) for name in runs}, colors)
    page.save("parts", figure)

    rows = []
    for name, run in runs.items():
        values, form = (scores[name], ".1f") if name == _WHOLE else (scores[name] - scores[_WHOLE], "+.1f")
        loss = over_seeds(plan.record.over_seeds(run, "validation_loss"))
        cells = (shown(over_seeds(values[:, column]), form) for column in _COLUMNS.values())
        rows.append([name, *cells, shown(loss, ".2f")])
    page.table("parts", ["BLEU, and its change", *_COLUMNS, "Loss on `valid`"], rows)
