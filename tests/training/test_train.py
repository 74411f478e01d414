import json
import signal
from dataclasses import replace

import pytest

import dragoman
from dragoman.models.folder import save_model
from dragoman.models.lexicon import Lexicon
from dragoman.models.loading import load_model
from dragoman.training.folder import RunFolder
from dragoman.training.step.loss import Objective
from tests.training.conftest import FAST
from tests.training.test_resuming import at_step  # noqa: F401


def weights(folder):
    return (folder / "weights.safetensors").read_bytes()


@pytest.mark.parametrize(
    "arch", ["transformer", *(pytest.param(one, marks=pytest.mark.slow) for one in ("bahdanau", "seq2seq"))]
)
def test_a_toy_task_is_learnt(cli, command, tmp_path, arch):
    trained = cli(*command(tmp_path / "m", "--steps", 250, *FAST, arch=arch))
    assert (trained.status, trained.out) == (0, "")
    assert RunFolder(tmp_path / "m").read().outcome.quality.chrf > 90
    assert cli("translate", "-m", tmp_path / "m", "old dog sees").out == "voit chien vieux\n"


def test_the_folder_is_whole_and_can_be_moved(cli, command, tmp_path):
    trained = cli(*command(tmp_path / "m", "--epochs", 2))
    for expected in ("Network: transformer", "dropout", "batches of 160", "tokens/s", "reference", "BLEU"):
        assert expected in trained.err
    moved = (tmp_path / "m").rename(tmp_path / "elsewhere")
    assert {path.name for path in moved.glob("[!.]*")} == {
        *(
            "dragoman.json",
            "weights.safetensors",
            "source.spm",
            "target.spm",
            "vocabulary.json",
            "alignment.json",
        ),
        *("README.md", "run.json", "metrics.jsonl", "learning-curve.png"),
    }
    points = [json.loads(line) for line in (moved / "metrics.jsonl").read_text().splitlines()]
    assert (points[-1]["epoch"], points[-1]["learning_rate"]) == (2, 0)
    assert points[-1]["validation_loss"] < points[0]["loss"]
    facts = json.loads(cli("info", moved, "--json").out)
    assert (facts["languages"], facts["network"]["width"], facts["format_version"]) == ("en to fr", 32, 3)
    assert str(tmp_path.parent) not in (moved / "README.md").read_text()


def test_the_seed_fixes_the_model(cli, command, tmp_path):
    for name, seed in (("a", 5), ("b", 5), ("c", 6)):
        cli(*command(tmp_path / name, "--steps", 8, "--seed", seed, "--set", "network.dropout=0.2"))
    assert weights(tmp_path / "a") == weights(tmp_path / "b") != weights(tmp_path / "c")


@pytest.mark.parametrize(
    ("arch", "settings"),
    [
        ("bahdanau", ["network.cell=lstm", "network.self_attention=both"]),
        ("bahdanau", ["network.cell=rnn", "network.self_attention=decoder", "training.precision=bf16"]),
        ("seq2seq", ["network.cell=lstm", "network.self_attention=encoder"]),
        (
            "transformer",
            ["network.norm_position=post", "training.precision=bf16", "training.optimizer=adamw"],
        ),
    ],
)
def test_variants_train_save_load_and_translate(cli, command, tmp_path, arch, settings):
    options = [word for setting in settings for word in ("--set", setting)]
    assert cli(*command(tmp_path / "m", "--steps", 12, *options, arch=arch)).status == 0
    points = [json.loads(line) for line in (tmp_path / "m" / "metrics.jsonl").read_text().splitlines()]
    assert points[-1]["loss"] < points[0]["loss"]
    key, value = settings[0].removeprefix("network.").split("=")
    assert getattr(load_model(tmp_path / "m").config.network, key) == value
    assert cli("translate", "-m", tmp_path / "m", "red dog", "old cat").out.count("\n") == 2


@pytest.mark.slow
def test_preset_base_trains_saves_loads_and_translates(toy, tmp_path):
    dragoman.train(toy, tmp_path / "m", preset="base", steps=1, settings={"training.batch_tokens": 50})
    assert load_model(tmp_path / "m").config.network.decoder_layers == 6
    assert len(dragoman.Translator.load(tmp_path / "m").translate(["red dog", "old cat"], raw=True)) == 2


