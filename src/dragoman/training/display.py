"""What the user sees of a run."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from dragoman.networks.config import TransformerConfig
from dragoman.training.budget import format_duration
from dragoman.training.checkpoint import Position
from dragoman.training.learner import Learner
from dragoman.training.run import Plan

log = logging.getLogger(__name__)
_LINES = 10  # Where there is no terminal to draw a bar on.


def describe_plan(plan: Plan, vocabulary: int, learner: Learner, threads: int) -> str:
    network, training, ranks = plan.model.network, plan.training, learner.ranks
    if isinstance(network, TransformerConfig):
        shape = f"{network.encoder_layers}+{network.decoder_layers} layers"
    else:
        shape = f"{network.cell} cells"
    weights = sum(weight.numel() for weight in learner.network.parameters())
    name = f"{network.arch} ({plan.preset})" if plan.preset else network.arch
    return (
        f"Network: {name}, width {network.width}, {shape}, vocabulary {vocabulary:,}, "
        f"{weights / 1e6:.1f} million weights, dropout {network.dropout:g}\n"
        f"Training: {plan.pairs:,} pairs ({plan.validation_pairs:,} more for validation), "
        f"batches of {training.batch_tokens:,} tokens, {training.optimizer} at {training.learning_rate:g}\n"
        f"Machine: {ranks.device}, {str(learner.dtype).removeprefix('torch.')}, threads: {threads}"
        + (f", ranks: {ranks.count}" if ranks.count > 1 else "")
    )


class _Status:
    def __init__(self) -> None:
        self._first: tuple[float, float] | None = None
        self._loss = 0.0

    def __call__(self, position: Position, loss: float) -> str:
        now = time.perf_counter()
        self._loss = 0.9 * self._loss + 0.1 * loss if self._first else loss
        started, progress = self._first = self._first or (now, position.progress)
        text = f"loss {self._loss:.2f}, {position.tokens / position.training_seconds:,.0f} tokens/s"
        if position.progress > progress:
            left = (now - started) * (1 - position.progress) / (position.progress - progress)
            text += f", {format_duration(left)} left"
        return text


@contextmanager
def progress_display(wanted: bool) -> Iterator[Callable[[Position, float], None]]:
    console, status, shown = Console(stderr=True), _Status(), [0]
    columns = (
        TextColumn("Training"),
        BarColumn(bar_width=24),
        TaskProgressColumn(),
        TextColumn("{task.description}"),
    )
    bar = Progress(*columns, console=console, refresh_per_second=2, transient=True)
    task, drawing = bar.add_task("", total=1), wanted and console.is_terminal

    def show(position: Position, loss: float) -> None:
        text = status(position, loss)
        if drawing:
            bar.update(task, completed=position.progress, description=text)
        elif wanted and int(position.progress * _LINES) > shown[0]:
            shown[0] = int(position.progress * _LINES)
            log.info("%3.0f%%  step %s: %s", 100 * position.progress, f"{position.step:,}", text)

    if drawing:
        bar.start()
    try:
        yield show
    finally:
        if drawing:
            bar.stop()
