import json
import shutil
from pathlib import Path
from random import Random

import numpy as np
import pytest
import torch

import dragoman
from dragoman.alignment.extraction import extract
from dragoman.alignment.heads import best_heads, sure_links
from dragoman.alignment.words import Side, word_attention
from dragoman.models.config import AlignmentHeads
from dragoman.models.frame import Frame
from dragoman.models.loading import load_model
from dragoman.training.step.guided_alignment import alignment_loss
from tests.tiny import tiny_folder

# Model-written, and model-labelled.
PAIRS = """The red car is here . ||| La voiture rouge est ici .
Empty |||
I see a black cat . ||| Je vois un chat noir .
"""
LINKS = ["0-0 1-2 2-1 3-3 4-4 5-5", "", "0-0 1-1 2-2 3-4 4-3 5-5"]


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "pairs.txt").write_text(PAIRS)
    return tmp_path / "pairs.txt"


@pytest.mark.parametrize("engine", ["native", "torch"])
def test_starter_links_crossing_words_and_an_empty_side_keeps_its_line(cli, corpus, engine):
    assert cli("align", corpus, "-m", "starter", "--engine", engine).out.splitlines() == LINKS


def test_json_has_character_offsets(cli, corpus):
    record = json.loads(cli("align", corpus, "-m", "starter", "--json").out.splitlines()[0])
    assert [1, 2] in record["links"]
    assert {"source": [4, 7], "target": [11, 16]}.items() <= record["alignment"][1].items()


def test_the_error_rate_counts_sure_and_possible_links(cli, corpus, tmp_path):
    # Of 12 links predicted, 2 are sure and 3 more possible; 4 are sure in all.
    (tmp_path / "gold").write_text("0-0 1-2 2?1 3p3 4-5\n\n0?0 1-2\n\n")
    scores = json.loads(cli("align", corpus, "-m", "starter", "--gold", tmp_path / "gold", "--json").out)
    assert scores == pytest.approx({"aer": 100 * (1 - 7 / 16), "precision": 100 * 5 / 12, "recall": 50})


@pytest.mark.parametrize(
    ("gold", "message"),
    [
        ("0-0\n", "1 lines of links"),
        ("0-0\n\n0:1\n", "line 3: '0:1'"),
        ("1-6\n\n0-0\n", "count from 0"),
        ("0?0\n\n0?0\n", "no sure"),
    ],
)
def test_a_gold_file_that_does_not_fit_is_refused(cli, corpus, tmp_path, gold, message):
    (tmp_path / "gold").write_text(gold)
    refused = cli("align", corpus, "-m", "starter", "--gold", tmp_path / "gold")
    assert (refused.status, message in refused.err) == (2, True), refused.err


def test_seq2seq_and_a_reverse_model_of_the_wrong_direction_are_refused(cli, corpus, tmp_path):
    assert "no attention" in cli("align", corpus, "-m", tiny_folder(tmp_path / "m", "seq2seq")).err
    forward = tiny_folder(tmp_path / "forward")
    assert "does not cover fr to en" in cli("align", corpus, "-m", "starter", "--reverse", forward).err
    back = tiny_folder(tmp_path / "back", "bahdanau", "fr", "en")
    assert cli("align", corpus, "-m", "starter", "--reverse", back).out.count("\n") == 3


def test_a_pair_too_long_to_align_is_told(cli, tmp_path):
    (tmp_path / "pairs.txt").write_text("cat " * 1100 + "||| chat\n")
    outcome = cli("align", tmp_path / "pairs.txt", "-m", "starter")
    assert (outcome.out, "line 1: over 1000 tokens" in outcome.err) == ("\n", True)


def test_heads_chosen_without_gold_links_are_stored_and_are_the_guided_ones(cli, data, tmp_path):
    folder = shutil.copytree(Path(dragoman.__file__).parent / "starter", tmp_path / "m")
    (folder / "alignment.json").unlink()
    assert cli("align", data / "hansards/test", "-m", folder, "--choose-heads").status == 0
    heads = load_model(folder).chosen_heads
    assert (heads.layer, heads.step, heads.heads[0]) == (0, "input", 0)


def test_the_input_step_is_one_row_later_and_the_prompt_and_the_end_are_left_out():
    attention = np.arange(15).reshape(3, 5)
    assert Frame((7, 7), 2, 1, 2).own_attention(attention, "output").tolist() == [[2, 3], [7, 8]]
    assert Frame((7, 7), 2, 1, 2).own_attention(attention, "input").tolist() == [[7, 8], [12, 13]]


