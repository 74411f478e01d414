"""What a run trains on next: one mixture all the way, or round after round."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count

import numpy as np

from dragoman.models.model import describe_directions
from dragoman.training.checkpoint import RunPosition, RunState
from dragoman.training.data.batches import Batches
from dragoman.training.data.store import TokenStore
from dragoman.training.recipe.settings import TrainingSettings
from dragoman.training.stages.back_translation import BackTranslator
from dragoman.training.stages.rounds import Round, RoundPlanner, drawn_rows
from dragoman.training.stages.subword_dropout import SubwordDropout

log = logging.getLogger(__name__)

Lessons = Iterator[tuple[Batches, np.ndarray]]
GoesOn = Callable[[str], bool]
"""Takes a few words on work that is not training, and says whether to go on with it."""


class Course:
    def __init__(self, parallel: Batches, unpaired: Batches | None, settings: TrainingSettings) -> None:
        self.parallel, self.unpaired, self._settings = parallel, unpaired, settings
        self._planner = RoundPlanner(parallel, unpaired, settings)
        self._has_stages = bool(unpaired or settings.last_stage)
        model, rate = parallel.model, settings.subword_dropout
        self._dropout = SubwordDropout(model.source, model.target, rate) if rate else None

    def first_text(self) -> Batches:
        """Parallel text as the network will see it, for what is learnt from counts before the first step."""
        return self._batches(self._planner.following(None, 0, 0), None) if self._dropout else self.parallel

    def lessons(self, state: RunState, goes_on: GoesOn) -> Lessons:
        """The batches from the run's position on. They end only if `goes_on` says so."""
        if self._has_stages or self._dropout:
            return self._in_rounds(state, goes_on)
        return ((self.parallel, rows) for rows in self.parallel.order(state.position.pairs))

    def epochs(self, position: RunPosition) -> float:
        return position.pairs / self.parallel.epoch_size

    def stage_name(self, round: Round | None) -> str:
        if not (round and self._has_stages):
            return ""
        if round.stage == "back-translation":
            return f"back-translation, round {round.back_translations}"
        return "parallel text" if round.stage == "parallel" else "last stage"

    def last_text(self) -> str:
        sections, directions = self.parallel.sections, self.parallel.model.config.directions
        wanted = dict.fromkeys(
            directions[one.direction] for one in sections if not (one.related or one.unpaired)
        )
        text = f"the parallel text of {describe_directions(list(wanted))}"
        if first := next((one for one in sections if one.favour != 1), None):
            text += f", with {first.name} at {first.favour:g} times its weight"
        return text

    def _in_rounds(self, state: RunState, goes_on: GoesOn) -> Lessons:
        position = state.position
        for sitting_round in count():
            is_resumed = sitting_round == 0 and position.round is not None
            if not is_resumed and not self._begin_round(state, goes_on):
                return
            round = position.round
            assert round
            batches = self._batches(round, state.back_translated)
            for rows in batches.order(round.done):
                if round.done >= batches.epoch_size or self._is_overtaken(round, position.progress):
                    break
                yield batches, rows

    def _is_overtaken(self, round: Round, progress: float) -> bool:
        """Back-translations were dear to make, so their round is always trained to its end."""
        return round.stage != "back-translation" and self._planner.stage_at(progress) != round.stage

    def _begin_round(self, state: RunState, goes_on: GoesOn) -> bool:
        position, back_translated = state.position, None
        round = self._planner.following(position.round, position.progress, position.tokens)
        name = self.stage_name(round)
        if self.unpaired and state.averaged and round.stage == "back-translation":
            rows = drawn_rows(self.unpaired, round)
            translator = BackTranslator(
                state.averaged.network,
                state.learner,
                self.unpaired,
                self._settings.temperature,
            )
            back_translated = translator.pairs(
                rows, self._seed(round), lambda done: goes_on(f"{name}: translating, {done:.0%}")
            )
            if back_translated is None:
                return False
        if name and state.learner.ranks.is_first and round.stage != getattr(position.round, "stage", None):
            log.info("Stage: %s.", name.partition(", round")[0])
        position.round, state.back_translated = round, back_translated
        return True

    def _batches(self, round: Round, back_translated: TokenStore | None) -> Batches:
        """One epoch of these is the round."""
        parallel, seed = self.parallel, self._seed(round)
        store = parallel.store.taken(drawn_rows(parallel, round))
        if self._dropout:
            store = self._dropout.applied(store, np.random.default_rng(seed))
        sections = [one.model_copy(update={"weight": 1}) for one in parallel.sections]
        store = store + back_translated if back_translated else store
        return replace(parallel, store=store, sections=sections, seed=seed)

    def _seed(self, round: Round) -> int:
        return self.parallel.seed << 24 | round.number
