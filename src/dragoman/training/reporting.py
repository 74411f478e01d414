"""What a run tells the user: its plan as it starts, and its result as it ends."""

import logging
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from dragoman.models.model import describe_directions
from dragoman.networks.config import TransformerConfig
from dragoman.training.data.batches import Batches
from dragoman.training.data.mixture import Example
from dragoman.training.folder import Outcome, Quality, RunPlan
from dragoman.training.recipe.budget import format_duration
from dragoman.training.recipe.settings import TrainingSettings
from dragoman.training.stages.course import Course
from dragoman.training.step.learner import Learner
from dragoman.training.verdict import shortcomings, verdict

log = logging.getLogger(__name__)

_SAMPLES = 3
_MOST_CORPORA_LISTED = 20


def report_plan(plan: RunPlan, learner: Learner, course: Course, threads: int) -> None:
    network, training, ranks = plan.model.network, plan.training, learner.ranks
    if isinstance(network, TransformerConfig):
        shape = f"{network.encoder_layers}+{network.decoder_layers} layers"
    else:
        shape = f"{network.cell} cells"
    parameters = sum(weight.numel() for weight in learner.network.parameters())
    name = f"{network.arch} ({plan.preset})" if plan.preset else network.arch
    lines = [
        f"Network: {name}, width {network.width}, {shape}, vocabulary {len(course.parallel.model.target):,}, "
        f"{parameters / 1e6:.1f} million parameters, dropout {network.dropout:g}",
        f"Training: {describe_directions(plan.model.directions)}; "
        f"{plan.pairs:,} pairs ({plan.validation_pairs:,} more for validation), "
        f"batches of {training.batch_tokens:,} tokens, {training.optimizer} at {training.learning_rate:g}",
        *_mixture(course.parallel),
        *_stages(course, training),
        f"Machine: {ranks.device}, {str(learner.dtype).removeprefix('torch.')}, threads: {threads}"
        + (f", ranks: {ranks.count}" if ranks.count > 1 else ""),
    ]
    log.info("%s", "\n".join(lines))


def report_samples(
    plan: RunPlan, examples: list[Example], before: list[str] | None, after: list[str]
) -> None:
    """Of an adapted model, translations that changed."""
    wanted = [plan.model.directions[one.section] in plan.wanted_directions for one in examples]
    rows = [row for row, text in enumerate(after) if wanted[row] and not (before and before[row] == text)]
    for row in rows[:_SAMPLES]:
        lines = {"source": examples[row].source, "reference": examples[row].target}
        lines |= {"before": before[row], "after": after[row]} if before else {"translation": after[row]}
        log.info("\n%s", "\n".join(f"  {label:<12} {text}" for label, text in lines.items()))


def report_outcome(outcome: Outcome, plan: RunPlan, folder: Path) -> None:
    before, after = outcome.quality_before, outcome.quality
    log.info("\nValidation (%s pairs, greedy): %s", f"{after.pairs:,}", _scores(before, after))
    for name in after.directions:
        log.info("  %s: %s", name, _scores(before and before.of(name), after.of(name)))
    spent = f"{outcome.steps:,} steps ({outcome.epochs:.1f} epochs) in {format_duration(outcome.seconds)}"
    if outcome.epochs >= (plan.training.max_epochs or math.inf):
        spent += ", and stopped there: more passes would only memorise so few pairs (training.max_epochs)"
    log.info("Trained for %s.", spent)
    if outcome.improved and plan.new_pieces:
        log.info("The vocabulary was extended by %s pieces.", f"{plan.new_pieces:,}")
    if outcome.has_model:
        log.info("The model is in %s.", folder)
    if meaning := verdict(outcome, plan):
        log.info("\n%s", "\n".join(meaning))
    for shortcoming in shortcomings(outcome, plan):
        log.warning("%s", shortcoming)


def _mixture(batches: Batches) -> list[str]:
    """Each corpus's weight and its share of the tokens, in all its directions together."""
    shown: dict[str, float] = {}
    weights: dict[str, float] = {}
    for section, count in zip(
        batches.sections, batches.store.section_tokens(len(batches.sections)), strict=True
    ):
        if count:
            shown[section.name] = shown.get(section.name, 0) + section.weight * count
            weights[section.name] = section.weight
    largest = sorted(shown, key=shown.__getitem__, reverse=True)[:_MOST_CORPORA_LISTED]
    lines = [
        f"  {shown[name] / sum(shown.values()):4.0%}  {name} (each pair {weights[name]:.2g} times an epoch)"
        for name in largest
    ]
    return lines if len(lines) > 1 else []


def _stages(course: Course, training: TrainingSettings) -> Iterator[str]:
    directions = course.parallel.model.config.directions
    if unpaired := course.unpaired:
        start, share = training.unpaired_from, training.unpaired_share
        yield f"Back-translation: from {start:.0%} of the budget on, with {share:.0%} of the tokens"
        for section, count in zip(unpaired.sections, np.bincount(unpaired.store.sections), strict=False):
            if count:
                taught = describe_directions([directions[section.direction]])
                yield f"  {count:,} sentences of {section.name} teach {taught}"
    if training.last_stage:
        yield f"Last stage: {training.last_stage:.0%} of the budget, on {course.last_text()}"


def _scores(before: Quality | None, after: Quality) -> str:
    if before is None:
        return f"BLEU {after.bleu:.1f}; chrF {after.chrf:.1f}"
    return (
        f"BLEU {before.bleu:.1f} before, {after.bleu:.1f} after; "
        f"chrF {before.chrf:.1f} before, {after.chrf:.1f} after"
    )
