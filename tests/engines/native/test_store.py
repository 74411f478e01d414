"""The cache of packed weights and compiled kernels, when it gives trouble."""

import errno
import os
import sys
from functools import cache

import pytest

from dragoman.engines.native import engine
from dragoman.engines.native.compiler import machine_code, tape
from dragoman.models.loading import load_model
from tests.tiny import ids_of, tiny_folder


@pytest.fixture
def scores(tmp_path, monkeypatch):
    """Opens a model anew, with a cache of its own. `scores.packings` counts how often it was packed."""
    monkeypatch.setenv("DRAGOMAN_CACHE", str(tmp_path / "cache"))
    tiny_folder(tmp_path / "model")
    pack = engine.pack

    def counted(*arguments):
        run.packings += 1
        return pack(*arguments)

    def run():
        model = load_model(tmp_path / "model")
        return engine.NativeEngine(model, 1).force(*ids_of(model))[0].log_probabilities.tolist()

    run.packings = 0
    monkeypatch.setattr(engine, "pack", counted)
    return run


def test_weights_are_kept_until_the_model_changes(scores, tmp_path):
    first = scores()
    assert (scores(), scores.packings) == (first, 1)
    tiny_folder(tmp_path / "model", seed=1)
    assert scores() != first and len(list((tmp_path / "cache/native/models").iterdir())) == 1


def flipped(content, place):
    return content[:place] + bytes([content[place] ^ 4]) + content[place + 1 :]


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[:-100],
        lambda content: bytes(len(content)),
        lambda content: flipped(content, 5),
        lambda content: flipped(content, len(content) // 2),
    ],
)
def test_damaged_weights_are_made_again(scores, tmp_path, damage):
    expected = scores()
    [path] = (tmp_path / "cache/native/models").iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert (scores(), scores(), scores.packings) == (expected, expected, 2)


def test_kernels_from_the_cache_give_the_same_and_damaged_ones_are_made_again(scores, tmp_path, monkeypatch):
    def as_a_new_process():
        monkeypatch.setattr(machine_code, "_linker", cache(machine_code._linker.__wrapped__))
        monkeypatch.setattr(tape, "address_of", cache(machine_code.address_of.__wrapped__))
        return scores()

    expected = scores()
    assert as_a_new_process() == expected
    files = {path: path.read_bytes() for path in (tmp_path / "cache/native/kernels").iterdir()}
    assert files and as_a_new_process() == expected
    for path, content in files.items():
        path.write_bytes(flipped(content, len(content) // 3))
    assert as_a_new_process() == expected
    assert {path: path.read_bytes() for path in files} == files


def test_a_cache_that_cannot_be_written_is_done_without(scores, tmp_path, monkeypatch, caplog):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert scores() == scores() and caplog.text.count("(No space left on device)") == 1
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]
    monkeypatch.setenv("DRAGOMAN_CACHE", str(tmp_path / "model" / "dragoman.json" / "cache"))
    assert scores()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_cache_whose_path_is_not_utf8(scores, tmp_path, monkeypatch):
    monkeypatch.setenv("DRAGOMAN_CACHE", str(tmp_path / os.fsdecode(b"caf\xe9")))
    assert (scores(), scores.packings) == (scores(), 1)
