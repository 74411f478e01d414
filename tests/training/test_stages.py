"""Runs in stages: back-translation with no teacher, a related language, and a last stage."""

import signal
from itertools import permutations

import numpy as np
import pytest

from dragoman import Translator
from dragoman.models.loading import load_model
from dragoman.training.data.store import SOURCE, TARGET
from dragoman.training.folder import RunFolder
from dragoman.training.stages import back_translation
from dragoman.training.step.learner import Learner
from tests.training.conftest import FAST, WORDS, in_german
from tests.training.test_resuming import at_step, weights  # noqa: F401

pytestmark = pytest.mark.slow

LANGUAGES = ("--from", "en", "--to", "fr")
SOON = ("--set", "training.unpaired_from=0.3", "--set", "training.last_stage=0.2")


@pytest.fixture
def mono(tmp_path, monkeypatch):
    """Sentences of the toy's French, each with a word that sorts last. They are no real language."""
    monkeypatch.setattr("dragoman.training.data.unpaired.is_identifiable", lambda _: False)
    lines = [" ".join(words) for words in permutations(WORDS.values(), 4)][::3]
    (tmp_path / "text.fr").write_text("\n".join(lines) + "\n")
    return tmp_path / "text.fr"


@pytest.fixture
def shown(monkeypatch):
    """For each step, what it was shown: (section, source, target)."""
    steps, step = [], Learner.step

    def noting(learner, batches, rows, *arguments):
        store, model = batches.store, batches.model
        steps.append(
            [
                (
                    batches.sections[store.sections[row]],
                    model.source.decode(store.sentence(row, SOURCE)),
                    model.target.decode(store.sentence(row, TARGET)),
                )
                for row in rows
            ]
        )
        return step(learner, batches, rows, *arguments)

    monkeypatch.setattr(Learner, "step", noting)
    return steps


def test_a_run_learns_from_its_own_translations_of_unpaired_text(cli, command, mono, shown, tmp_path):
    more = ["--both-ways", "--mono", mono, "--steps", 300, "--set", "training.unpaired_from=0.6", *FAST]
    trained = cli(*command(tmp_path / "m", *more, "--set", "training.last_stage=0.1"))
    stages = [line for line in trained.err.splitlines() if line.startswith("Stage")]
    assert stages == ["Stage: parallel text.", "Stage: back-translation.", "Stage: last stage."]
    made = [(number, *one) for number, step in enumerate(shown) for one in step if one[0].unpaired]
    assert made[0][0] >= 180 and made[-1][0] < 295
    assert {(section.direction, section.back_translated) for _, section, *_ in made} == {(0, True)}
    assert {target for *_, target in made} <= set(mono.read_text().splitlines())
    english = {french: word for word, french in WORDS.items()}
    right = [
        source.split() == [english[word] for word in target.split()[::-1]] for *_, source, target in made
    ]
    assert np.mean(right) > 0.5
    assert ">>back<<" in load_model(tmp_path / "m").source
    assert Translator.load(tmp_path / "m").translate("red dog sees", raw=True) == "voit chien rouge"


@pytest.mark.parametrize("arch", ["transformer", "bahdanau"])
def test_a_run_resumes_exactly_in_any_stage(cli, command, mono, tmp_path, at_step, monkeypatch, arch):  # noqa: F811
    more = ["--both-ways", "--mono", mono, "--steps", 90, "--set", "training.subword_dropout=0.1", *SOON]
    cli(*command(tmp_path / "whole", *more, arch=arch))
    broken, search = command(tmp_path / "broken", *more, arch=arch), back_translation.Search
    at_step(9, lambda _: signal.raise_signal(signal.SIGINT))
    assert cli(*broken).status == 130
    with monkeypatch.context() as patch:  # While it translates.
        patch.setattr(back_translation, "_SENTENCES_AT_ONCE", 8)
        patch.setattr(
            back_translation, "Search", lambda *a, **k: signal.raise_signal(signal.SIGINT) or search(*a, **k)
        )
        assert cli(*broken).status == 130
    for steps in (10, 45):
        at_step(steps, lambda _: signal.raise_signal(signal.SIGINT))
        assert cli(*broken).status == 130
    assert "Resuming from step 82" in cli(*broken).err
    assert weights(tmp_path / "broken") == weights(tmp_path / "whole")


