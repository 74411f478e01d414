"""Translated catalogues, through the parsers that programs use."""

import json
import re

import pytest
import yaml

import dragoman
from tests.documents.catalogue_files import CATALOGUES
from tests.documents.fakes import Careless
from tests.documents.test_real_office import tool

pytestmark = pytest.mark.slow


@pytest.fixture(params=["t5", "careless"])
def translated(request, tmp_path):
    def run(name):
        translator = request.getfixturevalue("t5") if request.param == "t5" else Careless()
        (tmp_path / name).write_text(CATALOGUES[name])
        dragoman.translate_file(translator, tmp_path / name, path := tmp_path / "res/values-fr" / name)
        assert path.read_text() != CATALOGUES[name]
        return path

    return run


def test_json_and_yaml(translated):
    assert "{{count}}" in json.loads(translated("i18next.json").read_text())["files_many"]
    assert json.loads(translated("app.arb").read_text())["@@locale"] == "fr"
    assert yaml.safe_load(translated("rails.yml").read_text())["fr"]["shop"]["enabled"] is True


@pytest.mark.parametrize(
    ("name", "flag", "keys"),
    [
        ("app.properties", "--properties-input", ["title", "long\\ key", "count"]),
        ("app.strings", "--stringtable-input", ["title", "count"]),
    ],
)
def test_gettext_reads_java_and_apple_strings(translated, name, flag, keys):
    printed = tool("msgcat", flag, "--properties-output", translated(name))
    assert re.findall(r"(?m)^(\w[^=]*)=.", printed) == keys


def test_android_compiles_its_strings(translated, tmp_path):
    tool("aapt2", "compile", translated("strings.xml"), "-o", tmp_path)
    assert list(tmp_path.glob("*.flat"))


def test_qt_compiles_its_catalogue(translated):
    printed = tool("/usr/lib/qt6/bin/lrelease", translated("app.ts"))
    assert "Generated 3 translation(s) (1 finished and 2 unfinished)" in printed
