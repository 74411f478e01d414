"""A model-written toy language, in which "you" is vous or tu at random."""

from random import Random

import pytest

import dragoman
from dragoman.models.loading import load_model
from dragoman.server.catalog import load_catalog
from dragoman.text.address import formality_of
from dragoman.training import formality
from tests.server.serving import ask, error_of, serving
from tests.tiny import tiny_folder
from tests.training.conftest import WORDS

SMALL = {"network": {"width": 32, "feed_forward": 64, "dropout": 0}}
FAST = {"training": {"batch_tokens": 200, "learning_rate": 0.015}}
TEXTS = ["you red dog", "you old cat sees", "you big tree", "you house cat"]


def corpus(path, informal_share):
    random, lines = Random(0), {}
    for _ in range(900):
        words = random.sample(list(WORDS), random.randint(2, 3))
        pair = " ".join(words), " ".join(map(WORDS.get, words))
        if random.random() < 0.6:
            pair = f"you {pair[0]}", f"{'tu' if random.random() < informal_share else 'vous'} {pair[1]}"
        lines.setdefault(*pair)
    path.write_text("en\tfr\n" + "".join(f"{source}\t{target}\n" for source, target in lines.items()))
    return path


def trained(folder, informal_share=0.35, steps=120, init=None, **training):
    settings = {"training": FAST["training"] | training} | ({} if init else SMALL)
    text = corpus(folder.with_suffix(".tsv"), informal_share)
    return dragoman.train(text, folder, steps=steps, init=init, threads=1, settings=settings, progress=False)


@pytest.fixture(scope="module")
def polite(tmp_path_factory):
    return trained(tmp_path_factory.mktemp("formality") / "polite", formality=True).folder


def forms(model, **options):
    texts = dragoman.Translator.load(model).translate(TEXTS, raw=True, **options)
    return {formality_of(text, "fr") for text in texts}


def test_it_writes_the_form_that_is_asked_for_and_else_its_usual_one(polite):
    assert forms(polite, formality="informal") == {"informal"}
    assert forms(polite, formality="formal") == forms(polite) == {"formal"}
    assert dragoman.Translator.load(polite).formality == "formal"
    assert "can be asked for either" in (polite / "README.md").read_text()


def test_a_text_that_addresses_nobody_is_the_same_in_both(polite):
    translate = dragoman.Translator.load(polite).translate
    assert {translate("red dog", raw=True, formality=one) for one in ("formal", "informal")} == {
        "rouge chien"
    }


def test_the_command_takes_it_and_a_folder_is_translated_anew_for_it(cli, polite, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.txt").write_text("you red dog\n")
    for form, word in (("informal", "tu"), ("formal", "vous")):
        cli("translate", "-m", polite, "-i", tmp_path / "in", "-o", tmp_path / "out", "--formality", form)
        assert (tmp_path / "out" / "a.txt").read_text().startswith(word)
    assert cli("translate", "-m", polite, "--formality", "rude", "you").status == 2


def test_it_is_the_last_model_that_is_asked_on_the_way_through_english(polite, tmp_path):
    route = [tiny_folder(tmp_path / "in", source="de", target="en"), polite]
    translator = dragoman.Translator.load(route, "de", "fr")
    assert translator.formality == "formal"
    assert len(list(translator.translate_detailed(["Hund"], formality="informal"))) == 1


def test_the_server_takes_it_and_says_which_models_do(polite, tmp_path):
    with serving(load_catalog([str(polite), str(tiny_folder(tmp_path / "plain"))])) as client:
        models = client.get("/frontend/settings").json()["models"]
        assert [one["formality"] for one in models] == [[["en", "fr", "formal"]], []]
        assert ask(client, TEXTS[0], formality="informal").json()["translatedText"].startswith("tu")
        assert ask(client, TEXTS[0], formality="").json()["translatedText"].startswith("vous")
        assert "must be formal or informal" in error_of(ask(client, "you", formality="rude"))
        assert "plain was not trained" in error_of(ask(client, "you", formality="formal", model="plain"))


def test_a_model_that_cannot_obey_says_so(cli, polite, tmp_path):
    refused = cli("translate", "-m", tiny_folder(tmp_path / "m"), "--formality", "informal", "Hello")
    assert (refused.status, "formal and informal French. Leave out --formality" in refused.err) == (2, True)
    with pytest.raises(dragoman.DragomanError, match="formal or informal, not 'rude'"):
        forms(polite, formality="rude")


@pytest.mark.slow
def test_a_model_gains_the_control_when_it_is_adapted_to_enough_of_each_form(tmp_path, monkeypatch):
    first = trained(tmp_path / "first", steps=40).folder
    assert ">>formal<<" not in load_model(first).source
    monkeypatch.setattr(formality, "_LEAST_LESSONS", 50)
    later = trained(tmp_path / "later", init=first, steps=120).folder
    assert (forms(later, formality="informal"), forms(later)) == ({"informal"}, {"formal"})


def test_the_usual_form_is_that_of_the_latest_text(polite, tmp_path):
    later = trained(tmp_path / "later", informal_share=0.9, steps=60, init=polite, learning_rate=0.003).folder
    assert (forms(later), forms(later, formality="formal")) == ({"informal"}, {"formal"})


def test_a_model_that_has_not_learnt_it_does_not_claim_it(tmp_path):
    folder = trained(tmp_path / "m", informal_share=0, steps=80, formality=True).folder
    assert dragoman.Translator.load(folder).formality is None
    assert "cannot be asked for either" in (folder / "README.md").read_text()
