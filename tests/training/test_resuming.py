"""No run is lost: interruptions, kills, a full disk, divergence, a second run, several ranks."""

import errno
import os
import signal
import subprocess
import sys
import time
from random import Random

import numpy as np
import pytest
from safetensors.numpy import load_file

from dragoman.training.folder import RunFolder
from dragoman.training.step.learner import Learner

DROPOUT = ("--set", "network.dropout=0.2")
FP32 = ("--set", "training.precision=fp32")  # For comparing weights, which bf16 rounds too coarsely.
EVERY_STEP = ("--set", "training.checkpoint_seconds=0")


def weights(folder):
    return (folder / "weights.safetensors").read_bytes()


@pytest.fixture
def at_step(monkeypatch):
    """Do something once, just before the nth step from now."""
    step = Learner.step

    def arrange(number, action):
        countdown = iter(range(number - 1, -10_000, -1))

        def interfering(learner, *arguments):
            if next(countdown) == 0:
                action(learner)
            return step(learner, *arguments)

        monkeypatch.setattr(Learner, "step", interfering)

    return arrange


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_leaves_a_usable_model_and_the_run_resumes_exactly(
    cli, command, tmp_path, at_step, stop, status
):
    cli(*command(tmp_path / "whole", "--steps", 45, *DROPOUT))
    broken = command(tmp_path / "broken", "--steps", 45, *DROPOUT)
    for steps in (7, 20):  # The second stop is in a later epoch.
        at_step(steps, lambda _: signal.raise_signal(stop))
        assert cli(*broken).status == status
        assert cli("translate", "-m", tmp_path / "broken", "red dog").status == 0
    assert "Resuming from step 27" in cli(*broken).err
    assert weights(tmp_path / "broken") == weights(tmp_path / "whole")


def test_a_finished_run_does_nothing_and_a_changed_one_is_refused(cli, command, toy, tmp_path):
    cli(*command(tmp_path / "m", "--steps", 2))
    stamp = (tmp_path / "m" / "weights.safetensors").stat().st_mtime_ns
    again = cli(*command(tmp_path / "m", "--steps", 2))
    assert (again.status, "nothing to do" in again.err) == (0, True)

    changed = cli(*command(tmp_path / "m", "--steps", 3, *DROPOUT))
    assert changed.status == 2
    assert "the budget was --steps 2, and is now --steps 3" in changed.err
    assert "network.dropout was not given, and is now 0.2" in changed.err
    (tmp_path / toy.name).write_text(toy.read_text().replace("chien", "chion", 1))
    arguments = [
        str(tmp_path / toy.name) if word == str(toy) else word
        for word in command(tmp_path / "m", "--steps", 2)
    ]
    assert "the content of toy.tsv has changed" in cli(*arguments).err
    assert (tmp_path / "m" / "weights.safetensors").stat().st_mtime_ns == stamp


def test_a_resumed_budget_of_time_counts_what_was_spent(cli, command, tmp_path, at_step, monkeypatch):
    now = [0.0]  # A clock that gains ten seconds at every step.
    monkeypatch.setattr("dragoman.training.request.TrainingRequest.clock", lambda _: now[0])
    monkeypatch.setattr("dragoman.training.loop.schedule", lambda *_: now.append(now.pop() + 10) or 1.0)
    monkeypatch.setattr("dragoman.training.loop.Loop._record", lambda *_: None)
    at_step(20, lambda _: signal.raise_signal(signal.SIGTERM))
    cli(*command(tmp_path / "m", "--time", "305s"))
    now[0] = 0.0
    cli(*command(tmp_path / "m", "--time", "305s"))
    assert 270 <= RunFolder(tmp_path / "m").read().outcome.seconds <= 310
    assert now[0] <= 110