def test_attention_is_summed_over_a_source_word_and_averaged_over_a_target_word():
    source, target = Side.of("big dog", ["▁b", "ig", "▁dog"]), Side.of("chien", ["▁ch", "ien"])
    attention = np.array([[0.1, 0.1, 0.8], [0.3, 0.1, 0.6]])
    np.testing.assert_allclose(word_attention(attention, source, target), [[0.3, 0.7]])


def test_the_reverse_direction_outvotes_a_weak_link():
    words, forward = (["aa", "bb"], ["cc", "dd"]), np.array([[0.9, 0.1], [0.5, 0.5]])
    assert (1, 1) in [link[:2] for link in extract(forward, *words)]
    assert (1, 1) not in [
        link[:2] for link in extract(forward, *words, reverse=np.array([[0.0, 1.0], [1.0, 0.0]]))
    ]


def test_co_occurrence_finds_a_shuffled_dictionary_and_the_head_that_follows_it():
    random, rng = Random(0), np.random.default_rng(0)
    sources = [random.sample(range(30), 5) for _ in range(300)]
    targets = [random.sample(source, 5) for source in sources]
    truth = [np.equal.outer(target, source) for source, target in zip(sources, targets, strict=True)][:20]
    links = sure_links(
        [([f"s{n}" for n in s], [f"t{n}" for n in t]) for s, t in zip(sources, targets, strict=True)], 20
    )
    assert np.mean(np.equal(links, truth)) > 0.98

    attention = {step: rng.random((20, 2, 3, 5, 5)) for step in ("input", "output")}
    attention["output"][:, 1, 2] += np.array(truth)
    chosen = best_heads({step: list(every) for step, every in attention.items()}, links)
    assert (chosen.step, chosen.layer, chosen.heads) == ("output", 1, (2,))

    every = {step: list(matrices) for step, matrices in attention.items()}
    assert best_heads(every, links, AlignmentHeads(layer=0, heads=(0,), step="input")) == chosen
    attention["output"][:, 1, 0] = attention["output"][
        :, 1, 2
    ]  # As good as the best, so the guided one stays.
    guided = AlignmentHeads(layer=1, heads=(0,), step="output")
    assert best_heads(every, links, guided) == guided != best_heads(every, links)


def test_the_guided_loss_reads_the_step_that_takes_the_token_in():
    links, attention = torch.tensor([[[0.0, 1.0], [0.5, 0.0]]]), torch.ones(1, 2, 2, 3, 4)
    attention[0, 0, 0, 1, 2], attention[0, 0, 0, 2, 1] = 0.5, 0.25  # After one lead token.
    assert alignment_loss(attention, links, torch.tensor([1]), "input").item() == pytest.approx(
        2 * np.log(2), abs=1e-4
    )


def test_the_last_head_is_guided_at_the_step_that_writes_the_token():
    links, attention = torch.tensor([[[0.0, 1.0], [0.5, 0.0]]]), torch.ones(1, 2, 2, 3, 4)
    attention[0, 1, 1, 0, 2], attention[0, 1, 1, 1, 1] = 0.25, 0.25
    assert alignment_loss(attention, links, torch.tensor([1]), "input").item() == pytest.approx(
        3 * np.log(2), abs=1e-4
    )


def test_for_a_bahdanau_network_it_reads_the_step_that_writes_the_token():
    links, attention = torch.tensor([[[0.0, 1.0], [0.5, 0.0]]]), torch.ones(1, 1, 1, 3, 3)
    attention[0, 0, 0, 0, 1], attention[0, 0, 0, 1, 0] = 0.5, 0.25
    assert alignment_loss(attention, links, torch.tensor([0]), "output").item() == pytest.approx(
        2 * np.log(2), abs=1e-4
    )


@pytest.mark.slow
@pytest.mark.parametrize(("model", "most"), [("google-t5/t5-small", 6.5), ("starter", 11)])
def test_the_error_rate_on_hansards(cli, data, model, most):
    """On the test pairs: t5-small's heads and the weights of the links were chosen on the trial pairs."""
    options = [
        "--from",
        "en",
        "--to",
        "fr",
        "--pretokenized",
        "--json",
        "--gold",
        data / "hansards/test.align",
    ]
    assert json.loads(cli("align", data / "hansards/test", "-m", model, *options).out)["aer"] <= most
