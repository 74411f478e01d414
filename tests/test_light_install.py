"""`pip install .` brings neither PyTorch nor CTranslate2, and still translates."""

import json
import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Run a program of an environment that holds a wheel of this checkout and nothing else."""
    home = tmp_path_factory.mktemp("light")
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", home, Path(__file__).parents[1]],
        check=True,
    )
    venv.create(home / "env", with_pip=True)
    subprocess.run([home / "env/bin/pip", "install", "-q", "--no-compile", *home.glob("*.whl")], check=True)

    def run(program, *arguments, **variables):
        environment = os.environ | {"DRAGOMAN_CACHE": str(home / "cache")} | variables
        environment.pop("PYTHONPATH", None)  # It could hide what the wheel lacks.
        return subprocess.run(
            [home / "env/bin" / program, *arguments],
            cwd=home,
            env=environment,
            capture_output=True,
            text=True,
        )

    return run


def test_pytorch_is_absent_and_training_says_how_to_get_it(installed):
    assert "No module named 'torch'" in installed("python", "-c", "import torch").stderr
    refused = installed("dragoman", "train", "corpus.tsv", "-o", "model")
    assert (refused.returncode, 'pip install ".[train]"' in refused.stderr) == (2, True)


def test_ctranslate2_is_absent_and_export_says_how_to_get_it(installed):
    assert "No module named 'ctranslate2'" in installed("python", "-c", "import ctranslate2").stderr
    refused = installed("dragoman", "export", "starter", "-o", "exported")
    assert (refused.returncode, 'pip install ".[export]"' in refused.stderr) == (2, True)


def test_the_explorer_has_its_inner_views(installed, tmp_path):
    file = tmp_path / "explained.json"
    outcome = installed("dragoman", "explain", "-m", "starter", "The car is red.", "-o", file)
    assert outcome.returncode == 0, outcome.stderr
    data = json.loads(file.read_text(encoding="utf-8"))
    assert (data["engine"], set(data["attention"])) == ("native", {"encoder", "decoder", "cross"})
    assert all(token["alternatives"] for token in data["target"]["tokens"])


def test_starter_translates_and_explains_offline(installed):
    for command in ("translate", "explain"):
        assert "voiture" in installed("dragoman", command, "The car is red.", HF_HUB_OFFLINE="1").stdout


def test_starter_translates_french_offline(installed):
    arguments = "translate", "--from", "fr", "--to", "en", "Où est la gare ?"
    assert "station" in installed("dragoman", *arguments, HF_HUB_OFFLINE="1").stdout


def test_t5_small_translates(installed):
    outcome = installed(
        "dragoman", "translate", "-m", "google-t5/t5-small", "--to", "de", "Where is the station?"
    )
    assert outcome.stdout == "Wo ist der Bahnhof?\n", outcome.stderr


def test_the_server_can_be_imported(installed):
    assert installed("python", "-c", "import dragoman.server.app").stderr == ""
