"""The study's instruments, on networks and text small enough to know the answer."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch
from studies import changes
from studies.captions import TRAINED_SIZES, write_corpus
from studies.contrasts import contrasts
from studies.cost import forward
from studies.gradients import gradient_norms, token_losses
from studies.intervals import over_seeds
from studies.page import Page
from studies.plan import Plan
from studies.runs import BAHDANAU, Record, Run

from dragoman.networks.build import build_network
from dragoman.networks.config import RecurrentConfig, TransformerConfig
from dragoman.networks.network import pad

SHAPE = {"width": 16, "heads": 2, "feed_forward": 16, "encoder_layers": 1, "decoder_layers": 1}
TRANSFORMER = TransformerConfig(**SHAPE, positions="relative")
FIXED_VECTOR = RecurrentConfig(arch="seq2seq", width=16, decoder_width=16)


def scrambled(config):
    """A network none of whose parts is still the identity."""
    torch.manual_seed(1)
    network = build_network(config, 20, 20).eval()
    for weight in network.parameters():
        torch.nn.init.normal_(weight, std=0.3)
    return network


def features(network, source, target):
    return network.decode(torch.tensor([target]), *network.encode(*pad([source])))[0][0]


@pytest.mark.parametrize("corpus", ["captions", "europarl"])
def test_the_contrasts_are_balanced(corpus):
    items = list(contrasts(corpus))
    assert len(set(items)) == 1280
    assert set(Counter((item.kind, item.distance) for item in items).values()) == {128}
    assert all(item.right != item.wrong for item in items)


@pytest.mark.parametrize(
    ("corpus", "source", "start", "right", "wrong"),
    [
        (
            "europarl",
            "The report on the activities must change.",
            "Le rapport sur les activités",
            "doit changer",
            "doivent changer",
        ),
        (
            "europarl",
            "The proposals on the role are good.",
            "Les propositions sur le rôle sont",
            "bonnes",
            "bons",
        ),
        (
            "captions",
            "Two women with a hat surrounded by people.",
            "Deux femmes avec un chapeau",
            "entourées de gens",
            "entourée de gens",
        ),
    ],
)
def test_a_contrast_differs_in_the_predicate_alone(corpus, source, start, right, wrong):
    [item] = (item for item in contrasts(corpus) if item.source == source)
    assert (item.right, item.wrong) == (f"{start} {right}.", f"{start} {wrong}.")


def test_each_caption_is_in_the_corpus_once_at_each_size(tmp_path):
    (tmp_path / "multi30k").mkdir()
    for name in ("train.en", "train.fr", "valid.en", "valid.fr"):
        (tmp_path / "multi30k" / name).write_text(
            "".join(f"{name[-2:]}{n}{'.' * (n % 2)}\n" for n in range(24))
        )
    write_corpus(tmp_path, tmp_path / "joined")
    english, french = ((tmp_path / "joined" / f"train.{side}").read_text() for side in ("en", "fr"))
    assert english.replace("en", "fr") == french
    seen = [(word, len(line.split())) for line in english.splitlines() for word in line.split()]
    assert sorted(seen) == sorted((f"en{n}.", size) for n in range(24) for size in TRAINED_SIZES)


def test_without_positions_the_order_of_the_source_is_lost():
    def notices_order():
        network = scrambled(TRANSFORMER)
        return not torch.allclose(
            *(features(network, source, [1, 5]) for source in ([3, 4, 7], [7, 3, 4])), atol=1e-5
        )

    assert notices_order()
    with changes.no_positions():
        assert not notices_order()


def test_without_the_mask_a_token_sees_the_next():
    def sees_next():
        network = scrambled(TRANSFORMER)
        return not torch.allclose(*(features(network, [3], [1, token])[0] for token in (5, 6)), atol=1e-5)

    assert not sees_next()
    with changes.no_mask():
        assert sees_next()


def test_without_residuals_a_silent_sublayer_blocks_the_way():
    def passes_the_token_on(silenced):
        network = build_network(TRANSFORMER, 20, 20).eval()
        network.decoder[0].feed_forward.output.weight.data *= not silenced
        return not torch.equal(*(features(network, [3, 4], [token]) for token in (5, 6)))

    assert passes_the_token_on(silenced=True)
    with changes.no_residuals():
        assert passes_the_token_on(silenced=False) and not passes_the_token_on(silenced=True)


def test_a_narrow_vector_is_all_that_reaches_the_decoder():
    network, sources = scrambled(FIXED_VECTOR), ([3, 4, 7], [8, 9])
    with changes.narrow_vector(4):
        assert network.encode(*pad(sources))[0].summary[0].nonzero().flatten().tolist() == [0, 1, 16, 17]
    with changes.narrow_vector(0):
        assert torch.equal(*(features(network, source, [1, 5]) for source in sources))


@pytest.mark.parametrize(("arch", "fades"), [("seq2seq", True), ("bahdanau", False)])
def test_only_attention_brings_the_gradient_to_the_middle_of_the_source(arch, fades):
    torch.manual_seed(1)
    network = build_network(RecurrentConfig(arch=arch, width=16, decoder_width=16), 50, 50)
    losses, embedded = token_losses(network, list(range(3, 43)), [5, 6, 7, 2], start=1)
    norms = gradient_norms(losses.sum(), embedded)
    assert norms.shape == (40,)
    assert (norms[20] < 0.01 * np.mean(norms)) == fades


def test_token_by_token_is_the_same_work_as_the_whole_target():
    network = scrambled(TRANSFORMER)
    torch.testing.assert_close(forward(network, 3, 5, stepwise=True), forward(network, 3, 5))


def test_the_interval_over_seeds_is_students():
    assert over_seeds([1, 2, 3]) == pytest.approx((2, -0.484, 4.484), abs=1e-3)


def test_the_recipe_is_chosen_on_valid_and_survives_a_stop(tmp_path):
    plan = Plan(Record(tmp_path / "runs.jsonl"))
    for run, score in zip(plan.rate_trials(BAHDANAU), (40, 45, 42), strict=True):
        plan.record.add(run, {"valid_bleu": [score]})
    for run, valid, test in zip(plan.dropout_trials(BAHDANAU), (50, 51), (59, 52), strict=True):
        plan.record.add(run, {"valid_bleu": [valid], "bleu": [test]})
    resumed = Plan(Record(tmp_path / "runs.jsonl"))
    chosen = resumed.equal_text(BAHDANAU)
    assert chosen == Run(BAHDANAU, passes=8, learning_rate=0.0035, dropout=0.1)
    assert resumed.record.lacking(chosen.with_seeds()) == [replace(chosen, seed=2), replace(chosen, seed=3)]


def test_a_table_replaces_its_former_self_and_nothing_else(tmp_path):
    (path := tmp_path / "page.md").write_text(
        "Before\n<!-- a -->\n<!-- end -->\n<!-- b -->\nB\n<!-- end -->\n"
    )
    for value in ("old", r"\1"):
        Page(path).write("a", value)
    assert path.read_text() == "Before\n<!-- a -->\n\\1\n<!-- end -->\n<!-- b -->\nB\n<!-- end -->\n"