def test_any_script_and_language_code(tmp_path):
    (tmp_path / "c.zh-Hant").write_text("".join(f"我有{n}隻貓\n" for n in range(30)))
    (tmp_path / "c.yi-x-home").write_text("".join(f"איך האָב {n} קעץ\n" for n in range(30)))
    dragoman.train(tmp_path / "c", tmp_path / "m", "zh-Hant", "yi-x-home", steps=2, threads=1)
    model = load_model(tmp_path / "m")
    assert (model.direction().source, model.direction().target) == ("zh-Hant", "yi-x-home")
    assert len(model.target) < 600
    assert model.target.can_spell("never seen: 🎉 10⁶ می\u200cخواهم")


def test_a_budget_of_time_ends_with_the_rate_at_zero(cli, command, tmp_path):
    assert cli(*command(tmp_path / "m", "--time", "2s")).status == 0
    assert json.loads((tmp_path / "m" / "metrics.jsonl").read_text().splitlines()[-1])["learning_rate"] == 0


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["--set", "network.dropuot=0.1"], "Did you mean network.dropout?"),
        (["--set", "dropout=0.1"], "Did you mean network.dropout?"),
        (["--set", "network.cell=lstm"], "not a setting of a transformer"),
        (["--set", "network.heads=5"], "multiple of the heads"),
        (["--set", "network.dropout=lots"], "network.dropout cannot be 'lots'"),
        (["--set", "training.learning_rate=nan"], "training.learning_rate cannot be"),
        (["--set", "oops"], "KEY=VALUE"),
        (["--preset", "smal"], "Did you mean small?"),
        (["--time", "5"], "with a unit"),
        (["--time", "1m", "--steps", "5"], "only one of"),
        (["--epochs", "0"], "more than 0"),
        (["--device", "tpu"], "no device tpu"),
        (["--valid", "missing.tsv"], "missing.tsv"),
        (["--config", "missing.toml"], "missing.toml"),
        (["--init", "starter"], "cannot be set with --init"),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing(cli, command, tmp_path, more, message):
    refused = cli(*command(tmp_path / "m", *more))
    assert (refused.status, message in refused.err) == (2, True), refused.err
    assert not (tmp_path / "m").exists()


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        (b"a\nb\nc\n", b"a\nb\n", "3"),
        (b"", b"", "empty"),
        (b"a\n", b"b\n", "only one"),
        ("é\né é\n".encode() + b"\xff\n", b"a\nb\nc\n", "line 3"),
    ],
)
def test_a_bad_corpus_is_named_and_leaves_nothing(cli, tmp_path, source, target, message):
    (tmp_path / "c.en").write_bytes(source)
    (tmp_path / "c.fr").write_bytes(target)
    refused = cli("train", tmp_path / "c", "--from", "en", "--to", "fr", "--steps", 1, "-o", tmp_path / "m")
    assert (refused.status, message in refused.err.replace(str(tmp_path), "")) == (2, True), refused.err
    assert not (tmp_path / "m").exists()


