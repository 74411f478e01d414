"""The files in a model folder that are for people: its card, its metrics and its learning curve."""

import io
from pathlib import Path

from dragoman import __version__
from dragoman.files import write_atomically
from dragoman.models.folder import CARD
from dragoman.pages.palette import SERIES
from dragoman.text import languages
from dragoman.training.checkpoint import CurvePoint
from dragoman.training.folder import Outcome, Quality, RunRecord
from dragoman.training.recipe.budget import format_duration
from dragoman.training.verdict import shortcomings, verdict

_USE = """    dragoman translate -m THIS_FOLDER "Some text."

## Limits

It knows the subjects and the style of its training text, and does worse on others. A fluent
translation can still be wrong. The licence of the training text may bind this model too."""


def write_card(folder: Path, record: RunRecord) -> None:
    assert record.plan
    plan, outcome = record.plan, record.outcome
    title = ", ".join(
        f"{languages.name(one.source or 'und')} to {languages.name(one.target or 'und')}"
        for one in plan.model.directions
    )
    how = "adapted" if record.request["--init"] else "trained from nothing"
    origin = f"with Dragoman {__version__} on {plan.pairs:,} pairs."
    warnings = [f"**{text}**" for text in shortcomings(outcome, plan)] if outcome else []
    if outcome and not outcome.has_model:
        opening = ["# A run that gave no model", *warnings, f"It was an attempt at {title}, {origin}"]
    else:
        opening = [f"# {title}", *warnings, f"A {plan.model.network.arch} model, {how} {origin}", _USE]
        if plan.model.licence:
            opening.append(
                f"It keeps the licence of the model that it was adapted from: {plan.model.licence}."
            )
    paragraphs = [
        *opening,
        "## Scores",
        _scores(outcome) if outcome else "Training is unfinished, and this model has not been scored.",
        *(verdict(outcome, plan) if outcome else []),
        "## The command that made it",
        f"    {' '.join(record.command.splitlines())}",
        "`run.json` has every setting.",
    ]
    write_atomically(folder / CARD, "\n\n".join(paragraphs) + "\n")


def _scores(outcome: Outcome) -> str:
    def row(name: str, quality: Quality) -> str:
        return f"| {name} | {quality.bleu:.1f} | {quality.chrf:.1f} |\n"

    before = row("Before adapting", outcome.quality_before) if outcome.quality_before else ""
    each = "".join(row(f"- {name}", outcome.quality.of(name)) for name in outcome.quality.directions)
    return (
        f"Greedy translation of {outcome.quality.pairs:,} validation pairs "
        f"(`{outcome.quality.signature}`), after "
        f"{outcome.steps:,} steps, {outcome.epochs:.1f} epochs and {format_duration(outcome.seconds)}.\n\n"
        f"| | BLEU | chrF |\n|---|---|---|\n{before}{row('After training', outcome.quality)}{each}\n"
        "![The learning curve](learning-curve.png)"
    )


def write_metrics(folder: Path, history: list[CurvePoint]) -> None:
    from matplotlib.figure import Figure

    write_atomically(
        folder / "metrics.jsonl", "".join(p.model_dump_json(exclude_none=True) + "\n" for p in history)
    )
    validated = [point for point in history if point.validation_loss is not None]
    figure = Figure(figsize=(6.4, 3.8))
    figure.set_layout_engine("none")  # Whatever the caller's own style says.
    axes = figure.add_axes((0.1, 0.13, 0.87, 0.83), xlabel="Epochs", ylabel="Cross-entropy per token (nats)")
    axes.plot(
        [p.epoch for p in history], [p.loss for p in history], color=SERIES[0].on_light, label="Training"
    )
    axes.plot(
        [p.epoch for p in validated],
        [p.validation_loss or 0 for p in validated],
        "o-",
        color=SERIES[1].on_light,
        label="Validation",
    )
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.legend(frameon=False)
    figure.savefig(picture := io.BytesIO(), format="png", dpi=130)
    write_atomically(folder / "learning-curve.png", picture.getvalue())
