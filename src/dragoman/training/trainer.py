"""Carrying out a run: take up the plan and any checkpoint, train, and save."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import torch

from dragoman.engines.torch_engine import network_of
from dragoman.errors import Advice, DragomanError
from dragoman.models.folder import load_vocabularies, reading, save_model
from dragoman.models.model import Model
from dragoman.networks.build import build_network, weights_of
from dragoman.networks.network import Network
from dragoman.training.card import write_card
from dragoman.training.checkpoint import RunPosition, RunState
from dragoman.training.data.batches import Batches
from dragoman.training.data.mixture import Section
from dragoman.training.data.store import TokenStore
from dragoman.training.data.vocabulary import extended_weights
from dragoman.training.finishing import Finisher
from dragoman.training.folder import Outcome, RunFolder, RunRecord
from dragoman.training.loop import Loop, diverged
from dragoman.training.progress import progress_display
from dragoman.training.recipe.budget import format_duration
from dragoman.training.reporting import report_plan
from dragoman.training.request import FREE_SETTINGS, TrainingRequest
from dragoman.training.signals import deferred_signals
from dragoman.training.stages.averaging import AveragedNetwork
from dragoman.training.stages.course import Course
from dragoman.training.step.distributed import Ranks
from dragoman.training.step.guided_alignment import Guide
from dragoman.training.step.initialization import give_head_start, place_new_pieces
from dragoman.training.step.learner import Learner

log = logging.getLogger(__name__)


class Trainer:
    def __init__(self, request: TrainingRequest, folder: RunFolder, record: RunRecord, ranks: Ranks) -> None:
        assert record.plan
        if not folder.work.is_dir():
            raise DragomanError(
                f"Rank {ranks.rank} cannot see {folder.work}.",
                Advice("Put {output} on a disk that all hosts share."),
            )
        self.request, self.folder, self.ranks = request, folder, ranks
        self.record, self.plan = record, record.plan
        free_settings = request.settings.model_dump(include=set(FREE_SETTINGS))
        self.settings = self.plan.training.model_copy(update=free_settings)

        vocabularies = load_vocabularies(folder.work, str(folder.path))
        self.model = Model(str(folder.path), self.plan.model, *vocabularies, lambda: weights_of(network))
        network = self._first_network()
        sections = self.plan.sections
        unpaired = self._batches("unpaired", sections) if any(one.unpaired for one in sections) else None
        self.course = Course(self._batches("train", sections), unpaired, self.settings)
        self.validation = self._batches(
            "valid", [Section(direction=n) for n in range(len(request.directions))]
        )
        first_text = self.course.first_text()
        guide = None
        if self.settings.alignment_weight:
            guide = Guide(first_text, self.settings.alignment_tokens, ranks.device)
        if not folder.checkpoint.exists():
            texts = [first_text, *filter(None, [unpaired])]
            if not request.initial:
                give_head_start(network, texts)
            elif self.plan.new_pieces and self.settings.optimizer == "muon":
                place_new_pieces(network, texts, len(request.initial.target))
        known = (len(request.initial.source), len(request.initial.target)) if request.initial else (0, 0)
        learner = Learner(network, guide, self.settings, ranks, request.seed, known)
        self.state = RunState(learner, RunPosition(), {})
        self.state.averaged = AveragedNetwork(network) if unpaired else None
        if folder.checkpoint.exists():
            self.state.restore(folder.checkpoint)
        self._earlier_seconds = self.state.position.seconds

    def run(self) -> Outcome:
        position, first = self.state.position, self.ranks.is_first
        finisher = Finisher(self.request, self.folder, self.record, self.model, self.state, self._clock)
        if first:
            report_plan(self.plan, self.state.learner, self.course, self.request.threads)
            if position.step:
                log.info(
                    "Resuming from step %s, at %.0f%% of the budget.", position.step, 100 * position.progress
                )
            finisher.measure_initial()
        with (
            deferred_signals() as stop,
            self.state.learner.lanes.opened(),
            progress_display("Training", self.request.progress and first) as show,
        ):
            texts, budget = (self.course, self.validation), self.request.budget
            Loop(
                self.state, *texts, self.settings, budget, self._clock, finisher.estimate, self._save, show
            ).run(stop)
            self._save()
        if stop.signal:
            if first:
                log.info(
                    "Stopped after %s. %s holds the model so far; the same command goes on from here.",
                    *(format_duration(position.seconds), self.folder.path),
                )
            stop.obey()
        return self.ranks.from_first(lambda: finisher.finish(self.course.epochs(position)))

    def _clock(self) -> float:
        return self._earlier_seconds + self.request.clock()

    def _first_network(self) -> Network:
        torch.manual_seed(self.request.seed)
        model, initial = self.model, self.request.initial
        if initial is None:
            return build_network(model.config.network, len(model.source), len(model.target))
        return network_of(
            replace(model, read_weights=lambda: extended_weights(initial, model, self.request.seed))
        )

    def _batches(self, name: str, sections: Sequence[Section]) -> Batches:
        with reading(self.folder.work / name, str(self.folder.path)):
            store = TokenStore.open(self.folder.work / name)
        tokens, alike = self.settings.batch_tokens, self.settings.batches_alike
        return Batches(store, self.model, sections, tokens, self.request.seed, alike)

    def _save(self) -> None:
        """The checkpoint, and beside it a model that can be used whatever happens next."""

        def write() -> None:
            if not self.state.learner.is_healthy(self.validation):
                raise diverged(self.state.position)
            self.state.save(self.folder.checkpoint)
            save_model(self.model, self.folder.path, self.settings.save_as)
            write_card(self.folder.path, self.record)

        self.ranks.from_first(write)
