import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import dragoman
from dragoman.models.folder import save_model
from dragoman.models.lexicon import Lexicon
from dragoman.models.loading import load_model
from tests.tiny import tiny_folder, tiny_model

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize(
    "folder", sorted(STORED.glob("*/*/")), ids=lambda folder: f"{folder.parent.name}-{folder.name}"
)
def test_a_folder_of_every_format_version_still_loads(folder):
    """These folders are never regenerated: a new format version adds its own beside them."""
    assert dragoman.Translator.load(folder).translate("old dog sees", raw=True) == "voit chien vieux"


@pytest.mark.parametrize("engine", ["native", "torch"])
@pytest.mark.parametrize(
    "file", ["dragoman.json", "weights.safetensors", "source.spm", "target.spm", "vocabulary.json"]
)
@pytest.mark.parametrize("damage", ["missing", "empty", "cut"])
def test_a_damaged_file_is_named(cli, tmp_path, file, damage, engine):
    path = tiny_folder(tmp_path / "m") / file
    if damage == "missing":
        path.unlink()
    else:
        path.write_bytes(path.read_bytes()[: 103 * (damage == "cut")])
    refused = cli("translate", "-m", tmp_path / "m", "--engine", engine, "Hello")
    assert (refused.status, "is damaged" in refused.err, file in refused.err) == (2, True, True), refused.err


@pytest.mark.parametrize("engine", ["native", "torch"])
@pytest.mark.parametrize(
    "change", [{"width": 64}, {"encoder_layers": 1}, {"decoder_layers": 3}, {"feed_forward": 8}, {"widht": 1}]
)
def test_a_config_that_does_not_fit_the_weights_is_damage(cli, tmp_path, change, engine):
    path = tiny_folder(tmp_path / "m") / "dragoman.json"
    config = json.loads(path.read_text())
    path.write_text(json.dumps(config | {"network": config["network"] | change}))
    refused = cli("translate", "-m", tmp_path / "m", "--engine", engine, "Hello")
    assert (refused.status, "is damaged" in refused.err) == (2, True)


def test_a_later_format_asks_for_an_upgrade(cli, tmp_path):
    (tiny_folder(tmp_path / "m") / "dragoman.json").write_text('{"format_version": 99}')
    assert "Upgrade Dragoman" in cli("info", tmp_path / "m").err


@pytest.mark.parametrize("version", sorted(STORED.glob("*/")), ids=lambda folder: folder.name)
def test_a_checkpoint_and_a_config_of_every_format_version_still_resume(cli, tmp_path, version):
    run = shutil.copytree(version / "unfinished", tmp_path / "m")
    options = ["--config", version / "config.toml", "--steps", 500, "--threads", 1]
    both_ways = [] if version.name == "v1" else ["--both-ways"]
    resumed = cli("train", version / "toy.tsv", *options, *both_ways, "-o", run)
    assert (resumed.status, "Resuming from step 490" in resumed.err) == (0, True), resumed.err
    assert cli("translate", "-m", run, "old dog sees").out == "voit chien vieux\n"


LEXICON = Lexicon(
    words={"en": ["owl"], "fr": ["hibou"]},
    translations={"en": {"fr": {"owl": "hibou"}}},
    plain={},
    genders={},
)


def test_a_lexicon_is_saved_with_its_model(tmp_path):
    save_model(replace(tiny_model(), read_lexicon=lambda: LEXICON), tmp_path)
    assert load_model(tmp_path).read_lexicon() == LEXICON


def test_a_damaged_lexicon_is_named(cli, tmp_path):
    (tiny_folder(tmp_path / "m") / "lexicon.json").write_text(LEXICON.model_dump_json()[:50])
    refused = cli("translate", "-m", tmp_path / "m", "Owl")
    assert (refused.status, "is damaged" in refused.err, "lexicon.json" in refused.err) == (2, True, True)
