"""The search among French pieces, against the search among all."""

import numpy as np
import pytest

import dragoman
from dragoman.engines import ctranslate2_engine
from dragoman.engines.ctranslate2_engine import CTranslate2Engine
from dragoman.engines.engine import Search
from dragoman.engines.shortlist import FRENCH_PIECES, has_shortlist
from dragoman.models.loading import load_model

pytestmark = pytest.mark.slow

T5 = "google-t5/t5-small"
LINES = [  # Model-written.
    "The committee will publish its report on Friday.",
    "Larry drove his Volkswagen from Dallas to Colorado.",
    "She bought two smartphones and a kayak for 1,250.75 dollars.",
    "Please close the window, because it is cold.",
]


@pytest.fixture(scope="module")
def engine():
    return CTranslate2Engine(load_model(T5), 1)


def framed(engine, language):
    model = engine.model
    return [model.frame(model.direction("en", language)).source(model.source.encode(one)) for one in LINES]


def best(engine, language, **options):
    """One sentence at a time, so that none gets its pieces from another."""
    return [engine.search([one], Search(2, **options))[0][0].ids for one in framed(engine, language)]


@pytest.mark.parametrize("language", ["fr", "de"])
def test_names_numbers_and_other_languages_come_out_as_without_it(engine, language, monkeypatch):
    listed = best(engine, language)
    monkeypatch.setattr(ctranslate2_engine, "suits_shortlist", lambda *_: False)
    assert listed == best(engine, language)


def test_the_list_is_in_force(engine, monkeypatch):
    german = best(engine, "de")
    monkeypatch.setattr(ctranslate2_engine, "suits_shortlist", lambda *_: True)
    assert best(engine, "de") != german


def test_any_piece_can_be_barred_begun_with_scored_and_predicted(engine):
    [unlisted] = engine.model.target.ids(["▁Fenster"])
    assert "▁Fenster" not in FRENCH_PIECES.read_text(encoding="utf-8").split()
    source = framed(engine, "fr")[:1]
    before = engine.score(source, [[unlisted]]), engine.predict(source, [[]])
    first = best(engine, "fr")[0][0]
    assert first not in best(engine, "fr", barred=(unlisted, first))[0]
    [[begun]] = engine.search(source, Search(2), beginnings=[[unlisted]])
    assert begun.ids[0] == unlisted
    np.testing.assert_array_equal(engine.score(source, [[unlisted]]), before[0])
    np.testing.assert_array_equal(engine.predict(source, [[]]), before[1])


def test_an_adapted_model_and_an_exported_one_have_none(engine, tmp_path):
    weights = engine.model.read_weights()
    assert has_shortlist(weights)
    assert not has_shortlist({**weights, "decoder_norm.weight": weights["decoder_norm.weight"] * 1.01})
    dragoman.export(T5, tmp_path / "exported")
    assert not (tmp_path / "exported/vmap.txt").exists()
