"""The converted model against the PyTorch network."""

import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import dragoman
from dragoman.engines import conversion
from dragoman.engines.ctranslate2_engine import CTranslate2Engine
from dragoman.engines.engine import Search
from dragoman.engines.torch_engine import TorchEngine
from dragoman.models.config import AlignmentHeads
from dragoman.models.loading import load_model
from tests.tiny import PAIRS, tiny_folder, tiny_model

VARIANTS = {
    "own": {},
    "marian": {
        "norm_position": "post",
        "bias": True,
        "fixed_start": True,
        "output_bias": True,
        "activation": "swish",
    },
    "t5": {
        "positions": "relative",
        "norm": "rms",
        "scale_attention": False,
        "scale_embeddings": False,
        "scale_output": True,
    },
    "untied": {
        "gated": True,
        "activation": "gelu_tanh",
        "head_width": 6,
        "tie_output": False,
        "share_embeddings": False,
    },
}


def ids_of(model):
    sources = [[*model.source.encode(source), model.source.end] for source, _ in PAIRS]
    return sources, [model.target.encode(target) for _, target in PAIRS]


@pytest.fixture(params=VARIANTS, scope="module")
def engines(request):
    heads = AlignmentHeads(layer=1, heads=(1, 3), step="input")
    model = replace(tiny_model(**VARIANTS[request.param]), chosen_heads=heads)
    return TorchEngine(model, 1), CTranslate2Engine(model, 2, "float32"), *ids_of(model)


@pytest.mark.parametrize("call", ["score", "predict", "attend"])
def test_forced_decoding_is_equal(engines, call):
    plain, fast, sources, targets = engines
    for expected, found in zip(
        *(getattr(engine, call)(sources, targets) for engine in (plain, fast)), strict=True
    ):
        np.testing.assert_allclose(found, expected, atol=2e-3)


@pytest.mark.parametrize("given", [0, 2])
def test_greedy_search_is_equal_with_its_attention_and_prefix(engines, given):
    plain, fast, sources, targets = engines
    results = (engine.search(sources, Search(beam=1), True, targets[0][:given]) for engine in (plain, fast))
    for [expected], [found] in zip(*results, strict=True):
        assert (found.ids, found.complete) == (expected.ids, expected.complete)
        assert found.attention.shape == expected.attention.shape
        np.testing.assert_allclose(found.attention[:-1], expected.attention[:-1], atol=2e-3)


@pytest.mark.parametrize("beam", [1, 3])
def test_beginnings_of_any_length_share_a_batch(engines, beam):
    plain, fast, sources, targets = engines
    beginnings = [ids[:number] for number, ids in enumerate(targets)]
    search, prefix = Search(beam, beam), targets[0][:1]
    results = (engine.search(sources, search, True, prefix, beginnings) for engine in (plain, fast))
    for begun, expected, found in zip(beginnings, *results, strict=True):
        assert [one.ids[: len(begun)] for one in found] == [begun] * beam
        assert all(len(one.attention) == len(one.ids) + 1 and one.score > -10 for one in found)
        if beam == 1:
            assert found[0].ids == expected[0].ids


def test_barred_tokens_are_never_chosen(engines):
    plain, fast, sources, _ = engines
    used = {token for [best] in plain.search(sources, Search(beam=1)) for token in best.ids[:2]}
    for engine in (plain, fast):
        found = engine.search(sources, Search(beam=2, n_best=2, barred=tuple(used)))
        assert all(one.ids and used.isdisjoint(one.ids) for beam in found for one in beam)


def test_a_conversion_is_cached_until_the_model_changes_or_the_copy_is_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("DRAGOMAN_CACHE", str(tmp_path / "cache"))
    calls, convert = [], conversion.convert
    monkeypatch.setattr(conversion, "convert", lambda *arguments: calls.append(convert(*arguments)))

    def scores():
        model = load_model(tmp_path / "model")
        return CTranslate2Engine(model, 1).score(*ids_of(model))[0].tolist()

    tiny_folder(tmp_path / "model")
    first = scores()
    assert (scores(), len(calls)) == (first, 1)
    tiny_folder(tmp_path / "model", seed=1)
    second = scores()
    assert second != first
    [cached] = (tmp_path / "cache").rglob("model.bin")
    cached.write_bytes(cached.read_bytes()[:1000])
    assert (scores(), len(calls)) == (second, 3)


def test_a_cache_that_cannot_be_written_does_not_stop_translation(tmp_path, monkeypatch):
    (tmp_path / "file").write_text("")
    monkeypatch.setenv("DRAGOMAN_CACHE", str(tmp_path / "file" / "cache"))
    model = load_model(tiny_folder(tmp_path / "model"))
    assert len(CTranslate2Engine(model, 1).score(*ids_of(model))) == len(PAIRS)


@pytest.mark.slow
def test_two_processes_converting_at_once_both_succeed(tmp_path):
    command = [
        sys.executable,
        "-m",
        "dragoman",
        "translate",
        "-m",
        tiny_folder(tmp_path / "model"),
        "--raw",
        "Hello",
    ]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    first, second = (process.communicate()[0] for process in processes)
    assert [process.returncode for process in processes] == [0, 0]
    assert first == second != b""


def test_the_exports_own_note_runs_without_dragoman(tmp_path, cli):
    assert cli("export", "starter", "-o", tmp_path / "out").status == 0
    code = re.search(r"```python\n(.*?)```", (tmp_path / "out" / "README.md").read_text(), re.DOTALL)[1]
    blocked = "import sys; sys.modules['dragoman'] = sys.modules['torch'] = None\n"
    printed = subprocess.check_output([sys.executable, "-c", blocked + code], cwd=tmp_path / "out", text=True)
    assert printed.strip() == dragoman.Translator.load("starter").translate("Where is the station?", raw=True)


def test_export_refuses_a_recurrent_model_and_a_folder_in_use(tmp_path, cli):
    refused = cli("export", tiny_folder(tmp_path / "rnn", "bahdanau"), "-o", tmp_path / "out")
    assert (refused.status, "recurrent" in refused.err, (tmp_path / "out").exists()) == (2, True, False)
    refused = cli("export", "starter", "-o", tmp_path / "rnn")
    assert (refused.status, "left alone" in refused.err) == (2, True)
