"""What users stored with the release still opens, whole."""

import json
import shutil
from pathlib import Path

import pytest

import dragoman

GLOSSARIES = sorted(Path(__file__).with_name("glossaries").iterdir())


@pytest.mark.parametrize(
    ("name", "engine"), [("bahdanau", "torch"), ("unfinished", "torch"), ("unfinished", "native")]
)
def test_a_model_folder_translates(stored, name, engine):
    translator = dragoman.Translator.load(stored / name, engine=engine)
    assert (translator.source_language, translator.target_language) == ("en", "fr")
    assert translator.translate("old dog sees", raw=True) == "voit chien vieux"


def test_a_model_folder_keeps_its_record_and_its_alignment_heads(cli, stored):
    facts = json.loads(cli("info", stored / "bahdanau", "--json").out)
    assert (facts["training"]["steps"], facts["validation"]["bleu"]) == (150, 100)
    assert (facts["network"]["cell"], facts["alignment"]["origin"]) == ("lstm", "chosen")


def test_a_checkpoint_resumes_with_its_config(cli, stored, tmp_path):
    run = shutil.copytree(stored / "unfinished", tmp_path / "m")
    resumed = cli("train", stored / "toy.tsv", "--config", stored / "config.toml", "--steps", 500, "-o", run)
    assert (resumed.status, "step 490" in resumed.err) == (0, True), resumed.err
    assert json.loads(cli("info", run, "--json").out)["training"]["steps"] == 500
    assert cli("translate", "-m", run, "--raw", "old dog sees").out == "voit chien vieux\n"


@pytest.mark.parametrize("glossary", GLOSSARIES, ids=lambda path: path.name)
def test_a_glossary_gives_every_term(model, glossary):
    translations = dragoman.Translator.load(model).translate(["dog", "red cat", "Git"], glossary=glossary)
    assert translations == ["bête à poils", "félin doré", "Git"]


def test_a_folders_ledger_tells_the_machines_files_from_edited_ones(model, tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("folder"), tmp_path / "folder")
    (folder / "fr/edited.md").write_text("Ouvre la porte !\n\nNous attendons.\n")
    (folder / "en/machine.md").write_text("dog\n")
    (folder / "en/messages.json").write_text('{"dog": "red"}')
    dragoman.translate_folder(dragoman.Translator.load(model), folder / "en", folder / "fr", raw=True)
    assert (folder / "fr/edited.md").read_text() == "Ouvre la porte !\n\nNous attendons.\n"
    assert "Le chat" not in (folder / "fr/machine.md").read_text()
    assert "Le chien" not in (folder / "fr/messages.json").read_text()