def test_unpaired_text_needs_both_directions(cli, command, mono, tmp_path):
    refused = cli(*command(tmp_path / "m", "--mono", mono))
    assert refused.status == 2 and "--both-ways" in refused.err and not (tmp_path / "m").exists()


def test_a_short_budget_says_that_it_leaves_unpaired_text_alone(cli, command, mono, shown, tmp_path):
    trained = cli(*command(tmp_path / "m", "--both-ways", "--mono", mono, "--steps", 3))
    assert "is not back-translated" in trained.err
    assert not any(section.back_translated for step in shown for section, *_ in step)


def test_validation_sentences_are_kept_out_of_the_unpaired_text(cli, command, mono, shown, tmp_path):
    held_out = mono.read_text().splitlines()[::2]
    (tmp_path / "valid.tsv").write_text("en\tfr\n" + "".join(f"red dog\t{line}\n" for line in held_out))
    more = ["--both-ways", "--mono", mono, "--valid", tmp_path / "valid.tsv", "--steps", 80, *SOON, *FAST]
    cli(*command(tmp_path / "m", *more))
    targets = {target for step in shown for section, _, target in step if section.unpaired}
    assert targets and targets.isdisjoint(held_out)


def test_a_larger_related_corpus_helps_and_then_gives_way(cli, command, toy, shown, tmp_path):
    (tmp_path / "few.tsv").write_text("".join(toy.read_text().splitlines(True)[:200]))
    arguments = command(tmp_path / "m", *LANGUAGES, "--to", "de", "--steps", 60)
    trained = cli("train", tmp_path / "few.tsv", in_german(toy, tmp_path), *arguments[2:])
    german = [np.mean([section.direction for section, *_ in step]) for step in shown]
    assert 0.2 < np.mean(german[:45]) < 0.4 and not any(german[-8:])
    assert "en to fr: chrF" in trained.err and "en to de: chrF" not in trained.err


@pytest.mark.parametrize(
    ("names", "more", "last_share"),
    [
        (("few", "many"), (), 0.75),
        (("many", "few"), (), 0.33),
        (("few", "many"), ("--set", "training.first_weight=1"), 0.33),
    ],
)
def test_the_last_stage_favours_a_small_corpus_that_is_named_first(
    cli, command, toy, shown, tmp_path, names, more, last_share
):
    header, *pairs = toy.read_text().splitlines(True)
    (tmp_path / "few.tsv").write_text(header + "".join(pairs[100:200]))
    (tmp_path / "many.tsv").write_text(header + "".join(pairs[200:]))
    arguments = command(tmp_path / "m", "--steps", 40, "--set", "training.last_stage=0.5", *more)
    trained = cli("train", *(tmp_path / f"{name}.tsv" for name in names), *arguments[2:])
    few = [np.mean(["few" in section.name for section, *_ in step]) for step in shown]
    assert [np.mean(few[:18]), np.mean(few[22:])] == pytest.approx([0.33, last_share], abs=0.1)
    assert ("few.tsv at 6 times its weight" in trained.err) == (last_share > 0.5)


def test_equal_corpora_are_equally_wanted(cli, command, toy, tmp_path):
    arguments = command(tmp_path / "m", *LANGUAGES, "--to", "de", "--steps", 1)
    cli("train", toy, in_german(toy, tmp_path), *arguments[2:])
    plan = RunFolder(tmp_path / "m").read().plan
    assert (plan.training.last_stage, len(plan.wanted_directions)) == (0, 2)
