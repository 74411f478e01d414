"""After the loop: choose the weights to keep and the heads to align with, and score the model."""

import logging
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from statistics import fmean

import numpy as np

from dragoman.alignment.heads import choose_heads
from dragoman.engines.choice import open_engine
from dragoman.evaluation.scores import corpus_scores
from dragoman.models.folder import CONFIG, load_folder, remove_model, save_model, write_record
from dragoman.models.model import Model, Weights, describe_directions
from dragoman.models.quantization import dequantized, quantized
from dragoman.training.card import write_card, write_metrics
from dragoman.training.checkpoint import RunPosition, RunState
from dragoman.training.data.examples import KeptExamples
from dragoman.training.data.mixture import Example
from dragoman.training.folder import Obedience, Outcome, Quality, RunFolder, RunRecord
from dragoman.training.formality import obedience, translated_like
from dragoman.training.recipe.presets import parameters_used
from dragoman.training.reporting import report_outcome, report_samples
from dragoman.training.request import TrainingRequest
from dragoman.training.verdict import has_improved, new_directions
from dragoman.translator import Translator

log = logging.getLogger(__name__)

# What scoring may use for each second of a time budget, which comes to one or two per cent of it.
_SCORED_PAIRS_A_SECOND, _SCORED_PARAMETER_TOKENS_A_SECOND = 4, 6e8
_LEAST_SCORED_PAIRS = 100
_HEAD_PAIRS = range(30, 201)
_OVERFITTED = (
    1.02  # A final validation loss this far above the lowest is worth a look at the earlier weights.
)

# The cost of finishing, as measured. A network's is counted in training tokens, to follow the machine.
_BF16_SPEED_UP = 1.7  # bf16 speeds training, and none of this.
_SEARCH_COST = {"transformer": 0.25, "bahdanau": 0.4, "seq2seq": 0.4}  # For each token translated.
_ATTENDING_COST = 0.4  # For each token that heads are judged on.
_LOADING_COST = 2500
_SCORING_SECONDS, _JUDGING_SECONDS = 4e-5, 4e-4  # Python's own work for one of those tokens.
_FIXED_SECONDS = 2.5  # Converting, drawing the learning curve, and leaving Python.
_MOST_FINISHING_SHARE = 0.3  # Of a time budget, however short.


@dataclass(frozen=True)
class Trial:
    model: Model
    translations: list[str]
    quality: Quality


