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


_RAILS = """
require "active_support/all"
require "action_view"
include ActionView::Helpers::DateHelper
I18n.load_path += Dir["#{ARGV[0]}/*.fr.yml"]
I18n.locale = :fr
puts I18n.l(Date.new(2027, 5, 2), format: "%a %-d %B"), I18n.t("date.order").join(" ")
puts ActiveSupport::NumberHelper.number_to_rounded(1.55, precision: 1), distance_of_time_in_words(86_400)
"""


def test_rails_loads_a_translation_of_its_own_locale_files(tmp_path):
    translator = dragoman.Translator.load("starter", "en", "fr")
    for gem in ("active_support", "action_view"):
        source = tool("gem", "which", gem).strip().removesuffix(".rb") + "/locale/en.yml"
        dragoman.translate_file(translator, source, tmp_path / f"{gem}.fr.yml")
    printed = tool("ruby", "-Eutf-8", "-e", _RAILS, tmp_path)
    assert printed.splitlines() == ["dim. 2 mai", "year month day", "1,6", "1 jour"]
