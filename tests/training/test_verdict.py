"""What a run says, and keeps, when it has learnt little."""

import pytest

import dragoman
from dragoman.models.config import Direction
from dragoman.models.folder import save_model
from dragoman.training.folder import Quality, RunFolder
from dragoman.training.verdict import grade, has_improved, is_near_zero, new_directions
from tests.tiny import tiny_folder, tiny_model
from tests.training.conftest import FAST, in_german

EN_DE = Direction(source="en", target="de")


def scores(bleu, chrf, **more):
    return Quality(bleu=bleu, chrf=chrf, pairs=100, signature="", **more)


def test_a_perfect_list_of_single_words_is_not_near_zero():
    assert (is_near_zero(scores(0, 100)), is_near_zero(scores(0.4, 14))) == (False, True)


@pytest.mark.parametrize(
    ("before", "after", "improved"),
    [
        ((0.3, 15), (0.4, 16), False),  # It still writes its old language.
        ((0, 0.2), (0, 6), False),  # Garbage in the right script.
        ((0.6, 3), (0.4, 18), True),  # The old model's BLEU came from copied names.
        ((0, 0.2), (6, 9), True),  # Chinese has a low chrF.
    ],
)
def test_a_new_language_has_to_be_learnt(before, after, improved):
    assert has_improved(scores(*before), scores(*after), [EN_DE]) is improved


def test_a_gain_in_the_old_language_does_not_stand_for_the_new():
    before = scores(10, 25, directions={"en to fr": (20, 40), "en to de": (0, 10)})
    after = scores(20, 35, directions={"en to fr": (40, 60), "en to de": (0, 10)})
    assert not has_improved(before, after, [EN_DE])


def test_a_model_for_any_language_has_to_show_that_it_knows_one():
    anything = tiny_model(source=None, target=None)
    assert new_directions(anything, scores(0, 5), [EN_DE]) == [EN_DE]
    assert new_directions(anything, scores(20, 45), [EN_DE]) == []


def test_a_run_near_zero_says_so_in_the_log_and_on_the_card(cli, command, tmp_path):
    outcome = cli(*command(tmp_path / "m", "--steps", 1))
    assert outcome.err.splitlines()[-1].startswith("warning: The model cannot translate yet")
    for text in (outcome.err, (tmp_path / "m" / "README.md").read_text()):
        assert "with BLEU near 0" in text and "too short a budget" in text


def test_a_language_that_was_not_learnt_leaves_no_model(toy, tmp_path, caplog):
    arguments = {"init": tiny_folder(tmp_path / "initial"), "steps": 1, "threads": 1}
    result = dragoman.train(in_german(toy, tmp_path), tmp_path / "m", **arguments)
    assert (result.improved, "did not learn to translate en to de" in caplog.text) == (False, True)
    assert (tmp_path / "m" / "README.md").read_text().startswith("# A run that gave no model")
    assert not list((tmp_path / "m").glob("*.s*"))
    with pytest.raises(dragoman.DragomanError, match="holds no model"):
        dragoman.Translator.load(result.folder)
    assert dragoman.train(in_german(toy, tmp_path), tmp_path / "m", **arguments) == result


@pytest.mark.parametrize("stored_as", ["int8", "float16"])
def test_unchanged_weights_take_no_more_room_than_they_did(toy, tmp_path, stored_as, monkeypatch):
    monkeypatch.setattr("dragoman.training.finishing.has_improved", lambda *_: False)
    save_model(tiny_model(), tmp_path / "initial", stored_as)
    settings = {"training.learning_rate": 1e-12}
    result = dragoman.train(
        toy, tmp_path / "m", init=tmp_path / "initial", steps=1, settings=settings, threads=1
    )
    sizes = [(tmp_path / name / "weights.safetensors").stat().st_size for name in ("m", "initial")]
    assert (result.improved, sizes[0]) == (False, sizes[1])


@pytest.mark.parametrize(
    ("chrf", "unrelated", "language", "words"),
    [
        (25, 13, "ne", "unusable"),
        (45, 15, "ne", "gist"),
        (65, 20, "fr", "post-editing"),
        (28, 2, "zh", "gist"),
    ],
)
def test_a_score_is_graded_by_its_way_from_unrelated_text(chrf, unrelated, language, words):
    assert words in grade(chrf, unrelated, language)


def test_a_run_ends_with_samples_a_verdict_and_a_next_step(cli, command, tmp_path):
    outcome = cli(*command(tmp_path / "m", "--epochs", 8, *FAST))
    assert outcome.err.count("  reference ") == 3
    quality = RunFolder(tmp_path / "m").read().outcome.quality
    assert 5 < quality.unrelated["en to fr"] < 50 < quality.chrf
    for text in (outcome.err, (tmp_path / "m" / "README.md").read_text()):
        assert f"where unrelated text gets {quality.unrelated['en to fr']:.1f}" in text
        assert "worth post-editing" in text and "Most likely to help: untranslated text in French" in text
