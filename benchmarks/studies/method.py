"""The tables on how the systems were tuned and trained."""

from studies.page import Page
from studies.plan import DROPOUTS, RATES, Plan
from studies.runs import SYSTEMS, Run


def describe(plan: Plan, page: Page) -> None:
    def scores(trials: list[Run], columns: int) -> list[str]:
        best = max(trials, key=plan.valid_bleu)
        cells = [("**{:.1f}**" if run == best else "{:.1f}").format(plan.valid_bleu(run)) for run in trials]
        return cells + [""] * (columns - len(cells))

    rows = [
        [
            name,
            f"{plan.record[plan.equal_text(name)]['weights'] / 1e6:.1f}",
            *scores(plan.rate_trials(name), len(RATES)),
            *scores(plan.dropout_trials(name), len(DROPOUTS)),
        ]
        for name in SYSTEMS
    ]
    tried = [*(f"Rate {rate}" for rate in RATES), *(f"Dropout {dropout}" for dropout in DROPOUTS)]
    page.table("tuning", ["", "Million weights", *tried], rows)
    findings = plan.record.findings.values()
    hours = sum(found["seconds"] for found in findings) / 3600
    machines = "; ".join(sorted({found["machine"] for found in findings}))
    page.write(
        "machine",
        f"The {len(findings)} runs trained for {hours:.1f} hours in all, each on one core ({machines}).",
    )
