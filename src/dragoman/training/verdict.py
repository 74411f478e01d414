"""What a run's scores mean: whether adapting helped, what the model is good for, and what would help."""

import math
from collections.abc import Sequence

from dragoman.models.config import Direction
from dragoman.models.model import Model, describe_directions
from dragoman.text import languages
from dragoman.training.folder import Obedience, Outcome, Quality, RunPlan

# BLEU alone cannot tell, since it is 0 even for a perfect list of single words. Fluent text that has nothing
# to do with its source gets a chrF of 10 to 25, from the letters that any two sentences of a language share.
_NEAR_ZERO_BLEU, _NEAR_ZERO_CHRF = 2, 30
_LEAST_CHRF_OF_A_LANGUAGE = 10
# A model that goes on writing its old language drifts by a point or two, through names and punctuation.
_LEAST_CHRF_GAIN = 3
# Rough marks, which only choose the advice. A network needs a few passes and some hundreds of updates
# before it uses its source, and open text needs some tens of thousands of pairs.
_FEW_EPOCHS, _FEW_STEPS, _FEW_PAIRS = 3, 500, 20_000
_MANY_EPOCHS = 10  # After so many, more steps would only memorise the corpus.
# How far a model's chrF has come on the way from unrelated text to a perfect match. These are rough marks.
_GRADES = (
    (0.5, "worth post-editing: correcting it should be quicker than translating anew"),
    (0.3, "good for the gist: it shows what a text is about, and many details are wrong"),
    (-math.inf, "unusable: it gets some words right, and seldom a whole sentence"),
)
# Where one character is a syllable or a word, six in a row seldom match, however good the translation.
_DENSE_SCRIPTS, _DENSE_SCALE = ("Hans", "Hant", "Hani", "Jpan", "Kore", "Hang"), 0.6
_SCARCE_PAIRS = 200_000  # Below this, back-translation usually pays.


def verdict(outcome: Outcome, plan: RunPlan) -> list[str]:
    """What the score of each wanted direction means, and the step most likely to raise it."""
    kept, lines = outcome.kept_quality, []
    for direction in plan.wanted_directions if outcome.has_model else []:
        if (unrelated := kept.unrelated.get(name := describe_directions([direction]))) is not None:
            chrf = kept.of(name).chrf
            lines.append(
                f"{name}: chrF {chrf:.1f}, where unrelated text gets {unrelated:.1f}. "
                f"On text like this, the model is {grade(chrf, unrelated, direction.target)}."
            )
    if lines and not shortcomings(outcome, plan):  # Those come with advice of their own.
        lines.append(f"Most likely to help: {_next_step(outcome, plan)}")
    return lines + [_on_formality(code, found, plan) for code, found in outcome.formality.items()]


def _on_formality(language: str, found: Obedience, plan: RunPlan) -> str:
    tally = " and ".join(f"{right} of {total} {form}" for form, (right, total) in found.counts.items())
    result = (
        f"The model can be asked for either, and is {plan.model.formality[language]} by default."
        if found.obeys
        else "That is too few, so the model cannot be asked for either."
    )
    return f"Formality in {languages.name(language)}: {tally} translations were as asked. {result}"


def grade(chrf: float, unrelated: float, language: str | None) -> str:
    scale = _DENSE_SCALE if languages.script(language or "") in _DENSE_SCRIPTS else 1
    way = (chrf - unrelated) / max(1, 100 - unrelated) / scale
    return next(words for least, words in _GRADES if way >= least)


def _next_step(outcome: Outcome, plan: RunPlan) -> str:
    has_unpaired = any(one.back_translated for one in plan.sections)
    is_spent = outcome.epochs >= min(2 * _MANY_EPOCHS, plan.training.max_epochs or math.inf)
    if outcome.epochs < _MANY_EPOCHS / 2 or (has_unpaired and not is_spent):
        return f"a longer budget. The run saw each pair only {outcome.epochs:.1f} times."
    if not has_unpaired and plan.pairs < _SCARCE_PAIRS:
        language = languages.name(plan.model.directions[0].target or "und")
        return f"untranslated text in {language}, and three times the budget. See docs/little-text.md."
    return "more pairs, above all of the kind of text that you want to translate."


def is_near_zero(quality: Quality) -> bool:
    return quality.bleu < _NEAR_ZERO_BLEU and quality.chrf < _NEAR_ZERO_CHRF


def new_directions(initial: Model, before: Quality, directions: Sequence[Direction]) -> list[Direction]:
    """Those that the initial model lacks. One that takes any language has to show that it can."""

    def is_known(direction: Direction) -> bool:
        covering = initial.covering(direction.source, direction.target)
        is_named = any(one.source and one.target for one in covering)
        return is_named or (bool(covering) and not is_near_zero(_in(before, direction)))

    return [direction for direction in directions if not is_known(direction)]


def has_improved(before: Quality, after: Quality, new: Sequence[Direction]) -> bool:
    """In a new direction, the initial model's BLEU is an accident, and beating its chrF is not enough."""
    if not new:
        return after.chrf > before.chrf and after.bleu >= before.bleu
    return after.chrf > before.chrf and all(_has_learnt(_in(before, one), _in(after, one)) for one in new)


def shortcomings(outcome: Outcome, plan: RunPlan) -> list[str]:
    """What the user must know before relying on the folder, for the log and for the model's card."""
    likely_cause = _likely_cause(outcome, plan)
    if not outcome.has_model:
        languages = describe_directions(plan.model.directions)
        return [
            f"The model did not get better: it did not learn to translate {languages}, so no model is kept. "
            f"The initial model is as it was. {likely_cause}"
        ]
    found = []
    if not outcome.improved:
        found.append(
            "The model did not get better, so the folder holds the initial weights, unchanged. "
            "More pairs or a longer budget may help."
        )
    kept = outcome.kept_quality
    scores = {f" {name}": kept.of(name) for name in kept.directions} or {"": kept}
    if failed := [name for name, quality in scores.items() if is_near_zero(quality)]:
        found.append(
            f"The model cannot translate{','.join(failed)} yet: with BLEU near 0, its output has little or "
            f"nothing to do with the source. {likely_cause}"
        )
    return found


def _has_learnt(before: Quality, after: Quality) -> bool:
    is_garbage = is_near_zero(after) and after.chrf < _LEAST_CHRF_OF_A_LANGUAGE
    return after.chrf >= before.chrf + _LEAST_CHRF_GAIN and not is_garbage


def _in(quality: Quality, direction: Direction) -> Quality:
    name = describe_directions([direction])
    return quality.of(name) if name in quality.directions else quality


def _likely_cause(outcome: Outcome, plan: RunPlan) -> str:
    if outcome.epochs < _FEW_EPOCHS or (outcome.steps < _FEW_STEPS and outcome.epochs < _MANY_EPOCHS):
        few = f", and {plan.pairs:,} pairs may be too few as well" if plan.pairs < _FEW_PAIRS else ""
        return (
            f"The likely cause is too short a budget ({outcome.steps:,} steps, {outcome.epochs:.1f} epochs)"
            f"{few}. Train for longer."
        )
    if plan.pairs < _FEW_PAIRS:
        return (
            f"The likely cause is too few pairs ({plan.pairs:,}). Add more, or adapt a model of a related "
            "language, and check that each sentence stands beside its own translation."
        )
    return (
        "There were enough pairs and steps, so the likely cause is that the two sides of the corpus do not "
        "translate each other, or that the validation text is of another kind. A learning rate that was set "
        "far too high or too low has the same effect."
    )
