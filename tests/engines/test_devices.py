"""Choosing a device. Stand-ins play the GPU, but for the last test, which needs a real one."""

import ctranslate2
import pytest
import torch

import dragoman
from dragoman.engines.ctranslate2_engine import CTranslate2Engine
from dragoman.engines.devices import BatchSize
from dragoman.engines.engine import Search
from dragoman.engines.torch_engine import TorchEngine
from dragoman.errors import DragomanError
from tests.engines.test_ctranslate2 import ids_of
from tests.tiny import tiny_model


@pytest.fixture
def gpu(monkeypatch):
    """CTranslate2 sees a GPU, and works on the CPU in its place. Gives the options of each opening."""

    def install(fault=None):
        opened, real = [], ctranslate2.Translator

        def translator(path, **options):
            opened.append(options)
            if fault and options["device"] == "cuda":
                raise RuntimeError(fault)
            return real(path)

        types = {"float32", "float16", "int8_float32", "int8_float16"}
        monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
        monkeypatch.setattr(ctranslate2, "get_supported_compute_types", lambda *_: types)
        monkeypatch.setattr(ctranslate2, "Translator", translator)
        return opened

    return install


@pytest.mark.parametrize("engine", ["ctranslate2", "torch"])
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


@pytest.mark.parametrize(("norm", "expected"), [("layer", "int8_float16"), ("rms", "int8_float32")])
def test_a_gpu_is_used_unasked_and_never_in_fp16_for_t5(gpu, norm, expected):
    opened = gpu()
    CTranslate2Engine(tiny_model(norm=norm), 8)
    assert [(one["device"], one["compute_type"], one["inter_threads"]) for one in opened] == [
        ("cuda", expected, 2)
    ]


def test_a_gpu_that_cannot_be_used_is_left_unless_it_was_asked_for(gpu, caplog):
    gpu("Library libcublas.so.12 is not found or cannot be loaded")
    model = tiny_model()
    assert CTranslate2Engine(model, 1).search(ids_of(model)[0], Search())
    assert "libcublas.so.12" in caplog.text and "runs on the CPU" in caplog.text
    with pytest.raises(DragomanError, match="libcublas"):
        CTranslate2Engine(model, 1, device="cuda")


def test_batches_shrink_until_they_fit_in_memory(monkeypatch):
    model = tiny_model()
    engine, (sources, _) = TorchEngine(model, 1, "cpu"), ids_of(model)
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
@pytest.mark.parametrize("engine", ["ctranslate2", "torch"])
def test_a_gpu_translates_as_the_cpu_does(engine):
    lines = ["Where is the station?", "The dog is in the garden."]
    on_cpu, on_gpu = (dragoman.Translator.load(engine=engine, device=name) for name in ("cpu", "cuda"))
    assert on_gpu.translate(lines) == on_cpu.translate(lines)
