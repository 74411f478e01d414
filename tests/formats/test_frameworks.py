"""What the programs that read catalogues make of them, beyond their syntax."""

import json
import re

import pytest
import yaml

from dragoman.formats.messages.syntaxes import Catalogue
from tests.documents.catalogue_files import QT
from tests.documents.fakes import Identity, Scripted, Shouting, through


def in_json(translator, messages):
    return json.loads(through(translator, json.dumps(messages), "json"))


@pytest.mark.parametrize("following", ["<link>adresse</link>", "{name}"])
def test_an_apostrophe_does_not_quote_what_follows_it(following):
    assert in_json(Scripted(f"Voir l'{following}"), {"a": f"See the {following}"}) == {
        "a": f"Voir l’{following}"
    }


def test_settings_are_not_the_models_to_translate():
    source = """en:
  date: {order: [year, month, day], formats: {default: "%Y-%m-%d"}}
  number: {round_mode: default, separator: ".", delimiter: ","}
  time: {am: am, pm: pm}
  shop: {order: Your order}
  sizes: [{value: small, label: small}]
"""
    assert yaml.safe_load(through(Shouting(), source, "yaml"))["fr"] == {
        "date": {"order": ["year", "month", "day"], "formats": {"default": "%Y-%m-%d"}},
        "number": {"round_mode": "default", "separator": ",", "delimiter": "\u202f"},
        "time": {"am": "AM", "pm": "PM"},
        "shop": {"order": "YOUR ORDER"},
        "sizes": [{"value": "small", "label": "SMALL"}],
    }


def test_days_and_months_come_from_cldr_only_as_a_whole_set():
    days = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"]
    assert in_json(Shouting(), {"days": days, "sky": ["Sun", "Moon", "Star", "Cloud"]}) == {
        "days": ["dim.", "lun.", "mar.", "mer.", "jeu.", "ven.", "sam."],
        "sky": ["SUN", "MOON", "STAR", "CLOUD"],
    }


def test_forms_between_bars_are_translated_apart():
    messages = {"vue": "no rooms | one room | {n} rooms", "laravel": "{0} none|[1,*] :count rooms"}
    assert in_json(translator := Shouting(), messages) == {
        "vue": "NO ROOMS | ONE ROOM | {n} ROOMS",
        "laravel": "{0} NONE|[1,*] :count ROOMS",
    }
    assert translator.seen == ["no rooms", "one room", "37 rooms", "none", "37 rooms"]


def test_an_optional_ending_is_settled_for_each_form():
    through(translator := Identity(), QT.replace("%n files", "%n box(es) or file(s)"), "qt")
    assert translator.seen[-2:] == ["1 box or file", "37 boxes or files"]


@pytest.mark.parametrize(
    ("language", "translation", "forms"),
    [
        ("fr", "Le 14ème étage", {"one": "Le {{count}}er étage", "other": "Le {{count}}e étage"}),
        ("de", "Der 14. Stock", {"other": "Der {{count}}. Stock"}),
        ("ja", "14階", {"other": "{{count}}階"}),
    ],
)
def test_ordinals_get_the_targets_forms_and_endings(language, translation, forms):
    endings = {"one": "st", "two": "nd", "few": "rd", "other": "th"}
    source = {f"a_ordinal_{form}": f"The {{{{count}}}}{ending} floor" for form, ending in endings.items()}
    assert in_json(translator := Scripted(translation, target_language=language), source) == {
        f"a_ordinal_{form}": text for form, text in forms.items()
    }
    assert set(translator.seen) == {"The 14th floor"}


@pytest.mark.parametrize(
    ("language", "expected"), [("de", "ONE FILE"), *((one, "{{count}} FILE") for one in ("fr", "hi", "sl"))]
)
def test_a_form_that_serves_other_numbers_than_one_shows_its_count(language, expected):
    source = {"a_one": "One file", "a_other": "{{count}} files"}
    assert in_json(Shouting(target_language=language), source)["a_one"] == expected


@pytest.mark.parametrize(
    ("singular", "plural", "shown"),
    [
        ("less than a minute", "less than %{count} minutes", "less than 1 minute"),
        ("1 person", "%{count} people", "1 person"),
        ("File was deleted", "%{count} files deleted", "1 files deleted"),
    ],
)
def test_the_count_goes_into_the_singular_where_it_has_a_place(singular, plural, shown):
    in_json(translator := Identity(), {"a": {"one": singular, "other": plural}})
    assert translator.seen[0] == shown


@pytest.mark.parametrize(
    ("language", "counts"), [("lv", ["1", "37", "0"]), ("he", ["1", "37"]), ("tr", ["37"])]
)
def test_qt_has_its_own_plural_forms(language, counts):
    out = through(translator := Identity(target_language=language), QT, "qt")
    assert (re.findall(r"(\d+) files", " ".join(translator.seen)), out.count("<numerusform>")) == (
        counts,
        len(counts),
    )


def test_apples_octal_escapes_are_read():
    (entry,) = Catalogue.read("strings", r'"a" = "caf\351 \\351";', "en").root.children
    assert entry.value.text == r"café \351"