def test_a_full_disk_leaves_the_last_checkpoint_whole(cli, command, tmp_path, at_step, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    cli(*command(tmp_path / "whole", "--steps", 8))
    with monkeypatch.context() as disk:
        at_step(5, lambda _: disk.setattr(os, "fsync", full))
        failed = cli(*command(tmp_path / "m", "--steps", 8, *EVERY_STEP))
    assert (failed.status, "no space left" in failed.err) == (2, True)
    assert "Resuming from step 4" in cli(*command(tmp_path / "m", "--steps", 8)).err
    assert weights(tmp_path / "m") == weights(tmp_path / "whole")


@pytest.mark.parametrize("value", [float("nan"), 1e30])
def test_a_loss_that_is_not_finite_never_overwrites_good_weights(cli, command, tmp_path, at_step, value):
    good = []

    def ruin(learner):
        good.append(weights(tmp_path / "m"))
        learner.network.target_embedding.weight.data.mul_(value)

    at_step(4, ruin)
    failed = cli(*command(tmp_path / "m", "--steps", 30, *EVERY_STEP))
    assert (failed.status, "diverged" in failed.err) == (2, True)
    assert [weights(tmp_path / "m")] == good


def test_a_second_run_is_refused_while_the_first_is_alive(cli, command, tmp_path):
    with RunFolder(tmp_path / "m").held():
        refused = cli(*command(tmp_path / "m", "--steps", 1))
    assert (refused.status, "Another run" in refused.err) == (2, True)
    assert cli(*command(tmp_path / "m", "--steps", 1)).status == 0


def test_accumulation_changes_nothing_but_rounding(cli, command, tmp_path):
    for parts in (1, 3):
        cli(*command(tmp_path / str(parts), "--steps", 6, *FP32, "--set", f"training.accumulation={parts}"))
    assert_close(tmp_path / "1", tmp_path / "3")


def assert_close(first, second):
    first, second = (load_file(folder / "weights.safetensors") for folder in (first, second))
    for name, array in first.items():
        np.testing.assert_allclose(second[name], array, atol=2e-4, err_msg=name)


@pytest.mark.slow
def test_kills_at_random_moments_lose_nothing(cli, command, tmp_path):
    cli(*command(tmp_path / "whole", "--steps", 240, *DROPOUT))
    arguments, random = command(tmp_path / "m", "--steps", 240, *DROPOUT, *EVERY_STEP), Random(0)
    for cue in ("Read ", "Machine", "Machine", "Machine", "Machine", "90%"):
        with subprocess.Popen(
            [sys.executable, "-m", "dragoman", *arguments], stderr=subprocess.PIPE, text=True
        ) as run:
            assert any(cue in line for line in run.stderr)
            time.sleep(random.uniform(0.05, 0.4) if cue == "Machine" else random.uniform(0, 0.05))
            run.kill()
        assert run.returncode == -signal.SIGKILL
    assert "Resuming" in cli(*arguments).err
    assert weights(tmp_path / "m") == weights(tmp_path / "whole")
    assert not list((tmp_path / "m").glob("*.draft"))


def torchrun(arguments, program=("-m", "dragoman")):
    launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    loopback = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"}
    command = [*launcher, *loopback, *program, *arguments, "--device", "cpu"]
    finished = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
    assert finished.returncode == 0, finished.stderr
    return finished.stderr


@pytest.mark.slow
def test_two_ranks_match_one_process_and_take_over_its_run(cli, command, tmp_path, at_step):
    cli(*command(tmp_path / "one", "--steps", 12, *FP32))
    at_step(3, lambda _: signal.raise_signal(signal.SIGTERM))
    cli(*command(tmp_path / "two", "--steps", 12, *FP32))
    printed = torchrun(command(tmp_path / "two", "--steps", 12, *FP32, "--set", "training.accumulation=2"))
    assert (printed.count("Resuming from step 3"), printed.count("ranks: 2")) == (1, 1)
    assert_close(tmp_path / "one", tmp_path / "two")


@pytest.mark.slow
def test_two_ranks_finish_under_a_budget_of_time_on_uneven_batches(command, tmp_path):
    torchrun(command(tmp_path / "m", "--time", "12s", "--set", "training.batch_tokens=5", arch="bahdanau"))
    assert RunFolder(tmp_path / "m").read().outcome.steps > 0


LISTING_ITS_THREADS = """
import sys
from pathlib import Path
from dragoman.cli.app import main

try:
    main()
finally:
    names = [name.read_text() for name in Path("/proc/self/task").glob("*/comm")]
    sys.stderr.write(f"Threads left: {names}")
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_ranks_leave_no_thread_that_could_abort_their_exit(command, tmp_path):
    (script := tmp_path / "rank.py").write_text(LISTING_ITS_THREADS)
    printed = torchrun(command(tmp_path / "m", "--steps", 2), program=[script])
    assert printed.count("Threads left:") == 2
    assert "gloo" not in printed.partition("Threads left:")[2]
    assert "Warning" not in printed
