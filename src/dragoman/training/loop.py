"""The training loop: step until the budget is spent, validating and saving on the way."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import torch

from dragoman.errors import DragomanError
from dragoman.training.checkpoint import CurvePoint, RunPosition, RunState
from dragoman.training.data.batches import Batches
from dragoman.training.progress import Show
from dragoman.training.recipe.budget import Budget
from dragoman.training.recipe.settings import TrainingSettings
from dragoman.training.signals import StopRequest
from dragoman.training.stages.course import Course
from dragoman.training.step.optimizer import schedule

_POINTS, _VALIDATIONS = 100, 10  # On the learning curve.
_MOST_BAD_STEPS = 10  # One batch may overflow by chance. So many in a row mean that the weights are lost.
_READING_SECONDS = 0.25  # Reading a loss waits for the device, so those of several steps are read together.
_CHECKPOINT_SECONDS = 30
_CHECKPOINT_SHARE = 0.02  # The most of a run's time that goes into saving it.
_SAVING_SECONDS_PER_PARAMETER = 4e-8  # A guess, until one checkpoint has been timed.


@dataclass
class Loop:
    state: RunState
    course: Course
    validation: Batches
    settings: TrainingSettings
    budget: Budget
    clock: Callable[[], float]
    """Seconds of the whole command so far."""
    time_to_finish: Callable[[RunPosition], float]
    """What must be left of a time budget for the work after the loop."""
    save: Callable[[], None]
    show: Show
    _recent_loss: float | None = None
    _losses: list[float] = field(default_factory=list)
    _bad_steps: int = 0
    _unread: list[torch.Tensor] = field(default_factory=list)
    _next_reading: float = 0

    def run(self, stop: StopRequest) -> None:
        position, ranks = self.state.position, self.state.learner.ranks
        next_save = self.clock() + self._save_interval(0)
        position.seconds = self.clock()
        lessons = self.course.lessons(self.state, partial(self._goes_on, stop))
        while position.progress < 1 and not stop.signal:
            before = position.progress
            if lesson := next(lessons, None):  # There is none if a signal came while it was being made.
                self._step(*lesson)
            # Clocks differ and signals arrive unevenly, so the ranks agree on each before they act on it.
            position.progress, signal, save_due, reading_due = ranks.greatest(
                self._advance(), stop.pending, self.clock() >= next_save, self.clock() >= self._next_reading
            )
            stop.signal = int(signal)
            if reading_due:
                self._read_losses()
            self._record(before)
            if save_due and position.progress < 1 and not stop.signal:
                started = self.clock()
                self.save()
                next_save = self.clock() + self._save_interval(self.clock() - started)

    def _goes_on(self, stop: StopRequest, status: str) -> bool:
        self.show(self.state.position.progress, status)
        return not stop.pending

    def _step(self, batches: Batches, rows: np.ndarray) -> None:
        position, learner, started = self.state.position, self.state.learner, time.perf_counter()
        sampled = position.progress < self.settings.sampled_until
        self._unread.append(learner.step(batches, rows, position.step, self._rate_share(), sampled))
        position.step += 1
        if self.state.averaged:
            self.state.averaged.follow(position.step)
        position.pairs += batches.parallel_pairs(rows)
        position.tokens += batches.target_tokens(rows)
        if position.round:
            position.round.done += len(rows)
        position.training_seconds += time.perf_counter() - started

    def _read_losses(self) -> None:
        started = time.perf_counter()
        losses, self._unread = torch.stack(self._unread).tolist() if self._unread else [], []
        self.state.position.training_seconds += time.perf_counter() - started
        self._next_reading = self.clock() + _READING_SECONDS
        for loss in losses:
            self._bad_steps = 0 if math.isfinite(loss) else self._bad_steps + 1
            if not self._bad_steps:
                self._losses.append(loss)
                self._show(loss)
            elif self._bad_steps >= _MOST_BAD_STEPS:
                raise diverged(self.state.position)

    def _show(self, loss: float) -> None:
        """One batch's loss jumps about, so the one shown is a running mean of the last ten or so."""
        position = self.state.position
        self._recent_loss = loss if self._recent_loss is None else 0.9 * self._recent_loss + 0.1 * loss
        speed = position.tokens / position.training_seconds
        step = ", ".join(filter(None, [self.course.stage_name(position.round), f"step {position.step:,}"]))
        self.show(position.progress, f"{step}: loss {self._recent_loss:.2f}, {speed:,.0f} tokens/s")

    def _advance(self) -> float:
        """The share of the budget that is now spent."""
        position, budget = self.state.position, self.budget
        epochs = self.course.epochs(position)
        earlier, position.seconds = position.seconds, self.clock()
        if budget.seconds:
            # The rest of the schedule is spread over the rest of the time, whatever delays there were.
            left = budget.seconds - self.time_to_finish(position) - earlier
            spent = position.progress + (1 - position.progress) * (position.seconds - earlier) / max(
                left, 1e-9
            )
        else:
            spent = (epochs if budget.unit == "epochs" else position.step) / budget.amount
        return min(1.0, max(spent, epochs / (self.settings.max_epochs or math.inf)))

    def _record(self, before: float) -> None:
        position = self.state.position
        if int(position.progress * _POINTS) == int(before * _POINTS):
            return
        self._read_losses()
        if not self._losses:
            return
        validating = int(position.progress * _VALIDATIONS) > int(before * _VALIDATIONS)
        point = CurvePoint(
            step=position.step,
            tokens=position.tokens,
            epoch=round(self.course.epochs(position), 4),
            seconds=round(position.seconds, 2),
            learning_rate=self.settings.learning_rate * self._rate_share(),
            loss=round(float(np.mean(self._losses)), 4),
            validation_loss=self._validate() if validating else None,
        )
        position.history.append(point)
        self._losses.clear()

    def _validate(self) -> float | None:
        state = self.state
        loss = round(state.learner.loss_on(self.validation, np.arange(len(self.validation.store))), 4)
        if not math.isfinite(loss):
            return None
        if state.position.best_loss is None or loss < state.position.best_loss:
            state.position.best_loss = loss
            for name, tensor in state.learner.network.state_dict().items():  # One by one, to spare memory.
                state.best_weights[name] = tensor.to("cpu", copy=True)
        return loss

    def _rate_share(self) -> float:
        return schedule(self.state.position.step, self.settings.warmup_steps, self.state.position.progress)

    def _save_interval(self, last_took: float) -> float:
        chosen = self.settings.checkpoint_seconds
        parameters = sum(weight.numel() for weight in self.state.learner.network.parameters())
        takes = max(last_took, _SAVING_SECONDS_PER_PARAMETER * parameters)
        return max(_CHECKPOINT_SECONDS, takes / _CHECKPOINT_SHARE) if chosen is None else chosen


def diverged(position: RunPosition) -> DragomanError:
    return DragomanError(
        f"Training diverged by step {position.step}: the loss is not finite. What was saved is untouched.",
        "Train into another folder with a lower training.learning_rate.",
    )
