"""Carrying out the runs that the record lacks, each on one core."""

import multiprocessing
import re
import shutil
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path
from typing import Any

import torch
from common import RUNS, machine

import dragoman
from dragoman.machine import usable_cores
from studies.captions import TRAINED_SIZES, write_corpus
from studies.changes import CHANGES
from studies.measuring import findings
from studies.runs import BAHDANAU, CAPTIONS, FIXED, TRANSFORMER, WITH_SELF, Findings, Record, Run

WORK = RUNS / "study"
_NETWORKS = {
    FIXED: {"network.arch": "seq2seq"},
    BAHDANAU: {"network.arch": "bahdanau"},
    WITH_SELF: {"network.arch": "bahdanau", "network.self_attention": "both"},
    TRANSFORMER: {"network.arch": "transformer"},
}
# Dragoman's aids are off: they would vary the text, or teach attention where to look.
_PLAIN = {
    f"training.{name}": 0
    for name in ("copy_share", "typing_share", "fragment_share", "subword_dropout", "alignment_weight")
} | {"training.precision": "fp32"}


def complete(record: Record, runs: Iterable[Run], data: Path) -> None:
    if not (lacking := record.lacking(runs)):
        return
    write_corpus(data, WORK / CAPTIONS)
    fresh_processes = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(usable_cores(), fresh_processes, max_tasks_per_child=1) as pool:
        started = {pool.submit(carry_out, run, data): run for run in lacking}
        for number, done in enumerate(as_completed(started), 1):
            record.add(started[done], done.result())
            print(f"{number} of {len(lacking)}: {started[done].name}", flush=True)


def folder_of(run: Run) -> Path:
    return WORK / re.sub(r"[^a-z\d.]+", "-", run.name.lower())


def carry_out(run: Run, data: Path) -> Findings:
    torch.set_num_threads(1)
    folder, corpus = folder_of(run), (WORK if run.corpus == CAPTIONS else data) / run.corpus
    shutil.rmtree(folder, ignore_errors=True)  # A resumed run's clock would count its setting up twice.
    with CHANGES[run.change].patched():
        common = {
            "valid": corpus / "valid",
            "seed": run.seed,
            "threads": 1,
            "device": "cpu",
            "progress": False,
        }
        dragoman.train(corpus / "train", folder, run.source, run.target, **common, **_recipe(run))
        return findings(run, folder, data) | {"machine": machine()}


def _recipe(run: Run) -> dict[str, Any]:
    passes_an_epoch = len(TRAINED_SIZES) if run.corpus == CAPTIONS else 1
    budget = {"epochs": run.passes / passes_an_epoch} if run.passes else {"time": run.seconds}
    if run.learning_rate is None:
        return budget
    tuned = {"training.learning_rate": run.learning_rate, "network.dropout": run.dropout}
    settings = _NETWORKS[run.system] | _PLAIN | tuned | CHANGES[run.change].settings
    return budget | {"preset": "tiny", "settings": settings}