@pytest.mark.parametrize("name", ["thesis.txt", "run.json", "checkpoint/thesis.txt"])
def test_a_folder_that_holds_something_else_is_left_alone(cli, command, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("{}")
    before = sorted(tmp_path.rglob("*"))
    assert "left alone" in cli(*command(tmp_path, "--steps", 1)).err
    assert "Cannot write" in cli(*command(tmp_path / name / "m", "--steps", 1)).err
    assert sorted(tmp_path.rglob("*")) == before


def test_a_config_file_is_read_and_set_overrides_it(cli, command, tmp_path):
    (tmp_path / "c.toml").write_text(
        "format_version = 1\n[network]\nwidth = 64\nheads = 2\n", encoding="utf-8-sig"
    )
    cli(*command(tmp_path / "m", "--steps", 1, "--config", tmp_path / "c.toml"))
    network = load_model(tmp_path / "m").config.network
    assert (network.width, network.heads) == (32, 2)


@pytest.fixture(scope="module")
def initial(toy, tmp_path_factory):
    settings = {
        "network": {"width": 32, "feed_forward": 64, "dropout": 0},
        "training": {"batch_tokens": 160, "learning_rate": 0.015},
    }
    return dragoman.train(
        toy, tmp_path_factory.mktemp("initial"), steps=250, settings=settings, threads=1
    ).folder


def test_new_terms_are_learnt_and_the_gain_is_shown(cli, toy, initial, tmp_path):
    (tmp_path / "own.tsv").write_text(toy.read_text().replace("chien", "toutou"))
    before = weights(initial)
    adapted = cli(
        "train",
        tmp_path / "own.tsv",
        "--init",
        initial,
        "--threads",
        1,
        "--steps",
        150,
        "--set",
        "training.learning_rate=0.02",
        "-o",
        tmp_path / "m",
    )
    assert " before, " in adapted.err
    assert "toutou" in cli("translate", "-m", tmp_path / "m", "old dog").out
    assert weights(initial) == before


@pytest.mark.slow
def test_an_adapted_model_inherits_the_lexicon_but_for_its_new_words(toy, initial, tmp_path):
    words, table = {"en": ["dog", "goat"], "fr": ["chien", "bique"]}, {"dog": "chien", "goat": "bique"}
    lexicon = Lexicon(words=words, translations={"en": {"fr": table}}, plain={}, genders={})
    save_model(replace(load_model(initial), read_lexicon=lambda: lexicon), tmp_path / "initial")
    (tmp_path / "own.tsv").write_text(toy.read_text().replace("chien", "toutou"))
    arguments = {"steps": 150, "threads": 1, "settings": {"training.learning_rate": 0.02}}
    dragoman.train(tmp_path / "own.tsv", tmp_path / "m", init=tmp_path / "initial", **arguments)
    translator = dragoman.Translator.load(tmp_path / "m")
    assert "toutou" in translator.translate("old dog")
    assert load_model(tmp_path / "m").read_lexicon().translations == {"en": {"fr": {"goat": "bique"}}}


def test_a_worse_model_is_not_handed_over(cli, toy, initial, tmp_path):
    adapted = cli(
        "train",
        toy,
        "--init",
        initial,
        "--threads",
        1,
        "--steps",
        5,
        "--set",
        "training.learning_rate=3",
        "-o",
        tmp_path / "m",
    )
    assert "did not get better" in adapted.err
    assert weights(tmp_path / "m") == weights(initial)


def test_the_vocabulary_grows_for_another_script(cli, toy, initial, tmp_path):
    text = toy.read_text().replace("en\tfr", "en\tne").replace("chien", "कुकुर").replace("chat", "बिरालो")
    (tmp_path / "own.tsv").write_text(text)
    adapted = cli(
        "train", tmp_path / "own.tsv", "--init", initial, "--threads", 1, "--steps", 120, "-o", tmp_path / "m"
    )
    assert "vocabulary was extended" in adapted.err
    assert load_model(tmp_path / "m").target.cut("बिरालो कुकुर") == ["▁बिरालो", "▁कुकुर"]
    assert "कुकुर" in cli("translate", "-m", tmp_path / "m", "--to", "ne", "old dog").out


@pytest.mark.slow
def test_new_pieces_are_learnt_with_the_rest_of_the_table_frozen(cli, toy, initial, tmp_path, at_step):  # noqa: F811
    (tmp_path / "own.tsv").write_text(toy.read_text().replace("chien", "œuf"))
    settings = "new_pieces_only=true", "learning_rate=0.03", "embedding_rate=5"
    command = ["train", tmp_path / "own.tsv", "--init", initial, "--threads", 1, "--steps", 100]
    command += [word for setting in settings for word in ("--set", f"training.{setting}")]
    whole = cli(*command, "-o", tmp_path / "whole")
    assert whole.status == 0, whole.err
    at_step(30, lambda _: signal.raise_signal(signal.SIGTERM))
    assert [cli(*command, "-o", tmp_path / "m").status for _ in range(2)] == [143, 0]
    assert weights(tmp_path / "m") == weights(tmp_path / "whole")
    assert "œuf" in cli("translate", "-m", tmp_path / "m", "old dog").out
    before, after = (load_model(one).read_weights() for one in (initial, tmp_path / "m"))
    old, new = (one["target_embedding.weight"] for one in (before, after))
    assert len(new) > len(old) and (new[: len(old)] == old).all()


def test_the_initial_model_cannot_be_the_output(cli, toy, initial):
    before = weights(initial)
    assert cli("train", toy, "--init", initial, "--threads", 1, "--steps", 1, "-o", initial).status == 2
    assert weights(initial) == before


def test_a_run_ends_by_scoring_the_whole_vocabulary(cli, command, tmp_path, monkeypatch):
    sampled, forward = [], Objective.forward

    def noting(objective, batch, links=None, candidates=None):
        sampled.extend([candidates is not None] * objective.network.training)
        return forward(objective, batch, links, candidates)

    monkeypatch.setattr(Objective, "forward", noting)
    cli(*command(tmp_path / "m", "--steps", 20))
    assert sampled == [True] * 17 + [False] * 3
