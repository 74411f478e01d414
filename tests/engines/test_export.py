"""The exported model, run by CTranslate2, against the PyTorch network."""

import re
import subprocess
import sys

import ctranslate2
import numpy as np
import pytest

import dragoman
from dragoman.engines.export import folder
from dragoman.engines.export.ctranslate2_format import convert
from dragoman.engines.torch_engine import TorchEngine
from dragoman.models.loading import load_model
from tests.engines.variants import VARIANTS
from tests.tiny import ids_of, tiny_folder, tiny_model


def error(model, path, quantization):
    """How far each token's log-probability is from its exact value."""
    sources, targets = ids_of(model)
    convert(model, path, quantization)
    pieces = list(map(model.source.pieces_of, sources)), list(map(model.target.pieces_of, targets))
    found = [one.log_probs for one in ctranslate2.Translator(str(path)).score_batch(*pieces)]
    expected = [one.log_probabilities for one in TorchEngine(model, 1).force(sources, targets)]
    return np.abs(np.concatenate(found) - np.concatenate(expected))


@pytest.mark.parametrize("variant", VARIANTS)
def test_unrounded_it_is_the_same_network(variant, tmp_path):
    assert error(tiny_model(**VARIANTS[variant]), tmp_path, "float32").max() < 2e-3


def test_rounded_it_stays_close_on_trained_weights(tmp_path):
    assert 0 < error(load_model("starter"), tmp_path, "int8").mean() < 0.045


def test_without_ctranslate2_the_extra_is_named(tmp_path, cli, monkeypatch):
    monkeypatch.setattr(folder, "find_spec", lambda _: None)
    assert 'pip install ".[export]"' in cli("export", "starter", "-o", tmp_path / "out").err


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