class Finisher:
    def __init__(
        self,
        request: TrainingRequest,
        folder: RunFolder,
        record: RunRecord,
        model: Model,
        state: RunState,
        clock: Callable[[], float],
    ) -> None:
        assert record.plan
        self.request, self.folder, self.record, self.plan = request, folder, record, record.plan
        self.model, self.state, self.clock = model, state, clock
        self.device = str(state.learner.ranks.device)
        self.kept = KeptExamples.read(folder.work)
        self.pair_tokens = fmean(len(model.target.encode(one.target)) + 1 for one in self.kept.sample[:100])
        # The count must not hang on this machine's speed, since a resumed run scores the same pairs.
        cost = parameters_used(model.config.network, len(model.target)) * self.pair_tokens
        rate = min(_SCORED_PAIRS_A_SECOND, _SCORED_PARAMETER_TOKENS_A_SECOND / cost)
        affordable = min(rate * (request.budget.seconds or math.inf), 1e9)
        self.examples = self.kept.validation[: round(max(affordable, _LEAST_SCORED_PAIRS))]
        self.head_pairs = round(min(max(affordable / 6, _HEAD_PAIRS[0]), _HEAD_PAIRS[-1]))
        self.before: Trial | None = None

    def measure_initial(self) -> None:
        if initial := self.request.initial:
            self.before = self._trial(initial)

    def estimate(self, position: RunPosition) -> float:
        """Seconds that `finish` will take, in terms of the speed that training has shown."""
        token_seconds = position.training_seconds / position.tokens
        if self.state.learner.dtype.itemsize == 2:
            token_seconds *= _BF16_SPEED_UP
        scored, judged = self.pair_tokens * len(self.examples), self.pair_tokens * self.head_pairs
        tokens = _SEARCH_COST[self.request.arch] * scored + _ATTENDING_COST * judged + _LOADING_COST
        in_python = _FIXED_SECONDS + _SCORING_SECONDS * scored + _JUDGING_SECONDS * judged
        most = _MOST_FINISHING_SHARE * (self.request.budget.seconds or math.inf)
        return min(token_seconds * tokens + in_python, most)

    def finish(self, epochs: float) -> Outcome:
        position, before, after = self.state.position, self.before, self._best_trial()
        new = new_directions(before.model, before.quality, self.request.directions) if before else []
        improved = before is None or has_improved(before.quality, after.quality, new)
        if new and not improved:  # Neither the old weights nor the new can write the run's languages.
            remove_model(self.folder.path)
        elif before and not improved:
            self._save_unchanged(before.model)
        write_metrics(self.folder.path, position.history)
        outcome = Outcome(
            steps=position.step,
            epochs=round(epochs, 3),
            seconds=round(self.clock(), 1),
            quality=after.quality,
            quality_before=before.quality if before else None,
            improved=improved,
            has_model=improved or not new,
            formality=self._checked_formality(after.model) if improved else {},
        )
        record = self.record.model_copy(update={"outcome": outcome})
        write_card(self.folder.path, record)
        self.folder.write(record)
        self.folder.clear_work()
        report_samples(self.plan, self.examples, before.translations if before else None, after.translations)
        report_outcome(outcome, self.plan, self.folder.path)
        return outcome

    def _best_trial(self) -> Trial:
        """The last weights, saved, unless the model has overfitted and earlier ones translate better."""
        position, last = self.state.position, self._trial(self._saved(self.model))
        final_loss = position.history[-1].validation_loss if position.history else None
        if not (final_loss and position.best_loss and final_loss > _OVERFITTED * position.best_loss):
            return last
        earlier = self._trial(replace(self.model, read_weights=self._best_weights))
        if earlier.quality.chrf <= last.quality.chrf:
            return last
        log.info("An earlier state translated the validation pairs better, and is the one kept.")
        return replace(earlier, model=self._saved(earlier.model))

    def _checked_formality(self, saved: Model) -> dict[str, Obedience]:
        """The folder keeps its claim only for the languages in which the model is seen to obey."""
        found = obedience(saved, self.request, self.kept.validation + self.kept.sample)
        kept = {code: usual for code, usual in saved.config.formality.items() if found[code].obeys}
        if kept != saved.config.formality:
            write_record(self.folder.path / CONFIG, saved.config.model_copy(update={"formality": kept}))
        return found

    def _best_weights(self) -> Weights:
        return {name: tensor.numpy() for name, tensor in self.state.best_weights.items()}

    def _covers_the_run(self, model: Model) -> bool:
        return all(model.covering(one.source, one.target) for one in self.request.directions)

    def _save_unchanged(self, initial: Model) -> None:
        """The initial weights, under the run's directions, which they cover, and with its usual formality."""
        planned = self.plan.model
        usual = {code: planned.formality.get(code, form) for code, form in initial.config.formality.items()}
        own = {
            "directions": planned.directions,
            "first_is_default": planned.first_is_default,
            "formality": usual,
        }
        model = replace(initial, config=initial.config.model_copy(update=own), chosen_heads=initial.heads)
        save_model(model, self.folder.path, _smallest_faithful_type(initial.read_weights()))

    def _saved(self, model: Model) -> Model:
        """The model as the user will load it, with its alignment heads chosen."""
        request, initial = self.request, self.request.initial
        if initial and initial.chosen_heads and self._covers_the_run(initial):
            model = replace(model, chosen_heads=initial.chosen_heads)  # Gentle steps do not move them.
        elif model.heads:
            pairs = [(one.source, one.target) for one in self.kept.sample if one.section == 0]
            guided = replace(model, guided_heads=initial.guided_heads if initial else None)
            heads = choose_heads(
                guided, request.directions[0], pairs, request.threads, self.head_pairs, self.device
            )
            model = replace(model, chosen_heads=heads)
        if initial and initial.read_lexicon and self._covers_the_run(initial):
            model = replace(model, read_lexicon=partial(initial.read_lexicon().after_adapting, self._texts()))
        save_model(model, self.folder.path, self.plan.training.save_as)
        return load_folder(self.folder.path, model.name)

    def _texts(self) -> list[tuple[str | None, str]]:
        """Both sides of the sample, each line with its language."""
        placed = [(self.request.directions[one.section], one) for one in self.kept.sample]
        return [line for way, one in placed for line in ((way.source, one.source), (way.target, one.target))]

    def _trial(self, model: Model) -> Trial:
        engine = open_engine(model, threads=self.request.threads, device=self.device)
        scores, unrelated = {}, {}
        translations: dict[Example, str] = {}
        for number, direction in enumerate(self.request.directions):
            if examples := [one for one in self.examples if one.section == number]:
                texts = translated_like(Translator(model, direction, engine), examples)
                translations |= dict(zip(examples, texts, strict=True))
                name, references = describe_directions([direction]), [one.target for one in examples]
                scores[name] = corpus_scores(texts, references, direction.target)
                if len(references) > 1:
                    unrelated[name] = corpus_scores(references[1:], references[:-1], direction.target).chrf
        quality = Quality(
            bleu=fmean(one.bleu for one in scores.values()),
            chrf=fmean(one.chrf for one in scores.values()),
            pairs=len(self.examples),
            signature=next(iter(scores.values())).signature,
            directions={name: (one.bleu, one.chrf) for name, one in scores.items() if len(scores) > 1},
            unrelated=unrelated,
        )
        return Trial(model, [translations[one] for one in self.examples], quality)


def _smallest_faithful_type(weights: Weights) -> str:
    """Weights are read in fp32 however they were stored, and a copy should be no larger than they were."""
    rounded = dequantized(quantized(weights))
    if all(np.allclose(rounded[name], array, rtol=1e-6, atol=1e-9) for name, array in weights.items()):
        return "int8"
    with np.errstate(over="ignore"):
        is_half = all(np.array_equal(array.astype(np.float16), array) for array in weights.values())
    return "float16" if is_half else "float32"
