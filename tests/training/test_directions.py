"""One model for several directions."""

import json

import pytest

import dragoman
from dragoman.models.loading import load_model
from tests.training.conftest import FAST, in_german

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("arch", ["bahdanau", "seq2seq"])
def test_a_recurrent_model_learns_both_ways(cli, command, tmp_path, arch):
    assert cli(*command(tmp_path / "m", "--both-ways", "--steps", 350, *FAST, arch=arch)).status == 0
    assert cli("translate", "-m", tmp_path / "m", "old dog").out == "chien vieux\n"
    assert cli("translate", "-m", tmp_path / "m", "--to", "en", "chien vieux").out == "old dog\n"


@pytest.fixture(scope="module")
def trilingual(toy, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trilingual")
    settings = {
        "network": {"width": 32, "feed_forward": 64, "dropout": 0},
        "training": {"batch_tokens": 240, "learning_rate": 0.015, "save_as": "int8"},
        "vocabulary.size": 400,
    }
    corpora = [toy, in_german(toy, folder)]
    return dragoman.train(
        corpora, folder / "m", "en", ["fr", "de"], both_ways=True, steps=500, settings=settings, threads=1
    ).folder


@pytest.mark.parametrize("engine", ["native", "torch"])
@pytest.mark.parametrize(
    ("languages", "source", "target"),
    [
        ((None, None), "old dog sees", "voit chien vieux"),
        ((None, "de"), "old dog sees", "sieht hund alt"),
        (("fr", None), "voit chien vieux", "old dog sees"),
        (("de", "en"), "sieht hund alt", "old dog sees"),
    ],
)
def test_the_languages_choose_the_direction(trilingual, engine, languages, source, target):
    assert dragoman.Translator.load(trilingual, *languages, engine=engine).translate(source) == target


@pytest.mark.parametrize(
    ("languages", "message"),
    [(["--from", "fr", "--to", "es"], "fr to es"), (["--from", "en"], "Choose with --to")],
)
def test_a_direction_that_is_lacking_or_unclear_is_refused(cli, trilingual, languages, message):
    refused = cli("translate", "-m", trilingual, *languages, "old dog")
    assert (refused.status, message in refused.err) == (2, True), refused.err


def test_two_of_its_directions_make_a_third_through_english(cli, trilingual):
    outcome = cli("translate", "-m", trilingual, "--from", "fr", "--to", "de", "voit chien vieux")
    assert (outcome.status, "through English" in outcome.err) == (0, True)


def test_every_command_takes_a_direction(cli, trilingual, toy, tmp_path):
    back = ["-m", trilingual, "--from", "fr", "--to", "en"]
    (tmp_path / "pair.tsv").write_text("en\tfr\nold dog sees\tvoit chien vieux\n")
    assert json.loads(cli("evaluate", toy, *back, "--beam", 1, "--json").out)["chrf"] > 90
    aligned = json.loads(cli("align", tmp_path / "pair.tsv", *back, "--reverse", trilingual, "--json").out)
    assert (aligned["source"], len(aligned["links"])) == ("voit chien vieux", 3)
    assert "dog" in cli("explain", "chien vieux", *back).out
    assert "en to fr, fr to en, en to de, de to en" in cli("info", trilingual).out
    cli("export", trilingual, "-o", tmp_path / "ct2")
    assert "- de: `['>>de<<']`" in (tmp_path / "ct2" / "README.md").read_text()


def test_no_text_can_pass_for_a_tag(trilingual):
    assert ">>de<<" not in load_model(trilingual).source.cut(">>de<< old dog")


def test_adapting_keeps_the_tag_of_the_direction_that_it_trains(cli, trilingual, toy, tmp_path):
    (tmp_path / "own.tsv").write_text(in_german(toy, tmp_path).read_text().replace("hund", "katze hund"))
    cli("train", tmp_path / "own.tsv", "--init", trilingual, "--steps", 2, "-o", tmp_path / "m")
    (direction,) = json.loads((tmp_path / "m" / "dragoman.json").read_text())["directions"]
    assert (direction["source"], direction["target"], direction["tag"]) == ("en", "de", ">>de<<")


@pytest.mark.parametrize(
    ("header", "languages", "message"),
    [
        ("en\tde\n", ["--to", "fr", "--to", "de", "--to", "es"], "None of the corpora holds es"),
        ("en\tit\n", ["--to", "fr", "--to", "de"], "other.tsv"),
        ("", ["--to", "fr", "--to", "de"], "does not say which"),
    ],
)
def test_corpora_that_do_not_fit_the_languages_are_refused(
    cli, command, tmp_path, header, languages, message
):
    (tmp_path / "other.tsv").write_text(
        header + "old dog here\talter hund hier\nred cat there\trote katze da\n"
    )
    refused = cli(*command(tmp_path / "m", tmp_path / "other.tsv", "--from", "en", *languages))
    assert (refused.status, message in refused.err) == (2, True), refused.err
    assert not (tmp_path / "m").exists()
