"""Choosing a device. Stand-ins play the GPU, but for the last test, which needs a real one."""

import pytest
import torch

import dragoman
from dragoman.engines import choice, torch_engine
from dragoman.engines.devices import BatchSize
from dragoman.engines.request import Request, Search
from dragoman.engines.torch_engine import TorchEngine
from dragoman.errors import DragomanError
from tests.tiny import ids_of, tiny_model


@pytest.mark.parametrize("engine", ["auto", "torch"])
@pytest.mark.parametrize("command", ["translate", "explain"])
def test_a_missing_device_is_named(cli, command, engine):
    result = cli(command, "Hello.", "--device", "cuda:99", "--engine", engine)
    assert result.status and "This machine has no device cuda:99" in result.err


def test_every_way_in_takes_a_device(cli, tmp_path):
    (corpus := tmp_path / "pairs.tsv").write_text("en\tfr\nThe dog.\tLe chien.\n")
    for command in (
        ("evaluate", corpus, "-m", "starter"),
        ("align", corpus, "-m", "starter"),
        ("serve", "--port", 0),
    ):
        assert "no device cuda:99" in cli(*command, "--device", "cuda:99").err
    with pytest.raises(DragomanError, match="no device"):
        dragoman.Translator.load("starter", device="cuda:99")


@pytest.mark.parametrize(
    ("driver", "gpus", "device", "expected"),
    [
        (None, 1, "auto", "native"),
        ("smi", 0, "auto", "native"),
        ("smi", 1, "auto", "torch"),
        ("smi", 1, "cpu", "native"),
    ],
)
def test_a_gpu_that_pytorch_can_use_is_used_unasked(monkeypatch, driver, gpus, device, expected):
    monkeypatch.setattr(choice.shutil, "which", lambda _: driver)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
    monkeypatch.setattr(torch_engine.TorchEngine, "__init__", lambda *_: None)
    assert choice.open_engine(tiny_model(), device=device).name == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--engine", "native", "--device", "cuda"), "only on the CPU. Use --engine torch"),
        (("--device", "abacus"), "no device abacus"),
        (("--engine", "ctranslate2"), "Choose from auto, native, torch"),
    ],
)
def test_what_the_native_engine_cannot_do_is_refused(cli, options, message):
    assert message in cli("translate", "Hello.", *options).err


def test_batches_shrink_until_they_fit_in_memory(monkeypatch):
    model = tiny_model()
    engine, sources = TorchEngine(model, 1, "cpu"), list(map(Request, ids_of(model)[0]))
    expected, encode = engine.search(sources, Search()), engine.network.encode

    def cramped(source, *rest):
        if len(source) > 2:
            raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB")
        return encode(source, *rest)

    monkeypatch.setattr(engine.network, "encode", cramped)
    assert len(sources) > 2
    assert [best[0].ids for best in engine.search(sources, Search())] == [best[0].ids for best in expected]


def test_memory_too_small_for_one_sentence_gets_a_message():
    def work():
        raise RuntimeError("CUDA failed with error out of memory")

    with pytest.raises(DragomanError, match="too little free memory for even one sentence"):
        BatchSize.on("cuda").fitted(work)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_gpu_translates_as_the_cpu_does():
    lines = ["Where is the station?", "The dog is in the garden."]
    on_cpu, on_gpu = (dragoman.Translator.load(engine="torch", device=name) for name in ("cpu", "cuda"))
    assert on_gpu.translate(lines) == on_cpu.translate(lines)
