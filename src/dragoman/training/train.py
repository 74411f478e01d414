"""`dragoman.train`: parallel text and a budget in, a model folder out."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from time import monotonic
from typing import Any

from dragoman.engines.devices import is_out_of_memory
from dragoman.errors import Advice, DragomanError
from dragoman.files import StrPath, one_or_several
from dragoman.machine import require_torch, thread_count
from dragoman.models.loading import load_model
from dragoman.models.model import Model
from dragoman.text import identification
from dragoman.training.data.corpora import CorpusOpener, Paths
from dragoman.training.data.directions import Languages, tagged_directions
from dragoman.training.data.mixture import check_weight_keys
from dragoman.training.data.teacher import plan_lessons
from dragoman.training.data.unpaired import UnpairedText, read_unpaired
from dragoman.training.folder import Outcome, RunFolder, RunRecord
from dragoman.training.recipe.budget import Budget
from dragoman.training.recipe.choosing import RecipeChooser
from dragoman.training.recipe.presets import check_names
from dragoman.training.recipe.settings import Overrides
from dragoman.training.request import TrainingRequest

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TrainingResult:
    """The scores are of greedy translation of the validation pairs, by the model in `folder`."""

    folder: Path
    bleu: float
    chrf: float
    improved: bool
    """False if adapting did not beat the initial model, whose weights the folder then holds.

    If the initial model lacks the run's languages too, the folder holds no model.
    """


def train(
    corpus: Paths,
    output: StrPath,
    source_language: str | Sequence[str] | None = None,
    target_language: str | Sequence[str] | None = None,
    *,
    both_ways: bool = False,
    teacher: StrPath | None = None,
    mono: Paths | None = None,
    arch: str | None = None,
    preset: str | None = None,
    time: str | float | None = None,
    epochs: float | None = None,
    steps: int | None = None,
    valid: Paths | None = None,
    init: StrPath | None = None,
    seed: int = 1,
    config: StrPath | None = None,
    settings: Mapping[str, Any] | None = None,
    device: str | None = None,
    threads: int | None = None,
    columns: str | None = None,
    encoding: str | None = None,
    progress: bool = True,
    _started: float | None = None,
) -> TrainingResult:
    """Train a model, or adapt `init`, or resume the unfinished run in `output`. See docs/training.md."""
    started = _started or monotonic()
    require_torch("Training")
    identification.load_in_background()  # The check of the corpus will need it.
    budget, overrides = Budget.of(time, epochs, steps), Overrides(Path(config) if config else None, settings)
    if not 0 <= seed < 2**32:
        raise DragomanError(f"The seed must be from 0 to {2**32 - 1}, not {seed}.")
    initial = load_model(init) if init is not None else None
    chooser = RecipeChooser(_architecture(arch, preset, overrides, initial), preset, budget, overrides)
    chooser.check(initial.config.network if initial else None)

    texts, directions = CorpusOpener(corpus, valid, columns, encoding).open(
        one_or_several(source_language or None), one_or_several(target_language or None), both_ways, initial
    )
    if teacher is not None and not one_or_several(mono):
        raise DragomanError(
            Advice("A teacher translates unpaired text, so give {teacher} and {mono} together.")
        )
    teaching_model = load_model(teacher) if teacher is not None else None
    unpaired, lessons = _unpaired(one_or_several(mono), directions, encoding), []
    if teaching_model:
        lessons = [
            one for text in unpaired for one in plan_lessons(teaching_model, text, directions, initial)
        ]
    else:
        _check_can_back_translate(unpaired, directions)
    request = TrainingRequest(
        texts=texts,
        directions=tagged_directions(directions, initial),
        initial=initial,
        teacher=teaching_model,
        lessons=lessons,
        unpaired=[] if teaching_model else unpaired,
        arch=chooser.arch,
        preset=preset,
        budget=budget,
        overrides=overrides,
        seed=seed,
        threads=thread_count(threads),
        progress=progress,
        started=started,
        reading_options={"--columns": columns, "--encoding": encoding},
    )
    check_weight_keys(request.weights, request.corpus_files + request.unpaired_paths)
    outcome = _carry_out(request, chooser, RunFolder(Path(output)), device, share_cores=threads is None)
    return TrainingResult(
        Path(output), outcome.kept_quality.bleu, outcome.kept_quality.chrf, outcome.improved
    )


def _architecture(asked: str | None, preset: str | None, overrides: Overrides, initial: Model | None) -> str:
    own, set_arch = initial and initial.config.network.arch, overrides.values.pop("network.arch", None)
    arch = asked or set_arch or own or "transformer"
    check_names(arch, preset)
    if initial and own != arch:
        raise DragomanError(f"{initial.name} is a {own} model, and adapting cannot make it a {arch} one.")
    return arch


def _unpaired(mono: list[StrPath], directions: list[Languages], encoding: str | None) -> list[UnpairedText]:
    languages = list(dict.fromkeys(code for pair in directions for code in pair))
    return [read_unpaired(path, languages, encoding) for path in dict.fromkeys(map(Path, mono))]


def _check_can_back_translate(texts: list[UnpairedText], directions: list[Languages]) -> None:
    for text in texts:
        if not any(pair[0] == text.language and pair[::-1] in directions for pair in directions):
            raise DragomanError(
                f"To learn from {text.path}, the run must translate both from and into {text.language}.",
                Advice("Add {both_ways}, or name a model to translate it with {teacher}."),
            )


def _carry_out(
    request: TrainingRequest, chooser: RecipeChooser, folder: RunFolder, device: str | None, share_cores: bool
) -> Outcome:
    """PyTorch is imported only here, so that a mistake in the request is told at once."""
    import torch

    from dragoman.engines.torch_engine import choose_device
    from dragoman.training.data.prepare import prepare
    from dragoman.training.step.distributed import joined, ranks_on_this_host
    from dragoman.training.step.hardware import compute_type, training_rate, tuned_for_training
    from dragoman.training.trainer import Trainer

    if share_cores:
        request = replace(request, threads=max(1, request.threads // ranks_on_this_host()))

    def take_up() -> RunRecord:
        stack.enter_context(folder.held())
        record = folder.begin(request.record())
        if record.outcome:
            log.info("%s already holds the finished result of this run. There is nothing to do.", folder.path)
            folder.clear_work()
        elif record.plan is None:
            dtype = compute_type(request.settings.precision, ranks.device)
            rate, overhead = training_rate(ranks.device, dtype) if request.budget.seconds else (1.0, 0.0)
            timed = replace(chooser, operations_per_second=ranks.count * rate, overhead=overhead)
            if request.budget.seconds and ranks.device.type == "cpu":
                timed = replace(timed, compiles_kernels=dtype.itemsize == 2)
            plan = prepare(request, timed, folder.work)
            folder.write(record := record.model_copy(update={"plan": plan}))
        return record

    with joined(choose_device(device)) as ranks, ExitStack() as stack:
        stack.enter_context(tuned_for_training(request.threads))
        stack.enter_context(torch.random.fork_rng(devices=[]))
        record = ranks.from_first(take_up)
        try:
            return record.outcome or Trainer(request, folder, record, ranks).run()
        except RuntimeError as error:
            if not is_out_of_memory(error):
                raise
            advice = Advice(
                "Run the same command with {settings} training.accumulation={}.",
                4 * request.settings.accumulation,
            )
            raise DragomanError(
                "The GPU's memory is too small for a whole batch. What was saved is untouched.", advice
            ) from error
